// SPDX-License-Identifier: MPL-2.0
// suri's side of the workloads that are block and thread kernels.
#include "suri_support.hpp"

#include <suri/math.hpp>

using suri::Extent;
using suri::View;

namespace bench {
namespace {

struct Tiles {
    float a[16][16], b[16][16];
};

struct TiledProduct {
    SURI_FN void operator()(suri::Block<16, 16> block, Tiles& tiles) const {
        auto sum = block.per_thread(0.f);
        for (Index k0 = 0; k0 < a.extent(1); k0 += 16) {
            block.for_each_thread([&](auto t) { load(t, k0, tiles); });
            block.for_each_thread([&](auto t) {
                for (int k = 0; k < 16; ++k) sum[t] += tiles.a[t.local(0)][k] * tiles.b[k][t.local(1)];
            });
        }
        block.for_each_thread([&](auto t) { c(t.global(0), t.global(1)) = sum[t]; });
    }

    SURI_FN void operator()(suri::Thread<2> t, Tiles& tiles) const {
        float sum = 0;
        for (Index k0 = 0; k0 < a.extent(1); k0 += 16) {
            load(t, k0, tiles);
            t.sync();
            for (int k = 0; k < 16; ++k) sum += tiles.a[t.local(0)][k] * tiles.b[k][t.local(1)];
            t.sync();
        }
        c(t.global(0), t.global(1)) = sum;
    }

    SURI_FN void load(const suri::Position<2>& t, Index k0, Tiles& tiles) const {
        tiles.a[t.local(0)][t.local(1)] = a(t.global(0), k0 + t.local(1));
        tiles.b[t.local(0)][t.local(1)] = b(k0 + t.local(0), t.global(1));
    }

    View<float, 2> c, a, b;
};

template <bool AsThreads>
Side tiled_product(Index n) {
    const Index m = square_side(n, 16);
    return side_of(
        [=](View<float, 2> c, View<float, 2> a, View<float, 2> b) {
            if constexpr (AsThreads)
                queue().launch(Extent{m / 16, m / 16}, Extent{16, 16}, TiledProduct{c, a, b},
                               suri::shared<Tiles>());
            else
                queue().for_each_block<16, 16>(Extent{m / 16, m / 16}, TiledProduct{c, a, b},
                                               suri::shared<Tiles>());
        },
        Array<float, 2>{{m, m}}, Array<float, 2>{{m, m}, input<float>(m * m)},
        Array<float, 2>{{m, m}, input<float>(m * m, 1)});
}

struct TreeSum {
    SURI_FN void operator()(suri::Block<256> block, float (&partial)[256]) const {
        block.for_each_thread([&](auto t) { partial[t.local()] = in[t.global()]; });
        for (Index step = 128; step > 0; step /= 2)
            block.for_each(step, [&](Index t) { partial[t] += partial[t + step]; });
        block.once([&] { out[block.index()] = partial[0]; });
    }

    SURI_FN void operator()(suri::Thread<1> t, float (&partial)[256]) const {
        partial[t.local()] = in[t.global()];
        for (Index step = 128; step > 0; step /= 2) {
            t.sync();
            if (t.local() < step) partial[t.local()] += partial[t.local() + step];
        }
        if (t.local() == 0) out[t.block()] = partial[0];
    }

    View<float> out, in;
};

template <bool AsThreads>
Side tree_sum(Index n) {
    const Index blocks = suri::blocks_for(n, 256);
    return side_of(
        [=](View<float> out, View<float> in) {
            if constexpr (AsThreads)
                queue().launch(blocks, 256, TreeSum{out, in}, suri::shared<float[256]>());
            else
                queue().for_each_block<256>(blocks, TreeSum{out, in}, suri::shared<float[256]>());
        },
        Array<float>{blocks}, array_of(input<float>(256 * blocks)));
}

struct Scale {
    SURI_FN void operator()(suri::Thread<1> t, View<float> y, View<float> x) const {
        if (t.global() < y.size()) y[t.global()] = 2 * x[t.global()] + 1;
    }
};

struct alignas(16) Body {
    float x, y, z, mass;
};

/// Each thread owns a body, and the block reads the others in tiles.
struct Gravity {
    SURI_FN void operator()(suri::Block<256> block, Body (&tile)[256]) const {
        auto x = block.per_thread(0.f), y = x, z = x, ax = x, ay = x, az = x;
        block.for_each_thread([&](auto t) {
            x[t] = bodies(0, t.global()), y[t] = bodies(1, t.global()), z[t] = bodies(2, t.global());
        });
        for (Index first = 0; first < bodies.extent(1); first += 256) {
            block.for_each_thread([&](auto t) {
                const Index j = first + t.local();
                tile[t.local()] = {bodies(0, j), bodies(1, j), bodies(2, j), bodies(3, j)};
            });
            block.for_each_thread([&](auto t) {
                float sx = 0, sy = 0, sz = 0;
                for (int j = 0; j < 256; ++j) {
                    const float dx = tile[j].x - x[t], dy = tile[j].y - y[t], dz = tile[j].z - z[t];
                    const float inverse = suri::rsqrt(dx * dx + dy * dy + dz * dz + 0.01f),
                                pull = tile[j].mass * inverse * inverse * inverse;
                    sx += pull * dx, sy += pull * dy, sz += pull * dz;
                }
                ax[t] += sx, ay[t] += sy, az[t] += sz;
            });
        }
        block.for_each_thread([&](auto t) {
            out(0, t.global()) = ax[t], out(1, t.global()) = ay[t], out(2, t.global()) = az[t];
        });
    }

    View<float, 2> out, bodies;
};

Side n_body(Index n) {
    const Index count = square_side(n, 256);
    return side_of(
        [=](View<float, 2> out, View<float, 2> bodies) {
            queue().for_each_block<256>(count / 256, Gravity{out, bodies}, suri::shared<Body[256]>());
        },
        Array<float, 2>{{3, count}}, Array<float, 2>{{4, count}, input<float>(4 * count)});
}

const Library library{"suri",
                      {
                          {"tiled_product", tiled_product<false>},
                          {"thread_tiled_product", tiled_product<true>},
                          {"tree_sum", tree_sum<false>},
                          {"thread_tree_sum", tree_sum<true>},
                          {"thread_scale",
                           [](Index n) {
                               return side_of(
                                   [=](View<float> y, View<float> x) {
                                       queue().launch(suri::blocks_for(n, 256), 256, Scale{}, y, x);
                                   },
                                   Array<float>{n}, array_of(input<float>(n)));
                           }},
                          {"n_body", n_body},
                      }};

} // namespace
} // namespace bench
