// SPDX-License-Identifier: MPL-2.0
// Bit intrinsics, for 32- and 64-bit integers.
#pragma once

#include <suri/core/lanes.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

#ifndef __GNUC__
#include <bit>
#endif

namespace suri::inline SURI_ABI {
namespace detail {

template <class T>
concept Word = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// The unsigned type of T's size. CUDA's overloads name `unsigned long long`, which uint64_t need not be.
template <class T>
using BitsOf =
    std::conditional_t<sizeof(T) == 8, unsigned long long,
                       std::conditional_t<sizeof(T) == 4, unsigned,
                                          std::conditional_t<sizeof(T) == 2, unsigned short, unsigned char>>>;

} // namespace detail

template <class To, class From>
    requires(!detail::HasLanes<From>)
SURI_HOST_DEVICE SURI_INLINE To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From), "bit_cast needs two types of one size");
    return __builtin_bit_cast(To, from);
}

template <detail::Word T>
SURI_HOST_DEVICE SURI_INLINE int popcount(T value) {
    const auto bits = static_cast<detail::BitsOf<T>>(value);
#if defined(SURI_GPU_PASS)
    return static_cast<int>(__popcll(bits));
#elif defined(__GNUC__)
    return __builtin_popcountll(bits);
#else
    return std::popcount(bits);
#endif
}

/// The zero bits above the highest one; all of them for 0.
template <detail::Word T>
SURI_HOST_DEVICE SURI_INLINE int countl_zero(T value) {
    const auto bits = static_cast<detail::BitsOf<T>>(value);
    [[maybe_unused]] constexpr int width = 8 * sizeof(T);
#if defined(SURI_GPU_PASS)
    return static_cast<int>(__clzll(static_cast<long long>(bits))) - (64 - width);
#elif defined(__GNUC__)
    return bits == 0 ? width : __builtin_clzll(bits) - (64 - width);
#else
    return std::countl_zero(bits);
#endif
}

/// The zero bits below the lowest one; all of them for 0.
template <detail::Word T>
SURI_HOST_DEVICE SURI_INLINE int countr_zero(T value) {
    const auto bits = static_cast<detail::BitsOf<T>>(value);
    return 8 * static_cast<int>(sizeof(T)) - suri::countl_zero(~bits & (bits - 1));
}

template <detail::Word T>
SURI_HOST_DEVICE SURI_INLINE T bit_reverse(T value) {
    auto bits = static_cast<detail::BitsOf<T>>(value);
#ifdef SURI_GPU_PASS
    return static_cast<T>(__brevll(bits) >> (64 - 8 * sizeof(T)));
#else
    auto mask = ~decltype(bits){0};
    for (unsigned half = 4 * sizeof(T); half > 0; half /= 2) {
        mask ^= mask << half;
        bits = (bits >> half & mask) | (bits << half & ~mask);
    }
    return static_cast<T>(bits);
#endif
}

/// The upper half of the full product of two unsigned numbers.
template <detail::Word T>
    requires std::is_unsigned_v<T>
SURI_HOST_DEVICE SURI_INLINE T mul_hi(T a, T b) {
    if constexpr (sizeof(T) == 4) {
        return static_cast<T>(std::uint64_t{a} * b >> 32);
    } else {
#ifdef SURI_GPU_PASS
        return __umul64hi(a, b);
#else
        constexpr T low = 0xffffffff;
        const T middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
        return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & low) * (b >> 32) + (middle & low)) >> 32);
#endif
    }
}

} // namespace suri::inline SURI_ABI
