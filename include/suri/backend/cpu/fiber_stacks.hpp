// SPDX-License-Identifier: MPL-2.0
// The stacks of a block's fibers: one reservation, with a guard below each stack.
#pragma once

#include <suri/core/system.hpp>

#include <cstddef>

#ifdef SURI_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace suri::inline SURI_ABI::detail {

struct Stack {
    std::byte* bottom = nullptr;
    std::size_t bytes = 0;
};

class FiberStacks : Immovable {
public:
    /// What an ordinary thread has, so that the same code fits. Only the pages that are used take memory.
#ifdef _WIN32
    static constexpr Index default_bytes = 1 << 20;
#else
    static constexpr Index default_bytes = 8 << 20;
#endif

    /// No frame that CUDA allows can skip this much, and so reach the next stack unnoticed.
    static constexpr Index guard_bytes = 512 << 10;

    SURI_COLD FiberStacks(int count, Index stack_bytes)
        : stride_(round_up(stack_bytes, page_bytes()) + guard_bytes + page_bytes()),
          bytes_(static_cast<std::size_t>(count * stride_)) {
        if (count == 0) return;
        bool ready = reserve();
        for (int i = 0; ready && i < count; ++i) ready = guard(memory_ + i * stride_);
        if (ready) return;
        release();
        fail("out of memory: cannot reserve %d stacks of %td bytes for the threads of a block; "
             "SURI_STACK_SIZE sets their size",
             count, stack_bytes);
    }

    ~FiberStacks() { release(); }

    Stack stack(int i) const {
        const Index stagger = i * 7 % 64 * 64; // or all tops would share one cache set
        return {memory_ + i * stride_ + guard_bytes,
                static_cast<std::size_t>(stride_ - guard_bytes - stagger)};
    }

    bool contains(const void* address) const {
        return reinterpret_cast<std::size_t>(address) - reinterpret_cast<std::size_t>(memory_) < bytes_;
    }

    /// How many of the process's memory mappings these stacks take.
    Index mappings() const { return mappings_; }

private:
#ifdef _WIN32
    static Index page_bytes() { return 4096; }

    bool reserve() {
        memory_ =
            static_cast<std::byte*>(VirtualAlloc(nullptr, bytes_, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
        return memory_ != nullptr;
    }

    static bool guard(std::byte* start) {
        DWORD before = 0;
        return VirtualProtect(start, guard_bytes, PAGE_NOACCESS, &before) != 0;
    }

    void release() {
        if (memory_) VirtualFree(memory_, 0, MEM_RELEASE);
    }
#else
    static Index page_bytes() { return sysconf(_SC_PAGESIZE); }

    bool reserve() {
        void* memory =
            mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED) return false;
        memory_ = static_cast<std::byte*>(memory);
#ifdef MADV_NOHUGEPAGE
        madvise(memory_, bytes_, MADV_NOHUGEPAGE);
#endif
        return true;
    }

    bool guard(std::byte* start) {
#ifdef __linux__
        constexpr int guard_install =
            102; // MADV_GUARD_INSTALL, from Linux 6.13: a guard that splits no mapping
        if (madvise(start, guard_bytes, guard_install) == 0) return true;
#endif
        mappings_ += 2;
        return mprotect(start, guard_bytes, PROT_NONE) == 0;
    }

    void release() {
        if (!memory_) return;
#ifdef SURI_ADDRESS_SANITIZER // frames of parked fibers have left their red zones behind
        for (std::size_t top = static_cast<std::size_t>(stride_); top <= bytes_;
             top += static_cast<std::size_t>(stride_))
            ASAN_UNPOISON_MEMORY_REGION(memory_ + top - (64 << 10), 64 << 10);
#endif
        munmap(memory_, bytes_);
    }
#endif

    const Index stride_;
    const std::size_t bytes_;
    std::byte* memory_ = nullptr;
    Index mappings_ = 1;
};

} // namespace suri::inline SURI_ABI::detail
