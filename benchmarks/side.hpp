// SPDX-License-Identifier: MPL-2.0
// A side is one library's version of one kernel. All sides of a row get the same inputs, and must agree on a
// digest of their outputs.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bench {

using Index = std::ptrdiff_t;

struct Side {
    std::function<void()> run;
    std::function<double()> digest;
    std::function<void()> finish = [] {}; ///< waits for the runs so far
    std::function<void()> reset = {};     ///< restores the input before each run, untimed
};

/// `n` is about the number of elements.
using Factory = Side (*)(Index n);

/// By kernel, and then by library. It is a class since compilers disagree on the symbols of the plain map,
/// and one side is built by another compiler.
struct Factories : std::map<std::string, std::map<std::string, Factory>> {};

inline Factories& factories() {
    static Factories all;
    return all;
}

/// What main calls first, for a library that cannot start while static objects are being made.
inline void (*start_peer)() = nullptr;

/// A file has one of these at namespace scope for each library that it covers.
struct Library {
    Library(const char* name, std::initializer_list<std::pair<const char*, Factory>> kernels) {
        for (const auto& [kernel, factory] : kernels) factories()[kernel][name] = factory;
    }
};

inline std::uint32_t scrambled(Index i) {
    auto x = static_cast<std::uint64_t>(i + 1) * 0x9E3779B97F4A7C15;
    x = (x ^ x >> 31) * 0xD6E8FEB86659FD93;
    return static_cast<std::uint32_t>(x >> 32);
}

/// Reals in [0.25, 1.25), or integers of `bits` bits, or of all 64.
template <class T>
std::vector<T> input(Index n, Index seed = 0, int bits = 32) {
    std::vector<T> values(static_cast<std::size_t>(n));
    Index i = seed << 40;
    for (T& value : values)
        if constexpr (std::is_floating_point_v<T>)
            value = static_cast<T>(0.25 + 0x1p-32 * scrambled(i++));
        else if constexpr (sizeof(T) == 8)
            value = T{scrambled(i)} << 32 | scrambled(~i), ++i;
        else
            value = static_cast<T>(scrambled(i++) >> (32 - bits));
    return values;
}

/// Depends on each value and on its place. Integers that differ give wholly different digests.
template <class T>
double digest_of(const std::vector<T>& values) {
    double sum = 0;
    std::uint64_t hash = 0;
    Index i = 0;
    for (const T value : values) {
        if constexpr (std::is_integral_v<T>)
            hash = (hash + static_cast<std::uint64_t>(value) + 1) * 0x9E3779B97F4A7C15;
        else
            sum += std::abs(static_cast<double>(value)) * (scrambled(i++) % 16);
    }
    return std::is_integral_v<T> ? static_cast<double>(hash >> 11) : sum;
}

inline Index square_side(Index n, Index multiple = 1) {
    return std::max<Index>(std::llround(std::sqrt(n)) / multiple, 1) * multiple;
}
inline Index cube_side(Index n) {
    return std::max<Index>(std::llround(std::cbrt(n)), 3);
}

} // namespace bench
