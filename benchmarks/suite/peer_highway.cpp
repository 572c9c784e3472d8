// SPDX-License-Identifier: MPL-2.0
// Highway's vectorised quicksort, which runs on one thread.
#include "cpu_peer.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace bench {
namespace {

template <class K>
Side sort(Index n) {
    return host_sort<K>(n, [n, sorter = std::make_shared<hwy::Sorter>()](K* keys) {
        (*sorter)(keys, static_cast<std::size_t>(n), hwy::SortAscending{});
    });
}

const Library library{"vqsort",
                      {{"sort", sort<Key>}, {"sort_64", sort<std::uint64_t>}, {"sort_double", sort<double>}}};

} // namespace
} // namespace bench
