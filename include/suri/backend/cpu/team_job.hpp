// SPDX-License-Identifier: MPL-2.0
// A job for a runtime that forks a team for it: oneTBB or OpenMP.
#pragma once

#include <suri/backend/cpu/loops.hpp>
#include <suri/backend/cpu/shares.hpp>

namespace suri::inline SURI_ABI::detail {

class TeamJob {
public:
    TeamJob(Job& job, int most_members)
        : members(static_cast<int>(smaller<Index>(most_members, job.count))),
          storage_(members * Index{sizeof(Share)}), shared_(job, make_shares(), members) {}

    /// Any of the members suffices to finish the job.
    void work(int member) const { shared_.work(member); }

    const int members;

private:
    Share* make_shares() {
        auto* shares = reinterpret_cast<Share*>(storage_.data());
        for (int i = 0; i < members; ++i) ::new (shares + i) Share;
        return shares;
    }

    SharedBytes storage_;
    SharedJob shared_;
};

} // namespace suri::inline SURI_ABI::detail
