// SPDX-License-Identifier: MPL-2.0
// Times the sides of one row in turns, and checks that they agree.
#pragma once

#include "side.hpp"
#include "timing.hpp"

#include <cstdio>

namespace bench {

template <class... Values>
std::string formatted(const char* format, Values... values) {
    char text[512];
    std::snprintf(text, sizeof text, format, values...);
    return text;
}

inline std::string duration(double seconds) {
    return seconds < 1e-3 ? formatted("%.3g us", 1e6 * seconds)
           : seconds < 1  ? formatted("%.3g ms", 1e3 * seconds)
                          : formatted("%.3g s", seconds);
}

/// The seconds of one run, taken over enough of them to last some milliseconds.
inline double time_one_round(const Side& side, long long& runs) {
    const auto batch = [&](long long count) {
        if (side.reset) side.reset();
        return seconds_of([&] {
                   for (long long run = 0; run < count; ++run) side.run();
                   side.finish();
               }) /
               static_cast<double>(count);
    };
    let_workers_sleep();
    // The first run wakes the workers and fills the caches, unless it is so long that neither matters.
    if (const double first = batch(1); first > 0.1) return first;
    if (runs == 0) runs = side.reset ? 1 : std::clamp(std::llround(0.02 / batch(3)), 1LL, 1000000LL);
    return batch(runs);
}

/// The median seconds of each side. Throws if their digests differ by more than the relative `tolerance`.
inline std::map<std::string, double> contest(const std::string& title,
                                             const std::map<std::string, Side>& sides, long long rounds,
                                             double tolerance) {
    std::map<std::string, std::vector<double>> times;
    std::map<std::string, long long> runs;
    for (long long round = 0; round < rounds; ++round)
        for (const auto& [name, side] : sides)
            if (round < 3 || times[name][1] < 0.3) times[name].push_back(time_one_round(side, runs[name]));

    std::map<std::string, double> medians;
    const auto& [first_name, first_side] = *sides.begin();
    const double expected = first_side.digest();
    for (const auto& [name, side] : sides) {
        if (const double digest = side.digest();
            !(std::abs(digest - expected) <= tolerance * std::abs(expected)))
            throw std::runtime_error{formatted("%s: %s and %s disagree, with the digests %.17g and %.17g",
                                               title.c_str(), first_name.c_str(), name.c_str(), expected,
                                               digest)};
        medians[name] = median(times[name]);
    }
    return medians;
}

} // namespace bench
