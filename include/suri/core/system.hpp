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
#include <unistd.h>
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

inline int allowed_cpu_count() {
    return static_cast<int>(larger(1U, std::thread::hardware_concurrency()));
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

inline void sleep_briefly() {
    usleep(20);
}

/// The CPUs that `taskset` or a batch system leaves to this process.
inline int allowed_cpu_count() {
#ifdef __linux__
    cpu_set_t allowed[8]; // room for 8192 CPUs
    if (sched_getaffinity(getpid(), sizeof allowed, allowed) == 0)
        return CPU_COUNT_S(sizeof allowed, allowed);
#endif
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

#endif

/// Of the caches that this process's CPUs have. sysconf would give the sum over a whole server's dies, even
/// in a virtual machine that has a part of one.
SURI_COLD inline Index read_last_level_cache_bytes() {
    const auto read = [](const char* path, char (&text)[1024]) {
        std::FILE* file = std::fopen(path, "r");
        const bool has_text = file && std::fgets(text, sizeof text, file);
        if (file) std::fclose(file);
        return has_text;
    };
    constexpr Index typical = Index{32} << 20;
    char kibibytes[1024], sharers_in_hex[1024];
    if (!read("/sys/devices/system/cpu/cpu0/cache/index3/size", kibibytes) ||
        !read("/sys/devices/system/cpu/cpu0/cache/index3/shared_cpu_map", sharers_in_hex))
        return typical;
    int sharers = 0;
    for (const char* c = sharers_in_hex; *c != '\0'; ++c) {
        const char digit[] = {*c, '\0'};
        for (long bits = std::strtol(digit, nullptr, 16); bits != 0; bits &= bits - 1) ++sharers;
    }
    // A very large cache is shared with other tenants.
    return smaller<Index>(std::strtol(kibibytes, nullptr, 10) << 10, 2 * typical) *
           larger(allowed_cpu_count() / larger(sharers, 1), 1);
}

inline Index last_level_cache_bytes() {
    static const Index bytes = read_last_level_cache_bytes();
    return bytes;
}

inline constexpr Index huge_page_bytes = Index{2} << 20;

/// `start` must be aligned to a huge page.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] Index bytes) {
#ifdef MADV_HUGEPAGE
    madvise(start, static_cast<std::size_t>(bytes - bytes % huge_page_bytes), MADV_HUGEPAGE);
#endif
}

} // namespace suri::inline SURI_ABI::detail
