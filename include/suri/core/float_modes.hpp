// SPDX-License-Identifier: MPL-2.0
// Carries a thread's rounding mode, flush-to-zero and traps to the threads that work for it.
#pragma once

#include <suri/core/config.hpp>

#if !defined(__GNUC__) || !(defined(__x86_64__) || defined(__aarch64__))
#include <cfenv>
#endif

namespace suri::inline SURI_ABI::detail {

// fegetenv would take as long as the rest of a small launch.
#if defined(SURI_GPU_PASS) || defined(SURI_OFFLOAD_GPU_PASS)

using FloatModes = int;

inline FloatModes float_modes() {
    return 0;
}

inline void set_float_modes(FloatModes) {}

#elif defined(__GNUC__) && defined(__x86_64__)

/// The control bits of the vector unit, and above them those of the x87.
using FloatModes = unsigned;
inline constexpr unsigned exception_flags = 0x3f;

inline FloatModes float_modes() {
    unsigned short x87 = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87) : : "memory");
    return (__builtin_ia32_stmxcsr() & 0xffff & ~exception_flags) | unsigned{x87} << 16;
}

inline void set_float_modes(FloatModes modes) {
    const auto x87 = static_cast<unsigned short>(modes >> 16);
    __asm__ volatile("fnclex\n fldcw %0" : : "m"(x87) : "memory");
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & exception_flags) | (modes & 0xffff));
}

#elif defined(__GNUC__) && defined(__aarch64__)

using FloatModes = unsigned long long;

inline FloatModes float_modes() {
    FloatModes modes = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(modes));
    return modes;
}

inline void set_float_modes(FloatModes modes) {
    __asm__ volatile("msr fpcr, %0" : : "r"(modes) : "memory");
}

#else

using FloatModes = int;

inline FloatModes float_modes() {
    return std::fegetround();
}

inline void set_float_modes(FloatModes modes) {
    std::fesetround(modes);
}

#endif

/// Puts the modes in force while it lives. Null leaves them as they are.
class FloatModesScope : Immovable {
public:
    explicit FloatModesScope(const FloatModes* wanted)
        : before_(wanted ? float_modes() : 0), differ_(wanted && *wanted != before_) {
        if (differ_) set_float_modes(*wanted);
    }

    ~FloatModesScope() {
        if (differ_) set_float_modes(before_);
    }

private:
    const FloatModes before_;
    const bool differ_;
};

} // namespace suri::inline SURI_ABI::detail
