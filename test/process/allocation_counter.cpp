// SPDX-License-Identifier: MPL-2.0
// Counts calls of malloc, which `new` makes too.
#include <suri/core/config.hpp>

#include <atomic>
#include <cstdlib>

std::atomic<long> allocations{0};

#if defined(__GLIBC__) && !defined(SURI_ADDRESS_SANITIZER) && !defined(SURI_THREAD_SANITIZER)
extern "C" void* __libc_malloc(std::size_t); // NOLINT(bugprone-reserved-identifier)

extern "C" void* malloc(std::size_t size) noexcept {
    ++allocations;
    return __libc_malloc(size);
}
#endif
