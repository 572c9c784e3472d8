// SPDX-License-Identifier: MPL-2.0
// SIMD kernels: element kernels of which a CPU runs many neighbouring iterations in one call.
#pragma once

#include <suri/simd/atomic.hpp>
#include <suri/simd/loops.hpp>
#include <suri/simd/math.hpp>
#include <suri/suri.hpp>
