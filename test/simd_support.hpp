// SPDX-License-Identifier: MPL-2.0
// What the tests of SIMD kernels have in common.
#pragma once

#include "support.hpp"

#include <suri/simd.hpp>

#include <algorithm>

/// Two whole groups of the most lanes that any target has, and every tail after them.
inline constexpr Index longest_row = 97;

/// The kernel that calls Body::run with an index of type I.
template <class Body, class I>
struct Run {
    template <class... Arguments>
    SURI_FN void operator()(I i, Arguments... arguments) const {
        Body::run(i, arguments...);
    }
};
