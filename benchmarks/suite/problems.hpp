// SPDX-License-Identifier: MPL-2.0
// The inputs and inner formulas of the larger workloads, which all sides share.
#pragma once

#include "side.hpp"

#ifdef __CUDACC__
#define BENCH_FN __host__ __device__ inline
#else
#define BENCH_FN inline
#endif

namespace bench {

inline constexpr int cg_iterations = 20, deposit_cells = 4096, tiny_kernels = 100;

/// A sparse matrix in compressed rows. Rows get longer towards the end, and one in a thousand is very long.
struct SparseMatrix {
    explicit SparseMatrix(Index rows) {
        for (Index row = 0; row < rows; ++row) {
            const Index length = row % 1000 == 999 ? 500 : 1 + 24 * row * row / (rows * rows);
            for (Index k = 0; k < length; ++k)
                columns.push_back(static_cast<int>((row + scrambled(row + k) % 2000) % rows));
            starts.push_back(static_cast<Index>(columns.size()));
        }
        values = input<double>(starts.back());
    }

    std::vector<Index> starts{0};
    std::vector<int> columns;
    std::vector<double> values;
};

/// The matrix of the conjugate-gradient workload times v, at i. `v` has a zero before and after it.
template <class V>
BENCH_FN double banded_product(const V& v, Index i) {
    return 2.5 * v[i + 1] - v[i] - v[i + 2];
}

/// One cell of a D2Q9 lattice-Boltzmann step: pull from the neighbours, and relax. from and to take (q, y,
/// x).
template <class From, class To>
BENCH_FN void lattice_cell(const From& from, const To& to, Index y, Index x) {
    constexpr int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    float f[9], density = 0, ux = 0, uy = 0;
    for (int q = 0; q < 9; ++q) {
        f[q] = from(q, y - cy[q], x - cx[q]);
        density += f[q];
        ux += static_cast<float>(cx[q]) * f[q];
        uy += static_cast<float>(cy[q]) * f[q];
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < 9; ++q) {
        const float along = 3 * (static_cast<float>(cx[q]) * ux + static_cast<float>(cy[q]) * uy);
        const float weight = q == 0 ? 4.f / 9 : q < 5 ? 1.f / 9 : 1.f / 36;
        to(q, y, x) = 0.4f * f[q] + 0.6f * weight * density *
                                        (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
    }
}

/// Work that grows with i.
BENCH_FN float uneven_work(Index i) {
    float x = 0.5f;
    for (Index k = 0; k < 200 * i; ++k) x = 0.999f * x + 0.001f;
    return x;
}

} // namespace bench
