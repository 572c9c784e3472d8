// SPDX-License-Identifier: MPL-2.0
// Lets GCC call glibc's vector math from the peers' loops without -ffast-math, as it does from suri's. clang
// gets -fveclib=libmvec.
#pragma once

#include <cmath>

#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 35 && defined(__x86_64__) && !defined(__clang__)
#define BENCH_VECTORISED(name)                                                                               \
    extern "C" __attribute__((simd("notinbranch"))) float name##f(float) noexcept;                           \
    extern "C" __attribute__((simd("notinbranch"))) double name(double) noexcept

BENCH_VECTORISED(exp);
BENCH_VECTORISED(log);
BENCH_VECTORISED(sin);
BENCH_VECTORISED(cos);
BENCH_VECTORISED(erf);
#endif
