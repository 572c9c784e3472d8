// SPDX-License-Identifier: MPL-2.0
// Turns a scalar kernel into a SIMD kernel, and prints the time of each.
// Both count the steps of the Collatz sequence, which no compiler vectorises: each element loops for its own
// time. Usage: simd [thousands of numbers, default 1000]
#include <suri/simd.hpp>
#include <suri/suri.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

using suri::Index;
using suri::Simd;
using suri::SimdIndex;

constexpr int largest = 100000; // whose sequences still fit an int

void as_scalars(const suri::Queue<>& queue, suri::View<int> steps) {
    queue.for_each(steps.size(), [=] SURI_FN(Index i) {
        int x = int(i) % largest + 1, count = 0;
        while (x != 1) {
            x = (x & 1) != 0 ? 3 * x + 1 : x >> 1;
            ++count;
        }
        steps[i] = count;
    });
}

// The index becomes a SimdIndex, and what depends on it a Simd. The loop goes on while any lane needs it, so
// `select` keeps the others as they are.
void as_simd(const suri::Queue<>& queue, suri::View<int> steps) {
    queue.for_each(steps.size(), [=] SURI_FN(SimdIndex i) {
        Simd<int> x = Simd<int>(i) % int{largest} + 1, count = 0;
        while (suri::any(x != 1)) {
            count += x != 1;
            x = suri::select(x == 1, x, suri::select((x & 1) != 0, 3 * x + 1, x >> 1));
        }
        steps[i] = count;
    });
}

int main(int argc, char** argv) {
    const Index n = 1000 * (argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000);
    if (n <= 0 || n > 2000000000)
        return std::puts("usage: simd [thousands of numbers, from 1 to 2000000]"), 2;
    const suri::Queue queue;
    suri::Buffer<int> steps{queue, n};

    const auto run = [&](const char* name, auto kernel) {
        queue.fill(steps, -1);
        const suri::Event start = queue.record();
        kernel(queue, steps);
        const suri::Event end = queue.record();
        std::vector<int> result(static_cast<std::size_t>(n));
        queue.copy(steps, result);
        std::printf("%-6s %8.2f ms on %s\n", name, 1e3 * end.seconds_since(start), queue.device().name());
        return result;
    };
    const std::vector<int> scalar = run("scalar", as_scalars);
    const bool agree = run("SIMD", as_simd) == scalar && scalar[26] == 111;
    std::puts(agree ? "right" : "wrong");
    return agree ? 0 : 1;
}
