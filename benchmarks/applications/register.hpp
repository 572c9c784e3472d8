// SPDX-License-Identifier: MPL-2.0
// Makes a side of every kernel for one library.
#pragma once

#include "kernels/held_out.hpp"
#include "kernels/meshes.hpp"
#include "kernels/particles.hpp"
#include "kernels/signals.hpp"
#include "list.hpp"

namespace bench::inline BENCH_SIDE {

/// `Runner` is the library's Memory, and also has run<IsUneven>(extent, kernel) and finish().
template <class Runner, class Kernel, bool IsUneven>
Side side_of(Index n) {
    const auto arrays = std::make_shared<Arrays<Runner>>();
    const auto problem = Kernel::make(*arrays, n);
    return {[=] { Runner::template run<IsUneven>(problem.extent, problem.kernel); },
            [=] { return arrays->digest(); }, Runner::finish};
}

template <class Runner>
Library all_kernels(const char* library) {
#define BENCH_ENTRY(Kernel, title, size, is_uneven) {#Kernel, side_of<Runner, Kernel, is_uneven>},
    return {library, {BENCH_TUNED_KERNELS(BENCH_ENTRY) BENCH_HELD_OUT_KERNELS(BENCH_ENTRY)}};
}

} // namespace bench::inline BENCH_SIDE
