// SPDX-License-Identifier: MPL-2.0
// The plain forms of what SIMD kernels write in place of branches, so that one template can serve both.
#pragma once

#include <suri/core/lanes.hpp>

#include <type_traits>

namespace suri::inline SURI_ABI {

/// T where `At` is an Index or a plain number, and Simd<T> where it is a SimdIndex or a Simd.
template <class At, class T>
using SimdLike = detail::Like<At, T>;

/// `condition ? a : b`, with both evaluated.
template <class A, class B>
    requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B>
SURI_HOST_DEVICE SURI_INLINE constexpr std::common_type_t<A, B> select(bool condition, A a, B b) {
    using Common = std::common_type_t<A, B>;
    return condition ? static_cast<Common>(a) : static_cast<Common>(b);
}

SURI_HOST_DEVICE SURI_INLINE constexpr bool any(bool condition) {
    return condition;
}

SURI_HOST_DEVICE SURI_INLINE constexpr bool all(bool condition) {
    return condition;
}

} // namespace suri::inline SURI_ABI
