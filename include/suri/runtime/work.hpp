// SPDX-License-Identifier: MPL-2.0
// A piece of queued work with its type erased, and the record of which queues' work a thread is inside.
#pragma once

#include <suri/core/label.hpp>
#include <suri/runtime/driver.hpp>

#include <cstring>
#include <type_traits>
#include <utility>

namespace suri::inline SURI_ABI::detail {

enum class WorkKind {
    device, ///< a call to the stream
    host,   ///< runs on the host, once the stream has caught up; may block for any time
};

/// Refers to a closure on the caller's stack. Only a queue that defers the work moves it elsewhere.
struct Work {
    void* closure;
    void (*run)(void* closure, Stream& stream);
    void (*move)(void* closure, void* place); ///< null if copying the bytes will do
    void (*destroy)(void* closure);           ///< null if there is nothing to do
    std::size_t size, alignment;
    WorkKind kind;

    template <class Closure>
    static Work of(Closure& closure, const Label&, WorkKind kind = WorkKind::device) {
        Work work{&closure,
                  [](void* self, Stream& stream) { (*static_cast<Closure*>(self))(stream); },
                  nullptr,
                  nullptr,
                  sizeof(Closure),
                  alignof(Closure),
                  kind};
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

    WorkScope(const QueueState* running, const WorkScope* enclosing) : queue(running), outer(enclosing) {
        innermost = this;
    }
    ~WorkScope() { innermost = before; }

    static bool inside(const QueueState* queue) {
        for (const WorkScope* scope = innermost; scope; scope = scope->outer)
            if (scope->queue == queue) return true;
        return false;
    }

    const QueueState* const queue;
    const WorkScope* const outer; ///< may belong to the thread that this one helps
    const WorkScope* const before = innermost;
};

} // namespace suri::inline SURI_ABI::detail
