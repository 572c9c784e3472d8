// SPDX-License-Identifier: MPL-2.0
// Assertions and printing inside kernels.
#pragma once

#include <suri/core/error.hpp>

#include <cstdio>

/// printf, with a literal format. A GPU's output appears once its queue has been waited for.
#define SURI_PRINTF(...) static_cast<void>(printf(__VA_ARGS__))

/// Stops the kernel unless the condition holds, and the queue's next wait throws. NDEBUG turns it off.
#if defined(NDEBUG) && !defined(SURI_CHECK)
#define SURI_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#elif defined(SURI_GPU_PASS)
#define SURI_ASSERT(condition)                                                                               \
    SURI_REQUIRE(                                                                                            \
        (condition) ||                                                                                       \
            (SURI_PRINTF("suri: %s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition), false),     \
        void())
#else
#define SURI_ASSERT(condition)                                                                               \
    SURI_REQUIRE(condition,                                                                                  \
                 ::suri::detail::fail("%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition))
#endif
