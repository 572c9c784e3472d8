// SPDX-License-Identifier: MPL-2.0
#include "../host_memory.hpp"
#include "stream.hpp"

#ifdef BENCH_HAS_TBB
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#endif

namespace babelstream {
namespace {

struct OpenMpLoops {
    static constexpr const char* name = "OpenMP";

    template <class Body>
    static void each(Index n, Body body) {
#pragma omp parallel for simd schedule(simd : static) firstprivate(body)
        for (Index i = 0; i < n; ++i) body(i);
    }

    template <class T>
    static T dot(Index n, const T* a, const T* b) {
        T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
        for (Index i = 0; i < n; ++i) sum += a[i] * b[i];
        return sum;
    }
};

#ifdef BENCH_HAS_TBB
struct TbbLoops {
    static constexpr const char* name = "oneTBB";
    using Range = tbb::blocked_range<Index>;

    template <class Body>
    static void each(Index n, Body body) {
        tbb::parallel_for(Range{0, n}, [body](const Range& range) {
            const Body local = body;
            for (Index i = range.begin(), end = range.end(); i < end; ++i) local(i);
        });
    }

    template <class T>
    static T dot(Index n, const T* a, const T* b) {
        return tbb::parallel_reduce(
            Range{0, n}, T{},
            [=](const Range& range, T before) {
                T sum = 0;
                const T *const x = a + range.begin(), *const y = b + range.begin();
                const auto count = static_cast<Index>(range.size());
#pragma omp simd reduction(+ : sum)
                for (Index i = 0; i < count; ++i) sum += x[i] * y[i];
                return before + sum;
            },
            [](T left, T right) { return left + right; });
    }
};
#endif

template <class T, class Loops>
class CpuStream final : public Stream<T> {
public:
    explicit CpuStream(Index n) : n_(n) {
        for (auto& array : arrays_) array = bench::tuned_copy_of(std::vector<T>(static_cast<std::size_t>(n)));
    }

    const char* name() const override { return Loops::name; }

    void fill(T first, T second, T third) override {
        T *a = arrays_[0].get(), *b = arrays_[1].get(), *c = arrays_[2].get();
        Loops::each(n_, [=](Index i) { a[i] = first, b[i] = second, c[i] = third; });
    }

    T run(Kernel kernel) override {
        T *a = arrays_[0].get(), *b = arrays_[1].get(), *c = arrays_[2].get();
        constexpr auto s = static_cast<T>(scalar);
        switch (kernel) {
        case Kernel::copy:
            Loops::each(n_, [=](Index i) { c[i] = a[i]; });
            break;
        case Kernel::mul:
            Loops::each(n_, [=](Index i) { b[i] = s * c[i]; });
            break;
        case Kernel::add:
            Loops::each(n_, [=](Index i) { c[i] = a[i] + b[i]; });
            break;
        case Kernel::triad:
            Loops::each(n_, [=](Index i) { a[i] = b[i] + s * c[i]; });
            break;
        case Kernel::nstream:
            Loops::each(n_, [=](Index i) { a[i] += b[i] + s * c[i]; });
            break;
        case Kernel::dot:
            return Loops::dot(n_, a, b);
        }
        return 0;
    }

    std::vector<T> read(int array) override { return {arrays_[array].get(), arrays_[array].get() + n_}; }

private:
    Index n_;
    std::shared_ptr<T> arrays_[3];
};

} // namespace

template <class T>
std::unique_ptr<Stream<T>> make_openmp_stream(Index n) {
    return std::make_unique<CpuStream<T, OpenMpLoops>>(n);
}

template std::unique_ptr<Stream<float>> make_openmp_stream(Index);
template std::unique_ptr<Stream<double>> make_openmp_stream(Index);

#ifdef BENCH_HAS_TBB
template <class T>
std::unique_ptr<Stream<T>> make_tbb_stream(Index n) {
    return std::make_unique<CpuStream<T, TbbLoops>>(n);
}

template std::unique_ptr<Stream<float>> make_tbb_stream(Index);
template std::unique_ptr<Stream<double>> make_tbb_stream(Index);
#endif

} // namespace babelstream
