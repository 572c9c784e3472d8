// SPDX-License-Identifier: MPL-2.0
// What stands behind a Queue. This class runs work on the calling thread, and AsyncQueue adds the rest.
// Each piece of work gets a ticket, and "has run" once the host's share of it is over.
#pragma once

#include <suri/core/system.hpp>
#include <suri/runtime/abort_note.hpp>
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
        : driver(own_stream->driver), mode(queue_mode), stream_(own_stream) {
        immortal<Registry>(); // which may throw, and add_user must not
    }

    /// Errors of the work itself are kept for whoever waits.
    SURI_NOINLINE Ticket submit(const Work& work) {
        if (Recorder* recorder = own_recorder()) {
            recorder->add(work);
            return 0;
        }
        if (work.kind == WorkKind::host) note_waited(last_ticket()); // which may tell the host in its own way
        return WorkScope::inside(this) ? run_nested(work) : enqueue(work);
    }

    void refuse_if_recording(const char* call) const {
        if (Recorder* recorder = own_recorder()) recorder->refuse(call);
    }

    // For SURI_CHECK: how far the program has made sure that work is over, as it would have to on a GPU.
    void note_waited([[maybe_unused]] Ticket ticket) {
#ifdef SURI_CHECK
        raise_to(waited_, ticket);
#endif
    }
    bool is_waited_for(Ticket ticket) const { return mode == Mode::blocking || waited_.load() >= ticket; }
    Ticket running_ticket() const { return ran_.load() + 1; }

    Ticket last_ticket() const { return submitted_.load(); }
    bool has_run(Ticket ticket) const { return ran_.load() >= ticket; }

    SURI_NOINLINE virtual void wait_until_run(Ticket ticket) {
        if (!has_run(ticket) && !WorkScope::inside(this)) progress_.wait([&] { return has_run(ticket); });
    }

    /// Waits for the work up to `ticket` without throwing its errors.
    virtual void finish(Ticket ticket) { wait_until_run(ticket); }

    /// Waits for the work up to `ticket`, and throws its first error unless another waiter has.
    SURI_NOINLINE void wait(Ticket ticket) {
        refuse_if_recording("waiting, or reading a result,");
        finish(ticket);
        throw_error(ticket);
    }

    /// Call once the work up to `up_to` is over.
    void throw_error(Ticket up_to) {
        note_waited(up_to);
        if (error_ticket_.load() <= up_to) throw_kept_error(up_to);
    }

    bool idle() {
        const Ticket ticket = last_ticket();
        if (!has_run(ticket) || !stream_->idle()) return false;
        note_waited(ticket);
        return true;
    }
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
    SURI_NOINLINE virtual Ticket enqueue(const Work& work) {
        const Lock lock{order_};
        return run_next(work);
    }

    virtual void perform(const Work& work) { work.run(work.closure, *stream_); }

    SURI_COLD virtual void perform_traced(const Work& work) {
        const double start = seconds_now();
        perform(work);
        stream_->wait();
        report(work.activity, start, seconds_now() - start);
    }

    void report(const Activity& activity, double start, double seconds) {
        Tracer::active->add(activity, number, has_track_.exchange(true) ? nullptr : driver.name, start,
                            seconds);
    }

    SURI_NOINLINE void execute(const Work& work, Ticket ticket) noexcept {
        const WorkScope scope{this, WorkScope::innermost, &work};
        [[maybe_unused]] const ProfilerRange range{work.activity};
#if defined(SURI_CHECK) && !defined(SURI_CHECKS_HOST)
        if (work.activity.category) AbortNote::work_starts(work.activity.label);
#endif
        try {
            Tracer::active&& work.activity.category ? perform_traced(work) : perform(work);
#ifdef SURI_CHECK
        } catch (const Error& error) {
            const Label& label = work.activity.label;
            keep_error(ticket, std::make_exception_ptr(Error{
                                   Message{}.add("%s, in the %s at %s:%d", error.what(),
                                                 work.activity.category ? work.activity.category : "event",
                                                 label.file, label.line),
                                   error.cause()}));
#endif
        } catch (...) {
            keep_error(ticket);
        }
    }

    static void raise_to(Atomic<Ticket>& mark, Ticket ticket) {
        for (Ticket known = mark.load(); known < ticket && !mark.compare_exchange_strong(known, ticket);) {
        }
    }

    /// Work that is queued from inside this queue's work becomes a part of it, since it cannot wait for it.
    Ticket run_nested(const Work& work) {
        execute(work, running_ticket());
        return running_ticket();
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

    /// Without an `error`, call while handling an exception.
    SURI_COLD void keep_error(Ticket ticket, const std::exception_ptr& error = nullptr) noexcept {
        const Lock lock{error_mutex_};
        if (error_) return;
        error_ = error ? error : std::current_exception();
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

    Recorder* own_recorder() const {
        return Recorder::current && &Recorder::current->queue == this ? Recorder::current : nullptr;
    }

    Atomic<Index> users_{0};
    Atomic<Ticket> waited_{0};
    Atomic<bool> has_track_{false};
    Mutex error_mutex_;
    std::exception_ptr error_;
    Atomic<Ticket> error_ticket_{never};
};

SURI_COLD inline void resume_after_fork(bool in_child) {
    Registry& registry = immortal<Registry>();
    if (Tracer::active) Tracer::active->after_fork(in_child);
    for (QueueState* queue = registry.first; in_child && queue; queue = queue->next)
        queue->restart_after_fork();
    registry.mutex.unlock();
}

inline Registry::Registry() {
    if (setting("SURI_TRACE")) immortal<Tracer>();
    on_fork(
        [] {
            immortal<Registry>().mutex.lock();
            if (Tracer::active) Tracer::active->before_fork();
        },
        [] { resume_after_fork(false); }, [] { resume_after_fork(true); });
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
