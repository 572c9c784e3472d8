// SPDX-License-Identifier: MPL-2.0
// Where a piece of memory lives.
#pragma once

#include <suri/core/config.hpp>

namespace suri::inline SURI_ABI {

enum class Memory {
    device,  ///< for the device's kernels
    host,    ///< for host code; pinned when the device is a GPU
    managed, ///< for both
};

namespace detail {

class Driver;
class Watcher;

/// Each View points to one of these. They live as long as the process.
struct Space {
    Driver* driver = nullptr; ///< null for ordinary host memory, which all CPU devices share
    Memory memory = Memory::host;
    bool owned = false; ///< whether a Buffer holds it, so that it outlives the work queued on it

#ifdef SURI_CHECKS_HOST // where each Buffer has a space of its own
    Watcher* watcher = nullptr;
    const char* origin = nullptr;
    int trusts_kernels = 0; ///< spares the watcher most accesses

    // A Buffer may die while a kernel runs.
#ifdef __GNUC__
    bool watcher_trusts_kernels() const { return __atomic_load_n(&trusts_kernels, __ATOMIC_RELAXED) != 0; }
    void stop_trusting_kernels() { __atomic_store_n(&trusts_kernels, 0, __ATOMIC_RELAXED); }
#else
    bool watcher_trusts_kernels() const { return static_cast<const volatile int&>(trusts_kernels) != 0; }
    void stop_trusting_kernels() { static_cast<volatile int&>(trusts_kernels) = 0; }
#endif
#endif

    bool host_can_access() const { return driver == nullptr || memory != Memory::device; }
};

/// The space of a View whose own pointer to one is null.
inline constexpr Space users_host_memory;

} // namespace detail
} // namespace suri::inline SURI_ABI
