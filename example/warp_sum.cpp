// SPDX-License-Identifier: MPL-2.0
// A thread kernel, as CUDA would have it: each warp sums with shuffles, and its first lane adds the result.
#include <suri/suri.hpp>

#include <cstdio>

int main() {
    const suri::Index n = 10'000;
    suri::Queue queue;
    suri::Buffer<long long> total{queue, 1};
    queue.fill(total, 0);

    queue.launch(
        suri::blocks_for(n, 128), 128,
        [=] SURI_FN(suri::Thread<1> thread, suri::View<long long> sum) {
            const suri::Warp warp = thread.warp();
            long long value = thread.global() < n ? thread.global() : 0;
            for (int delta = warp.size() / 2; delta > 0; delta /= 2) value += warp.shuffle_down(value, delta);
            if (warp.lane() == 0) suri::atomic_add(sum[0], value);
        },
        total);

    long long sum[1] = {};
    queue.copy(total, sum);
    std::printf("0 + ... + %td = %lld on %s\n", n - 1, sum[0], queue.device().name());
    return sum[0] == n * (n - 1) / 2 ? 0 : 1;
}
