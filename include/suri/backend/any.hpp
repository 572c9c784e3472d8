// SPDX-License-Identifier: MPL-2.0
// The back ends that are built in, and Any, which forwards to them.
#pragma once

#include <suri/core/config.hpp>

#ifdef SURI_ENABLE_CUDA
#include <suri/backend/cuda.hpp>
#endif
#ifndef SURI_GPU_ONLY
#include <suri/backend/serial.hpp>
#include <suri/backend/threads.hpp>
#endif

namespace suri::inline SURI_ABI {

struct Any {
    /// The default device is the first that is a GPU or belongs to a CPU back end.
    static constexpr detail::BackendEntry entries[] = {
#ifdef SURI_ENABLE_CUDA
        Cuda::entries[0],
#endif
#ifndef SURI_GPU_ONLY
        Threads::entries[0],
        Serial::entries[0],
#endif
    };

    using Executors = detail::ExecutorList<
#ifdef SURI_ENABLE_CUDA
        detail::GpuExecutor<detail::CudaApi>
#endif
#if defined(SURI_ENABLE_CUDA) && !defined(SURI_GPU_ONLY)
        ,
#endif
#ifndef SURI_GPU_ONLY
        detail::HostExecutor
#endif
        >;
};

} // namespace suri::inline SURI_ABI
