// SPDX-License-Identifier: MPL-2.0
// The vector types of GCC and clang.
#pragma once

#include <suri/core/config.hpp>

// The size of the widest register for which all types have their arithmetic, or 0 without vector types.
#if !defined(__GNUC__) || defined(SURI_GPU_PASS) || !(defined(__x86_64__) || defined(__aarch64__))
#define SURI_VECTOR_BYTES 0
#elif !defined(__AVX2__) ||                                                                                  \
    (defined(_WIN32) && !defined(__clang__)) // MinGW cannot align more (GCC bug 54412)
#define SURI_VECTOR_BYTES 16
#elif defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define SURI_VECTOR_BYTES 64
#else
#define SURI_VECTOR_BYTES 32
#endif

namespace suri::inline SURI_ABI::detail {

template <class T, int Count>
struct VectorOf {
    using Type = T;
    using Unaligned = T;
};

#if SURI_VECTOR_BYTES > 0
template <class T, int Count>
    requires(Count > 1)
struct VectorOf<T, Count> {
    typedef T Type __attribute__((vector_size(Count * sizeof(T))));
    typedef T Unaligned __attribute__((vector_size(Count * sizeof(T)), aligned(alignof(T)), may_alias));
};
#endif

/// The compiler's own vector of `Count` numbers, or a plain T if that is 1.
template <class T, int Count>
using Vector = typename VectorOf<T, Count>::Type;

} // namespace suri::inline SURI_ABI::detail
