// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/algorithm/operands.hpp>

namespace suri::inline SURI_ABI {

/// out(indices...) = function(indices...). Faster than for_each on outputs that no cache can hold.
template <class B, class Out, class Function, class = detail::CompilerOf<Function>>
void generate(const Queue<B>& queue, Out&& out, Function function, const Label& label = {}) {
    detail::QueueState& state = queue.state();
    const auto view = detail::output_of(state, out);
    detail::with_launcher<B>(state.driver, label, [&]<class E>(E) {
        detail::launch_stores<E>(state, view, std::move(function), label);
    });
    detail::wait_unless_owned(state, view);
}

} // namespace suri::inline SURI_ABI
