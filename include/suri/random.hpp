// SPDX-License-Identifier: MPL-2.0
// Random numbers for kernels.
#pragma once

#include <suri/kernel/philox.hpp>
