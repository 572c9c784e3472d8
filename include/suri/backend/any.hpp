// SPDX-License-Identifier: MPL-2.0
// The back ends that are built in, and Any, which forwards to them.
#pragma once

#include <suri/core/config.hpp>

#ifdef SURI_ENABLE_CUDA
#include <suri/backend/cuda.hpp>
#endif
#ifdef SURI_ENABLE_HIP
#include <suri/backend/hip.hpp>
#endif
#ifdef SURI_ENABLE_OMP5
#include <suri/backend/omp5.hpp>
#endif
#ifdef SURI_ENABLE_OACC
#include <suri/backend/oacc.hpp>
#endif
#ifdef SURI_ENABLE_TBB
#include <suri/backend/tbb.hpp>
#endif
#ifdef SURI_ENABLE_OMP2_GRIDBLOCK
#include <suri/backend/omp2_gridblock.hpp>
#endif
#ifndef SURI_GPU_ONLY
#include <suri/backend/serial.hpp>
#include <suri/backend/threads.hpp>
#endif
#ifdef SURI_ENABLE_OMP2_BLOCKTHREAD
#include <suri/backend/omp2_blockthread.hpp>
#endif
#ifdef SURI_ENABLE_FIBER
#include <suri/backend/fiber.hpp>
#endif

namespace suri::inline SURI_ABI {
namespace detail {

template <class... A, class B>
constexpr auto operator+(ExecutorList<A...> list, ExecutorList<B>) {
    if constexpr ((std::is_same_v<A, B> || ...))
        return list;
    else
        return ExecutorList<A..., B>{};
}

/// The first parameter only lets each of the others start with a comma.
template <class, class... B>
struct OneOf {
    static constexpr BackendEntry entries[] = {B::entries[0]...};
    using Executors = decltype((ExecutorList<>{} + ... + typename B::Executors{}));

    template <class Other>
    static constexpr bool forwards_to = (std::is_same_v<Other, B> || ...);
};

} // namespace detail

// The default device is the first in this order that is a GPU or belongs to a CPU back end.
// clang-format off
struct Any : detail::OneOf<void
#ifdef SURI_ENABLE_CUDA
    , Cuda
#endif
#ifdef SURI_ENABLE_HIP
    , Hip
#endif
#ifdef SURI_ENABLE_OMP5
    , Omp5
#endif
#ifdef SURI_ENABLE_OACC
    , Oacc
#endif
#ifdef SURI_ENABLE_TBB
    , Tbb
#endif
#ifdef SURI_ENABLE_OMP2_GRIDBLOCK
    , Omp2GridBlock
#endif
#ifndef SURI_GPU_ONLY
    , Threads, Serial
#endif
#ifdef SURI_ENABLE_OMP2_BLOCKTHREAD
    , Omp2BlockThread
#endif
#ifdef SURI_ENABLE_FIBER
    , Fiber
#endif
    > {};
// clang-format on

} // namespace suri::inline SURI_ABI
