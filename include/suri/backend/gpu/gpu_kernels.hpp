// SPDX-License-Identifier: MPL-2.0
// The __global__ functions that kernels are inlined into. Each takes its grid and the index of its first
// block, since a grid beyond the hardware's limits is launched in parts.
#pragma once

#include <suri/kernel/block.hpp>
#include <suri/kernel/thread.hpp>
#include <suri/runtime/grid.hpp>

#ifdef SURI_GPU_COMPILER

namespace suri::inline SURI_ABI::detail {

/// Counts or indices of blocks. x is the fastest dimension, as in CUDA.
struct Xyz {
    Index x = 0, y = 0, z = 0;
};

inline constexpr int element_block_size = 256;

/// How many elements a thread takes in a large launch, a block's width apart. One would leave too few loads
/// in flight to fill the memory bus.
inline constexpr int elements_per_thread = 4;

/// The coordinates of a thread's first element. The dimensions before the last two share z.
template <int N>
__device__ SURI_INLINE bool first_element(const Extent<N>& extent, const Xyz& first_block, int per_thread,
                                          Extent<N>& at) {
    if constexpr (N > 2) {
        Extent<N - 2> outer;
        for (int d = 0; d < N - 2; ++d) outer[d] = extent[d];
        outer = coordinates_of(first_block.z + blockIdx.z * blockDim.z + threadIdx.z, outer);
        for (int d = 0; d < N - 2; ++d) at[d] = outer[d];
    }
    if constexpr (N > 1) at[N - 2] = first_block.y + blockIdx.y * blockDim.y + threadIdx.y;
    at[N - 1] = first_block.x +
                Index{blockIdx.x} * ((N == 1 ? Index{element_block_size} : Index{blockDim.x}) * per_thread) +
                threadIdx.x;
    return N == 1 || (at[0] < extent[0] && at[larger(N - 2, 0)] < extent[larger(N - 2, 0)]);
}

template <class K, int N, int... Outer>
__device__ SURI_INLINE void visit_elements(const ElementGrid<N, K>& grid, const Xyz& origin, int per_thread,
                                           std::integer_sequence<int, Outer...>) {
    Extent<N> at;
    if (!first_element(grid.extent, origin, per_thread, at)) return;
    const Index step = N == 1 ? Index{element_block_size} : Index{blockDim.x};
    Index x = at[N - 1];
#pragma unroll 1
    for (int i = 0; i < per_thread && x < grid.extent[N - 1]; ++i, x += step)
        grid.kernel.on_gpu({}, at[Outer]..., grid.last_index(x));
}

template <class V, class Function, int... Outer>
__device__ SURI_INLINE void visit_elements(const StoreGrid<V, Function>& grid, const Xyz& origin,
                                           int per_thread, std::integer_sequence<int, Outer...>) {
    using T = typename V::value_type;
    constexpr int N = V::rank();
    Extent<N> at;
    if (!first_element(grid.out.extent(), origin, per_thread, at)) return;
    const Index step = N == 1 ? Index{element_block_size} : Index{blockDim.x};
    Index x = at[N - 1];
    if constexpr (sizeof(T) <= 16) {
        if (per_thread == elements_per_thread && x + 3 * step < grid.out.extent(N - 1)) {
            // All loads come before the first store, which they might otherwise have to wait for.
            const T values[elements_per_thread] = {
                grid.value_at(x, at[Outer]...), grid.value_at(x + step, at[Outer]...),
                grid.value_at(x + 2 * step, at[Outer]...), grid.value_at(x + 3 * step, at[Outer]...)};
#pragma unroll
            for (int i = 0; i < elements_per_thread; ++i) grid.out(at[Outer]..., x + i * step) = values[i];
            return;
        }
    }
#pragma unroll 1
    for (int i = 0; i < per_thread && x < grid.out.extent(N - 1); ++i, x += step)
        grid.out(at[Outer]..., x) = grid.value_at(x, at[Outer]...);
}

/// `origin` counts elements here.
template <int N, class Grid>
__global__ void __launch_bounds__(element_block_size)
    element_kernel(const Grid grid, const Xyz origin, const int per_thread) {
    visit_elements(grid, origin, per_thread, std::make_integer_sequence<int, N - 1>{});
}

template <int N>
__device__ SURI_INLINE Extent<N> from_xyz(Index x, [[maybe_unused]] Index y, [[maybe_unused]] Index z) {
    if constexpr (N == 1)
        return {x};
    else if constexpr (N == 2)
        return {y, x};
    else
        return {z, y, x};
}

template <int N>
__device__ SURI_INLINE Extent<N> block_index(const Xyz& origin) {
    return from_xyz<N>(origin.x + blockIdx.x, origin.y + blockIdx.y, origin.z + blockIdx.z);
}

template <class K>
__device__ SURI_INLINE SharedMemory shared_memory() {
    extern __shared__ __attribute__((aligned(shared_alignment))) std::byte suri_shared_bytes[];
    return {suri_shared_bytes, suri_shared_bytes + K::fixed_bytes};
}

template <class K, int... Sizes>
__global__ void __launch_bounds__(smaller(Block<Sizes...>::threads(), 1024))
    block_kernel(const BlockGrid<K, Sizes...> grid, const Xyz origin) {
    grid.kernel.on_gpu(shared_memory<K>(),
                       Block<Sizes...>{grid.blocks, block_index<sizeof...(Sizes)>(origin)});
}

/// The hardware's z holds at most 64 threads, so a block's y and z share y.
template <int N, class K>
__device__ SURI_INLINE void run_gpu_thread(const ThreadGrid<N, K>& grid, const Xyz& origin) {
    const unsigned rows = N == 3 ? static_cast<unsigned>(grid.block_size[N == 3 ? 1 : 0]) : blockDim.y;
    const Extent<N> block_size = from_xyz<N>(blockDim.x, rows, grid.block_size[0]);
    const Extent<N> local =
        from_xyz<N>(threadIdx.x, N == 3 ? threadIdx.y % rows : threadIdx.y, threadIdx.y / rows);
    const Index rank = N == 1 ? threadIdx.x : threadIdx.y * blockDim.x + threadIdx.x;
    grid.kernel.on_gpu(shared_memory<K>(),
                       Thread<N>{{grid.blocks, block_size, block_index<N>(origin), local, rank}, nullptr});
}

template <int N, class K>
__global__ void thread_kernel(const ThreadGrid<N, K> grid, const Xyz origin) {
    run_gpu_thread(grid, origin);
}

template <int N, class K>
__global__ void __launch_bounds__(K::max_threads, K::min_blocks)
    bounded_thread_kernel(const ThreadGrid<N, K> grid, const Xyz origin) {
    run_gpu_thread(grid, origin);
}

template <int N, class K>
auto* thread_kernel_for() {
    if constexpr (requires { K::max_threads; })
        return &bounded_thread_kernel<N, K>;
    else
        return &thread_kernel<N, K>;
}

} // namespace suri::inline SURI_ABI::detail

#endif
