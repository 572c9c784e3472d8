// SPDX-License-Identifier: MPL-2.0
// Checks the SURI_ENABLE_* macros, and derives the name of suri's inline namespace from them.
#pragma once

#if defined(SURI_ENABLE_FIBER)
#define SURI_HAS_FIBER 1
#else
#define SURI_HAS_FIBER 0
#endif
#if defined(SURI_ENABLE_TBB)
#define SURI_HAS_TBB 1
#else
#define SURI_HAS_TBB 0
#endif
#if defined(SURI_ENABLE_OMP2_GRIDBLOCK)
#define SURI_HAS_OMP2_GRIDBLOCK 1
#else
#define SURI_HAS_OMP2_GRIDBLOCK 0
#endif
#if defined(SURI_ENABLE_OMP2_BLOCKTHREAD)
#define SURI_HAS_OMP2_BLOCKTHREAD 1
#else
#define SURI_HAS_OMP2_BLOCKTHREAD 0
#endif
#if defined(SURI_ENABLE_OMP5)
#define SURI_HAS_OMP5 1
#else
#define SURI_HAS_OMP5 0
#endif
#if defined(SURI_ENABLE_OACC)
#define SURI_HAS_OACC 1
#else
#define SURI_HAS_OACC 0
#endif

#define SURI_HAS_OPENMP (SURI_HAS_OMP2_GRIDBLOCK || SURI_HAS_OMP2_BLOCKTHREAD || SURI_HAS_OMP5)

#if defined(SURI_ENABLE_SERIAL) || defined(SURI_ENABLE_THREADS) || SURI_HAS_FIBER || SURI_HAS_TBB ||         \
    SURI_HAS_OPENMP || SURI_HAS_OACC || defined(SURI_ENABLE_CUDA) || defined(SURI_ENABLE_HIP)
#define SURI_HAS_SHARED_MODE 1
#else
#define SURI_HAS_SHARED_MODE 0
#endif

#if defined(SURI_ENABLE_CUDA_ONLY) && defined(SURI_ENABLE_HIP_ONLY)
#error "suri: SURI_ENABLE_CUDA_ONLY and SURI_ENABLE_HIP_ONLY exclude each other"
#elif defined(SURI_ENABLE_CUDA_ONLY) && SURI_HAS_SHARED_MODE
#error "suri: SURI_ENABLE_CUDA_ONLY excludes every other SURI_ENABLE_* macro, SURI_ENABLE_CUDA included"
#elif defined(SURI_ENABLE_HIP_ONLY) && SURI_HAS_SHARED_MODE
#error "suri: SURI_ENABLE_HIP_ONLY excludes every other SURI_ENABLE_* macro, SURI_ENABLE_HIP included"
#elif defined(SURI_ENABLE_CUDA) && defined(SURI_ENABLE_HIP)
#error "suri: SURI_ENABLE_CUDA and SURI_ENABLE_HIP exclude each other"
#elif SURI_HAS_OACC && SURI_HAS_OPENMP
#error "suri: SURI_ENABLE_OACC excludes the OpenMP back ends: OMP2_GRIDBLOCK, OMP2_BLOCKTHREAD and OMP5"
#elif (SURI_HAS_OPENMP && !defined(_OPENMP) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__))
#error "suri: the OpenMP back ends need the compiler's OpenMP option, such as -fopenmp"
#elif SURI_HAS_OACC && !defined(_OPENACC)
#error "suri: the oacc back end needs the compiler's OpenACC option, such as -fopenacc"
#else
#define SURI_SELECTION_IS_VALID
#endif

#ifndef SURI_SELECTION_IS_VALID // No back end is included, so that the error above stays the only one.
#undef SURI_ENABLE_CUDA
#undef SURI_ENABLE_HIP
#undef SURI_ENABLE_FIBER
#undef SURI_ENABLE_TBB
#undef SURI_ENABLE_OMP2_GRIDBLOCK
#undef SURI_ENABLE_OMP2_BLOCKTHREAD
#undef SURI_ENABLE_OMP5
#undef SURI_ENABLE_OACC
#elif defined(SURI_ENABLE_CUDA_ONLY)
#define SURI_GPU_ONLY
#define SURI_ENABLE_CUDA
#define SURI_GPU_MODE cuda_only
#elif defined(SURI_ENABLE_HIP_ONLY)
#define SURI_GPU_ONLY
#define SURI_ENABLE_HIP
#define SURI_GPU_MODE hip_only
#elif defined(SURI_ENABLE_CUDA)
#define SURI_GPU_MODE cuda
#elif defined(SURI_ENABLE_HIP)
#define SURI_GPU_MODE hip
#endif

#ifndef SURI_GPU_MODE
#define SURI_GPU_MODE cpu
#endif

#ifdef SURI_CHECK
#define SURI_HAS_CHECK 1
#else
#define SURI_HAS_CHECK 0
#endif

// Object files with different back ends or checking get different symbols, so they never share a definition.
#define SURI_PASTE(gpu, a, b, c, d, e, f, g) gpu##_##a##b##c##d##e##f##g
#define SURI_EXPAND_AND_PASTE(gpu, a, b, c, d, e, f, g) SURI_PASTE(gpu, a, b, c, d, e, f, g)
#define SURI_ABI                                                                                             \
    SURI_EXPAND_AND_PASTE(SURI_GPU_MODE, SURI_HAS_FIBER, SURI_HAS_TBB, SURI_HAS_OMP2_GRIDBLOCK,              \
                          SURI_HAS_OMP2_BLOCKTHREAD, SURI_HAS_OMP5, SURI_HAS_OACC, SURI_HAS_CHECK)
