// SPDX-License-Identifier: MPL-2.0
// Times the application kernels beside the peers, and prints a table in Markdown.
#include "../contest.hpp"
#include "list.hpp"

#include <set>

namespace bench {
namespace {

constexpr const char* usage = R"(Usage: applications [options]
  --kernel NAME   only this kernel, such as Pairs, or the group tuned or held-out
  --peer NAME     only this peer: OpenMP, Kokkos, SYCL or Highway
  --percent N     this share of each kernel's own size (default 100)
  --rounds N      how often the sides take turns (default 7)
--kernel and --peer may be repeated. A ratio is the peer's time over suri's.
)";

struct Kernel {
    const char* name;
    const char* title;
    Index size;
};

#define BENCH_ROW(Type, title, size, is_uneven) {#Type, title, size},
const std::pair<const char*, std::vector<Kernel>> groups[] = {
    {"tuned", {BENCH_TUNED_KERNELS(BENCH_ROW)}}, {"held-out", {BENCH_HELD_OUT_KERNELS(BENCH_ROW)}}};

constexpr const char* peers[] = {"OpenMP", "Kokkos", "SYCL", "Highway"};
constexpr int compared_as_written = 3;

struct Settings {
    std::set<std::string> kernels, peers;
    long long percent = 100, rounds = 7;
};

using Times = std::map<std::string, double>;

/// The fastest of a peer's variants, whose names start with its own, or NaN.
double fastest(const Times& times, const std::string& peer) {
    double best = NAN;
    for (const auto& [name, seconds] : times)
        if (name.starts_with(peer)) best = std::fmin(best, seconds);
    return best;
}

/// The kernel as written against the same loop in each peer, and then suri's best form against each peer's.
std::vector<double> ratios_of(const Times& times) {
    const double written = times.at("as written"), simd = times.at("SIMD");
    std::vector<double> ratios;
    ratios.reserve(2 * compared_as_written + 1);
    for (int p = 0; p < compared_as_written; ++p)
        ratios.push_back(times.count(peers[p]) != 0 ? times.at(peers[p]) / written : NAN);
    for (int p = 0; p < compared_as_written; ++p)
        ratios.push_back(fastest(times, peers[p]) / std::min(written, simd));
    ratios.push_back(fastest(times, "Highway") / simd);
    return ratios;
}

void print_line(const std::string& start, const std::vector<double>& ratios) {
    std::string line = "| " + start + " |";
    for (const double ratio : ratios) line += std::isnan(ratio) ? " |" : formatted(" %.2fx |", ratio);
    std::puts(line.c_str());
    std::fflush(stdout);
}

void print_means(const std::string& title, const std::vector<std::vector<double>>& rows) {
    std::vector<double> means;
    for (std::size_t column = 0; column < rows[0].size(); ++column) {
        double logs = 0, count = 0;
        for (const auto& row : rows)
            if (!std::isnan(row[column])) logs += std::log(row[column]), ++count;
        means.push_back(std::exp(logs / count));
    }
    print_line("**Geometric mean, " + title + "** | |", means);
}

Times time_kernel(const Kernel& kernel, const Settings& settings) {
    std::map<std::string, Side> sides;
    for (const auto& [name, factory] : factories()[kernel.name])
        if (name == "as written" || name == "SIMD" || settings.peers.empty() ||
            settings.peers.count(squeezed(name.substr(0, name.find(',')))) != 0)
            sides[name] = factory(std::max<Index>(kernel.size * settings.percent / 100, 1));
    return contest(kernel.title, sides, settings.rounds, 1e-3);
}

void run(const Settings& settings) {
    std::printf("Peers that are not installed: %s.\n\n", BENCH_MISSING_PEERS);
    std::puts("| Kernel | As written | As SIMD | As written: OpenMP | Kokkos | SYCL | Best form: OpenMP | "
              "Kokkos | SYCL | SIMD: Highway |\n"
              "|---|---|---|---|---|---|---|---|---|---|");
    std::vector<std::vector<double>> all;
    for (const auto& [group, kernels] : groups) {
        std::vector<std::vector<double>> rows;
        for (const Kernel& kernel : kernels) {
            if (!settings.kernels.empty() &&
                settings.kernels.count(squeezed(kernel.name)) + settings.kernels.count(squeezed(group)) == 0)
                continue;
            const Times times = time_kernel(kernel, settings);
            all.push_back(rows.emplace_back(ratios_of(times)));
            print_line(std::string{kernel.title} + " | " + duration(times.at("as written")) + " | " +
                           duration(times.at("SIMD")),
                       rows.back());
        }
        if (!rows.empty()) print_means(group, rows);
    }
    if (all.empty()) throw std::runtime_error{"no kernel matches: see benchmarks/applications/list.hpp"};
    if (settings.kernels.empty()) print_means("all", all);
}

void run_command(Options options) {
    Settings settings;
    while (options.any_left()) {
        if (options.take("--help", "-h")) return static_cast<void>(std::fputs(usage, stdout));
        if (options.take("--kernel"))
            settings.kernels.insert(squeezed(options.text()));
        else if (options.take("--peer"))
            settings.peers.insert(squeezed(options.text()));
        else if (options.take("--percent"))
            settings.percent = options.number(1);
        else if (options.take("--rounds"))
            settings.rounds = options.number(1);
        else
            options.reject();
    }
    for (const std::string& name : settings.peers)
        if (std::none_of(std::begin(peers), std::end(peers),
                         [&](const char* peer) { return squeezed(peer) == name; }))
            throw std::runtime_error{"\"" + name + "\" is no peer: try --help"};
    if (start_peer) start_peer();
    run(settings);
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
    bench::run_command({argc, argv});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
