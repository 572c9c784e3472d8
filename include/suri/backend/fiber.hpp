// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/backend/cpu/host_executor.hpp>
#include <suri/backend/cpu/thread_pool.hpp>

namespace suri::inline SURI_ABI {
namespace detail {

class FiberDriver final : public HostDriver {
public:
    static constexpr const char* backend_name = "fiber";

    FiberDriver()
        : HostDriver(backend_name, "a GPU's execution model on CPU fibers", immortal<ThreadPool>().size) {
        if (const char* text = setting("SURI_WARP_SIZE")) {
            const Index size = parse_count(text);
            if (size != 32 && size != 64) fail("SURI_WARP_SIZE=\"%s\" is not valid: give 32 or 64", text);
            properties.warp_size = static_cast<int>(size);
        }
        run_block_threads = [](HostDriver& self, const ThreadLaunch& launch) {
            self.parallel_for(launch.blocks, [&](Index begin, Index end) {
                run_whole_blocks<BoostSwitch>(launch, begin, end, self.properties.warp_size, true);
            });
        };
    }

private:
    void distribute(Job& job) override { immortal<ThreadPool>().run(job); }
};

} // namespace detail

/// Runs blocks on the pool of `threads`, and each thread of a block as a Boost.Context fiber.
struct Fiber : detail::HostBackend<detail::FiberDriver> {};

} // namespace suri::inline SURI_ABI
