// SPDX-License-Identifier: MPL-2.0
// Counts allocations, which `new` makes through these too, and can make one of them or a thread's creation
// fail.
#include <suri/core/config.hpp>

#include <atomic>
#include <cerrno>
#include <cstdlib>

std::atomic<long> allocations{0};
std::atomic<long> calls_until_failure{-1};

#if defined(__GLIBC__) && !defined(SURI_ADDRESS_SANITIZER) && !defined(SURI_THREAD_SANITIZER)
#include <dlfcn.h>
#include <pthread.h>

namespace {

bool must_fail() {
    ++allocations;
    if (calls_until_failure < 0) return false;
    return calls_until_failure-- == 0;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __libc_malloc(std::size_t);
extern "C" void* __libc_memalign(std::size_t, std::size_t);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

extern "C" void* malloc(std::size_t size) noexcept {
    return must_fail() ? nullptr : __libc_malloc(size);
}
extern "C" void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return must_fail() ? nullptr : __libc_memalign(alignment, size);
}

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*main)(void*),
                              void* argument) noexcept {
    static const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    return must_fail() ? EAGAIN : real(thread, attributes, main, argument);
}
#endif
