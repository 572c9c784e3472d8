// SPDX-License-Identifier: MPL-2.0
// What the kernels' bodies are written in. Each side's file defines BENCH_SIDE, and suri's also BENCH_SURI.
//
// A kernel is a functor whose last index has the template type I. With a plain Index it is ordinary scalar
// code. suri's best form calls the same body with a SimdIndex.
#pragma once

#include "../side.hpp"

#if defined(BENCH_SURI)
#include <suri/simd.hpp>
#elif defined(SYCL_LANGUAGE_VERSION)
#include <sycl/sycl.hpp>
#else
#include "../vector_math.hpp"
#endif

#include <suri/core/view.hpp> // a pointer with strides, for all sides
#include <suri/kernel/select.hpp>

#include <memory>

// OpenMP and Kokkos are built twice: with `omp simd` on the kernel's own loop, and on the loops inside it.
#define BENCH_PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef BENCH_INNER_SIMD
#define BENCH_SUM_LOOP(...) BENCH_PRAGMA(omp simd reduction(+ : __VA_ARGS__))
#define BENCH_KERNEL_LOOP
#else
#define BENCH_SUM_LOOP(...)
#define BENCH_KERNEL_LOOP BENCH_PRAGMA(omp simd)
#endif

#define BENCH_BODY SURI_FN __attribute__((always_inline))

namespace bench::inline BENCH_SIDE {

using suri::any, suri::Extent, suri::select, suri::View;

#if defined(BENCH_SURI)
using suri::cos, suri::erf, suri::exp, suri::fabs, suri::log, suri::max, suri::min, suri::sin, suri::sqrt;
#elif defined(SYCL_LANGUAGE_VERSION)
using sycl::cos, sycl::erf, sycl::exp, sycl::fabs, sycl::log, sycl::max, sycl::min, sycl::sin, sycl::sqrt;
#else
using std::cos, std::erf, std::exp, std::fabs, std::log, std::sin, std::sqrt;

// By value, since std's return references, which can keep a loop from being vectorised.
template <class T>
T min(T a, T b) {
    return b < a ? b : a;
}

template <class T>
T max(T a, T b) {
    return a < b ? b : a;
}
#endif

template <class I>
using Float = suri::SimdLike<I, float>;
template <class I>
using Double = suri::SimdLike<I, double>;
template <class I>
using Int = suri::SimdLike<I, int>;

/// `condition ? then() : otherwise()`: a real branch in scalar code, and both sides in a SIMD kernel.
template <class Condition, class Then, class Otherwise>
BENCH_BODY inline auto branch(const Condition& condition, const Then& then, const Otherwise& otherwise) {
    if constexpr (std::is_same_v<Condition, bool>)
        return condition ? then() : otherwise();
    else
        return select(condition, then(), otherwise());
}

/// Owns the arrays of one side. `Memory` has upload(vector), which gives a shared pointer, and download.
template <class Memory>
class Arrays {
public:
    template <class T, int N>
    View<T, N> holding(const Extent<N>& extent, const std::vector<T>& values) {
        const auto [owner, view] = Memory::upload(extent, values);
        owners_.push_back(owner);
        return view;
    }

    /// Random numbers between the bounds. All sides get the same.
    template <class T, int N>
    View<T, N> input(const Extent<N>& extent, double least = 0.25, double most = 1.25) {
        std::vector<T> values;
        for (const double x : bench::input<double>(extent.size(), static_cast<Index>(owners_.size())))
            values.push_back(static_cast<T>(least + (x - 0.25) * (most - least)));
        return holding(extent, values);
    }

    template <class T, int N>
    View<T, N> output(const Extent<N>& extent) {
        const View<T, N> view = holding(extent, std::vector<T>(static_cast<std::size_t>(extent.size())));
        digests_.push_back([=] { return digest_of(Memory::download(view)); });
        return view;
    }

    double digest() const {
        double sum = 0;
        for (const auto& digest_of_one : digests_) sum += digest_of_one();
        return sum;
    }

private:
    std::vector<std::shared_ptr<void>> owners_;
    std::vector<std::function<double()>> digests_;
};

/// A kernel with the size of its launch.
template <class Kernel, int N>
struct Problem {
    Extent<N> extent;
    Kernel kernel;
};

template <class Kernel, int N>
Problem(Extent<N>, Kernel) -> Problem<Kernel, N>;

} // namespace bench::inline BENCH_SIDE
