// SPDX-License-Identifier: MPL-2.0
// Kokkos shares out rows, and each is an `omp simd` loop. With GCC and clang its own policies would leave the
// compiler to prove that nothing aliases.
#include "peer_support.hpp"

#include <Kokkos_Core.hpp>

namespace bench {
namespace {

const auto starter = start_peer = [] {
    static const Kokkos::ScopeGuard guard{Kokkos::InitializationSettings{}.set_disable_warnings(true)};
};

template <bool IsUneven>
using Range =
    Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<Index>,
                        Kokkos::Schedule<std::conditional_t<IsUneven, Kokkos::Dynamic, Kokkos::Static>>>;

struct KokkosRows : HostMemory {
    template <bool IsUneven, class Kernel>
    static void run(Extent<1> extent, Kernel kernel) {
        const Index parts = Kokkos::DefaultHostExecutionSpace{}.concurrency(),
                    length = (extent[0] / parts / 16 + 1) * 16;
        Kokkos::parallel_for(Range<IsUneven>{0, parts}, [=](Index part) {
            run_row(Kernel{kernel}, part * length, std::min((part + 1) * length, extent[0]));
        });
    }

    template <bool IsUneven, class Kernel>
    static void run(Extent<2> extent, Kernel kernel) {
        Kokkos::parallel_for(Range<IsUneven>{0, extent[0]},
                             [=](Index y) { run_row(Kernel{kernel}, 0, extent[1], y); });
    }

    template <bool IsUneven, class Kernel>
    static void run(Extent<3> extent, Kernel kernel) {
        Kokkos::parallel_for(Range<IsUneven>{0, extent[0]}, [=](Index z) {
            const Kernel local = kernel;
            for (Index y = 0; y < extent[1]; ++y) run_row(local, 0, extent[2], z, y);
        });
    }
};

const Library library = all_kernels<KokkosRows>("Kokkos" BENCH_VARIANT);

} // namespace
} // namespace bench
