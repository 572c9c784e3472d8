// SPDX-License-Identifier: MPL-2.0
// What the peers on the CPU have in common.
#pragma once

#include "../host_memory.hpp"
#include "register.hpp"

#ifdef BENCH_INNER_SIMD
#define BENCH_VARIANT ", inner loop"
#else
#define BENCH_VARIANT ""
#endif

namespace bench::inline BENCH_SIDE {

struct HostMemory {
    template <class T, int N>
    static auto upload(const Extent<N>& extent, const std::vector<T>& values) {
        const auto memory = tuned_copy_of(values);
        return std::pair{memory, View<T, N>{memory.get(), extent}};
    }

    template <class T, int N>
    static std::vector<T> download(const View<T, N>& view) {
        return {view.data(), view.data() + view.size()};
    }

    static void finish() {}
};

/// The kernel's last dimension, as one loop with all of the kernel inlined.
template <class Kernel, class... Outer>
__attribute__((flatten)) void run_row(const Kernel& kernel, Index first, Index last, Outer... outer) {
    BENCH_KERNEL_LOOP
    for (Index x = first; x < last; ++x) kernel(outer..., x);
}

} // namespace bench::inline BENCH_SIDE
