// SPDX-License-Identifier: MPL-2.0
// Logarithms, and the powers, roots and inverse hyperbolic functions that are built on them.
#pragma once

#include <suri/kernel/math/exponential.hpp>

namespace suri::inline SURI_ABI::detail::math {

/// A positive, finite number in the form 2^exponent (1 + excess), with 1 + excess between the roots of 1/2
/// and 2. Any other number gives finite nonsense.
template <class V>
struct Decomposed {
    SURI_HOST_DEVICE SURI_INLINE explicit Decomposed(V x) {
        const V one = constant<V>(1), root_of_half = constant<V>(0.7071067811865476);
        const auto is_subnormal = magnitude(x) < constant<V>(0x1p-126, 0x1p-1022);
        const V normal = x * pick(is_subnormal, constant<V>(0x1p60), one);
        const Bits<V> shifted = bits_of(normal) + (bits_of(one) - bits_of(root_of_half));
        const Bits<V> biased = shifted >> fraction_bits<V>;
        // Few vector units convert 64-bit integers, so the exponent is put behind a large power of two.
        const V large = constant<V>(0x1p23, 0x1p52);
        exponent = from_bits<V>(bits_of(large) | biased) - pick(is_subnormal,
                                                                large + constant<V>(exponent_bias<V> + 60),
                                                                large + constant<V>(exponent_bias<V>));
        excess = from_bits<V>(shifted - (biased << fraction_bits<V>)+bits_of(root_of_half)) - one;
    }

    SURI_HOST_DEVICE SURI_INLINE Decomposed(V significand, V power) {
        const auto is_high = significand > constant<V>(1.4142135623730951);
        exponent = pick(is_high, power + constant<V>(1), power);
        excess = pick(is_high, significand * constant<V>(0.5), significand) - constant<V>(1);
    }

    /// log(1 + excess) - excess, by the series of 2 atanh(s) = log((1 + s) / (1 - s)).
    SURI_HOST_DEVICE SURI_INLINE V shortfall() const {
        const V s = excess / (excess + constant<V>(2)), square = s * s;
        return s * ((square + square) * atanh_polynomial(square) - excess);
    }

    V exponent, excess;
};

/// `usual` for a positive, finite x, and otherwise what every logarithm of x is.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V unless_special(V x, V usual) {
    const V at_edge = pick(x == V{}, -infinity<V>(), not_a_number<V>());
    return pick(x > V{}, pick(x < infinity<V>(), usual, x), at_edge);
}

/// formula(Decomposed), for any x. Where instructions decompose x, the special cases come out right by
/// themselves.
template <class V, class Formula>
SURI_HOST_DEVICE SURI_INLINE V logarithm(V x, const Formula& formula) {
    if constexpr (requires { Traits<V>::significand(x); })
        return formula(Decomposed<V>{Traits<V>::significand(x), Traits<V>::exponent(x)});
    else
        return unless_special(x, formula(Decomposed<V>{x}));
}

/// log(x) + a small `extra`.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V log_plus(V x, V extra) {
    return logarithm(x, [=](const Decomposed<V>& parts) SURI_INLINED {
        const V small_terms = parts.exponent * ln2<V>().low + extra + parts.shortfall();
        return parts.exponent * ln2<V>().high + (parts.excess + small_terms);
    });
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V log(V x) {
    return log_plus(x, -V{});
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V log2(V x) {
    return logarithm(x, [](const Decomposed<V>& parts) SURI_INLINED {
        return (parts.excess + parts.shortfall()) * constant<V>(1.4426950408889634) + parts.exponent;
    });
}

/// With more digits than the bound needs, so that powers of ten give whole numbers.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V log10(V x) {
    const Decomposed<V> parts{x};
    const Split<V> of_two = split_constant<V>(0x1.3441350ap-2, -0x1.0c0219dc1da99p-39),
                   of_e = split_constant<V>(0x1.bcb7b152p-2, 0x1.b9438ca9aadd5p-36);
    const Split<V> sum = plus<V>({parts.exponent * of_two.high, parts.exponent * of_two.low},
                                 times<V>({parts.excess, parts.shortfall()}, of_e));
    return unless_special(x, sum.high + sum.low);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V log1p(V x) {
    // What rounding 1 + x loses is added back. The bounds keep 0 / 0 and infinity - infinity out of that.
    const V one = constant<V>(1), bounded = at_least(at_most(x, constant<V>(0x1p60)), constant<V>(-0.5));
    const V lost = (bounded - ((one + bounded) - one)) / (one + bounded);
    return copysign(log_plus(one + x, lost), x);
}

/// The square of a large x would overflow, but there asinh(x) and acosh(x) are both log(2 x).
template <class V>
SURI_HOST_DEVICE SURI_INLINE V large_argument() {
    return constant<V>(0x1p30);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V log1p_or_log_of_twice(V x, V argument_if_small) {
    const auto is_large = x > large_argument<V>();
    return log1p(pick(is_large, x - constant<V>(1), argument_if_small)) +
           pick(is_large, constant<V>(0.6931471805599453), V{});
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V asinh(V x) {
    const V one = constant<V>(1), size = at_most(magnitude(x), large_argument<V>()), square = size * size;
    return copysign(log1p_or_log_of_twice(magnitude(x), size + square / (one + sqrt(one + square))), x);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V acosh(V x) {
    const V one = constant<V>(1), above = at_most(at_least(x, one), large_argument<V>()) - one;
    const V usual = log1p_or_log_of_twice(x, above + sqrt(above * above + (above + above)));
    return pick(x < one, not_a_number<V>(), usual);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V atanh(V x) {
    const V one = constant<V>(1), size = at_most(magnitude(x), constant<V>(2));
    return copysign(constant<V>(0.5) * log1p((size + size) / (one - size)), x);
}

/// log(x) with 10 more bits than V has, for a positive, finite x.
template <class V>
SURI_HOST_DEVICE SURI_INLINE Split<V> fine_log(V x) {
    const Decomposed<V> parts{x};
    const V two = constant<V>(2), divisor = chopped(parts.excess + two),
            inverse = constant<V>(1) / (parts.excess + two);
    const V high = chopped(parts.excess * inverse);
    const Split<V> s{high,
                     ((parts.excess - high * divisor) - high * (parts.excess - (divisor - two))) * inverse};

    const Split<V> square = times(s, s);
    const V rough_square = square.high + square.low;
    const Split<V> series = plus<V>(split_constant<V>(0x1.55555556p-2, -0x1.5555555555555p-35),
                                    {rough_square * fine_atanh_polynomial(rough_square), V{}});
    const Split<V> half = plus(s, times(times(square, s), series));
    return plus<V>({parts.exponent * ln2<V>().high, parts.exponent * ln2<V>().low},
                   {half.high * two, half.low * two});
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V pow(V x, V y) {
    const V one = constant<V>(1), size = magnitude(x), huge = constant<V>(0x1p70);
    // This finite stand-in for an infinite power gives the same results, and no infinity times 0.
    const V power = at_least(at_most(y, huge), -huge);
    Split<V> logarithm = fine_log(size);
    logarithm.high = pick(size == V{}, -infinity<V>(), pick(size < infinity<V>(), logarithm.high, size));
    const V rough = pick(power == V{}, V{}, logarithm.high) * power;
    const auto is_in_range = magnitude(rough) < exp_limit<V>();
    const Split<V> product = times<V>({power, V{}}, {pick(is_in_range & (power != V{}), logarithm.high, V{}),
                                                     pick(is_in_range, logarithm.low, V{})});
    const V beyond = pick(rough > V{}, infinity<V>(), pick(rough < V{}, V{}, rough));
    const V unsigned_result = pick(is_in_range, Exponential<V>::of(product).value(), beyond);

    const auto is_whole = Traits<V>::rint(y) == y;
    const V half = power * constant<V>(0.5);
    const V result = times_sign(unsigned_result, pick(is_whole & (Traits<V>::rint(half) != half), x, V{}));
    return pick(x == one, one,
                pick((x < V{}) & (size < infinity<V>()) & !is_whole, not_a_number<V>(), result));
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V cbrt(V x) {
    const V one = constant<V>(1), size = magnitude(x);
    const Decomposed<V> parts{size};
    const Whole<V> third{parts.exponent * constant<V>(1.0 / 3)};
    const V left_over = parts.exponent - constant<V>(3) * third.value; // -1, 0 or 1
    const V target = (one + parts.excess) * power_of_two<V>(Whole<V>{left_over}.low_bits);
    const V guess =
        cbrt_polynomial(parts.excess) *
        ((constant<V>(0.026810787939) * left_over + constant<V>(0.233110261955)) * left_over + one);
    // One step of Halley's method triples the correct digits.
    const V cube = guess * guess * guess, root = guess + guess * (target - cube) / (cube + cube + target);
    return pick((size > V{}) & (size < infinity<V>()), times_sign(root * power_of_two<V>(third.low_bits), x),
                x);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V hypot(V x, V y) {
    const V larger_size = at_least(magnitude(x), magnitude(y));
    // Scaled by a power of two, the squares neither overflow nor lose digits.
    const V up = constant<V>(0x1p90, 0x1p600), down = constant<V>(0x1p-90, 0x1p-600), one = constant<V>(1);
    const auto is_large = larger_size > constant<V>(0x1p50, 0x1p400),
               is_small = larger_size < constant<V>(0x1p-50, 0x1p-400);
    const V scale = pick(is_large, down, pick(is_small, up, one)), a = x * scale, b = y * scale;
    const V usual = sqrt(a * a + b * b) * pick(is_large, up, pick(is_small, down, one));
    return pick(magnitude(x) == infinity<V>(), infinity<V>(),
                pick(magnitude(y) == infinity<V>(), infinity<V>(), usual));
}

} // namespace suri::inline SURI_ABI::detail::math
