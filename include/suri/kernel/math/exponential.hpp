// SPDX-License-Identifier: MPL-2.0
// Exponentials, and the hyperbolic and error functions, which are built on them.
#pragma once

#include <suri/kernel/math/polynomials.hpp>

namespace suri::inline SURI_ABI::detail::math {

template <class V>
SURI_HOST_DEVICE SURI_INLINE Split<V> ln2() {
    return {constant<V>(0x1.62e4p-1, 0x1.62e42feep-1), constant<V>(0x1.7f7d1cp-20, 0x1.a39ef35793c76p-33)};
}

/// 2 to the power of the number that `n` ends in, which must give a normal result.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V power_of_two(Bits<V> n) {
    return from_bits<V>((n + exponent_bias<V>) << fraction_bits<V>);
}

/// An exponential in the form 2^n (1 + excess).
template <class V>
struct Exponential {
    SURI_HOST_DEVICE SURI_INLINE Exponential(const Whole<V>& whole, V rest)
        : n(whole), excess(rest * rest * exp_polynomial(rest) + rest) {}

    /// Of high + low, which is at most a little past where the result overflows or underflows.
    SURI_HOST_DEVICE SURI_INLINE static Exponential of(Split<V> x) {
        const Whole<V> n{(x.high + x.low) * constant<V>(1.4426950408889634)};
        return {n, (x.high - n.value * ln2<V>().high) + (x.low - n.value * ln2<V>().low)};
    }

    SURI_HOST_DEVICE SURI_INLINE static Exponential of(V x) {
        const Whole<V> n{x * constant<V>(1.4426950408889634)};
        return {n, (x - n.value * ln2<V>().high) - n.value * ln2<V>().low};
    }

    /// The value times `factor`, and halved `halvings` times. Without an instruction for it, 2^n is applied
    /// in two steps, so that the result overflows and underflows where it should.
    SURI_HOST_DEVICE SURI_INLINE V value(V factor = constant<V>(1), unsigned halvings = 0) const {
        const V unscaled = factor * excess + factor;
        if constexpr (requires { Traits<V>::scaled(factor, factor); }) {
            return Traits<V>::scaled(unscaled, halvings == 0 ? n.value : n.value - constant<V>(halvings));
        } else {
            const Bits<V> first = n.low_bits >> 1;
            return unscaled * power_of_two<V>(first) * power_of_two<V>(n.low_bits - first - halvings);
        }
    }

    /// The value minus 1, where 2^(n - 1) is normal.
    SURI_HOST_DEVICE SURI_INLINE V minus_one() const {
        const V half_scale = power_of_two<V>(n.low_bits - 1);
        return (half_scale * excess + (half_scale - constant<V>(0.5))) * constant<V>(2);
    }

    Whole<V> n;
    V excess;
};

/// Past this, in either direction, exp gives infinity or 0.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V exp_limit() {
    return constant<V>(110, 760);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V exp(V x) {
    return Exponential<V>::of(at_least(at_most(x, exp_limit<V>()), -exp_limit<V>())).value();
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V exp2(V x) {
    const V limit = constant<V>(160, 1100), bounded = at_least(at_most(x, limit), -limit);
    const Whole<V> n{bounded};
    return Exponential<V>{n, (bounded - n.value) * constant<V>(0.6931471805599453)}.value();
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V expm1(V x) {
    const V bounded = at_least(at_most(x, constant<V>(88.9, 709.9)), constant<V>(-40));
    return copysign(Exponential<V>::of(bounded).minus_one(), x);
}

/// exp(|x|) / 2, which overflows a little later than exp does.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V half_exp(V x) {
    return Exponential<V>::of(at_most(magnitude(x), exp_limit<V>())).value(constant<V>(1), 1);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V cosh(V x) {
    const V half = half_exp(x);
    return half + constant<V>(0.25) / half;
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V sinh(V x) {
    const V one = constant<V>(1), half = half_exp(x), capped = at_most(magnitude(x), one),
            square = capped * capped;
    return times_sign(pick(capped < one, capped * square * sinh_polynomial(square) + capped,
                           half - constant<V>(0.25) / half),
                      x);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V tanh(V x) {
    const V grown = Exponential<V>::of(at_most(magnitude(x), constant<V>(20)) * constant<V>(2)).minus_one();
    return copysign(grown / (grown + constant<V>(2)), x);
}

/// For |x| <= 1.
template <class V>
SURI_HOST_DEVICE SURI_INLINE V small_erf(V x) {
    return x * erf_polynomial(x * x) + x;
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V erf(V x) {
    const V one = constant<V>(1), size = at_most(magnitude(x), constant<V>(4, 6));
    const auto tail = Exponential<V>::of(large_erf_polynomial(size - one));
    const V scale = power_of_two<V>(tail.n.low_bits);
    return times_sign(pick(size < one, small_erf(size), (one - scale) - scale * tail.excess), x);
}

template <class V>
SURI_HOST_DEVICE SURI_INLINE V erfc(V x) {
    const V half = constant<V>(0.5), two = constant<V>(2),
            size = at_most(magnitude(x), constant<V>(10.4, 27.5));
    const V t = two / (two + size), series = erfc_polynomial(t - half);
    // The rounding of t would count twice in the result. It is made up for, with a rough slope.
    const V divisor = chopped(two + size);
    const Split<V> product = times<V>({t, V{}}, {divisor, size - (divisor - two)});
    const V shortfall = ((two - product.high) - product.low) * (constant<V>(0.7) * t + half);
    const V factor = t * series;
    const V tail = Exponential<V>::of(times<V>({size, V{}}, {-size, V{}})).value(factor * shortfall + factor);
    return pick(size < half, constant<V>(1) - times_sign(small_erf(size), x),
                pick(x < V{}, two - tail, tail));
}

} // namespace suri::inline SURI_ABI::detail::math
