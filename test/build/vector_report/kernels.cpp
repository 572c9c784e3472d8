// SPDX-License-Identifier: MPL-2.0
// CMakeLists.txt names the lines of these kernels.
#include <suri/algorithm/reduce.hpp>
#include <suri/suri.hpp>

float defined_elsewhere(float); // No loop that calls this can be vectorised.

float run(suri::Queue<>& queue, suri::View<float> x, suri::View<float> y) {
    queue.for_each(x.size(), [=] SURI_FN(suri::Index i) { y[i] += 2 * x[i]; });
    queue.for_each(x.size(), [=] SURI_FN(suri::Index i) { y[i] = defined_elsewhere(x[i]); });

    // Both phases are inlined into the same loop of suri's, in one function.
    queue.for_each_block<256>(x.size() / 256, [=] SURI_FN(suri::Block<256> block) {
        block.for_each_thread([&](auto t) { y[t.global()] = defined_elsewhere(x[t.global()]); });
        block.for_each_thread([&](auto t) { y[t.global()] *= 3; });
    });

    // The loops that fold the partial sums are vectorised, and must not be taken for the kernel's.
    const auto term = [=] SURI_FN(suri::Index i) { return defined_elsewhere(x[i]); };
    return suri::transform_reduce(queue, x.size(), 0.f, suri::Plus{}, term);
}
