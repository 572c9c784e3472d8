// SPDX-License-Identifier: MPL-2.0
#pragma once

#include "support.hpp"

#include <algorithm>
#include <numeric>
#include <random>

/// 0, 1, primes, and the neighbours of each size at which some algorithm starts a new segment, tile or chunk.
inline std::vector<Index> awkward_sizes(Index most) {
    std::vector<Index> sizes{0, 1, 2, 3, 97, 7919, 104729, 1299709};
    for (const Index boundary : {8, 32, 128, 256, 1024, 1792, 3840, 8192, 16384, 98304, 524288})
        for (const Index offset : {-1, 0, 1}) sizes.push_back(boundary + offset);
    std::erase_if(sizes, [&](Index size) { return size > most; });
    return sizes;
}

/// Seeded by `n`. Each value has `bits` random bits.
template <class T>
std::vector<T> random_values(Index n, int bits) {
    std::mt19937_64 random{unsigned_size(n)};
    return table<T>(n, [&](Index) { return random() >> (64 - bits); });
}

/// The values as the middle column of a grid, so that a view of them is strided.
template <class T>
struct Column {
    Column(const Queue& queue, const std::vector<T>& values)
        : grid(queue, Extent{values.size(), 3}), view(grid.view().template slice<1>(1)) {
        queue.copy(values, view);
    }

    Buffer<T, 2> grid;
    suri::StridedView<T> view;
};
