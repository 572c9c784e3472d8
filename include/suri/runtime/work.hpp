// SPDX-License-Identifier: MPL-2.0
// A piece of queued work with its type erased, and the record of which queues' work a thread is inside.
#pragma once

#include <suri/core/check.hpp>
#include <suri/runtime/driver.hpp>
#include <suri/runtime/trace.hpp>

#include <cstring>
#include <type_traits>
#include <utility>

namespace suri::inline SURI_ABI::detail {

enum class WorkKind {
    device, ///< a call to the stream
    host,   ///< runs on the host, once the stream has caught up; may block for any time
};

/// The clock by which SURI_CHECK tells whether work was queued before or after a Buffer's death.
inline Index tick() {
    static Atomic<Index> clock{0};
    return SURI_HAS_CHECK ? clock.fetch_add(1) + 1 : 0;
}

/// Refers to a closure on the caller's stack. Only a queue that defers the work moves it elsewhere.
struct Work {
    void* closure;
    void (*run)(void* closure, Stream& stream);
    void (*move)(void* closure, void* place); ///< null if copying the bytes will do
    void (*destroy)(void* closure);           ///< null if there is nothing to do
    std::size_t size, alignment;
    WorkKind kind;
    Activity activity; ///< its category is null for events, which are not traced
    Index queued_at;

    template <class Closure>
    static Work of(Closure& closure, const Activity& activity, WorkKind kind = WorkKind::device) {
        Work work{&closure,
                  [](void* self, Stream& stream) { (*static_cast<Closure*>(self))(stream); },
                  nullptr,
                  nullptr,
                  sizeof(Closure),
                  alignof(Closure),
                  kind,
                  activity,
                  SURI_HAS_CHECK ? tick() : 0};
        if constexpr (!std::is_trivially_copyable_v<Closure>) {
            work.move = [](void* self, void* place) {
                ::new (place) Closure(std::move(*static_cast<Closure*>(self)));
            };
            work.destroy = [](void* self) { static_cast<Closure*>(self)->~Closure(); };
        }
        return work;
    }
};

/// While one exists, its thread is running work of `queue`, and of every queue that the chain leads to.
struct WorkScope : Immovable {
    static inline thread_local const WorkScope* innermost = nullptr;

    WorkScope(const QueueState* running, const WorkScope* enclosing, const Work* own_work = nullptr)
        : queue(running), outer(enclosing), work(own_work || !enclosing ? own_work : enclosing->work) {
        innermost = this;
#ifdef SURI_CHECKS_HOST
        doing = {!work || work->kind == WorkKind::device, work ? work->queued_at : 1};
#endif
    }

    ~WorkScope() {
        innermost = before;
#ifdef SURI_CHECKS_HOST
        doing = was_doing;
#endif
    }

    static bool inside(const QueueState* queue) {
        for (const WorkScope* scope = innermost; scope; scope = scope->outer)
            if (scope->queue == queue) return true;
        return false;
    }

    const QueueState* const queue;
    const WorkScope* const outer; ///< may belong to the thread that this one helps
    const Work* const work;
    const WorkScope* const before = innermost;
#ifdef SURI_CHECKS_HOST
    const Doing was_doing = doing;
#endif
};

/// Takes the work that the calling thread puts on one queue, while a graph is recorded.
class Recorder : Immovable {
public:
    static inline thread_local Recorder* current = nullptr;

    virtual void add(const Work& work) = 0;

    [[noreturn]] SURI_COLD void refuse(const char* call) {
        has_refused = true;
        fail("%s cannot be part of a graph: record only launches, fills, and copies between Buffers", call);
    }

    QueueState& queue;

protected:
    explicit Recorder(QueueState& recorded) : queue(recorded) {}
    ~Recorder() = default;

    bool has_refused = false;
};

} // namespace suri::inline SURI_ABI::detail
