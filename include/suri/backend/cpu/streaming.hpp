// SPDX-License-Identifier: MPL-2.0
// Stores that bypass the cache. An output that the cache cannot hold then need not be read before it is
// written.
#pragma once

#include <suri/core/allowance.hpp>

#include <cstddef>
#include <cstring>

namespace suri::inline SURI_ABI::detail {

inline constexpr Index cache_line_bytes = 64;

// AArch64 cores notice such writes by themselves, and sanitizers cannot see into assembly.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(SURI_GPU_PASS) &&                                   \
    !defined(SURI_OFFLOAD_GPU_PASS) && !defined(SURI_ADDRESS_SANITIZER) && !defined(SURI_THREAD_SANITIZER)

inline constexpr bool has_streaming_stores = true;

/// `to` is aligned to a cache line.
template <Index Bytes>
SURI_INLINE void stream_lines(void* to, const void* from) {
#if defined(__AVX512F__)
    using Vector = long long __attribute__((vector_size(64), may_alias));
#elif defined(__AVX__)
    using Vector = long long __attribute__((vector_size(32), may_alias));
#else
    using Vector = long long __attribute__((vector_size(16), may_alias));
#endif
    for (std::size_t i = 0; i < Bytes / sizeof(Vector); ++i) {
        Vector value;
        std::memcpy(&value, static_cast<const char*>(from) + i * sizeof value, sizeof value);
#ifdef __AVX__
        __asm__("vmovntdq %1, %0" : "=m"(static_cast<Vector*>(to)[i]) : "v"(value));
#else
        __asm__("movntdq %1, %0" : "=m"(static_cast<Vector*>(to)[i]) : "x"(value));
#endif
    }
}

/// Orders streamed stores before whatever tells another thread that they are done.
inline void finish_streaming() {
    __asm__ volatile("sfence" ::: "memory");
}

#else

inline constexpr bool has_streaming_stores = false;

template <Index Bytes>
void stream_lines(void* to, const void* from) {
    std::memcpy(to, from, Bytes);
}

inline void finish_streaming() {}

#endif

// These take numbers, since the address may lie outside every object.
// NOLINTBEGIN(performance-no-int-to-ptr)
#ifdef __GNUC__
SURI_INLINE void prefetch_to_read(Index address) {
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}
SURI_INLINE void prefetch_to_write(Index address) {
    __builtin_prefetch(reinterpret_cast<const void*>(address), 1);
}
#else
inline void prefetch_to_read(Index) {}
inline void prefetch_to_write(Index) {}
#endif
// NOLINTEND(performance-no-int-to-ptr)

inline bool is_worth_streaming(Index output_bytes) {
    return has_streaming_stores && output_bytes > last_level_cache_bytes();
}

/// The bytes from `address` to the next start of a cache line.
inline Index bytes_to_cache_line(const void* address) {
    return -reinterpret_cast<Index>(address) & (cache_line_bytes - 1);
}

/// Streams the whole cache lines among the bytes, and copies the ends plainly.
SURI_NOINLINE inline void stream_bytes(void* target, const void* source, Index bytes) {
    auto* const to = static_cast<std::byte*>(target);
    const auto* const from = static_cast<const std::byte*>(source);
    Index done = smaller(bytes_to_cache_line(to), bytes);
    if (done != 0) std::memcpy(to, from, static_cast<std::size_t>(done));
    for (; done + cache_line_bytes <= bytes; done += cache_line_bytes)
        stream_lines<cache_line_bytes>(to + done, from + done);
    if (done != bytes) std::memcpy(to + done, from + done, static_cast<std::size_t>(bytes - done));
}

} // namespace suri::inline SURI_ABI::detail
