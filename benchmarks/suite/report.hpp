// SPDX-License-Identifier: MPL-2.0
// Writes results as a Markdown table, a CSV file and a chart.
#pragma once

#include "../contest.hpp"
#include "rows.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <stdexcept>

namespace bench {

struct Result {
    std::string table, title;
    Index n;
    double target;
    double seconds;
    std::map<std::string, double> peers; ///< median seconds

    auto fastest() const {
        return std::min_element(peers.begin(), peers.end(),
                                [](const auto& a, const auto& b) { return a.second < b.second; });
    }
    double ratio() const { return fastest()->second / seconds; }
};

inline constexpr const char* table_head =
    "| Workload | suri | Fastest peer | Ratio | Target | Other peers |\n|---|---|---|---|---|---|\n";

inline std::string table_line(const Result& result) {
    std::string others;
    for (const auto& [name, seconds] : result.peers)
        if (name != result.fastest()->first)
            others += (others.empty() ? "" : ", ") + name + " " + duration(seconds);
    return formatted("| %s | %s | %s %s | %.2fx | %.3gx%s | %s |\n", result.title.c_str(),
                     duration(result.seconds).c_str(), result.fastest()->first.c_str(),
                     duration(result.fastest()->second).c_str(), result.ratio(), result.target,
                     result.ratio() < result.target ? ", missed" : "", others.c_str());
}

inline std::string csv_of(const std::vector<Result>& results) {
    std::string text = "table,workload,n,library,seconds\n";
    for (const Result& result : results) {
        auto sides = result.peers;
        sides["suri"] = result.seconds;
        for (const auto& [name, seconds] : sides)
            text += formatted("%s,\"%s\",%td,%s,%.6g\n", result.table.c_str(), result.title.c_str(), result.n,
                              name.c_str(), seconds);
    }
    return text;
}

/// A bar for each ratio, on a logarithmic axis, with a tick at its target.
inline std::string chart_of(const std::vector<Result>& results) {
    const auto place = [](double ratio) { return 420 + 55 * std::log2(std::clamp(ratio, 0.2, 64.0)); };
    const std::size_t height = 20 * results.size() + 50;
    std::string svg = formatted(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="820" height="%zu" font-family="sans-serif" font-size="12">)"
        R"(<rect width="100%%" height="100%%" fill="white"/><text x="420" y="14">The fastest peer's time over suri's. A tick marks the target.</text>)"
        "\n",
        height);
    for (const double ratio : {0.25, 1.0, 4.0, 16.0, 64.0})
        svg += formatted(
            R"(<path d="M%.0f 22V%zu" stroke="#bbb"/><text x="%.0f" y="%zu" text-anchor="middle">%gx</text>)"
            "\n",
            place(ratio), height - 22, place(ratio), height - 8, ratio);
    std::size_t y = 26;
    for (const Result& result : results) {
        std::string title;
        for (const char c : result.title) title += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string{c};
        const double from = place(std::min(result.ratio(), 1.0)), to = place(std::max(result.ratio(), 1.0));
        svg += formatted(
            R"(<text x="280" y="%zu" text-anchor="end">%s</text><rect x="%.1f" y="%zu" width="%.1f" height="14" fill="%s"/>)"
            R"(<path d="M%.1f %zuv16" stroke="black"/><text x="765" y="%zu">%.2fx</text>)"
            "\n",
            y + 11, title.c_str(), from, y, to - from, result.ratio() < 1 ? "#c44e52" : "#4c72b0",
            place(result.target), y - 1, y + 11, result.ratio());
        y += 20;
    }
    return svg + "</svg>\n";
}

inline void write_file(const std::string& path, const std::string& text) {
    if (!(std::ofstream{path} << text << std::flush)) throw std::runtime_error{"cannot write " + path};
}

} // namespace bench
