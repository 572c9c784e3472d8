// SPDX-License-Identifier: MPL-2.0
// The functions of <cmath>, for kernels. Integers count as double, as there.
#pragma once

#include <suri/kernel/bits.hpp>

#include <cmath>

// glibc has vector versions of these functions, and GCC calls them from a vectorised loop if the scalar one
// is declared `simd`. glibc does that only under -ffast-math, so they are declared here under another name.
// `const` promises that nobody reads errno. clang needs -fveclib=libmvec as well.
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(SURI_GPU_PASS) &&                                  \
    !defined(SURI_OFFLOAD_GPU_PASS) && !defined(__NVCC__)
#define SURI_GLIBC_MINOR __GLIBC_MINOR__
#else
#define SURI_GLIBC_MINOR 0
#endif

#ifdef __clang__
#define SURI_VECTORISABLE __attribute__((const))
#else
#define SURI_VECTORISABLE __attribute__((const, simd("notinbranch")))
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SURI_PLAIN_1(name)                                                                                   \
    SURI_HOST_DEVICE SURI_INLINE float name(float x) {                                                       \
        return ::name##f(x);                                                                                 \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE double name(double x) {                                                     \
        return ::name(x);                                                                                    \
    }                                                                                                        \
    SURI_FOR_INTEGERS(name)

#define SURI_PLAIN_2(name)                                                                                   \
    SURI_HOST_DEVICE SURI_INLINE float name(float x, float y) {                                              \
        return ::name##f(x, y);                                                                              \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE double name(double x, double y) {                                           \
        return ::name(x, y);                                                                                 \
    }                                                                                                        \
    SURI_FOR_MIXED(name)

#define SURI_VECTOR_1(name)                                                                                  \
    namespace detail {                                                                                       \
    extern "C" float suri_##name##f(float) noexcept __asm__(#name "f") SURI_VECTORISABLE;                    \
    extern "C" double suri_##name(double) noexcept __asm__(#name) SURI_VECTORISABLE;                         \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE float name(float x) {                                                       \
        return detail::suri_##name##f(x);                                                                    \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE double name(double x) {                                                     \
        return detail::suri_##name(x);                                                                       \
    }                                                                                                        \
    SURI_FOR_INTEGERS(name)

#define SURI_VECTOR_2(name)                                                                                  \
    namespace detail {                                                                                       \
    extern "C" float suri_##name##f(float, float) noexcept __asm__(#name "f") SURI_VECTORISABLE;             \
    extern "C" double suri_##name(double, double) noexcept __asm__(#name) SURI_VECTORISABLE;                 \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE float name(float x, float y) {                                              \
        return detail::suri_##name##f(x, y);                                                                 \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE double name(double x, double y) {                                           \
        return detail::suri_##name(x, y);                                                                    \
    }                                                                                                        \
    SURI_FOR_MIXED(name)

#define SURI_FOR_INTEGERS(name)                                                                              \
    template <class T>                                                                                       \
        requires std::is_integral_v<T>                                                                       \
    SURI_HOST_DEVICE SURI_INLINE double name(T x) {                                                          \
        return name(static_cast<double>(x));                                                                 \
    }

#define SURI_FOR_MIXED(name)                                                                                 \
    template <class X, class Y>                                                                              \
        requires std::is_arithmetic_v<X> && std::is_arithmetic_v<Y>                                          \
    SURI_HOST_DEVICE SURI_INLINE double name(X x, Y y) {                                                     \
        return name(static_cast<double>(x), static_cast<double>(y));                                         \
    }

/// Defines a function for float and double from a template in `detail`.
#define SURI_OWN_1(name)                                                                                     \
    SURI_HOST_DEVICE SURI_INLINE float name(float x) {                                                       \
        return detail::own_##name(x);                                                                        \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE double name(double x) {                                                     \
        return detail::own_##name(x);                                                                        \
    }                                                                                                        \
    SURI_FOR_INTEGERS(name)
// NOLINTEND(bugprone-macro-parentheses)

#if SURI_GLIBC_MINOR >= 22
#define SURI_SINCE_22(arity, name) SURI_VECTOR_##arity(name)
#else
#define SURI_SINCE_22(arity, name) SURI_PLAIN_##arity(name)
#endif
#if SURI_GLIBC_MINOR >= 35
#define SURI_SINCE_35(arity, name) SURI_VECTOR_##arity(name)
#else
#define SURI_SINCE_35(arity, name) SURI_PLAIN_##arity(name)
#endif

namespace suri::inline SURI_ABI {

// clang-format off
SURI_SINCE_22(1, exp) SURI_SINCE_22(1, log) SURI_SINCE_22(1, sin) SURI_SINCE_22(1, cos) SURI_SINCE_22(2, pow)
SURI_SINCE_35(1, exp2) SURI_SINCE_35(1, expm1) SURI_SINCE_35(1, log2) SURI_SINCE_35(1, log10) SURI_SINCE_35(1, log1p)
SURI_SINCE_35(1, tan) SURI_SINCE_35(1, asin) SURI_SINCE_35(1, acos) SURI_SINCE_35(1, atan) SURI_SINCE_35(2, atan2)
SURI_SINCE_35(1, sinh) SURI_SINCE_35(1, cosh) SURI_SINCE_35(1, tanh)
SURI_SINCE_35(1, asinh) SURI_SINCE_35(1, acosh) SURI_SINCE_35(1, atanh)
SURI_SINCE_35(1, erf) SURI_SINCE_35(1, erfc) SURI_SINCE_35(1, cbrt) SURI_SINCE_35(2, hypot)

SURI_PLAIN_1(fabs) SURI_PLAIN_1(rint) SURI_PLAIN_1(nearbyint) SURI_PLAIN_1(logb) SURI_PLAIN_1(tgamma) SURI_PLAIN_1(lgamma)
SURI_PLAIN_2(copysign) SURI_PLAIN_2(fmod) SURI_PLAIN_2(remainder) SURI_PLAIN_2(fdim) SURI_PLAIN_2(nextafter)
    // clang-format on

    namespace detail {

    template <class T>
    concept Real = std::is_same_v<T, float> || std::is_same_v<T, double>;

    template <Real T>
    inline constexpr BitsOf<T> sign_bit = BitsOf<T>{1} << (8 * sizeof(T) - 1);

    template <Real T>
    inline constexpr auto infinity_bits =
        static_cast<BitsOf<T>>(sizeof(T) == 4 ? 0x7f800000 : 0x7ff0000000000000);

    template <Real T>
    SURI_HOST_DEVICE SURI_INLINE BitsOf<T> magnitude_bits(T x) {
        return suri::bit_cast<BitsOf<T>>(x) & ~sign_bit<T>;
    }

    /// `condition ? a : b` on bits, which the compiler cannot turn into a branch that stops vectorisation.
    template <Real T>
    SURI_HOST_DEVICE SURI_INLINE T blend(bool condition, T a, T b) {
        const BitsOf<T> mask = BitsOf<T>{0} - static_cast<BitsOf<T>>(condition);
        return suri::bit_cast<T>((suri::bit_cast<BitsOf<T>>(a) & mask) |
                                 (suri::bit_cast<BitsOf<T>>(b) & ~mask));
    }

} // namespace detail

// These read bits, so they hold under -ffast-math too.

template <detail::Real T>
SURI_HOST_DEVICE SURI_INLINE bool isnan(T x) {
    return detail::magnitude_bits(x) > detail::infinity_bits<T>;
}

template <detail::Real T>
SURI_HOST_DEVICE SURI_INLINE bool isinf(T x) {
    return detail::magnitude_bits(x) == detail::infinity_bits<T>;
}

template <detail::Real T>
SURI_HOST_DEVICE SURI_INLINE bool isfinite(T x) {
    return detail::magnitude_bits(x) < detail::infinity_bits<T>;
}

template <detail::Real T>
SURI_HOST_DEVICE SURI_INLINE bool signbit(T x) {
    return (suri::bit_cast<detail::BitsOf<T>>(x) & detail::sign_bit<T>) != 0;
}

#if SURI_GLIBC_MINOR > 0 && !defined(__FAST_MATH__)

// The compiler would not vectorise its own versions of these, since they might set errno or raise a flag.
namespace detail {

#ifdef __clang__
extern "C" float suri_sqrtf(float) noexcept __asm__("sqrtf") __attribute__((const));
extern "C" double suri_sqrt(double) noexcept __asm__("sqrt") __attribute__((const));

SURI_HOST_DEVICE SURI_INLINE float own_sqrt(float x) {
    return suri_sqrtf(x);
}
SURI_HOST_DEVICE SURI_INLINE double own_sqrt(double x) {
    return suri_sqrt(x);
}
#else
/// GCC knows the function by its declaration, and takes `const` from the pointer's type.
SURI_INLINE float own_sqrt(float x) {
    float (*root)(float) __attribute__((const)) = reinterpret_cast<decltype(root)>(&::sqrtf);
    return root(x);
}

SURI_INLINE double own_sqrt(double x) {
    double (*root)(double) __attribute__((const)) =
        reinterpret_cast<decltype(root)>(static_cast<double (*)(double)>(&::sqrt));
    return root(x);
}
#endif

template <Real T>
SURI_HOST_DEVICE SURI_INLINE T own_floor(T x) {
    return copysign(rint(x) - blend<T>(rint(x) > x, 1, 0), x);
}

template <Real T>
SURI_HOST_DEVICE SURI_INLINE T own_ceil(T x) {
    return -own_floor(-x);
}

template <Real T>
SURI_HOST_DEVICE SURI_INLINE T own_trunc(T x) {
    return copysign(own_floor(fabs(x)), x);
}

template <Real T>
SURI_HOST_DEVICE SURI_INLINE T own_round(T x) {
    const T whole = own_floor(fabs(x));
    return copysign(whole + blend<T>(fabs(x) - whole >= T{0.5}, 1, 0), x);
}

} // namespace detail

// clang-format off
SURI_OWN_1(sqrt) SURI_OWN_1(floor) SURI_OWN_1(ceil) SURI_OWN_1(trunc) SURI_OWN_1(round)

SURI_HOST_DEVICE SURI_INLINE float fmin(float x, float y) { return detail::blend((y < x) | isnan(x), y, x); }
SURI_HOST_DEVICE SURI_INLINE double fmin(double x, double y) { return detail::blend((y < x) | isnan(x), y, x); }
SURI_HOST_DEVICE SURI_INLINE float fmax(float x, float y) { return -fmin(-x, -y); }
SURI_HOST_DEVICE SURI_INLINE double fmax(double x, double y) { return -fmin(-x, -y); }
SURI_FOR_MIXED(fmin) SURI_FOR_MIXED(fmax)
#else
SURI_PLAIN_1(sqrt) SURI_PLAIN_1(floor) SURI_PLAIN_1(ceil) SURI_PLAIN_1(trunc) SURI_PLAIN_1(round)
SURI_PLAIN_2(fmin) SURI_PLAIN_2(fmax)
#endif

#ifdef SURI_GPU_PASS
SURI_PLAIN_1(rsqrt)
#else
SURI_HOST_DEVICE SURI_INLINE float rsqrt(float x) { return 1 / sqrt(x); }
SURI_HOST_DEVICE SURI_INLINE double rsqrt(double x) { return 1 / sqrt(x); }
SURI_FOR_INTEGERS(rsqrt)
#endif
    // clang-format on

    template <class T>
    requires std::is_arithmetic_v<T>
SURI_HOST_DEVICE SURI_INLINE T abs(T x) {
    if constexpr (std::is_floating_point_v<T>)
        return fabs(x);
    else if constexpr (std::is_signed_v<T>)
        return x < 0 ? static_cast<T>(-x) : x;
    else
        return x;
}

// The parentheses keep <windows.h>'s macros away.
template <class T>
SURI_HOST_DEVICE SURI_INLINE T(min)(T a, T b) {
    return detail::smaller(a, b);
}

template <class T>
SURI_HOST_DEVICE SURI_INLINE T(max)(T a, T b) {
    return detail::larger(a, b);
}

template <class T>
SURI_HOST_DEVICE SURI_INLINE T clamp(T x, T least, T most) {
    return detail::smaller(detail::larger(x, least), most);
}

template <detail::Real T>
SURI_HOST_DEVICE SURI_INLINE void sincos(T x, T& sine, T& cosine) {
#ifdef SURI_GPU_PASS
    if constexpr (sizeof(T) == 4)
        ::sincosf(x, &sine, &cosine);
    else
        ::sincos(x, &sine, &cosine);
#else
    sine = suri::sin(x);
    cosine = suri::cos(x);
#endif
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SURI_OTHERS(T, suffix)                                                                               \
    SURI_HOST_DEVICE SURI_INLINE T fma(T x, T y, T z) {                                                      \
        return ::fma##suffix(x, y, z);                                                                       \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE T ldexp(T x, int exponent) {                                                \
        return ::ldexp##suffix(x, exponent);                                                                 \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE T scalbn(T x, int exponent) {                                               \
        return ::scalbn##suffix(x, exponent);                                                                \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE T frexp(T x, int* exponent) {                                               \
        return ::frexp##suffix(x, exponent);                                                                 \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE T modf(T x, T* whole) {                                                     \
        return ::modf##suffix(x, whole);                                                                     \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE T remquo(T x, T y, int* quotient) {                                         \
        return ::remquo##suffix(x, y, quotient);                                                             \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE int ilogb(T x) {                                                            \
        return ::ilogb##suffix(x);                                                                           \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE long lrint(T x) {                                                           \
        return ::lrint##suffix(x);                                                                           \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE long lround(T x) {                                                          \
        return ::lround##suffix(x);                                                                          \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE long long llrint(T x) {                                                     \
        return ::llrint##suffix(x);                                                                          \
    }                                                                                                        \
    SURI_HOST_DEVICE SURI_INLINE long long llround(T x) {                                                    \
        return ::llround##suffix(x);                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

SURI_OTHERS(float, f)
SURI_OTHERS(double, )

} // namespace suri::inline SURI_ABI

#undef SURI_GLIBC_MINOR
#undef SURI_VECTORISABLE
#undef SURI_PLAIN_1
#undef SURI_PLAIN_2
#undef SURI_VECTOR_1
#undef SURI_VECTOR_2
#undef SURI_FOR_INTEGERS
#undef SURI_FOR_MIXED
#undef SURI_OWN_1
#undef SURI_SINCE_22
#undef SURI_SINCE_35
#undef SURI_OTHERS
