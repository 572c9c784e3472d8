// SPDX-License-Identifier: MPL-2.0
// What the loops over kernels on a CPU are built from.
#pragma once

#include <suri/core/extent.hpp>
#include <suri/core/lanes.hpp>

#include <utility>

namespace suri::inline SURI_ABI::detail {

inline constexpr std::size_t largest_local_copy = 2048;

/// A local copy cannot alias what the kernel writes, so its captures stay in registers.
template <class T>
using LocalCopy =
    std::conditional_t<std::is_trivially_copyable_v<T> && sizeof(T) <= largest_local_copy, const T, const T&>;

/// Walks the elements [begin, end) of an extent in row-major order, one stretch of a row at a time.
template <int N>
struct Rows {
    SURI_INLINE Rows(const Extent<N>& whole, Index begin, Index end)
        : extent(whole), at(begin == 0 ? Extent<N>{} : coordinates_of(begin, whole)), first(at[N - 1]),
          last(N == 1 ? end : smaller(whole[N - 1], first + end - begin)),
          left(end - begin - (last - first)) {}

    SURI_INLINE bool next() {
        if (N == 1 || left == 0) return false;
        advance<N - 1>(at, extent);
        first = 0;
        last = smaller(extent[N - 1], left);
        left -= last;
        return true;
    }

    Extent<N> extent;
    Extent<N> at;      ///< the row's coordinates; the last one is not kept up
    Index first, last; ///< the stretch of it
    Index left;
};

template <int N>
using OuterDimensions = std::make_integer_sequence<int, N - 1>;

/// Calls visit(first, last, outer...) for each stretch of a row among the elements [begin, end). The whole
/// rows of a plane get a plain loop, so that the compiler steps their addresses and does their common set-up
/// once.
template <int N, class Visit, int... Plane>
SURI_INLINE void each_row(const Extent<N>& extent, Index begin, Index end, const Visit& visit,
                          std::integer_sequence<int, Plane...>) {
    Rows<N> row{extent, begin, end};
    do {
        const Index top = row.at[N - 2], first = row.first, last = row.last;
        if (first == 0) {
            const Index more = smaller(row.left / row.extent[N - 1], row.extent[N - 2] - 1 - top);
            row.at[N - 2] += more;
            row.left -= more * row.extent[N - 1];
        }
        for (Index y = top; y <= row.at[N - 2]; ++y) visit(first, last, row.at[Plane]..., y);
    } while (row.next());
}

template <int N, class Visit>
SURI_INLINE void each_row([[maybe_unused]] const Extent<N>& extent, Index begin, Index end,
                          const Visit& visit) {
    if constexpr (N == 1)
        visit(begin, end);
    else
        detail::each_row(extent, begin, end, visit, OuterDimensions<N - 1>{});
}

/// The loops over a row for SIMD kernels. <suri/simd.hpp> defines them for `void`.
template <class = void>
struct SimdRows;

/// Naming the kernel puts off the look-up until a SIMD kernel is compiled.
template <class Kernel>
using SimdRowsFor = SimdRows<std::conditional_t<sizeof(Kernel) != 0, void, Kernel>>;

/// How many iterations one call of a kernel runs.
template <class Kernel, bool IsSimd>
inline constexpr Index lanes_of = 1;
template <class Kernel>
inline constexpr Index lanes_of<Kernel, true> = SimdRowsFor<Kernel>::lanes;

/// values[i] = function(outer..., first + i), for i below `count`.
template <class T, class Function, class... Outer>
SURI_INLINE void evaluate_row(T* values, Index first, Index count, const Function& function, Outer... outer) {
    if constexpr (takes_lanes<Function, sizeof...(Outer) + 1>) {
        SimdRowsFor<Function>::evaluate(values, first, count, function, outer...);
    } else {
#ifdef __clang__ // which unrolls a short loop of constant length first, and then often leaves it scalar
#pragma clang loop unroll(disable)
#endif
        for (Index i = 0; i < count; ++i) values[i] = static_cast<T>(function(outer..., first + i));
    }
}

} // namespace suri::inline SURI_ABI::detail
