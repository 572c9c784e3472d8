// SPDX-License-Identifier: MPL-2.0
// A stable radix sort on CPUs. It splits by the highest 8 bits that vary until a bucket fits a core's cache,
// and sorts that from the lowest bits up. Most keys so cross the memory bus twice, not once for each digit.
#pragma once

#include <suri/algorithm/sort_items.hpp>
#include <suri/backend/cpu/host_executor.hpp>

namespace suri::inline SURI_ABI::detail {

template <class Items>
struct HostRadixSort {
    using Bits = BitsOf<typename Items::Key>;
    static constexpr int digit_bits = 8, digits = 1 << digit_bits;
    static constexpr Index cached_items =
        (384 << 10) / (sizeof(Bits) + (Items::has_values() ? sizeof(typename Items::Value) : 0));

    /// Items that now lie on `side`, and whose keys agree from bit `bits` up.
    struct Range {
        Index begin, end;
        int side, bits;
    };

    void operator()(Stream& stream) const {
        sort({0, sides[0].keys.size(), 0, 8 * sizeof(Bits)}, &host_driver_of(stream));
    }

    /// The result is on side 0. Without a driver, all is done on this thread.
    void sort(Range range, HostDriver* driver) const {
        const Index size = range.end - range.begin;
        if (size <= 32)
            return sides[0].insertion_sort(sides[range.side], range.begin, range.end, Ascending{});
        if (size < 16384 || (driver && driver->properties.compute_units == 1)) driver = nullptr;
        if (!driver && size <= cached_items && range.bits <= 32) return sort_in_cache(range);
        split(range, driver);
    }

    template <class Body>
    static void each(HostDriver* driver, Index count, const Body& body) {
        const auto loop = [&](Index first, Index last) {
            for (Index i = first; i < last; ++i) body(i);
        };
        driver ? driver->parallel_for(count, loop) : loop(0, count);
    }

    struct alignas(64) Piece {
        Index places[digits];
        Bits varying;
    };

    SURI_NOINLINE void split(const Range& range, HostDriver* driver) const {
        const Index size = range.end - range.begin;
        const Index piece_count =
            driver ? smaller<Index>(2 * driver->properties.compute_units, size / 4096) : 1;
        SharedBytes storage{piece_count * Index{sizeof(Piece)}};
        auto* pieces = reinterpret_cast<Piece*>(storage.data());
        const auto part = [&](Index p) {
            return Range{range.begin + size / piece_count * p,
                         p + 1 == piece_count ? range.end : range.begin + size / piece_count * (p + 1),
                         range.side, 0};
        };

        // Count on the guess that the top bits vary, and again if it is wrong.
        int shift = 0;
        for (int bits = range.bits, guess = -1; bits != guess;) {
            guess = bits;
            shift = larger(bits - digit_bits, 0);
            each(driver, piece_count, [&](Index p) {
                count(part(p), shift, radix_of(sides[range.side].keys[range.begin]), pieces[p]);
            });
            std::uint64_t varying = 0;
            for (Index p = 0; p < piece_count; ++p) varying |= pieces[p].varying;
            if (varying == 0) return each(driver, piece_count, [&](Index p) { move_home(part(p)); });
            bits = 64 - countl_zero(varying);
        }

        Index starts[digits + 1] = {range.begin};
        for (int digit = 0; digit < digits; ++digit) {
            starts[digit + 1] = starts[digit];
            for (Index p = 0; p < piece_count; ++p)
                starts[digit + 1] += std::exchange(pieces[p].places[digit], starts[digit + 1]);
        }
        each(driver, piece_count, [&](Index p) { scatter(part(p), shift, pieces[p].places); });

        // A bucket that would keep one thread busy for too long gets all of them.
        const auto bucket = [&](Index digit) {
            return Range{starts[digit], starts[digit + 1], 1 - range.side, shift};
        };
        const auto is_large = [&](Index digit) {
            return driver &&
                   starts[digit + 1] - starts[digit] > larger<Index>(size / (4 * piece_count), 16384);
        };
        each(driver, digits, [&](Index digit) {
            if (!is_large(digit)) sort(bucket(digit), nullptr);
        });
        for (int digit = 0; digit < digits; ++digit)
            if (is_large(digit)) sort(bucket(digit), driver);
    }

    static Index digit_of(Bits bits, int shift) { return static_cast<Index>(bits >> shift & (digits - 1)); }

    SURI_KERNEL_LOOP void count(const Range range, int shift, Bits reference, Piece& piece) const {
        const auto keys = sides[range.side].keys;
        Index counts[digits] = {};
        Bits varying = 0;
        for (Index i = range.begin; i < range.end; ++i) {
            const Bits bits = radix_of(keys[i]);
            varying |= static_cast<Bits>(bits ^ reference);
            ++counts[digit_of(bits, shift)];
        }
        std::memcpy(piece.places, counts, sizeof counts);
        piece.varying = varying;
    }

    template <class Place>
    SURI_KERNEL_LOOP void scatter(const Range range, int shift, Place* __restrict places,
                                  Index base = 0) const {
        const Items from = sides[range.side], to = sides[1 - range.side];
        for (Index i = range.begin; i < range.end; ++i) {
            const Index place = base + static_cast<Index>(places[digit_of(radix_of(from.keys[i]), shift)]++);
            to.set(place, from, i);
            // The hardware cannot follow 256 streams.
            const auto ahead = [&](const auto& view) {
                prefetch_to_write(reinterpret_cast<Index>(view.data() + place * view.stride(0)) +
                                  cache_line_bytes);
            };
            ahead(to.keys);
            if constexpr (Items::has_values()) ahead(to.values);
        }
    }

    SURI_KERNEL_LOOP void sort_in_cache(Range range) const {
        constexpr int most_passes = smaller<int>(sizeof(Bits), 4);
        const int passes = (range.bits + digit_bits - 1) / digit_bits;
        const auto keys = sides[range.side].keys;
        std::uint32_t places[most_passes][digits] = {};
        const auto count_digits = [&]<int Passes>() {
            for (Index i = range.begin; i < range.end; ++i)
                for (int pass = 0; pass < Passes; ++pass)
                    ++places[pass][digit_of(radix_of(keys[i]), pass * digit_bits)];
        };
        if (passes == most_passes)
            count_digits.template operator()<most_passes>();
        else if (passes > 0)
            count_digits.template operator()<most_passes - 1>();

        const Bits any_key = radix_of(keys[range.begin]);
        for (int pass = 0; pass < passes; ++pass) {
            if (places[pass][digit_of(any_key, pass * digit_bits)] == range.end - range.begin) continue;
            std::uint32_t start = 0;
            for (std::uint32_t& place : places[pass]) start += std::exchange(place, start);
            scatter(range, pass * digit_bits, places[pass], range.begin);
            range.side = 1 - range.side;
        }
        move_home(range);
    }

    void move_home(const Range range) const {
        const Items home = sides[0], from = sides[1];
        for (Index i = range.begin; range.side != 0 && i < range.end; ++i) home.set(i, from, i);
    }

    Items sides[2]; ///< the user's, and the spare
};

} // namespace suri::inline SURI_ABI::detail
