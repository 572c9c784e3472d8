// SPDX-License-Identifier: MPL-2.0
// The inputs and inner formulas of the larger workloads, which all sides share.
#pragma once

#include "../side.hpp"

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

/// Work that grows with i.
BENCH_FN float uneven_work(Index i) {
    float x = 0.5f;
    for (Index k = 0; k < 200 * i; ++k) x = 0.999f * x + 0.001f;
    return x;
}

} // namespace bench
