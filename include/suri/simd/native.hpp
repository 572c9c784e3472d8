// SPDX-License-Identifier: MPL-2.0
// Chooses the number of lanes, and the registers that hold them.
#pragma once

#include <suri/simd/portable.hpp>

// With omp5 or oacc the host's kernel code is also the device's. SURI_SIMD_ARRAYS is for testing.
#if defined(SURI_GPU_PASS) || defined(SURI_GPU_ONLY) || SURI_HAS_OMP5 || SURI_HAS_OACC
#define SURI_SIMD_KIND one_lane
#define SURI_SIMD_LANES 1
#elif SURI_VECTOR_BYTES == 0 || defined(SURI_SIMD_ARRAYS)
#define SURI_SIMD_KIND arrays
#define SURI_SIMD_LANES 8
#elif defined(__aarch64__)
#include <suri/simd/arm.hpp>
#define SURI_SIMD_INSTRUCTIONS Arm
#define SURI_SIMD_KIND neon
#define SURI_SIMD_LANES 16
#else
#include <suri/simd/x86.hpp>
#define SURI_SIMD_INSTRUCTIONS X86
#define SURI_SIMD_LANES (SURI_VECTOR_BYTES / 2)
#define SURI_SIMD_KIND SURI_EXPAND_AND_PASTE(registers_of, SURI_VECTOR_BYTES, , , , , , )
#endif

// Files that are built for different registers must not share a definition. But a GPU compiler's two passes
// must agree on the names of kernels.
#ifdef SURI_GPU_COMPILER
#undef SURI_SIMD_KIND
#define SURI_SIMD_KIND host_and_gpu
#endif
#define SURI_SIMD_ABI SURI_ABI::inline SURI_SIMD_KIND

namespace suri::inline SURI_ABI::detail::simd::inline SURI_SIMD_KIND {

/// A Simd spans several registers, since the steps of one register's work must wait for each other. With
/// more, a kernel's doubles would no longer fit.
inline constexpr int lanes = SURI_SIMD_LANES;

#ifdef SURI_SIMD_INSTRUCTIONS
using Native = SURI_SIMD_INSTRUCTIONS;

template <class T>
inline constexpr int register_lanes = smaller(lanes, SURI_VECTOR_BYTES / int{sizeof(T)});
#else
using Native = Portable;

template <class T>
inline constexpr int register_lanes = 1;
#endif

template <class T>
using Register = Vector<T, register_lanes<T>>;

template <class T>
inline constexpr int registers = lanes / register_lanes<T>;

/// What comparing two registers gives: all bits of a lane set or clear, or a plain bool.
template <class T>
using MaskRegister =
    std::conditional_t<register_lanes<T> == 1, bool, Register<std::make_signed_t<BitsOf<T>>>>;

template <class V>
SURI_HOST_DEVICE SURI_INLINE V broadcast(ScalarOf<V> value) {
    if constexpr (is_plain<V>)
        return value;
    else // Subtracting 0 would turn -0.0 positive when rounding downwards, so the bits are spread.
        return __builtin_bit_cast(V, Vector<BitsOf<ScalarOf<V>>, lanes_in<V>>{} |
                                         suri::bit_cast<BitsOf<ScalarOf<V>>>(value));
}

} // namespace suri::inline SURI_ABI::detail::simd::inline SURI_SIMD_KIND

#ifdef SURI_SIMD_INSTRUCTIONS
/// Lets suri's own math functions take registers.
template <class V>
struct suri::detail::math::Traits {
    using Scalar = simd::ScalarOf<V>;
    using Bits = Vector<BitsOf<Scalar>, simd::lanes_in<V>>;

    SURI_INLINE static V sqrt(V x) { return simd::Native::sqrt(x); }
    SURI_INLINE static V rint(V x) { return simd::Native::rint(x); }
    SURI_INLINE static V smaller(V a, V b) { return simd::Native::smaller(a, b); }
    SURI_INLINE static V larger(V a, V b) { return simd::Native::larger(a, b); }

#if SURI_SIMD_LANES == 32
    SURI_INLINE static V scaled(V x, V exponent) { return simd::Native::scaled(x, exponent); }
    SURI_INLINE static V significand(V x) { return simd::Native::significand(x); }
    SURI_INLINE static V exponent(V x) { return simd::Native::exponent(x); }
#endif
};
#endif
