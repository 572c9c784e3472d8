// SPDX-License-Identifier: MPL-2.0
// All application kernels: the type, the title, about how many elements or pairs it has, and whether its
// iterations differ in cost, so that the peers need a dynamic schedule.
#pragma once

// clang-format off
#define BENCH_TUNED_KERNELS(KERNEL) \
    KERNEL(Hydrodynamics,   "Hydrodynamics, 16 arrays",       40000,   false) \
    KERNEL(Wave,            "Wave equation, radius 4",        1000000, false) \
    KERNEL(SmallBox,        "Jacobi sweep on a box of 24^3",  13824,   false) \
    KERNEL(Riemann,         "Riemann solver",                 100000,  false) \
    KERNEL(TableLookUp,     "Tabulated equation of state",    100000,  false) \
    KERNEL(ColumnSolve,     "Tridiagonal columns",            3600,    false) \
    KERNEL(Stiffness,       "Finite-element matrices",        20000,   false) \
    KERNEL(Pairs,           "N-body",                         4000000, false) \
    KERNEL(NeighbourForces, "Lennard-Jones neighbours",       20000,   false) \
    KERNEL(Docking,         "Docking energies",               10000,   false) \
    KERNEL(Push,            "Boris push",                     200000,  false) \
    KERNEL(Kepler,          "Kepler's equation",              50000,   false) \
    KERNEL(Paths,           "Monte Carlo paths",              10000,   false) \
    KERNEL(Filter,          "Filter of 48 taps",              200000,  false) \
    KERNEL(Product,         "Small dense product",            48000,   false) \
    KERNEL(Escape,          "Mandelbrot set",                 250000,  true)  \
    KERNEL(BlackScholes,    "Black-Scholes",                  200000,  false)

#define BENCH_HELD_OUT_KERNELS(KERNEL) \
    KERNEL(Bilateral,       "Bilateral filter",               90000,   false) \
    KERNEL(Lattice,         "Lattice-Boltzmann",              90000,   false) \
    KERNEL(Saturation,      "Saturation adjustment",          50000,   false) \
    KERNEL(Triangles,       "Fluxes on triangles",            50000,   false) \
    KERNEL(Weno,            "WENO reconstruction",            160000,  false) \
    KERNEL(Rays,            "Ray casting",                    160000,  true)
// clang-format on
