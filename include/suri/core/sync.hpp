// SPDX-License-Identifier: MPL-2.0
// Atomics, locks and threads for the runtime. <atomic>, <mutex> and <thread> together take longer to parse
// than the rest of suri takes to compile, so on POSIX systems these few wrappers go straight to pthreads.
#pragma once

#include <suri/core/error.hpp>

#include <new>

#ifdef _WIN32
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <process.h>
#include <thread>
#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#endif

namespace suri::inline SURI_ABI::detail {

#ifdef _WIN32

template <class T>
struct Atomic : std::atomic<T> {
    using std::atomic<T>::atomic;
    void publish(T value) { this->store(value, std::memory_order_release); }
};

using Mutex = std::mutex;
using Condition = std::condition_variable_any;

class OsThread {
public:
    bool start(void* (*main)(void*), void* argument) {
        try {
            thread_ = std::thread{main, argument};
        } catch (const std::exception&) {
            return false;
        }
        return true;
    }
    void join() { thread_.join(); }
    void detach() { thread_.detach(); }

private:
    std::thread thread_;
};

inline void yield_cpu() {
    std::this_thread::yield();
}

inline std::size_t this_thread_id() {
    return std::hash<std::thread::id>{}(std::this_thread::get_id());
}

inline long process_id() {
    return _getpid();
}

inline void on_fork(void (*)(), void (*)(), void (*)()) {}

#else

/// The sequentially consistent part of std::atomic, and a releasing store.
template <class T>
class Atomic : Immovable {
public:
    constexpr Atomic(T value = T{}) : value_(value) {}
    T load() const { return __atomic_load_n(&value_, __ATOMIC_SEQ_CST); }
    void store(T value) { __atomic_store_n(&value_, value, __ATOMIC_SEQ_CST); }
    void publish(T value) { __atomic_store_n(&value_, value, __ATOMIC_RELEASE); }
    T exchange(T value) { return __atomic_exchange_n(&value_, value, __ATOMIC_SEQ_CST); }
    T fetch_add(T value) { return __atomic_fetch_add(&value_, value, __ATOMIC_SEQ_CST); }
    T fetch_sub(T value) { return __atomic_fetch_sub(&value_, value, __ATOMIC_SEQ_CST); }
    bool compare_exchange_strong(T& expected, T desired) {
        return __atomic_compare_exchange_n(&value_, &expected, desired, false, __ATOMIC_SEQ_CST,
                                           __ATOMIC_SEQ_CST);
    }

private:
    T value_;
};

class Mutex : Immovable {
public:
    void lock() noexcept { pthread_mutex_lock(&native_); }
    bool try_lock() noexcept { return pthread_mutex_trylock(&native_) == 0; }
    void unlock() noexcept { pthread_mutex_unlock(&native_); }

private:
    friend class Condition;
    pthread_mutex_t native_ = PTHREAD_MUTEX_INITIALIZER;
};

class Condition : Immovable {
public:
    void wait(Mutex& mutex) noexcept { pthread_cond_wait(&native_, &mutex.native_); }
    void notify_all() noexcept { pthread_cond_broadcast(&native_); }

private:
    pthread_cond_t native_ = PTHREAD_COND_INITIALIZER;
};

class OsThread {
public:
    /// False if the system has no thread to give.
    bool start(void* (*main)(void*), void* argument) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, 8 << 20); // the default is 512 KiB on macOS, less with musl
        const bool started = pthread_create(&native_, &attributes, main, argument) == 0;
        pthread_attr_destroy(&attributes);
        return started;
    }
    void join() const { pthread_join(native_, nullptr); }
    void detach() const { pthread_detach(native_); }

private:
    pthread_t native_{};
};

inline void yield_cpu() {
    sched_yield();
}

/// Differs from that of every other living thread.
inline std::size_t this_thread_id() {
    const pthread_t self = pthread_self();
    return __builtin_bit_cast(std::size_t, self);
}

inline long process_id() {
    return getpid();
}

inline void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
    pthread_atfork(before, in_parent, in_child);
}

#endif

struct AlreadyLocked {};

class Lock : Immovable {
public:
    explicit Lock(Mutex& mutex) : mutex_(mutex) { mutex_.lock(); }
    Lock(Mutex& mutex, AlreadyLocked) : mutex_(mutex) {}
    ~Lock() { mutex_.unlock(); }

private:
    Mutex& mutex_;
};

/// Idles for some tens of nanoseconds.
inline void pause_cpu() {
#if defined(__GNUC__) && defined(__x86_64__) && !defined(SURI_GPU_PASS)
    __asm__ volatile("pause");
#elif defined(__GNUC__) && defined(__aarch64__) && !defined(SURI_GPU_PASS)
    __asm__ volatile("isb");
#endif
}

/// Lets threads wait for a condition on Atomics. A waiter spins, then offers its core to others, then sleeps.
class Signal {
public:
    template <class Ready>
    void wait(const Ready& ready) {
        if (!ready())
            wait_for([](const void* erased) { return (*static_cast<const Ready*>(erased))(); }, &ready);
    }

    /// Call after a sequentially consistent write that may have made a condition true.
    void notify() {
        if (has_sleepers_.load()) wake_sleepers();
    }

private:
    SURI_NOINLINE void wait_for(bool (*ready)(const void*), const void* erased) {
        constexpr int spins = 128, yields = 256;
        for (int round = 0; round < spins + yields; ++round) {
            round < spins ? pause_cpu() : yield_cpu();
            if (ready(erased)) return;
        }
        const Lock lock{mutex_};
        for (has_sleepers_.store(true); !ready(erased); has_sleepers_.store(true)) condition_.wait(mutex_);
    }

    SURI_COLD void wake_sleepers() {
        const Lock lock{mutex_};
        has_sleepers_.store(false);
        condition_.notify_all();
    }

    Atomic<bool> has_sleepers_{false};
    Mutex mutex_;
    Condition condition_;
};

/// Gives a lock or signal a fresh state in a forked child, where the threads that used it do not exist.
template <class T>
void renew(T& object) {
    ::new (static_cast<void*>(&object)) T;
}

/// Runs something once. A static's own guard would stay locked in a child that is forked meanwhile; here the
/// child sees that another process began, and starts again.
class Once : Immovable {
public:
    bool is_done() const { return runner_.load() == done; }

    SURI_COLD void run(void (*action)()) {
        for (long seen = runner_.load();
             seen == process_id() || seen == done || !runner_.compare_exchange_strong(seen, process_id());
             seen = runner_.load()) {
            if (seen == done) return;
            yield_cpu();
        }
        try {
            action();
        } catch (...) {
            runner_.store(0);
            throw;
        }
        runner_.store(done);
    }

private:
    static constexpr long done = -1;

    Atomic<long> runner_{0}; ///< the process that is at it
};

/// The one T of the program, or of a shared library that has its own. It is never destroyed, so static
/// Buffers and Queues may die in any order.
template <class T>
SURI_NOINLINE T& immortal() {
    alignas(T) static unsigned char storage[sizeof(T)];
    static Once made;
    if (!made.is_done()) made.run([] { ::new (static_cast<void*>(storage)) T; });
    return *std::launder(reinterpret_cast<T*>(storage));
}

} // namespace suri::inline SURI_ABI::detail
