// SPDX-License-Identifier: MPL-2.0
// The work that was queued when a piece of memory was released, and that it must outlast.
#pragma once

#include <suri/runtime/queue_state.hpp>

namespace suri::inline SURI_ABI::detail {

/// Every call needs the registry locked.
class Fence {
public:
    /// Covers all open queues, since any of them may hold a View of the memory, or else `only` one.
    /// False if there was no memory to note them down.
    bool raise(const QueueState* only) noexcept {
        for (QueueState* queue = immortal<Registry>().first; queue; queue = queue->next) {
            const PendingWork work = !only || queue == only ? queue->pending_work() : PendingWork{};
            if (work.ticket == 0 && work.moment == 0) continue;
            Post* post = new (std::nothrow) Post{queue, work, first_};
            if (!post) return false;
            first_ = post;
        }
        return true;
    }

    bool is_raised() const { return first_ != nullptr; }

    /// Whether the work is over. What is left of it on `same_queue` is ordered before new work there anyway.
    SURI_COLD bool try_lower(const QueueState* same_queue) noexcept {
        while (first_ && (first_->queue.get() == same_queue || first_->queue->has_finished(first_->work)))
            delete std::exchange(first_, first_->next);
        return !first_;
    }

    /// Whether the fence waits for work that this very thread is running.
    bool blocks_this_thread() const {
        for (const Post* post = first_; post; post = post->next)
            if (WorkScope::inside(post->queue.get())) return true;
        return false;
    }

private:
    struct Post {
        SharedHandle<QueueState> queue;
        PendingWork work;
        Post* next;
    };

    Post* first_ = nullptr;
};

} // namespace suri::inline SURI_ABI::detail
