// SPDX-License-Identifier: MPL-2.0
// Every device that is present, CPU or GPU, takes a part of one sum, all at the same time.
#include <suri/algorithm/reduce.hpp>
#include <suri/suri.hpp>

#include <cmath>
#include <cstdio>

using suri::Index;

int main() {
    const suri::Queue chosen;
    const Index terms_each = 1'000'000;
    std::vector<suri::Queue<>> queues;
    std::vector<suri::Buffer<double>> sums;
    for (const suri::Device<>& device : suri::devices()) {
        const Index first = 1 + std::ssize(queues) * terms_each;
        const suri::Queue<>& queue = queues.emplace_back(device, suri::Mode::async);
        suri::transform_reduce_into(queue, sums.emplace_back(queue, 1), terms_each, 0, suri::Plus{},
                                    [=]
                                    SURI_FN(Index i) { return 1 / (double(first + i) * double(first + i)); });
    }

    // One queue waits for the others, and fetches their results from wherever they are.
    suri::Buffer<double> gathered{chosen, queues.size()};
    for (std::size_t i = 0; i < queues.size(); ++i) {
        chosen.wait_for(queues[i].record());
        chosen.copy(sums[i], gathered.subview(i, 1));
    }
    const double pi = std::sqrt(6 * suri::reduce(chosen, gathered, 0.0));
    std::printf("pi = %.6f, from %zu devices\n", pi, queues.size());
    return std::abs(pi - 3.141592653589793) < 2e-6 ? 0 : 1;
}
