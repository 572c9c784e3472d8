// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/backend/cpu/host_executor.hpp>
#include <suri/backend/cpu/thread_pool.hpp>

namespace suri::inline SURI_ABI {
namespace detail {

class ThreadsDriver final : public HostDriver {
public:
    static constexpr const char* backend_name = "threads";

    ThreadsDriver() : HostDriver(backend_name, "a pool of CPU threads", immortal<ThreadPool>().size) {}

private:
    void distribute(Job& job) override { immortal<ThreadPool>().run(job); }
};

} // namespace detail

/// Runs blocks on a persistent pool of threads, which the caller joins.
struct Threads : detail::HostBackend<detail::ThreadsDriver> {};

} // namespace suri::inline SURI_ABI
