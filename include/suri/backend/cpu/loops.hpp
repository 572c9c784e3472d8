// SPDX-License-Identifier: MPL-2.0
// The loops that a kernel is inlined into on a CPU. Each runs one chunk of a grid.
#pragma once

#include <suri/backend/cpu/separate_views.hpp>
#include <suri/backend/cpu/streaming.hpp>
#include <suri/kernel/block.hpp>
#include <suri/kernel/thread.hpp>
#include <suri/runtime/grid.hpp>

namespace suri::inline SURI_ABI::detail {

template <class K, class... Outer>
SURI_INLINE void run_row(const K& kernel, Index first, Index last, Outer... outer) {
    if constexpr (K::template is_simd<sizeof...(Outer) + 1>)
        SimdRowsFor<K>::each_group(
            first, last - first, [&](LaneGroup group) SURI_INLINED { kernel.on_host({}, outer..., group); });
    else
        for (Index x = first; x < last; ++x) kernel.on_host({}, outer..., x);
}

template <int N, class K, bool Separate = false>
SURI_KERNEL_LOOP void run_elements(const void* erased, Index begin, Index end) {
    const auto& grid = *static_cast<const ElementGrid<N, K>*>(erased);
    detail::with_local_copy<Separate>(grid.kernel, [&](const K& kernel) SURI_INLINED {
        detail::each_row(grid.extent, begin, end, [&](Index first, Index last, auto... outer) SURI_INLINED {
            detail::run_row(kernel, first, last, outer...);
        });
    });
}

/// Setting up the loop over a row this short would cost more than running it.
inline constexpr Index longest_short_row = 4;

template <class K, int M, int... Outer>
SURI_INLINE void run_column(const K& kernel, const Rows<M>& column, Index x,
                            std::integer_sequence<int, Outer...>) {
    for (Index y = column.first; y < column.last; ++y) kernel.on_host({}, column.at[Outer]..., y, x);
}

/// Walks short rows column by column, in tiles that stay in the first-level cache.
template <int N, class K>
SURI_KERNEL_LOOP void run_columns(const void* erased, Index begin, Index end) {
    const auto& grid = *static_cast<const ElementGrid<N, K>*>(erased);
    LocalCopy<K> kernel = grid.kernel;
    constexpr Index tile = 256;
    const Index width = grid.extent[N - 1];
    Extent<N - 1> rows;
    for (int d = 0; d < N - 1; ++d) rows[d] = grid.extent[d];
    for (; begin < end; begin += tile) {
        for (Index x = 0; x < width; ++x) {
            const auto row_from = [&](Index element) { return (element + width - 1 - x) / width; };
            Rows<N - 1> column{rows, row_from(begin), row_from(smaller(begin + tile, end))};
            do run_column(kernel, column, x, OuterDimensions<N - 1>{});
            while (column.next());
        }
    }
}

template <class V>
inline constexpr bool may_stream = has_streaming_stores && V::layout() == Layout::rows &&
                                   cache_line_bytes % sizeof(typename V::value_type) == 0;

template <class V>
bool can_stream(const V& out) {
    constexpr Index element = sizeof(typename V::value_type);
    // Lines that a row only partly covers are stored plainly, which costs more than streaming a short row
    // gains.
    const Index row_bytes = out.extent(V::rank() - 1) * element;
    const bool has_whole_lines =
        out.contiguous() && row_bytes % cache_line_bytes == 0 && bytes_to_cache_line(out.data()) == 0;
    return may_stream<V> && bytes_to_cache_line(out.data()) % element == 0 &&
           row_bytes >= (has_whole_lines ? 256 : 16 << 10) && is_worth_streaming(out.size() * element);
}

template <class V, class Function, class... Outer>
SURI_INLINE void store_row(const V& out, const Function& function, Index first, Index last, Outer... outer) {
    if constexpr (takes_lanes<Function, V::rank()>)
        SimdRowsFor<Function>::each_group(first, last - first, [&](LaneGroup group) SURI_INLINED {
            SimdRowsFor<Function>::store(out, function(outer..., group), group, 0, outer...);
        });
    else
        for (Index x = first; x < last; ++x)
            out(outer..., x) = static_cast<typename V::value_type>(function(outer..., x));
}

/// Computes pieces of the row in the cache, and streams each out. All but the first start at a cache line.
template <class V, class Function, class... Outer>
SURI_INLINE void stream_row(const V& out, const Function& function, Index first, Index last, Outer... outer) {
    using T = typename V::value_type;
    constexpr Index element = sizeof(T), piece = larger<Index>(8 * cache_line_bytes / element, 1);
    T* const start = &out(outer..., first);

    Index count = piece - (cache_line_bytes - bytes_to_cache_line(start)) % cache_line_bytes / element;
    for (Index x = first; x < last; x += std::exchange(count, piece)) {
        count = smaller(count, last - x);
        alignas(larger<std::size_t>(cache_line_bytes, alignof(T))) RawArray<T, piece> values;
        detail::evaluate_row(values.data(), x, count, function, outer...);
        if (count == piece && bytes_to_cache_line(start + (x - first)) == 0)
            stream_lines<piece * element>(start + (x - first), values.data());
        else
            stream_bytes(start + (x - first), values.data(), count * element);
    }
}

template <bool Streaming, class V, class Function, bool Separate = false>
SURI_KERNEL_LOOP void run_stores(const void* erased, Index begin, Index end) {
    using Grid = StoreGrid<V, Function>;
    detail::with_local_copy<Separate>(*static_cast<const Grid*>(erased), [&](const Grid& grid) SURI_INLINED {
        const V out = grid.out;
        detail::each_row(out.extent(), begin, end, [&](Index first, Index last, auto... outer) SURI_INLINED {
            if constexpr (Streaming)
                detail::stream_row(out, grid.function, first, last, outer...);
            else
                detail::store_row(out, grid.function, first, last, outer...);
        });
    });
    if (Streaming) finish_streaming();
}

/// Shared memory of a size that is known at run time: on the stack if it is small.
class SharedBytes : Immovable {
public:
    explicit SharedBytes(Index bytes) : large_(bytes > Index{sizeof small_} ? allocate(bytes) : nullptr) {}
    ~SharedBytes() {
        if (large_) ::operator delete(large_, alignment);
    }

    std::byte* data() { return large_ ? large_ : small_; }

private:
    static constexpr std::align_val_t alignment{shared_alignment};

    SURI_COLD static std::byte* allocate(Index bytes) {
        void* memory = ::operator new(static_cast<std::size_t>(bytes), alignment, std::nothrow);
        if (!memory) fail("out of host memory: cannot allocate %td bytes of shared memory", bytes);
        return static_cast<std::byte*>(memory);
    }

    alignas(shared_alignment) std::byte small_[16 << 10];
    std::byte* const large_;
};

template <class K, int... Sizes>
SURI_KERNEL_LOOP void run_blocks(const void* erased, Index begin, Index end) {
    const auto& grid = *static_cast<const BlockGrid<K, Sizes...>*>(erased);
    LocalCopy<K> kernel = grid.kernel;
    const auto blocks = grid.blocks;
    // As a local object, shared memory is known not to alias any View.
    alignas(shared_alignment) std::byte fixed[larger<Index>(K::fixed_bytes, 1)];
    SharedBytes sized{grid.sized_shared_bytes};
    auto at = coordinates_of(begin, blocks);
    for (Index block = begin; block < end; ++block, advance<blocks.rank()>(at, blocks))
        kernel.on_host({fixed, sized.data()}, Block<Sizes...>{blocks, at});
}

/// A grid whose threads may wait for each other, with its type erased.
struct ThreadLaunch {
    /// Runs the threads [first_thread, last_thread) of each of the blocks [first_block, last_block) in turn.
    /// Stops after a thread during which fibers took over.
    using Run = void (*)(const void* grid, BlockContext& context, std::byte* shared, Index first_block,
                         Index last_block, int first_thread, int last_thread);

    Run run;
    const void* grid;
    Index blocks;
    int threads;
    Index shared_bytes;
    bool is_block_kernel; ///< if so, a "thread" takes its part of each phase, and any number of them will do
};

template <int N, class K>
SURI_KERNEL_LOOP void run_threads(const void* erased, BlockContext& context, std::byte* shared,
                                  Index first_block, Index last_block, int first_thread, int last_thread) {
    const auto& grid = *static_cast<const ThreadGrid<N, K>*>(erased);
    LocalCopy<K> kernel = grid.kernel;
    const Extent<N> blocks = grid.blocks, block_size = grid.block_size;
    Extent<N> at = coordinates_of(first_block, blocks);
    const Flow flow = context.flow;
    const bool tracks = tracks_running_thread;
    if (tracks) running_block = &context;
    for (Index block = first_block; block < last_block; ++block, advance<N>(at, blocks)) {
        context.block = BlockNumber{block};
        Index rank = first_thread;
        Rows<N> row{block_size, first_thread, last_thread};
        do {
            Extent<N> local = row.at;
            const Index origin = at[N - 1] * block_size[N - 1];
            for (Index global = origin + row.first; global < origin + row.last; ++global) {
                local[N - 1] = global - origin;
                const Position<N> position{blocks, block_size, at, local, rank + local[N - 1] - row.first};
                if (tracks) context.thread = static_cast<ThreadNumber>(position.rank());
                // A local, so that the test below goes early if the kernel has no barrier.
                bool has_met = false;
                kernel.on_host({shared, shared + K::fixed_bytes},
                               Thread<N>{{position, global}, &context, &has_met});
                if (has_met || (tracks && context.flow != flow)) return;
            }
            rank += row.last - row.first;
        } while (row.next());
    }
}

/// Runs one member's part of a block kernel, for the back ends that share a block's threads out.
template <class K, int... Sizes>
SURI_KERNEL_LOOP void run_block_part(const void* erased, BlockContext& context, std::byte* shared,
                                     Index block, Index, int member, int) {
    const auto& grid = *static_cast<const BlockGrid<K, Sizes...>*>(erased);
    context.block = BlockNumber{block};
    context.thread = ThreadNumber{member};
    grid.kernel.on_host({shared, shared + K::fixed_bytes},
                        Block<Sizes...>{grid.blocks, coordinates_of(block, grid.blocks), context});
}

} // namespace suri::inline SURI_ABI::detail
