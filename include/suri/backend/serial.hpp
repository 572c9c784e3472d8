// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/backend/cpu/host_executor.hpp>

namespace suri::inline SURI_ABI {
namespace detail {

class SerialDriver final : public HostDriver {
public:
    static constexpr const char* backend_name = "serial";

    SerialDriver() : HostDriver(backend_name, "one CPU thread", 1) {}

private:
    void distribute(Job& job) override { job.run(0, job.count); }
};

} // namespace detail

/// Runs everything on one thread.
struct Serial : detail::HostBackend<detail::SerialDriver> {};

} // namespace suri::inline SURI_ABI
