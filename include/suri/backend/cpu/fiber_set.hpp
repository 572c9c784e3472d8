// SPDX-License-Identifier: MPL-2.0
// The fibers for one block. They are costly to make, so they stay parked between blocks and between launches.
#pragma once

#include <suri/backend/cpu/fiber_switch.hpp>
#include <suri/backend/cpu/overflow_report.hpp>
#include <suri/runtime/host_memory.hpp>

#ifdef SURI_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace suri::inline SURI_ABI::detail {

template <class Switch, FiberMain Main>
class FiberSet : Immovable {
public:
    /// At least `count` fibers with stacks of at least `stack_bytes`, for the calling thread alone.
    static FiberSet* lease(int count, Index stack_bytes) {
        FiberSet* set = take_or_make(count, stack_bytes);
        set->overflow_report_.arm(set->stacks_);
        return set;
    }

    void give_back() {
        overflow_report_.disarm();
        Cache& cache = immortal<Cache>();
        const Lock lock{cache.mutex};
        last_user_ = this_os_thread();
        next_ = std::exchange(cache.first, this);
    }

    ThreadFiber& operator[](int i) { return fibers_[i]; }

    const Index stack_bytes;

private:
    SURI_COLD static FiberSet* take_or_make(int count, Index stack_bytes) {
        Cache& cache = immortal<Cache>();
        for (;; sleep_briefly()) {
            const Lock lock{cache.mutex};
            if (FiberSet* set = cache.take()) {
                if (set->count_ >= count && set->stack_bytes >= stack_bytes) return set;
                count = larger(count, set->count_);
                cache.destroy(set);
            }
            // Where each guard costs mappings, fewer blocks run at once than would pass Linux's 65,530.
            if (cache.mappings > 40000) continue;
            auto* set = new (std::nothrow) FiberSet{count, stack_bytes};
            if (!set) fail("out of host memory: cannot make the fibers of a block");
            try {
                set->prepare_fibers(count);
            } catch (...) {
                delete set;
                throw;
            }
            cache.mappings += set->stacks_.mappings();
            return set;
        }
    }

    struct Cache {
        Cache() {
            std::atexit(&trim);
            immortal<HostPool>().add_cache(known_to_pool);
            on_fork([] { immortal<Cache>().mutex.lock(); }, [] { immortal<Cache>().mutex.unlock(); },
                    [] { renew(immortal<Cache>().mutex); });
        }

        static void trim() {
            Cache& cache = immortal<Cache>();
            const Lock lock{cache.mutex};
            while (FiberSet* set = cache.take()) cache.destroy(set);
        }

        /// Prefers the set whose stacks are in this core's cache.
        FiberSet* take() {
            FiberSet** link = &first;
            while (*link && (*link)->last_user_ != this_os_thread()) link = &(*link)->next_;
            if (!*link) link = &first;
            return *link ? std::exchange(*link, (*link)->next_) : nullptr;
        }

        void destroy(FiberSet* set) {
            mappings -= set->stacks_.mappings();
            delete set;
        }

        Mutex mutex;
        FiberSet* first = nullptr;
        Index mappings = 0;
        MemoryPool::OtherCache known_to_pool{&trim, nullptr};
    };

    static const void* this_os_thread() { return &this_thread(); }

    FiberSet(int count, Index bytes) : stack_bytes(bytes), stacks_(Switch::needs_stacks ? count : 0, bytes) {}

    void prepare_fibers(int count) {
        for (; count_ < count; ++count_) {
            ThreadFiber& fiber = fibers_[count_];
            fiber.stack = Switch::needs_stacks ? stacks_.stack(count_)
                                               : Stack{nullptr, static_cast<std::size_t>(stack_bytes)};
            Switch::template prepare<Main>(fiber);
#ifdef SURI_THREAD_SANITIZER
            fiber.sanitizer_state = __tsan_create_fiber(0);
#endif
        }
    }

    ~FiberSet() {
        for (int i = 0; i < count_; ++i) {
            Switch::discard(fibers_[i]);
#ifdef SURI_THREAD_SANITIZER
            __tsan_destroy_fiber(fibers_[i].sanitizer_state);
#endif
        }
    }

    FiberStacks stacks_;
    OverflowReport overflow_report_;
    int count_ = 0;
    FiberSet* next_ = nullptr;
    const void* last_user_ = nullptr;
    ThreadFiber fibers_[1024];
};

} // namespace suri::inline SURI_ABI::detail
