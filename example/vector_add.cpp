// SPDX-License-Identifier: MPL-2.0
#include <suri/suri.hpp>

#include <cstdio>
#include <vector>

int main() {
    const suri::Index n = 1'000'000;
    suri::Queue queue; // on the device that SURI_DEVICE names, else the best one

    suri::Buffer<float> a_buffer{queue, n}, b_buffer{queue, n};
    queue.copy(std::vector<float>(n, 1.f), a_buffer);
    queue.fill(b_buffer, 2.f);

    const suri::View<float> a = a_buffer, b = b_buffer;
    queue.for_each(n, [=] SURI_FN(suri::Index i) { b[i] += a[i]; });

    std::vector<float> sum(n);
    queue.copy(b, sum);
    const bool right = sum == std::vector<float>(n, 3.f);
    std::printf("%s on %s\n", right ? "right" : "WRONG", queue.device().name());
    return right ? 0 : 1;
}
