// SPDX-License-Identifier: MPL-2.0
// The CUDA twins of suri's kernels, and CUB called directly.
#include "../cuda_support.hpp"
#include "problems.hpp"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace bench {
namespace {

using Key = std::uint32_t;

template <class Launch, class Out, class... Arrays>
Side cuda_side(Launch launch, Out out, Arrays... arrays) {
    check(cudaMemset(out.get(), 0, out.bytes()));
    return {[=] { launch(out.get(), arrays.get()...); }, [=] { return digest_of(out.read()); }, wait_for_gpu};
}

__global__ void twin_triad(double2* __restrict__ a, const double2* __restrict__ b,
                           const double2* __restrict__ c, int pairs) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs) a[i] = {b[i].x + 0.4 * c[i].x, b[i].y + 0.4 * c[i].y};
}

Side triad(Index n) {
    return cuda_side(
        [=](double* a, double* b, double* c) {
            twin_triad<<<blocks_of(n / 2, 256), 256>>>(
                reinterpret_cast<double2*>(a), reinterpret_cast<double2*>(b), reinterpret_cast<double2*>(c),
                static_cast<int>(n / 2));
        },
        CudaArray<double>{n}, CudaArray{input<double>(n)}, CudaArray{input<double>(n, 1)});
}

__global__ void twin_stencil(double* __restrict__ out, const double* __restrict__ u, int m) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1,
              z = blockIdx.z + 1;
    if (x >= m - 1 || y >= m - 1) return;
    const int i = (z * m + y) * m + x;
    out[i] = 0.4 * u[i] + 0.1 * (u[i - m * m] + u[i + m * m] + u[i - m] + u[i + m] + u[i - 1] + u[i + 1]);
}

Side stencil(Index n) {
    const auto m = static_cast<int>(cube_side(n));
    return cuda_side(
        [=](double* out, double* u) {
            twin_stencil<<<dim3(blocks_of(m - 2, 64), blocks_of(m - 2, 4), m - 2), dim3(64, 4)>>>(out, u, m);
        },
        CudaArray<double>{Index{m} * m * m}, CudaArray{input<double>(Index{m} * m * m)});
}

__global__ void twin_tiled_product(float* __restrict__ c, const float* __restrict__ a,
                                   const float* __restrict__ b, int m) {
    __shared__ float tile_a[16][16], tile_b[16][16];
    const int x = threadIdx.x, y = threadIdx.y, column = 16 * blockIdx.x + x, row = 16 * blockIdx.y + y;
    float sum = 0;
    for (int k0 = 0; k0 < m; k0 += 16) {
        tile_a[y][x] = a[row * m + k0 + x];
        tile_b[y][x] = b[(k0 + y) * m + column];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();
    }
    c[row * m + column] = sum;
}

Side tiled_product(Index n) {
    const auto m = static_cast<int>(square_side(n, 16));
    return cuda_side(
        [=](float* c, float* a, float* b) {
            twin_tiled_product<<<dim3(m / 16, m / 16), dim3(16, 16)>>>(c, a, b, m);
        },
        CudaArray<float>{Index{m} * m}, CudaArray{input<float>(Index{m} * m)},
        CudaArray{input<float>(Index{m} * m, 1)});
}

__global__ void twin_n_body(float* __restrict__ out, const float* __restrict__ b, int count) {
    __shared__ float4 tile[256];
    const int i = 256 * blockIdx.x + threadIdx.x;
    const float x = b[i], y = b[count + i], z = b[2 * count + i];
    float ax = 0, ay = 0, az = 0;
    for (int j = threadIdx.x; j < count; j += 256) {
        tile[threadIdx.x] = {b[j], b[count + j], b[2 * count + j], b[3 * count + j]};
        __syncthreads();
        for (const float4 other : tile) {
            const float dx = other.x - x, dy = other.y - y, dz = other.z - z;
            const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f),
                        pull = other.w * inverse * inverse * inverse;
            ax += pull * dx, ay += pull * dy, az += pull * dz;
        }
        __syncthreads();
    }
    out[i] = ax, out[count + i] = ay, out[2 * count + i] = az;
}

Side n_body(Index n) {
    const auto count = static_cast<int>(square_side(n, 256));
    return cuda_side(
        [=](float* out, float* bodies) { twin_n_body<<<count / 256, 256>>>(out, bodies, count); },
        CudaArray<float>{3 * count}, CudaArray{input<float>(4 * count)});
}

__global__ void twin_fill(float* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = 1.5f;
}

/// From CUDA's own pool, which is told to keep what is freed.
Side allocate(Index n) {
    cudaMemPool_t pool = nullptr;
    check(cudaDeviceGetDefaultMemPool(&pool, 0));
    std::uint64_t keep_all = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
    const auto use = [=](bool read) {
        float *values = nullptr, last = 0;
        check(cudaMallocAsync(&values, static_cast<std::size_t>(n) * sizeof(float), nullptr));
        twin_fill<<<blocks_of(n, 256), 256>>>(values, static_cast<int>(n));
        if (read) check(cudaMemcpy(&last, values + n - 1, sizeof last, cudaMemcpyDefault));
        check(cudaFreeAsync(values, nullptr));
        return last;
    };
    return {[=] { use(false); }, [=] { return use(true); }, wait_for_gpu};
}

__global__ void twin_scale(float* __restrict__ y, const float* __restrict__ x, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = 2 * x[i] + 1;
}

void launch_tiny_kernels(float* y, float* x, Index n, cudaStream_t stream) {
    for (int step = 0; step < tiny_kernels; ++step)
        twin_scale<<<blocks_of(n, 256), 256, 0, stream>>>(y, x, static_cast<int>(n));
}

Side tiny_launches(Index n) {
    return cuda_side([=](float* y, float* x) { launch_tiny_kernels(y, x, n, nullptr); }, CudaArray<float>{n},
                     CudaArray{input<float>(n)});
}

Side tiny_graph(Index n) {
    const CudaArray<float> y{n}, x{input<float>(n)};
    cudaGraph_t recorded = nullptr;
    cudaGraphExec_t ready = nullptr;
    check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
    launch_tiny_kernels(y.get(), x.get(), n, cudaStreamPerThread);
    check(cudaStreamEndCapture(cudaStreamPerThread, &recorded));
    check(cudaGraphInstantiate(&ready, recorded, 0));
    check(cudaGraphDestroy(recorded));
    const std::shared_ptr<CUgraphExec_st> graph{ready, cudaGraphExecDestroy};
    return cuda_side([=](float*, float*) { check(cudaGraphLaunch(graph.get(), nullptr)); }, y, x);
}

/// call(scratch, bytes, out, in), with its scratch allocated beforehand.
template <class Call, class Out, class In>
Side cub_side(Call call, Out out, In in) {
    std::size_t needed = 0;
    check(call(nullptr, needed, out.get(), in.get()));
    return cuda_side(
        [=](auto* to, auto* from, char* scratch) {
            std::size_t bytes = needed;
            check(call(scratch, bytes, to, from));
        },
        out, in, CudaArray<char>{static_cast<Index>(needed)});
}

Side reduce(Index n) {
    return cub_side(
        [=](void* scratch, std::size_t& bytes, float* out, float* in) {
            return cub::DeviceReduce::Sum(scratch, bytes, in, out, static_cast<int>(n));
        },
        CudaArray<float>{1}, CudaArray{input<float>(n)});
}

Side scan(Index n) {
    return cub_side(
        [=](void* scratch, std::size_t& bytes, Key* out, Key* in) {
            return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, static_cast<int>(n));
        },
        CudaArray<Key>{n}, CudaArray{input<Key>(n)});
}

Side histogram(Index n) {
    return cub_side(
        [=](void* scratch, std::size_t& bytes, Key* bins, Key* keys) {
            return cub::DeviceHistogram::HistogramEven(scratch, bytes, keys, bins, 257, 0U, 256U,
                                                       static_cast<int>(n));
        },
        CudaArray<Key>{256}, CudaArray{input<Key>(n, 0, 8)});
}

Side sort(Index n) {
    const CudaArray<Key> keys{n}, original{input<Key>(n)};
    Side side = cub_side(
        [=](void* scratch, std::size_t& bytes, Key* first, Key* second) {
            cub::DoubleBuffer<Key> both{first, second}; // an even number of passes ends in the first
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, static_cast<int>(n));
        },
        keys, CudaArray<Key>{n});
    side.reset = [=] {
        check(cudaMemcpy(keys.get(), original.get(), keys.bytes(), cudaMemcpyDefault)), wait_for_gpu();
    };
    return side;
}

const Library libraries[] = {
    {"CUDA",
     {{"cuda_triad", triad},
      {"cuda_stencil", stencil},
      {"cuda_tiled_product", tiled_product},
      {"cuda_n_body", n_body},
      {"cuda_tiny_launches", tiny_launches},
      {"cuda_tiny_graph", tiny_graph},
      {"cuda_allocate", allocate}}},
    {"CUB",
     {{"cuda_reduce", reduce}, {"cuda_scan", scan}, {"cuda_sort", sort}, {"cuda_histogram", histogram}}},
};

} // namespace
} // namespace bench
