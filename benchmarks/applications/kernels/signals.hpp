// SPDX-License-Identifier: MPL-2.0
// Kernels of signal processing, imaging, linear algebra and finance.
#pragma once

#include "../body.hpp"

namespace bench::inline BENCH_SIDE {

/// A filter of 48 taps.
struct Filter {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Index taps = weights.size();
        Float<I> sum = 0;
        BENCH_SUM_LOOP(sum)
        for (Index k = 0; k < taps; ++k) sum += in[i + k] * weights[k];
        out[i] = sum;
    }

    static auto make(auto& arrays, Index n) {
        const auto in = [&](Index size) { return arrays.template input<float>(Extent{size}); };
        return Problem{Extent{n}, Filter{in(n + 48), in(48), arrays.template output<float>(Extent{n})}};
    }

    View<float> in, weights, out;
};

/// Applies a dense operator of 24 x 24 to many elements, as spectral-element codes do.
struct Product {
    template <class I>
    BENCH_BODY void operator()(Index row, I column) const {
        const Index inner = a.extent(1);
        Double<I> sum = 0;
        BENCH_SUM_LOOP(sum)
        for (Index k = 0; k < inner; ++k) sum += a(row, k) * b(k, column);
        c(row, column) = sum;
    }

    static auto make(auto& arrays, Index n) {
        const Extent all{24, std::max<Index>(n / 24, 1)};
        return Problem{all, Product{arrays.template input<double>(Extent{24, 24}),
                                    arrays.template input<double>(all), arrays.template output<double>(all)}};
    }

    View<double, 2> a, b, c;
};

/// The steps until each point of the Mandelbrot set's plane escapes.
struct Escape {
    template <class I>
    BENCH_BODY void operator()(Index y, I x) const {
        const Float<I> c_re = Float<I>(Int<I>(x)) * step - 2;
        const float c_im = static_cast<float>(y) * step - 1.25f;
        Float<I> re = 0, im = 0, count = 0;
        for (int k = 0; k < 200; ++k) {
            const auto is_inside = re * re + im * im <= 4;
            if (!any(is_inside)) break;
            const Float<I> next_re = re * re - im * im + c_re;
            im = 2 * re * im + c_im, re = next_re;
            count = select(is_inside, count + 1, count);
        }
        out(y, x) = count;
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        return Problem{Extent{m, m},
                       Escape{arrays.template output<float>(Extent{m, m}), 2.5f / static_cast<float>(m)}};
    }

    View<float, 2> out;
    float step;
};

/// The Black-Scholes prices of a call and a put.
struct BlackScholes {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Float<I> spread = 0.3f * sqrt(years[i]), discounted = strike[i] * exp(-0.02f * years[i]);
        const Float<I> d1 = (log(price[i] / strike[i]) + 0.065f * years[i]) / spread;
        const auto below = [](const Float<I>& d) { return 0.5f + 0.5f * erf(0.70710678f * d); };
        const Float<I> value = price[i] * below(d1) - discounted * below(d1 - spread);
        call[i] = value;
        put[i] = value + discounted - price[i];
    }

    static auto make(auto& arrays, Index n) {
        const auto in = [&] { return arrays.template input<float>(Extent{n}); };
        const auto out = [&] { return arrays.template output<float>(Extent{n}); };
        return Problem{Extent{n}, BlackScholes{in(), in(), in(), out(), out()}};
    }

    View<float> price, strike, years, call, put;
};

} // namespace bench::inline BENCH_SIDE
