// SPDX-License-Identifier: MPL-2.0
// Sines and cosines of moderate angles, and the inverse functions.
#pragma once

#include <suri/kernel/math/polynomials.hpp>

namespace suri::inline SURI_ABI::detail::math {

/// Larger angles need more digits of pi than Angle has.
template <class V>
inline constexpr Scalar<V> largest_angle = is_single<V> ? 2.5e4f : 3e6f;

/// An angle as quarter turns, and the sine and cosine of what is left.
template <class V>
class Angle {
public:
    SURI_HOST_DEVICE SURI_INLINE explicit Angle(V x)
        : x_(x), turns_(magnitude(x) * constant<V>(0.6366197723675814)) {
        // Each piece of pi / 2 is so short that its product with the turns is exact.
        V rest = magnitude(x);
        if constexpr (is_single<V>)
            take_away(rest, 0x1.92p0f, 0x1.fb8p-12f, -0x1.5ep-23f, 0x1.0b8p-34f, -0x1.cf72cep-45f);
        else
            take_away(rest, 0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104);
        const V square = rest * rest;
        sine_ = rest * square * sin_polynomial(square) + rest;
        cosine_ = square * cos_polynomial(square) + constant<V>(1);
    }

    SURI_HOST_DEVICE SURI_INLINE V sin() const {
        return times_sign(times_sign(pick(is_odd(), cosine_, sine_), as_sign(turns_.low_bits, 1)), x_);
    }

    SURI_HOST_DEVICE SURI_INLINE V cos() const {
        return times_sign(pick(is_odd(), sine_, cosine_), as_sign(turns_.low_bits + 1, 1));
    }

    SURI_HOST_DEVICE SURI_INLINE V tan() const {
        const V rough = pick(is_odd(), -cosine_, sine_) / pick(is_odd(), sine_, cosine_);
        return times_sign(rough + lost_ * (rough * rough + constant<V>(1)), x_);
    }

private:
    template <class... Smaller>
    SURI_HOST_DEVICE SURI_INLINE void take_away(V& rest, Scalar<V> piece, Smaller... smaller_pieces) {
        const V before = rest;
        rest = before - turns_.value * piece;
        lost_ += (before - rest) - turns_.value * piece;
        if constexpr (sizeof...(Smaller) > 0) take_away(rest, smaller_pieces...);
    }

    SURI_HOST_DEVICE SURI_INLINE auto is_odd() const { return (turns_.low_bits & 1) != 0; }

    /// Moves a bit to the place of the sign.
    SURI_HOST_DEVICE SURI_INLINE static V as_sign(Bits<V> bits, int bit) {
        return from_bits<V>(bits << (8 * int{sizeof(Scalar<V>)} - 1 - bit));
    }

    V x_;
    Whole<V> turns_;
    V lost_{}; ///< to rounding, of what is left. Only the tangent needs it to keep its bound.
    V sine_, cosine_;
};

/// `quarter_turns` times pi / 2, plus `angle`, without the error of rounding pi.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V after_turns(V quarter_turns, V angle) {
    return quarter_turns * constant<V>(0x1.921fb6p0, 0x1.921fb54442d18p0) +
           (quarter_turns * constant<V>(-0x1.777a5cp-25, 0x1.1a62633145c07p-54) + angle);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V atan2(V y, V x) {
    const V one = constant<V>(1), up = magnitude(y), along = magnitude(x);
    const auto is_steep = up > along;
    const V low = pick(is_steep, along, up), high = pick(is_steep, up, along);
    // Two zeros count as flat, and two infinities as the diagonal.
    const auto is_diagonal = (low == infinity<V>()) & (high == low);
    const V slope = pick(is_diagonal, one, low) / pick(is_diagonal | (high == V{}), one, high),
            square = slope * slope;
    const V angle = slope * square * atan_polynomial(square) + slope;
    const V side = copysign(one, x);
    return copysign(after_turns(pick(is_steep, one, one - side), pick(is_steep, -angle, angle) * side), y);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V atan(V x) {
    const V one = constant<V>(1), size = magnitude(x);
    const auto is_steep = size > one;
    const V slope = at_most(size, one) / at_least(size, one), square = slope * slope;
    const V angle = slope * square * atan_polynomial(square) + slope;
    return times_sign(pick(is_steep, after_turns(one, -angle), angle), x);
}

/// asin(|x|) up to 1/2. Above that it is half of acos(|x|), since the series would converge too slowly.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V small_arc(V x) {
    const V half = constant<V>(0.5), size = magnitude(x), capped = at_most(size, half);
    const V square = pick(size > half, half - half * at_most(size, constant<V>(1)), capped * capped);
    const V sine = pick(size > half, sqrt(square), size);
    return pick(size > constant<V>(1), not_a_number<V>(), sine * square * asin_polynomial(square) + sine);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V asin(V x) {
    const V arc = small_arc(x);
    return times_sign(pick(magnitude(x) > constant<V>(0.5), after_turns(constant<V>(1), -(arc + arc)), arc),
                      x);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V acos(V x) {
    const V one = constant<V>(1), arc = times_sign(small_arc(x), x);
    const auto is_large = magnitude(x) > constant<V>(0.5);
    return after_turns(pick(is_large, one - copysign(one, x), one), pick(is_large, arc + arc, -arc));
}

} // namespace suri::inline SURI_ABI::detail::math
