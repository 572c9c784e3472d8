// SPDX-License-Identifier: MPL-2.0
// Kernels of particle codes.
#pragma once

#include "../body.hpp"

namespace bench::inline BENCH_SIDE {

/// Gravity between all pairs.
struct Pairs {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Float<I> x = bodies(0, i), y = bodies(1, i), z = bodies(2, i);
        const Index count = bodies.extent(1);
        Float<I> ax = 0, ay = 0, az = 0;
        BENCH_SUM_LOOP(ax, ay, az)
        for (Index j = 0; j < count; ++j) {
            const Float<I> dx = bodies(0, j) - x, dy = bodies(1, j) - y, dz = bodies(2, j) - z;
            const Float<I> square = dx * dx + dy * dy + dz * dz + 0.01f,
                           pull = bodies(3, j) / (square * sqrt(square));
            ax += pull * dx, ay += pull * dy, az += pull * dz;
        }
        out(0, i) = ax, out(1, i) = ay, out(2, i) = az;
    }

    static auto make(auto& arrays, Index n) {
        const Index m = square_side(n);
        return Problem{Extent{m}, Pairs{arrays.template input<float>(Extent{4, m}),
                                        arrays.template output<float>(Extent{3, m})}};
    }

    View<float, 2> bodies, out;
};

/// Lennard-Jones forces over a list of 48 neighbours for each atom, with a cut-off.
struct NeighbourForces {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Float<I> own_x = x[i], own_y = y[i], own_z = z[i];
        const Index count = neighbours.extent(0);
        Float<I> fx = 0, fy = 0, fz = 0;
        BENCH_SUM_LOOP(fx, fy, fz)
        for (Index k = 0; k < count; ++k) {
            const Int<I> j = neighbours(k, i);
            const Float<I> dx = own_x - x[j], dy = own_y - y[j], dz = own_z - z[j];
            const Float<I> square = dx * dx + dy * dy + dz * dz + 0.5f, inverse = 1 / square,
                           sixth = inverse * inverse * inverse;
            const Float<I> force = select(square < 1.25f, 48 * sixth * (sixth - 0.5f) * inverse, 0.f);
            fx += force * dx, fy += force * dy, fz += force * dz;
        }
        out(0, i) = fx, out(1, i) = fy, out(2, i) = fz;
    }

    static auto make(auto& arrays, Index n) {
        std::vector<int> near;
        near.reserve(static_cast<std::size_t>(48 * n));
        for (Index k = 0; k < 48 * n; ++k) near.push_back(static_cast<int>((k % n + scrambled(k) % 512) % n));
        const auto in = [&] { return arrays.template input<float>(Extent{n}); };
        return Problem{Extent{n}, NeighbourForces{in(), in(), in(), arrays.holding(Extent{48, n}, near),
                                                  arrays.template output<float>(Extent{3, n})}};
    }

    View<float> x, y, z;
    View<int, 2> neighbours;
    View<float, 2> out;
};

/// The energy of a probe at many places near a molecule. The potential depends on each atom's kind, which is
/// the same for all places.
struct Docking {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Float<I> x = places(0, i), y = places(1, i), z = places(2, i);
        const Index count = atoms.extent(1);
        Float<I> energy = 0;
        BENCH_SUM_LOOP(energy)
        for (Index a = 0; a < count; ++a) {
            const Float<I> dx = x - atoms(0, a), dy = y - atoms(1, a), dz = z - atoms(2, a);
            const Float<I> gap = sqrt(dx * dx + dy * dy + dz * dz) - 0.3f * atoms(3, a);
            const Float<I> attraction = (atoms(4, a) - 0.75f) * max(1 - 2 * max(gap, 0.f), 0.f);
            energy += select(gap < 0, -40 * gap, 0.f) + select(kinds[a] == 1, -fabs(attraction), attraction);
        }
        out[i] = energy;
    }

    static auto make(auto& arrays, Index n) {
        return Problem{Extent{n}, Docking{arrays.template input<float>(Extent{3, n}),
                                          arrays.template input<float>(Extent{5, 300}),
                                          arrays.template input<int>(Extent{300}, 0, 3),
                                          arrays.template output<float>(Extent{n})}};
    }

    View<float, 2> places, atoms;
    View<int> kinds;
    View<float> out;
};

/// The Boris push of a particle-in-cell code, with the electric field read from a grid.
struct Push {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Float<I> place = (from(0, i) - 0.25f) * 1000;
        const auto cell = Int<I>(place);
        const Float<I> share = place - Float<I>(cell),
                       kick = 0.05f * ((1 - share) * field[cell] + share * field[cell + 1]);
        const Float<I> ux = from(1, i) + kick, uy = from(2, i), uz = from(3, i);
        const Float<I> turn = 0.1f / sqrt(1 + ux * ux + uy * uy + uz * uz),
                       back = 2 * turn / (1 + turn * turn);
        const Float<I> new_ux = ux + (uy - ux * turn) * back + kick, new_uy = uy - (ux + uy * turn) * back;
        to(0, i) = from(0, i) + 0.01f * new_ux / sqrt(1 + new_ux * new_ux + new_uy * new_uy + uz * uz);
        to(1, i) = new_ux, to(2, i) = new_uy, to(3, i) = uz;
    }

    static auto make(auto& arrays, Index n) {
        return Problem{Extent{n}, Push{arrays.template input<float>(Extent{1002}),
                                       arrays.template input<float>(Extent{4, n}),
                                       arrays.template output<float>(Extent{4, n})}};
    }

    View<float> field;
    View<float, 2> from, to;
};

/// Solves Kepler's equation for each orbit by Newton's method.
struct Kepler {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        const Double<I> mean = anomaly[i], e = eccentricity[i];
        Double<I> angle = mean + 0.85 * e, step = 1;
        for (auto goes_on = step > 0; any(goes_on); goes_on = goes_on && fabs(step) > 1e-12) {
            step = (angle - e * sin(angle) - mean) / (1 - e * cos(angle));
            angle = select(goes_on, angle - step, angle);
        }
        out[i] = angle;
    }

    static auto make(auto& arrays, Index n) {
        return Problem{Extent{n}, Kepler{arrays.template input<double>(Extent{n}, 0, 3.14),
                                         arrays.template input<double>(Extent{n}, 0, 0.9),
                                         arrays.template output<double>(Extent{n})}};
    }

    View<double> anomaly, eccentricity, out;
};

/// Monte Carlo paths of an Asian option. A hash of the path and the step gives the random numbers.
struct Paths {
    template <class I>
    BENCH_BODY void operator()(I i) const {
        using Bits = suri::SimdLike<I, unsigned>;
        const auto uniform = [](Bits bits) {
            bits = (bits ^ bits >> 16) * 0x7feb352dU;
            bits = (bits ^ bits >> 15) * 0x846ca68bU;
            return Float<I>(Int<I>((bits ^ bits >> 16) >> 8) + 1) * 0x1p-24f;
        };
        const Bits path = Bits(i) * 1024U;
        Float<I> price = 1, total = 0;
        for (unsigned step = 0; step < steps; ++step) {
            const Float<I> normal =
                sqrt(-2 * log(uniform(path + 2 * step))) * cos(6.2831853f * uniform(path + 2 * step + 1));
            price *= exp(0.0005f + 0.03f * normal);
            total += price;
        }
        out[i] = max(total / static_cast<float>(steps) - 1, 0.f);
    }

    static auto make(auto& arrays, Index n) {
        return Problem{Extent{n}, Paths{arrays.template output<float>(Extent{n}), 50}};
    }

    View<float> out;
    unsigned steps;
};

} // namespace bench::inline BENCH_SIDE
