// SPDX-License-Identifier: MPL-2.0
#include "peer_support.hpp"

namespace bench {
namespace {

struct OpenMp : HostMemory {
    template <bool IsUneven, class Kernel>
    __attribute__((flatten)) static void run(Extent<1> extent, Kernel kernel) {
        static_assert(!IsUneven, "this needs a dynamic schedule");
#ifdef BENCH_INNER_SIMD
#pragma omp parallel for firstprivate(kernel)
#else
#pragma omp parallel for simd schedule(simd : static) firstprivate(kernel)
#endif
        for (Index i = 0; i < extent[0]; ++i) kernel(i);
    }

    template <bool IsUneven, class Kernel>
    static void run(Extent<2> extent, Kernel kernel) {
        if constexpr (IsUneven) { // NOLINT(bugprone-branch-clone): the schedules differ
#pragma omp parallel for schedule(dynamic) firstprivate(kernel)
            for (Index y = 0; y < extent[0]; ++y) run_row(kernel, 0, extent[1], y);
        } else {
#pragma omp parallel for firstprivate(kernel)
            for (Index y = 0; y < extent[0]; ++y) run_row(kernel, 0, extent[1], y);
        }
    }

    template <bool, class Kernel>
    static void run(Extent<3> extent, Kernel kernel) {
#pragma omp parallel for firstprivate(kernel)
        for (Index z = 0; z < extent[0]; ++z)
            for (Index y = 0; y < extent[1]; ++y) run_row(kernel, 0, extent[2], z, y);
    }
};

const Library library = all_kernels<OpenMp>("OpenMP" BENCH_VARIANT);

} // namespace
} // namespace bench
