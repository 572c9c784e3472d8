// SPDX-License-Identifier: MPL-2.0
// What stands behind a Queue. This class runs work on the calling thread, and AsyncQueue adds the rest.
// Each piece of work gets a ticket, and "has run" once the host's share of it is over.
#pragma once

#include <suri/core/system.hpp>
#include <suri/runtime/work.hpp>

namespace suri::inline SURI_ABI::detail {

using Ticket = Index;
inline constexpr Ticket never = Ticket{1} << 62;

/// The open queues of the process. Its mutex also guards the memory pools, which consult the queues.
struct Registry {
    Registry();

    Mutex mutex;
    QueueState* first = nullptr;
    Index opened = 0;
};

/// The work that a queue had at some moment. All zero if it had none.
struct PendingWork {
    Ticket ticket = 0;
    Index moment =
        0; ///< counts such moments on a stream that the user adds work to, where tickets do not tell all
};

class QueueState : public Counted {
public:
    SURI_COLD QueueState(const SharedHandle<Stream>& own_stream, Mode queue_mode)
        : driver(own_stream->driver), mode(queue_mode), stream_(own_stream) {}

    /// Errors of the work itself are kept for whoever waits.
    SURI_NOINLINE virtual Ticket submit(const Work& work) {
        if (WorkScope::inside(this)) return run_nested(work);
        const Lock lock{order_};
        return run_next(work);
    }

    Ticket last_ticket() const { return submitted_.load(); }
    bool has_run(Ticket ticket) const { return ran_.load() >= ticket; }

    SURI_NOINLINE virtual void wait_until_run(Ticket ticket) {
        if (!has_run(ticket) && !WorkScope::inside(this)) progress_.wait([&] { return has_run(ticket); });
    }

    /// Waits for the work up to `ticket` without throwing its errors.
    virtual void finish(Ticket ticket) { wait_until_run(ticket); }

    /// Waits for the work up to `ticket`, and throws its first error unless another waiter has.
    void wait(Ticket ticket) {
        finish(ticket);
        throw_error(ticket);
    }

    void throw_error(Ticket up_to) {
        if (error_ticket_.load() <= up_to) throw_kept_error(up_to);
    }

    bool idle() { return has_run(last_ticket()) && stream_->idle(); }
    Stream& stream() const { return *stream_; }

    /// From now on the user may add work to the stream, unseen.
    virtual void share_stream() {}

    /// What memory that is released now must outlast. This and has_finished need the registry locked.
    SURI_NOINLINE virtual PendingWork pending_work() {
        const Ticket ticket = last_ticket();
        return {has_run(WorkScope::inside(this) ? ticket - 1 : ticket) ? 0 : ticket};
    }

    virtual bool has_finished(const PendingWork& work) noexcept { return has_run(work.ticket); }

    /// The first Queue that refers to this state enters it in the registry.
    SURI_COLD void add_user() {
        if (users_.fetch_add(1) != 0) return;
        retain();
        Registry& registry = immortal<Registry>();
        const Lock lock{registry.mutex};
        number = ++registry.opened;
        next = registry.first;
        registry.first = this;
    }

    void remove_user() noexcept {
        if (users_.fetch_sub(1) == 1) close();
    }

    /// The parent's other threads do not exist in a forked child, and their work is not the child's to run.
    SURI_COLD virtual void restart_after_fork() {
        renew(order_);
        renew(error_mutex_);
        renew(progress_);
        if (!WorkScope::inside(this)) ran_.store(submitted_.load());
    }

    Driver& driver;
    const Mode mode;
    Index number = 0;           ///< rises with each queue that is opened
    QueueState* next = nullptr; ///< in the registry, newest first

protected:
    virtual void perform(const Work& work) { work.run(work.closure, *stream_); }

    SURI_NOINLINE void execute(const Work& work, Ticket ticket) noexcept {
        const WorkScope scope{this, WorkScope::innermost};
        try {
            perform(work);
        } catch (...) {
            keep_error(ticket);
        }
    }

    /// Work that is queued from inside this queue's work becomes a part of it, since it cannot wait for it.
    Ticket run_nested(const Work& work) {
        execute(work, ran_.load() + 1);
        return ran_.load() + 1;
    }

    /// Needs `order_` locked, and all earlier work run.
    Ticket run_next(const Work& work) {
        const Ticket ticket = submitted_.load() + 1;
        submitted_.publish(ticket);
        execute(work, ticket);
        ran_.store(ticket);
        progress_.notify();
        return ticket;
    }

    /// Call while handling an exception.
    SURI_COLD void keep_error(Ticket ticket) noexcept {
        const Lock lock{error_mutex_};
        if (error_) return;
        error_ = std::current_exception();
        error_ticket_.store(ticket);
    }

    SURI_COLD virtual void close() noexcept {
        try {
            throw_error(never - 1);
        } catch (const Error& error) {
            std::fprintf(stderr, "%s (no wait collected this error before its queue closed)\n", error.what());
        }
        Registry& registry = immortal<Registry>();
        registry.mutex.lock();
        QueueState** link = &registry.first;
        while (*link != this) link = &(*link)->next;
        *link = next;
        registry.mutex.unlock();
        release();
    }

    const SharedHandle<Stream> stream_;
    Mutex order_; ///< held while work runs on a calling thread
    Atomic<Ticket> submitted_{0}, ran_{0};
    Signal progress_; ///< ran_ has risen

private:
    SURI_COLD void throw_kept_error(Ticket up_to) {
        std::exception_ptr error;
        {
            const Lock lock{error_mutex_};
            if (error_ticket_.load() > up_to) return;
            error.swap(error_);
            error_ticket_.store(never);
        }
        Message message;
        try {
            std::rethrow_exception(error);
        } catch (const Error&) {
            throw;
        } catch (const std::exception& thrown) {
            message.add("suri: work on %s threw: %s", driver.name, thrown.what());
        } catch (...) {
            message.add("suri: work on %s threw something that is no std::exception", driver.name);
        }
        throw Error{message, error};
    }

    Atomic<Index> users_{0};
    Mutex error_mutex_;
    std::exception_ptr error_;
    Atomic<Ticket> error_ticket_{never};
};

SURI_COLD inline Registry::Registry() {
    on_fork([] { immortal<Registry>().mutex.lock(); }, [] { immortal<Registry>().mutex.unlock(); },
            [] {
                Registry& registry = immortal<Registry>();
                for (QueueState* queue = registry.first; queue; queue = queue->next)
                    queue->restart_after_fork();
                renew(registry.mutex);
            });
}

/// Waits for every queue of a device, then throws the first error among them.
inline void wait_for_device(const Driver& driver) {
    Registry& registry = immortal<Registry>();
    std::exception_ptr error;
    for (Index visited = never;;) {
        SharedHandle<QueueState> queue;
        {
            const Lock lock{registry.mutex};
            QueueState* candidate = registry.first;
            while (candidate && (candidate->number >= visited || &candidate->driver != &driver))
                candidate = candidate->next;
            queue = candidate;
        }
        if (!queue) break;
        visited = queue->number;
        try {
            error ? queue->finish(queue->last_ticket()) : queue->wait(queue->last_ticket());
        } catch (const Error&) {
            error = std::current_exception();
        }
    }
    if (error) std::rethrow_exception(error);
}

} // namespace suri::inline SURI_ABI::detail
