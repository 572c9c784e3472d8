// SPDX-License-Identifier: MPL-2.0
// Devices, queues, events, memory and kernels.
#pragma once

#include <suri/backend/any.hpp>
#include <suri/kernel/block.hpp>
#include <suri/kernel/thread.hpp>
#include <suri/runtime/queue.hpp>
