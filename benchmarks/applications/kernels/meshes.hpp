// SPDX-License-Identifier: MPL-2.0
// Kernels of codes on structured meshes and finite elements.
#pragma once

#include "../body.hpp"

namespace bench::inline BENCH_SIDE {

/// The compression step of Lagrangian hydrodynamics on a staggered mesh: 16 arrays.
struct Hydrodynamics {
    template <class I>
    BENCH_BODY void operator()(Index y, I x) const {
        const Double<I> left = x_area(y, x) * (u0(y, x) + u0(y + 1, x) + u1(y, x) + u1(y + 1, x));
        const Double<I> right =
            x_area(y, x + 1) * (u0(y, x + 1) + u0(y + 1, x + 1) + u1(y, x + 1) + u1(y + 1, x + 1));
        const Double<I> below = y_area(y, x) * (v0(y, x) + v0(y, x + 1) + v1(y, x) + v1(y, x + 1));
        const Double<I> above =
            y_area(y + 1, x) * (v0(y + 1, x) + v0(y + 1, x + 1) + v1(y + 1, x) + v1(y + 1, x + 1));
        const Double<I> growth = 0.25 * dt * (right - left + above - below) / volume(y, x);
        const Double<I> rho = density(y, x) / (1 + growth);
        const Double<I> e = energy(y, x) - (pressure(y, x) + viscosity(y, x)) * growth / density(y, x);
        new_density(y, x) = rho;
        new_energy(y, x) = e;
        new_pressure(y, x) = 0.4 * rho * e;
        sound_speed(y, x) = sqrt(0.56 * e);
        new_volume(y, x) = volume(y, x) * (1 + growth);
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        const auto in = [&] { return arrays.template input<double>(Extent{m + 1, m + 1}); };
        const auto out = [&] { return arrays.template output<double>(Extent{m + 1, m + 1}); };
        return Problem{Extent{m, m}, Hydrodynamics{in(), in(), in(), in(), in(), in(), in(), in(), in(), in(),
                                                   in(), out(), out(), out(), out(), out(), 1e-3}};
    }

    View<double, 2> x_area, y_area, volume, u0, u1, v0, v1, density, energy, pressure, viscosity;
    View<double, 2> new_density, new_energy, new_pressure, sound_speed, new_volume;
    double dt;
};

/// A step of the acoustic wave equation, of eighth order in space.
struct Wave {
    template <class I>
    BENCH_BODY void operator()(Index z, Index y, I x) const {
        z += 4, y += 4, x += 4;
        constexpr float weights[] = {-205.f / 72, 8.f / 5, -1.f / 5, 8.f / 315, -1.f / 560};
        Float<I> laplacian = 3 * weights[0] * now(z, y, x);
        for (int r = 1; r <= 4; ++r)
            laplacian += weights[r] * (now(z, y, x - r) + now(z, y, x + r) + now(z, y - r, x) +
                                       now(z, y + r, x) + now(z - r, y, x) + now(z + r, y, x));
        next(z, y, x) = 2 * now(z, y, x) - before(z, y, x) + speed(z, y, x) * laplacian;
    }

    static auto make(auto& arrays, Index n) {
        const Index m = cube_side(n);
        const auto in = [&] { return arrays.template input<float>(Extent{m + 8, m + 8, m + 8}); };
        return Problem{Extent{m, m, m},
                       Wave{in(), in(), in(), arrays.template output<float>(Extent{m + 8, m + 8, m + 8})}};
    }

    View<float, 3> before, now, speed, next;
};

/// A Jacobi sweep with variable coefficients on one small patch of an adaptive mesh.
struct SmallBox {
    template <class I>
    BENCH_BODY void operator()(Index z, Index y, I x) const {
        ++z, ++y, ++x;
        const Double<I> around = u(z - 1, y, x) + u(z + 1, y, x) + u(z, y - 1, x) + u(z, y + 1, x) +
                                 u(z, y, x - 1) + u(z, y, x + 1);
        out(z, y, x) = u(z, y, x) + weight(z, y, x) * (source(z, y, x) + around - 6 * u(z, y, x));
    }

    static auto make(auto& arrays, Index n) {
        const Index m = cube_side(n);
        const auto in = [&] { return arrays.template input<double>(Extent{m + 2, m + 2, m + 2}); };
        return Problem{
            Extent{m, m, m},
            SmallBox{in(), in(), in(), arrays.template output<double>(Extent{m + 2, m + 2, m + 2})}};
    }

    View<double, 3> u, weight, source, out;
};

/// The signal speeds and HLL mass flux at a face. A shock needs a square root, and a rarefaction does not.
struct Riemann {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Double<I> rho_l = density[i], rho_r = density[i + 1], u_l = velocity[i], u_r = velocity[i + 1];
        const Double<I> p_l = pressure[i], p_r = pressure[i + 1];
        const Double<I> c_l = sqrt(1.4 * p_l / rho_l), c_r = sqrt(1.4 * p_r / rho_r);
        const Double<I> p_star =
            max(0.5 * (p_l + p_r) - 0.125 * (u_r - u_l) * (rho_l + rho_r) * (c_l + c_r), 0.0);
        const auto factor = [&](const Double<I>& p) {
            return branch(
                p_star > p, [&] { return sqrt(1 + 6.0 / 7 * (p_star / p - 1)); }, [] { return 1.0; });
        };
        const Double<I> s_l = min(u_l - c_l * factor(p_l), 0.0), s_r = max(u_r + c_r * factor(p_r), 0.0);
        flux[i] = (s_r * rho_l * u_l - s_l * rho_r * u_r + s_l * s_r * (rho_r - rho_l)) / (s_r - s_l);
    }

    static auto make(auto& arrays, Index n) {
        const auto in = [&] { return arrays.template input<double>(Extent{n + 1}); };
        return Problem{Extent{n}, Riemann{in(), in(), in(), arrays.template output<double>(Extent{n})}};
    }

    View<double> density, velocity, pressure, flux;
};

/// A tabulated equation of state: bilinear interpolation in density and energy.
struct TableLookUp {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Double<I> along = (density[i] - 0.25) * (side - 1), across = (energy[i] - 0.25) * (side - 1);
        const auto column = Int<I>(along), row = Int<I>(across);
        const Double<I> s = along - column, t = across - row;
        const Int<I> corner = row * side + column;
        const Double<I> p = (1 - t) * ((1 - s) * table[corner] + s * table[corner + 1]) +
                            t * ((1 - s) * table[corner + side] + s * table[corner + side + 1]);
        pressure[i] = p;
        sound_speed[i] = sqrt(1.4 * p / density[i]);
    }

    static auto make(auto& arrays, Index n) {
        const auto in = [&](Index size) { return arrays.template input<double>(Extent{size}); };
        const auto out = [&] { return arrays.template output<double>(Extent{n}); };
        return Problem{Extent{n}, TableLookUp{in(n), in(n), in(side * side), out(), out()}};
    }

    enum : int { side = 64 };
    View<double> density, energy, table, pressure, sound_speed;
};

/// Implicit vertical diffusion in a climate model: a tridiagonal solve in each column.
struct ColumnSolve {
    template <class I>
    BENCH_BODY void operator()(Index y, I x) const {
        const Index levels = in.extent(1);
        Double<I> upper = 0, value = 0;
        for (Index k = 0; k < levels; ++k) {
            const Double<I> below = mixing(y, k, x), above = mixing(y, k + 1, x);
            const Double<I> pivot = 1 / (1 + below + above - below * upper);
            upper = above * pivot;
            value = (in(y, k, x) + below * value) * pivot;
            scratch(y, k, x) = upper;
            out(y, k, x) = value;
        }
        for (Index k = levels - 2; k >= 0; --k) {
            value = out(y, k, x) + scratch(y, k, x) * value;
            out(y, k, x) = value;
        }
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        const auto in = [&](Index levels) { return arrays.template input<double>(Extent{m, levels, m}); };
        return Problem{Extent{m, m},
                       ColumnSolve{in(60), in(61), in(60), arrays.template output<double>(Extent{m, 60, m})}};
    }

    View<double, 3> in, mixing, scratch, out;
};

/// The stiffness matrix of a bilinear quadrilateral, by Gauss quadrature, in local arrays.
struct Stiffness {
    template <class I>
    BENCH_BODY void operator()(I e) const {
        constexpr double xi[] = {-1, 1, 1, -1}, eta[] = {-1, -1, 1, 1}, gauss = 0.5773502691896258;
        Double<I> x[4], y[4], matrix[4][4] = {};
        for (int a = 0; a < 4; ++a) x[a] = 2 * xi[a] + corners(a, e), y[a] = 2 * eta[a] + corners(4 + a, e);
        for (int point = 0; point < 4; ++point) {
            double by_xi[4], by_eta[4];
            Double<I> j00 = 0, j01 = 0, j10 = 0, j11 = 0, by_x[4], by_y[4];
            for (int a = 0; a < 4; ++a) {
                by_xi[a] = 0.25 * xi[a] * (1 + eta[a] * gauss * eta[point]);
                by_eta[a] = 0.25 * eta[a] * (1 + xi[a] * gauss * xi[point]);
                j00 += by_xi[a] * x[a], j01 += by_xi[a] * y[a], j10 += by_eta[a] * x[a],
                    j11 += by_eta[a] * y[a];
            }
            const Double<I> weight = 1 / (j00 * j11 - j01 * j10);
            for (int a = 0; a < 4; ++a)
                by_x[a] = j11 * by_xi[a] - j01 * by_eta[a], by_y[a] = j00 * by_eta[a] - j10 * by_xi[a];
            for (int a = 0; a < 4; ++a)
                for (int b = 0; b < 4; ++b) matrix[a][b] += weight * (by_x[a] * by_x[b] + by_y[a] * by_y[b]);
        }
        for (int a = 0; a < 4; ++a)
            for (int b = 0; b < 4; ++b) out(4 * a + b, e) = matrix[a][b];
    }

    static auto make(auto& arrays, Index n) {
        return Problem{Extent{n}, Stiffness{arrays.template input<double>(Extent{8, n}),
                                            arrays.template output<double>(Extent{16, n})}};
    }

    View<double, 2> corners, out;
};

} // namespace bench::inline BENCH_SIDE
