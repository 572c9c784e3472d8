// SPDX-License-Identifier: MPL-2.0
// Device-wide algorithms. Each header below can also be included alone, which compiles faster.
#pragma once

#include <suri/algorithm/generate.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/suri.hpp>
