// SPDX-License-Identifier: MPL-2.0
// A disc of stars under its own gravity. Checks that momentum is kept, and writes n_body.bmp.
// Usage: n_body [steps]
#include "picture.hpp"

#include <suri/algorithm/reduce.hpp>
#include <suri/math.hpp>
#include <suri/random.hpp>
#include <suri/suri.hpp>

#include <cstdio>

using suri::Index;
using Vector = suri::Complex<float>; // a point of the plane

int main(int argc, char** argv) {
    const Index n = 2048, steps = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 200, pixels = 256;
    if (steps < 1) return std::fprintf(stderr, "Usage: n_body [steps, from 1 up]\n"), 1;
    const float dt = 0.01f;
    suri::Queue queue;
    suri::Buffer<Vector> positions{queue, n}, velocities{queue, n};
    const suri::View<Vector> x = positions, v = velocities;

    queue.for_each(n, [=] SURI_FN(Index i) {
        suri::Random random{7, i};
        const float radius = suri::sqrt(random.uniform());
        x[i] = suri::polar(radius, random.uniform(0.f, 6.2831853f));
        v[i] = Vector{0, 1} * x[i];
    });
    const Vector momentum = suri::reduce(queue, v, Vector{});

    for (Index step = 0; step < steps; ++step) {
        queue.for_each(n, [=] SURI_FN(Index i) {
            Vector pull;
            for (Index j = 0; j < n; ++j) {
                const float inverse = suri::rsqrt(suri::norm(x[j] - x[i]) + 0.002f);
                pull += (x[j] - x[i]) * (inverse * inverse * inverse);
            }
            v[i] += pull * (dt / n);
        });
        queue.for_each(n, [=] SURI_FN(Index i) { x[i] += v[i] * dt; });
    }

    suri::Buffer<double, 2> brightness{queue, suri::Extent{pixels, pixels}};
    queue.fill(brightness, 0);
    queue.for_each(
        n,
        [=] SURI_FN(Index i, suri::View<double, 2> image) {
            const Vector at = (x[i] + Vector{2, 2}) * (pixels / 4.f);
            if (at.real() >= 0 && at.real() < pixels && at.imag() >= 0 && at.imag() < pixels)
                suri::atomic_add(image(Index(at.imag()), Index(at.real())), 0.5);
        },
        brightness);
    std::vector<double> image(pixels * pixels);
    queue.copy(brightness, image);
    write_picture("n_body.bmp", image, pixels);

    const float drift = suri::abs(suri::reduce(queue, v, Vector{}) - momentum) / n;
    std::printf("The mean velocity drifted by %.1e on %s. Wrote n_body.bmp\n", static_cast<double>(drift),
                queue.device().name());
    return drift < 1e-5f ? 0 : 1;
}
