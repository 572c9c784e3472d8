// SPDX-License-Identifier: MPL-2.0
// What suri asks of the operating system, apart from threads.
#pragma once

#include <suri/core/sync.hpp>

#include <cstdlib>

#ifdef _WIN32
#include <chrono>
#ifndef NOMINMAX
#define NOMINMAX
#include <windows.h>
#undef NOMINMAX
#else
#include <windows.h>
#endif
#else
#include <ctime>
#include <sys/mman.h>
#endif

namespace suri::inline SURI_ABI::detail {

#ifdef _WIN32

inline double seconds_now() {
    return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

inline Index physical_memory_bytes() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    GlobalMemoryStatusEx(&status);
    return static_cast<Index>(status.ullTotalPhys);
}

inline int cpu_count() {
    return static_cast<int>(larger(1U, std::thread::hardware_concurrency()));
}

inline void* map_pages(std::size_t bytes, Index) {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

inline void unmap_pages(void* start, std::size_t) {
    VirtualFree(start, 0, MEM_RELEASE);
}

inline void sleep_briefly() {
    Sleep(1);
}

#else

inline double seconds_now() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

inline Index physical_memory_bytes() {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

/// Fresh memory straight from the system, or null. `alignment` is 0, or a multiple of the page size.
SURI_COLD inline void* map_pages(std::size_t bytes, Index alignment) {
    const Index used = round_up(static_cast<Index>(bytes), sysconf(_SC_PAGESIZE));
    void* const mapped = mmap(nullptr, static_cast<std::size_t>(used + alignment), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    const Index before = alignment == 0 ? 0 : -reinterpret_cast<Index>(mapped) & (alignment - 1);
    char* const start = static_cast<char*>(mapped) + before;
    if (before > 0) munmap(mapped, static_cast<std::size_t>(before));
    if (before < alignment) munmap(start + used, static_cast<std::size_t>(alignment - before));
    return start;
}

inline void unmap_pages(void* start, std::size_t bytes) {
    munmap(start, bytes);
}

inline void sleep_briefly() {
    usleep(20);
}

inline int cpu_count() {
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

#endif

inline constexpr Index huge_page_bytes = Index{2} << 20;

/// `start` must be aligned to a huge page.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] Index bytes) {
#ifdef MADV_HUGEPAGE
    madvise(start, static_cast<std::size_t>(bytes - bytes % huge_page_bytes), MADV_HUGEPAGE);
#endif
}

} // namespace suri::inline SURI_ABI::detail
