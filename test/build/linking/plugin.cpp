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
