// SPDX-License-Identifier: MPL-2.0
// Tuned CUDA: 16-byte loads and stores, and CUB for the dot product.
#include "../cuda_support.hpp"
#include "stream.hpp"

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace babelstream {
namespace {

template <class T>
struct alignas(16) Pack {
    static constexpr int size = 16 / sizeof(T);
    T values[size];
};

template <Kernel K, class T>
__global__ void stream_kernel(Pack<T>* __restrict__ out, const Pack<T>* __restrict__ x,
                              const Pack<T>* __restrict__ y, Index packs) {
    const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= packs) return;
    constexpr auto s = static_cast<T>(scalar);
    const Pack<T> first = x[i], second = K == Kernel::copy || K == Kernel::mul ? Pack<T>{} : y[i];
    Pack<T> result = K == Kernel::nstream ? out[i] : Pack<T>{};
    for (int k = 0; k < Pack<T>::size; ++k) {
        const T p = first.values[k], q = second.values[k];
        result.values[k] = K == Kernel::copy    ? p
                           : K == Kernel::mul   ? s * p
                           : K == Kernel::add   ? p + q
                           : K == Kernel::triad ? p + s * q
                                                : result.values[k] + (p + s * q);
    }
    out[i] = result;
}

template <class T>
struct Product {
    __device__ T operator()(Index i) const { return a[i] * b[i]; }
    const T *a, *b;
};

template <class T>
class CudaStream final : public Stream<T> {
public:
    explicit CudaStream(Index n)
        : n_(n), packs_(bench::blocks_of(n, Pack<T>::size)), a_(padded()), b_(padded()), c_(padded()) {}

    const char* name() const override { return "CUDA"; }

    void fill(T a, T b, T c) override {
        const auto size = static_cast<std::size_t>(padded());
        a_.write(std::vector<T>(size, a));
        b_.write(std::vector<T>(size, b));
        c_.write(std::vector<T>(size, c));
    }

    T run(Kernel kernel) override {
        switch (kernel) {
        case Kernel::copy:
            return launch<Kernel::copy>(c_, a_, a_);
        case Kernel::mul:
            return launch<Kernel::mul>(b_, c_, c_);
        case Kernel::add:
            return launch<Kernel::add>(c_, a_, b_);
        case Kernel::triad:
            return launch<Kernel::triad>(a_, b_, c_);
        case Kernel::nstream:
            return launch<Kernel::nstream>(a_, b_, c_);
        case Kernel::dot:
            break;
        }
        std::size_t bytes = scratch_bytes;
        bench::check(cub::DeviceReduce::TransformReduce(
            scratch_.get(), bytes, thrust::counting_iterator<Index>{0}, sum_.get(), n_, cuda::std::plus<>{},
            Product<T>{a_.get(), b_.get()}, T{}));
        return sum_.read()[0];
    }

    std::vector<T> read(int array) override {
        std::vector<T> values = (array == 0 ? a_ : array == 1 ? b_ : c_).read();
        values.resize(static_cast<std::size_t>(n_));
        return values;
    }

private:
    using Array = bench::CudaArray<T>;
    static constexpr std::size_t scratch_bytes = 1 << 20;

    Index padded() const { return packs_ * Pack<T>::size; }

    template <Kernel K>
    T launch(const Array& out, const Array& x, const Array& y) {
        const auto packed = [](const Array& array) { return reinterpret_cast<Pack<T>*>(array.get()); };
        stream_kernel<K, T>
            <<<bench::blocks_of(packs_, 256), 256>>>(packed(out), packed(x), packed(y), packs_);
        bench::wait_for_gpu();
        return 0;
    }

    Index n_, packs_;
    Array a_, b_, c_, sum_{1};
    bench::CudaArray<char> scratch_{scratch_bytes};
};

} // namespace

template <class T>
std::unique_ptr<Stream<T>> make_cuda_stream(Index n, int device) {
    bench::check(cudaSetDevice(device));
    return std::make_unique<CudaStream<T>>(n);
}

template std::unique_ptr<Stream<float>> make_cuda_stream(Index, int);
template std::unique_ptr<Stream<double>> make_cuda_stream(Index, int);

} // namespace babelstream
