// SPDX-License-Identifier: MPL-2.0
#ifdef _WIN32
#include <windows.h>
#define EXPORTED __declspec(dllexport)
#else
// As if <windows.h> had come first. libstdc++'s own headers cannot take the macros, so they are read before.
#include <cmath>
#include <vector>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
#define EXPORTED [[gnu::visibility("default")]]
#endif

#include <suri/algorithm.hpp>
#include <suri/math.hpp>
#include <suri/random.hpp>

/// 1000, on the caller's queue or else on one of its own.
extern "C" EXPORTED int count_to_1000(const suri::Queue<>* callers) {
    const suri::Queue queue = callers ? *callers : suri::Queue{};
    suri::Buffer<float> ones{queue, 1000};
    queue.launch(
        10, 100,
        [] SURI_FN(suri::Thread<1> thread, suri::View<float> out) {
            out[thread.global()] = suri::sqrt(static_cast<float>(suri::this_block().sync_count(true))) / 10;
        },
        ones);
    return static_cast<int>(suri::round(suri::reduce(queue, ones, 0.f)));
}

extern "C" EXPORTED void add_one(const suri::Queue<>& queue, const suri::View<int>& values) {
    queue.for_each(values.size(), [=] SURI_FN(suri::Index i) { ++values[i]; });
}

/// Fills the values with 1 on a queue of the library's own, once `may_start` is set. Null values end the
/// queue.
extern "C" EXPORTED void fill_later(const suri::View<int>* values, const int* may_start) {
    static std::vector<suri::Queue<>> queues;
    if (!values) return queues.clear();
    const suri::Queue<>& queue = queues.emplace_back(suri::Mode::async);
    queue.host_task([=] {
        while (suri::atomic_load(*may_start) == 0) {
        }
    });
    queue.fill(*values, 1);
}
