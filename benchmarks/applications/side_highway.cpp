// SPDX-License-Identifier: MPL-2.0
// Four of the kernels in Highway's explicit vectors, with as many registers in flight as suri has on AVX-512.
#include "peer_support.hpp"

#include <hwy/highway.h>

namespace bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr hn::ScalableTag<double> doubles;
constexpr int unroll = 2;

template <class T>
constexpr Index lanes = HWY_LANES(T);

/// Each of these runs the `unroll` registers of iterations from x on.
void run_group(const Pairs& k, Index x) {
    hn::Vec<decltype(floats)> own[3][unroll], sum[3][unroll];
    for (int d = 0; d < 3; ++d)
        for (int u = 0; u < unroll; ++u)
            own[d][u] = LoadU(floats, &k.bodies(d, x + u * lanes<float>)), sum[d][u] = Zero(floats);
    for (Index j = 0; j < k.bodies.extent(1); ++j) {
        for (int u = 0; u < unroll; ++u) {
            const auto dx = Set(floats, k.bodies(0, j)) - own[0][u],
                       dy = Set(floats, k.bodies(1, j)) - own[1][u],
                       dz = Set(floats, k.bodies(2, j)) - own[2][u];
            const auto square = MulAdd(dx, dx, MulAdd(dy, dy, MulAdd(dz, dz, Set(floats, 0.01f))));
            const auto pull = Set(floats, k.bodies(3, j)) / (square * Sqrt(square));
            sum[0][u] = MulAdd(pull, dx, sum[0][u]), sum[1][u] = MulAdd(pull, dy, sum[1][u]),
            sum[2][u] = MulAdd(pull, dz, sum[2][u]);
        }
    }
    for (int d = 0; d < 3; ++d)
        for (int u = 0; u < unroll; ++u) StoreU(sum[d][u], floats, &k.out(d, x + u * lanes<float>));
}

void run_group(const Filter& k, Index x) {
    hn::Vec<decltype(floats)> sum[unroll];
    for (auto& part : sum) part = Zero(floats);
    for (Index tap = 0; tap < k.weights.size(); ++tap)
        for (int u = 0; u < unroll; ++u)
            sum[u] =
                MulAdd(LoadU(floats, &k.in[x + tap + u * lanes<float>]), Set(floats, k.weights[tap]), sum[u]);
    for (int u = 0; u < unroll; ++u) StoreU(sum[u], floats, &k.out[x + u * lanes<float>]);
}

void run_group(const Product& k, Index row, Index x) {
    hn::Vec<decltype(doubles)> sum[2 * unroll];
    for (auto& part : sum) part = Zero(doubles);
    for (Index inner = 0; inner < k.a.extent(1); ++inner)
        for (int u = 0; u < 2 * unroll; ++u)
            sum[u] = MulAdd(Set(doubles, k.a(row, inner)), LoadU(doubles, &k.b(inner, x + u * lanes<double>)),
                            sum[u]);
    for (int u = 0; u < 2 * unroll; ++u) StoreU(sum[u], doubles, &k.c(row, x + u * lanes<double>));
}

void run_group(const Escape& k, Index y, Index x) {
    const auto c_im = Set(floats, static_cast<float>(y) * k.step - 1.25f);
    hn::Vec<decltype(floats)> c_re[unroll], re[unroll], im[unroll], count[unroll];
    for (int u = 0; u < unroll; ++u) {
        c_re[u] = MulSub(Iota(floats, x + u * lanes<float>), Set(floats, k.step), Set(floats, 2));
        re[u] = im[u] = count[u] = Zero(floats);
    }
    for (int step = 0; step < 200; ++step) {
        auto any_inside = FirstN(floats, 0);
        for (int u = 0; u < unroll; ++u) {
            const auto is_inside = MulAdd(re[u], re[u], im[u] * im[u]) <= Set(floats, 4);
            const auto next_re = MulAdd(re[u], re[u], NegMulAdd(im[u], im[u], c_re[u]));
            im[u] = MulAdd(re[u] + re[u], im[u], c_im), re[u] = next_re;
            count[u] = IfThenElse(is_inside, count[u] + Set(floats, 1), count[u]);
            any_inside = Or(any_inside, is_inside);
        }
        if (AllFalse(floats, any_inside)) break;
    }
    for (int u = 0; u < unroll; ++u) StoreU(count[u], floats, &k.out(y, x + u * lanes<float>));
}

struct Highway : HostMemory {
    static constexpr Index group = unroll * lanes<float>;

    // A row's last group moves back to end with the row. Running some iterations twice does these no harm.

    template <bool, class Kernel>
    __attribute__((flatten)) static void run(Extent<1> extent, Kernel kernel) {
        if (extent[0] < 2 * group) return run_row(kernel, 0, extent[0]);
#pragma omp parallel for firstprivate(kernel)
        for (Index x = 0; x <= extent[0] - group; x += group) {
            run_group(kernel, x);
            if (x + group < extent[0] && x + 2 * group > extent[0]) run_group(kernel, extent[0] - group);
        }
    }

    template <bool, class Kernel>
    __attribute__((flatten)) static void run(Extent<2> extent, Kernel kernel) {
#pragma omp parallel for schedule(dynamic) firstprivate(kernel)
        for (Index y = 0; y < extent[0]; ++y) {
            if (extent[1] < group) run_row(kernel, 0, extent[1], y);
            for (Index x = 0; extent[1] >= group && x < extent[1]; x += group)
                run_group(kernel, y, std::min(x, extent[1] - group));
        }
    }
};

const Library library{"Highway",
                      {{"Pairs", side_of<Highway, Pairs, false>},
                       {"Filter", side_of<Highway, Filter, false>},
                       {"Product", side_of<Highway, Product, false>},
                       {"Escape", side_of<Highway, Escape, true>}}};

} // namespace
} // namespace bench
