// SPDX-License-Identifier: MPL-2.0
// Kernels that suri is not tuned on, and that so show how it does on users' own. To keep them worth that,
// move one to another file before you study it, and write a new one here.
#pragma once

#include "../body.hpp"

namespace bench::inline BENCH_SIDE {

/// An edge-preserving blur over 5 x 5 pixels.
struct Bilateral {
    template <class I>
    BENCH_BODY void operator()(Index y, I x) const {
        const Float<I> centre = in(y + radius, x + radius);
        Float<I> sum = 0, total = 0;
        for (int dy = 0; dy <= 2 * radius; ++dy) {
            BENCH_SUM_LOOP(sum, total)
            for (int dx = 0; dx <= 2 * radius; ++dx) {
                const Float<I> value = in(y + dy, x + dx);
                const auto distance =
                    static_cast<float>((dy - radius) * (dy - radius) + (dx - radius) * (dx - radius));
                const Float<I> weight = exp(-0.2f * distance - 8 * (value - centre) * (value - centre));
                sum += weight * value, total += weight;
            }
        }
        out(y, x) = sum / total;
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        return Problem{Extent{m, m}, Bilateral{arrays.template input<float>(Extent{m + 4, m + 4}),
                                               arrays.template output<float>(Extent{m, m}), 2}};
    }

    View<float, 2> in, out;
    int radius;
};

/// A D2Q9 lattice-Boltzmann step: pull from the neighbours, and relax.
struct Lattice {
    template <class I>
    BENCH_BODY void operator()(Index y, I x) const {
        constexpr int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
        Float<I> f[9], density = 0, ux = 0, uy = 0;
        for (int q = 0; q < 9; ++q) {
            f[q] = from(q, y + 1 - cy[q], x + 1 - cx[q]);
            density += f[q];
            ux += static_cast<float>(cx[q]) * f[q];
            uy += static_cast<float>(cy[q]) * f[q];
        }
        ux /= density, uy /= density;
        for (int q = 0; q < 9; ++q) {
            const Float<I> along = 3 * (static_cast<float>(cx[q]) * ux + static_cast<float>(cy[q]) * uy);
            const float weight = q == 0 ? 4.f / 9 : q < 5 ? 1.f / 9 : 1.f / 36;
            to(q, y + 1, x + 1) =
                0.4f * f[q] +
                0.6f * weight * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        }
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        const Extent all{9, m + 2, m + 2};
        return Problem{Extent{m, m},
                       Lattice{arrays.template input<float>(all), arrays.template output<float>(all)}};
    }

    View<float, 3> from, to;
};

/// Cloud microphysics: condenses vapour until the air is just saturated.
struct Saturation {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Double<I> start = temperature[i], water = vapour[i], p = pressure[i];
        Double<I> t = start, step = 1;
        for (auto goes_on = step > 0; any(goes_on); goes_on = goes_on && fabs(step) > 1e-8) {
            const Double<I> saturated = 380 / p * exp(17.27 * (t - 273.15) / (t - 35.86));
            const Double<I> slope =
                select(saturated < water, saturated * 4098 / ((t - 35.86) * (t - 35.86)), 0.0);
            step = (t - start - 2490 * max(water - saturated, 0.0)) / (1 + 2490 * slope);
            t = select(goes_on, t - 0.9 * step, t);
        }
        warming[i] = t - start;
    }

    static auto make(auto& arrays, Index n) {
        const auto in = [&](double least, double most) {
            return arrays.template input<double>(Extent{n}, least, most);
        };
        return Problem{Extent{n}, Saturation{in(260, 300), in(0, 0.008), in(6e4, 1e5),
                                             arrays.template output<double>(Extent{n})}};
    }

    View<double> temperature, vapour, pressure, warming;
};

/// The net upwind flux into each cell of an unstructured mesh of triangles.
struct Triangles {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Double<I> own = value[i];
        Double<I> inflow = 0;
        for (int side = 0; side < 3; ++side) {
            const Int<I> other = across(side, i);
            const Double<I> speed = 0.5 * ((u[i] + u[other]) * normals(2 * side, i) +
                                           (v[i] + v[other]) * normals(2 * side + 1, i));
            inflow += fabs(speed) * 0.5 * (value[other] - own) - speed * 0.5 * (value[other] + own);
        }
        out[i] = own + 0.01 * inflow / area[i];
    }

    static auto make(auto& arrays, Index n) {
        std::vector<int> near;
        near.reserve(static_cast<std::size_t>(3 * n));
        for (Index k = 0; k < 3 * n; ++k) near.push_back(static_cast<int>((k % n + scrambled(k) % 300) % n));
        const auto in = [&] { return arrays.template input<double>(Extent{n}); };
        return Problem{Extent{n},
                       Triangles{in(), in(), in(), in(), arrays.template input<double>(Extent{6, n}, -1, 1),
                                 arrays.holding(Extent{3, n}, near),
                                 arrays.template output<double>(Extent{n})}};
    }

    View<double> value, u, v, area;
    View<double, 2> normals;
    View<int, 2> across;
    View<double> out;
};

/// Fifth-order WENO reconstruction at a face.
struct Weno {
    template <class I>
    BENCH_BODY void operator()(Index y, I x) const {
        const Double<I> a = u(y, x), b = u(y, x + 1), c = u(y, x + 2), d = u(y, x + 3), e = u(y, x + 4);
        const auto weight = [](double ideal, const Double<I>& curvature, const Double<I>& slope) {
            const Double<I> roughness = 1e-6 + 13.0 / 12 * curvature * curvature + 0.25 * slope * slope;
            return ideal / (roughness * roughness);
        };
        const Double<I> w0 = weight(0.1, a - 2 * b + c, a - 4 * b + 3 * c),
                        w1 = weight(0.6, b - 2 * c + d, b - d),
                        w2 = weight(0.3, c - 2 * d + e, 3 * c - 4 * d + e);
        face(y, x) = (w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c - b + 2 * d) + w2 * (2 * c + 5 * d - e)) /
                     (6 * (w0 + w1 + w2));
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        return Problem{Extent{m, m}, Weno{arrays.template input<double>(Extent{m, m + 4}),
                                          arrays.template output<double>(Extent{m, m})}};
    }

    View<double, 2> u, face;
};

/// The depth of the nearest of 40 spheres behind each pixel.
struct Rays {
    template <class I>
    BENCH_BODY void operator()(Index y, I x) const {
        const Float<I> from_x = Float<I>(Int<I>(x)) * step + 0.25f;
        const float from_y = static_cast<float>(y) * step + 0.25f;
        Float<I> nearest = 9;
        for (Index s = 0; s < spheres.extent(0); ++s) {
            const Float<I> dx = from_x - spheres(s, 0);
            const float dy = from_y - spheres(s, 1), radius = 0.15f * spheres(s, 3);
            const Float<I> inside = radius * radius - dx * dx - dy * dy;
            if (any(inside > 0))
                nearest = select(inside > 0, min(nearest, spheres(s, 2) - sqrt(inside)), nearest);
        }
        depth(y, x) = nearest;
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        return Problem{Extent{m, m},
                       Rays{arrays.template input<float>(Extent{40, 4}),
                            arrays.template output<float>(Extent{m, m}), 1 / static_cast<float>(m)}};
    }

    View<float, 2> spheres, depth;
    float step;
};

} // namespace bench::inline BENCH_SIDE
