// SPDX-License-Identifier: MPL-2.0
// Thrust on its OpenMP system.
#include "cpu_peer.hpp"

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/transform_reduce.h>

namespace bench {
namespace {

struct Thrust {
    using Counter = thrust::counting_iterator<Index>;

    template <class Body>
    static void each(Index n, Body body) {
        thrust::for_each_n(thrust::omp::par, Counter{0}, n, body);
    }

    template <class T, class Term>
    static T sum(Index n, Term term) {
        return thrust::transform_reduce(thrust::omp::par, Counter{0}, Counter{n}, term, T{}, std::plus<T>{});
    }
};

const Library libraries[] = {
    Loops<Thrust>::streaming("Thrust"),
    {"Thrust",
     {
         {"scan",
          [](Index n) {
              return host_mapping<Key>(
                  n, [=](Key* out, Key* in) { thrust::inclusive_scan(thrust::omp::par, in, in + n, out); });
          }},
         {"sort",
          [](Index n) {
              return host_sort(n, [=](Key* keys) { thrust::sort(thrust::omp::par, keys, keys + n); });
          }},
     }},
};

} // namespace
} // namespace bench
