// SPDX-License-Identifier: MPL-2.0
// With a MISUSE_* macro this must not compile.
#include <suri/algorithm/reduce.hpp>
#include <suri/simd.hpp>
#include <suri/suri.hpp>

using suri::Index;
using suri::SimdIndex;

int main() {
    suri::Queue queue;
    suri::Buffer<float> line{queue, 8};
    suri::Buffer<float, 2> grid{queue, suri::Extent{2, 4}};
    const suri::View<float, 2> view = grid;
#if defined(MISUSE_signature)
    queue.for_each(8, [] SURI_FN(Index, suri::View<int>) {}, line);
#elif defined(MISUSE_kernel_rank)
    queue.for_each(view.extent(), [] SURI_FN(Index) {});
#elif defined(MISUSE_block_shape)
    queue.for_each_block<16>(1, [] SURI_FN(suri::Block<32>) {});
#elif defined(MISUSE_view_rank)
    queue.for_each(8, [=] SURI_FN(Index i) { view(i) = 0; });
#elif defined(MISUSE_copy_rank)
    queue.copy(view, suri::Buffer<float, 3>{});
#elif defined(MISUSE_argument)
    queue.for_each(8, [] SURI_FN(Index, const std::vector<float>&) {}, std::vector<float>(8));
#elif defined(MISUSE_moved_buffer)
    queue.for_each(8, [own = std::move(line)] SURI_FN(Index) {});
#elif defined(MISUSE_captured_buffer)
    queue.for_each(8, [=] SURI_FN(Index) { static_cast<void>(line.size()); });
#elif defined(MISUSE_truncating_sum)
    suri::reduce(queue, line, 0);
#elif defined(MISUSE_narrowing_sum)
    suri::reduce(queue, suri::Buffer<long long>{queue, 8}, 0);
#elif defined(MISUSE_simd_branch)
    queue.for_each(4, [=] SURI_FN(SimdIndex i) {
        if (view(0, i) > 0) view(0, i) = 0;
    });
#elif defined(MISUSE_simd_to_scalar)
    queue.for_each(4, [=] SURI_FN(SimdIndex i) { view(0, 0) = view(1, i); });
#elif defined(MISUSE_simd_index_to_scalar)
    queue.for_each(4, [=] SURI_FN(SimdIndex i) { [[maybe_unused]] const Index at = i; });
#elif defined(MISUSE_simd_index_first)
    queue.for_each(view.extent(), [] SURI_FN(SimdIndex, Index) {});
#elif defined(MISUSE_simd_named_elements)
    queue.for_each(4, [=] SURI_FN(SimdIndex i) {
        auto x = view(0, i);
        x += 1;
    });
#elif defined(MISUSE_simd_where_on_elements)
    queue.for_each(4, [=] SURI_FN(SimdIndex i) { suri::where(i > 0, view(0, i - 1)) = 0; });
#elif defined(MISUSE_simd_real_index)
    queue.for_each(4, [=] SURI_FN(SimdIndex i) { view(0, view(1, i)) = 0; });
#elif defined(MISUSE_simd_truncating_sum)
    suri::transform_reduce(queue, 4, 0, suri::Plus{}, [=] SURI_FN(SimdIndex i) { return view(0, i); });
#else
    queue.fill(view, 0);
#endif
}
