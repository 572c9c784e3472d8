// SPDX-License-Identifier: MPL-2.0
// A block kernel: each block computes a 16 x 16 tile of c = a b, through shared memory.
#include <suri/algorithm/generate.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/suri.hpp>

#include <cstdio>

using suri::Index;

struct Tiles {
    float a[16][16], b[16][16];
};

int main() {
    const Index n = 200; // no multiple of 16, so the edges need care
    const suri::Extent extent{n, n};
    suri::Queue queue;
    suri::Buffer<float, 2> a_buffer{queue, extent}, b_buffer{queue, extent}, c_buffer{queue, extent};
    const suri::View<float, 2> a = a_buffer, b = b_buffer, c = c_buffer;
    suri::generate(queue, a, [] SURI_FN(Index y, Index x) { return (y + x) % 5; });
    suri::generate(queue, b, [] SURI_FN(Index y, Index x) { return (y * x) % 3; });

    queue.for_each_block<16, 16>(
        suri::blocks_for(extent, {16, 16}),
        [=] SURI_FN(suri::Block<16, 16> block, Tiles & tiles) {
            auto sum = block.per_thread(0.f);
            for (Index k0 = 0; k0 < n; k0 += 16) {
                block.for_each_thread([&](auto t) {
                    const Index y = t.local(0), x = t.local(1);
                    tiles.a[y][x] = t.global(0) < n && k0 + x < n ? a(t.global(0), k0 + x) : 0;
                    tiles.b[y][x] = k0 + y < n && t.global(1) < n ? b(k0 + y, t.global(1)) : 0;
                });
                block.for_each_thread([&](auto t) {
                    for (int k = 0; k < 16; ++k) sum[t] += tiles.a[t.local(0)][k] * tiles.b[k][t.local(1)];
                });
            }
            block.for_each_thread([&](auto t) {
                if (t.global(0) < n && t.global(1) < n) c(t.global(0), t.global(1)) = sum[t];
            });
        },
        suri::shared<Tiles>());

    const int wrong = suri::transform_reduce(queue, extent, 0, suri::Plus{}, [=] SURI_FN(Index y, Index x) {
        float sum = 0;
        for (Index k = 0; k < n; ++k) sum += a(y, k) * b(k, x);
        return sum == c(y, x) ? 0 : 1;
    });
    std::printf("%d wrong elements on %s\n", wrong, queue.device().name());
    return wrong == 0 ? 0 : 1;
}
