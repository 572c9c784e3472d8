// SPDX-License-Identifier: MPL-2.0
// oneTBB, and the standard library's parallel algorithms, which run on it.
#include "cpu_peer.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_scan.h>
#include <tbb/parallel_sort.h>

#include <execution>
#include <numeric>

namespace bench {
namespace {

using Range = tbb::blocked_range<Index>;

struct Tbb {
    template <class Body>
    static void each(Index n, Body body) {
        tbb::parallel_for(Range{0, n}, [body](const Range& range) {
            Rows<Tbb>::each_in_row(range.begin(), range.end(), body);
        });
    }

    template <class T, class Term>
    static T sum(Index n, Term term) {
        return tbb::parallel_reduce(
            Range{0, n}, T{},
            [term](const Range& range, T before) {
                return before + sum_between<T>(range.begin(), range.end(), term);
            },
            std::plus{});
    }
};

Side scan(Index n) {
    return host_mapping<Key>(n, [=](Key* out, const Key* in) {
        tbb::parallel_scan(
            Range{0, n}, Key{},
            [=](const Range& range, Key sum, bool is_final) {
                if (!is_final) return std::accumulate(in + range.begin(), in + range.end(), sum);
                for (Index i = range.begin(); i < range.end(); ++i) out[i] = sum += in[i];
                return sum;
            },
            std::plus{});
    });
}

using std::execution::par_unseq;

const Library libraries[] = {
    Loops<Tbb>::streaming("oneTBB"),
    {"oneTBB",
     {{"scan", scan},
      {"sort",
       [](Index n) { return host_sort(n, [=](Key* keys) { tbb::parallel_sort(keys, keys + n); }); }}}},
    {"std::execution",
     {
         {"copy",
          [](Index n) {
              return host_mapping<double>(
                  n, [=](double* to, double* from) { std::copy(par_unseq, from, from + n, to); });
          }},
         {"scan",
          [](Index n) {
              return host_mapping<Key>(
                  n, [=](Key* out, Key* in) { std::inclusive_scan(par_unseq, in, in + n, out); });
          }},
         {"sort",
          [](Index n) { return host_sort(n, [=](Key* keys) { std::sort(par_unseq, keys, keys + n); }); }},
     }},
};

} // namespace
} // namespace bench
