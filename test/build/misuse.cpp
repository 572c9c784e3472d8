// SPDX-License-Identifier: MPL-2.0
// With a MISUSE_* macro this must not compile.
#include <suri/algorithm/reduce.hpp>
#include <suri/suri.hpp>

using suri::Index;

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
#else
    queue.fill(view, 0);
#endif
}
