// SPDX-License-Identifier: MPL-2.0
// The counter-based generator of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (2011).
#pragma once

#include <suri/kernel/real_math.hpp>

namespace suri::inline SURI_ABI {

struct PhiloxWords {
    std::uint32_t w0, w1, w2, w3;
};

/// Philox4x32-10: four random words for each counter and key.
template <int Rounds = 10>
SURI_HOST_DEVICE SURI_INLINE PhiloxWords philox(PhiloxWords counter, std::uint32_t key0, std::uint32_t key1) {
    if constexpr (Rounds == 0) {
        return counter;
    } else {
        constexpr std::uint32_t m0 = 0xD2511F53, m1 = 0xCD9E8D57;
        return philox<Rounds - 1>({mul_hi(m1, counter.w2) ^ counter.w1 ^ key0, m1 * counter.w2,
                                   mul_hi(m0, counter.w0) ^ counter.w3 ^ key1, m0 * counter.w0},
                                  key0 + 0x9E3779B9, key1 + 0xBB67AE85);
    }
}

/// One of 2^64 independent streams for each seed. It costs nothing to make, so give each element its own:
/// `Random{seed, i}`. To go on in a later kernel, give that a `step` of its own. A step has 2^34 words.
class Random {
public:
    template <class Seed, class Stream, class Step = int>
    SURI_HOST_DEVICE SURI_INLINE Random(Seed seed, Stream stream, Step step = 0)
        : seed_(static_cast<std::uint64_t>(seed)),
          counter_{0, static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(stream),
                   high_word(static_cast<std::uint64_t>(stream))} {}

    SURI_HOST_DEVICE SURI_INLINE std::uint32_t bits32() {
        if (left_ == 0) {
            words_ = philox(counter_, static_cast<std::uint32_t>(seed_), high_word(seed_));
            ++counter_.w0;
            left_ = 4;
        }
        // Shifted and not indexed, so that the words stay in registers.
        const std::uint32_t word = words_.w0;
        words_ = {words_.w1, words_.w2, words_.w3, 0};
        --left_;
        return word;
    }

    SURI_HOST_DEVICE SURI_INLINE std::uint64_t bits64() {
        const std::uint64_t low = bits32();
        return low | std::uint64_t{bits32()} << 32;
    }

    /// In [0, 1), a multiple of 2^-24 or 2^-53.
    template <detail::Real T = float>
    SURI_HOST_DEVICE SURI_INLINE T uniform() {
        if constexpr (sizeof(T) == 4) {
            return top_bits<T>(24) * 0x1p-24f;
        } else {
            const T high = top_bits<T>(27);
            return high * 0x1p-27 + top_bits<T>(26) * 0x1p-53;
        }
    }

    /// Between the bounds. Rounding can yield `most` itself.
    template <detail::Real T>
    SURI_HOST_DEVICE SURI_INLINE T uniform(T least, T most) {
        return least + (most - least) * uniform<T>();
    }

    /// From `least` to `most`, both included, without bias (Lemire's method).
    template <class T>
        requires std::is_integral_v<T>
    SURI_HOST_DEVICE SURI_INLINE T integer(T least, std::type_identity_t<T> most) {
        using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
        const Bits range = static_cast<Bits>(most) - static_cast<Bits>(least) + 1;
        for (;;) {
            const auto bits = static_cast<Bits>(sizeof(T) == 8 ? bits64() : bits32());
            if (range == 0) return static_cast<T>(bits);
            const Bits low = bits * range;
            if (low >= range || low >= (~range + 1) % range)
                return static_cast<T>(static_cast<Bits>(least) + mul_hi(bits, range));
        }
    }

    /// With mean 1 / rate.
    template <detail::Real T = float>
    SURI_HOST_DEVICE SURI_INLINE T exponential(T rate = 1) {
        return fabs(log(1 - uniform<T>())) / rate;
    }

    /// By the Box-Muller transform, which has no branch. A float stays within 5.8 deviations, a double 8.6.
    template <detail::Real T = float>
    SURI_HOST_DEVICE SURI_INLINE T normal(T mean = 0, T deviation = 1) {
        const T radius = sqrt(2 * exponential<T>());
        return mean + deviation * radius * cos(static_cast<T>(6.283185307179586) * uniform<T>());
    }

private:
    SURI_HOST_DEVICE static std::uint32_t high_word(std::uint64_t bits) {
        return static_cast<std::uint32_t>(bits >> 32);
    }

    /// Through int, which converts in one vector instruction.
    template <class T>
    SURI_HOST_DEVICE SURI_INLINE T top_bits(int count) {
        return static_cast<T>(static_cast<std::int32_t>(bits32() >> (32 - count)));
    }

    std::uint64_t seed_;
    PhiloxWords counter_;
    PhiloxWords words_{};
    int left_ = 0;
};

} // namespace suri::inline SURI_ABI
