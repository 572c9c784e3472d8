// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/backend/cpu/openmp.hpp>

namespace suri::inline SURI_ABI {
namespace detail {

class Omp2GridBlockDriver final : public OmpHostDriver {
public:
    static constexpr const char* backend_name = "omp2_gridblock";

    Omp2GridBlockDriver() : OmpHostDriver(backend_name, "an OpenMP team that shares out blocks") {}
};

} // namespace detail

/// Runs blocks on the threads of an OpenMP team.
struct Omp2GridBlock : detail::HostBackend<detail::Omp2GridBlockDriver> {};

} // namespace suri::inline SURI_ABI
