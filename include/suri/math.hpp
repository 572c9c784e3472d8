// SPDX-License-Identifier: MPL-2.0
// Math for kernels, real and complex.
#pragma once

#include <suri/kernel/complex.hpp>
#include <suri/kernel/real_math.hpp>
