// SPDX-License-Identifier: MPL-2.0
// The math of SIMD kernels that has no error bound. math_test.cpp checks the bounds.
#include "../simd_support.hpp"

#include <suri/algorithm/generate.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/math.hpp>
#include <suri/random.hpp>

using suri::SimdIndex;
using suri::SimdLike;

namespace {

constexpr Index results = 8;

struct Exact {
    template <class I>
    SURI_FN static void run(I i, View<double> in, View<double, 2> out) {
        const SimdLike<I, double> x = in[i];
        const auto y = SimdLike<I, float>(x);
        SimdLike<I, int> exponent = 0, quotient = 0;
        SimdLike<I, float> whole = 0;
        out(0, i) = suri::frexp(x, &exponent);
        out(1, i) = suri::ldexp(y, exponent) + suri::scalbn(x, 2);
        out(2, i) = suri::modf(y, &whole);
        out(3, i) = suri::remquo(x, 1.5, &quotient) + suri::remainder(x, 3) + suri::fdim(y, 2.f);
        out(4, i) = suri::fma(x, x, 1.0) + suri::copysign(2.f, y) + suri::nextafter(y, 0.f) + whole;
        out(5, i) = SimdLike<I, double>(suri::lround(y) + suri::llrint(x) + suri::ilogb(x) + quotient % 8);
        out(6, i) = suri::isnan(0 / (x - 1.125)) + 2 * suri::isinf(1 / (y - 1.125f)) + 4 * suri::isfinite(x) +
                    8 * suri::signbit(y);
        out(7, i) = suri::bit_cast<int>(y) + suri::nearbyint(x) + suri::logb(y);
    }
};

struct Rounded {
    template <class I>
    SURI_FN static void run(I i, View<double> in, View<double, 2> out) {
        using Z = suri::Complex<SimdLike<I, double>>;
        const Z z{in[i], 0.75}, w = z * z - 2.0 * z + 1.0;
        out(0, i) = suri::abs(w / z + suri::exp(z * 0.1));
        out(1, i) = suri::arg(suri::log(z) + suri::sqrt(z));
        out(2, i) = suri::norm(suri::pow(z, 2.5) + suri::sin(z) * suri::conj(suri::cos(z)));
        out(3, i) = suri::lgamma(in[i]);
        suri::Random random{3, i};
        out(4, i) = random.normal(5.0, 2.0);
        out(5, i) = random.exponential(4.0);
        out(6, i) = random.uniform(2.0, 4.0);
        out(7, i) = suri::sqrt(i + 2);
    }
};

template <class Body>
void check_against_scalar(double tolerance) {
    const Queue queue;
    auto in = upload(
        queue, table<double>(longest_row, [](Index i) { return 0.25 * static_cast<double>(i) - 11.875; }));
    Buffer<double, 2> scalar{queue, Extent{results, longest_row}}, simd{queue, Extent{results, longest_row}};
    queue.for_each(longest_row, Run<Body, Index>{}, in, scalar);
    queue.for_each(longest_row, Run<Body, SimdIndex>{}, in, simd);
    const auto expected = download(queue, scalar), found = download(queue, simd);
    for (std::size_t k = 0; k < found.size(); ++k) {
        INFO("result " << k / longest_row << " of element " << k % longest_row);
        REQUIRE(std::abs(found[k] - expected[k]) <= tolerance * (1 + std::abs(expected[k])));
    }
}

} // namespace

TEST_CASE("the exact math functions agree between SIMD and element kernels") {
    check_against_scalar<Exact>(0);
}

TEST_CASE("complex numbers and distributions agree between SIMD and element kernels") {
    check_against_scalar<Rounded>(1e-13);
}

TEST_CASE("SIMD kernels load, store and sum complex numbers") {
    using Z = suri::Complex<double>;
    const Queue queue;
    constexpr Index n = 77;
    Buffer<Z> buffer{queue, n};
    const View<Z> z = buffer;
    suri::generate(queue, z, [] SURI_FN(SimdIndex i) { return suri::Complex<suri::Simd<double>>{i, 1}; });
    queue.for_each(n, [=] SURI_FN(SimdIndex i) { z[i] *= Z{0, 2}; });
    CHECK_SAME(download(queue, z), table<Z>(n, [](Index i) { return Z{-2, 2 * static_cast<double>(i)}; }));
    const View<const Z> read = z;
    CHECK(suri::transform_reduce(queue, n, Z{}, suri::Plus{}, [=] SURI_FN(SimdIndex i) { return read[i]; }) ==
          Z{-2 * n, n * (n - 1)});
}
