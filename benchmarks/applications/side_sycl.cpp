// SPDX-License-Identifier: MPL-2.0
// Intel's SYCL compiler on its CPU runtime, which vectorises across iterations.
#include "peer_support.hpp"

namespace bench {
namespace {

sycl::queue& queue() {
    static sycl::queue cpu{sycl::cpu_selector_v, sycl::property::queue::in_order{}};
    return cpu;
}

/// The CPU device takes ordinary host memory, so it gets the same as the other peers.
struct Sycl : HostMemory {
    template <bool, int N, class Kernel>
    static void run(Extent<N> extent, Kernel kernel) {
        [&]<int... D>(std::integer_sequence<int, D...>) {
            queue().parallel_for(sycl::range<N>{static_cast<std::size_t>(extent[D])...},
                                 [=](sycl::id<N> at) { kernel(static_cast<Index>(at[D])...); });
        }(std::make_integer_sequence<int, N>{});
    }

    static void finish() { queue().wait_and_throw(); }
};

const Library library = all_kernels<Sycl>("SYCL");

} // namespace
} // namespace bench
