// SPDX-License-Identifier: MPL-2.0
// Devices, queues, events, memory, kernels, atomics and collectives.
#pragma once

#include <suri/backend/any.hpp>
#include <suri/kernel/atomic.hpp>
#include <suri/kernel/block.hpp>
#include <suri/kernel/debug.hpp>
#include <suri/kernel/thread.hpp>
#include <suri/runtime/queue.hpp>
#include <suri/runtime/variable.hpp>
