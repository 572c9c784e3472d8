// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/backend/cpu/host_executor.hpp>
#include <suri/backend/cpu/team_job.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace suri::inline SURI_ABI {
namespace detail {

class TbbDriver final : public HostDriver {
public:
    static constexpr const char* backend_name = "tbb";

    TbbDriver() : HostDriver(backend_name, "CPU threads of oneTBB", team_size(requested_thread_count())) {
        watch_for_fork();
    }

private:
    /// What the caller's arena allows at this moment, or fewer if that was asked for.
    static int team_size(int requested) {
        const int allowed = oneapi::tbb::this_task_arena::max_concurrency();
        return requested != 0 ? smaller(requested, allowed) : allowed;
    }

    void distribute(Job& job) override {
        namespace tbb = oneapi::tbb;
        if (is_forked_child) return job.run(0, job.count);
        const TeamJob team{job, team_size(requested_)};
        const FloatModes modes = float_modes();
        // Isolated, so that the caller does not take up an outer task while it holds the queue, and so that
        // cancelling an outer group cannot leave a kernel half done.
        tbb::this_task_arena::isolate([&] {
            tbb::task_group_context context{tbb::task_group_context::isolated};
            const auto work = [&](int member) {
                const FloatModesScope restored{&modes}; // oneTBB sets those of its arena, even on the caller
                team.work(member);
            };
            tbb::parallel_for(0, team.members, work, tbb::static_partitioner{}, context);
        });
    }

    const int requested_ = requested_thread_count();
};

} // namespace detail

/// Runs blocks as oneTBB tasks, in the arena of the thread that runs the queue's work.
struct Tbb : detail::HostBackend<detail::TbbDriver> {};

} // namespace suri::inline SURI_ABI
