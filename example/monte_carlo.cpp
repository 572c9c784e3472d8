// SPDX-License-Identifier: MPL-2.0
// Integrates exp(-x^2 - y^2) over the unit square. Each sample has a random stream of its own.
#include <suri/algorithm/reduce.hpp>
#include <suri/math.hpp>
#include <suri/random.hpp>
#include <suri/suri.hpp>

#include <cstdio>

int main() {
    const suri::Index samples = 4'000'000;
    suri::Queue queue;
    const double estimate = suri::transform_reduce(queue, samples, 0.0, suri::Plus{},
                                                   [] SURI_FN(suri::Index i) {
                                                       suri::Random random{2024, i};
                                                       const float x = random.uniform(), y = random.uniform();
                                                       return suri::exp(-x * x - y * y);
                                                   }) /
                            samples;

    const double exact = std::pow(std::erf(1.0), 2) * std::atan(1.0),
                 standard_error = 0.22 / std::sqrt(samples);
    std::printf("%.6f, for %.6f, on %s\n", estimate, exact, queue.device().name());
    return std::abs(estimate - exact) < 4 * standard_error ? 0 : 1;
}
