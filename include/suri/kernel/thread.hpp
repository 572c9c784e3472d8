// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/kernel/block_context.hpp>
#include <suri/kernel/position.hpp>

namespace suri::inline SURI_ABI {

/// The first parameter of a thread kernel.
template <int N = 1>
class Thread : public Position<N> {
public:
    SURI_HOST_DEVICE Thread(const Position<N>& position, detail::BlockContext* context)
        : Position<N>(position), context_(context) {}

    /// Waits until every thread of the block has called this or returned.
    SURI_FN SURI_INLINE void sync() const { context_ = detail::barrier(context_); }

private:
    mutable detail::BlockContext* context_; ///< null on a GPU
};

} // namespace suri::inline SURI_ABI
