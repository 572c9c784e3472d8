// SPDX-License-Identifier: MPL-2.0
// Compile time as a workload. CMake writes the programs, and for each a file with its command's words.
#include "../side.hpp"

#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

namespace bench {
namespace {

/// The exit status, or -1.
int run_program(std::vector<std::string> words) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
        waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// The digest is the status with which the program exits, which is its result.
Side compiling(const std::string& name) {
    const std::filesystem::path program = std::filesystem::path{BENCH_COMPILE_DIR} / name;
    std::ifstream file{program.string() + ".command"};
    std::vector<std::string> words;
    for (std::string word; std::getline(file, word);)
        if (!word.empty()) words.push_back(word);
    return {[=] {
                if (words.empty() || run_program(words) != 0)
                    throw std::runtime_error{"cannot compile " + program.string()};
            },
            [=] { return run_program({program}); }};
}

const Library libraries[] = {
    {"suri",
     {{"compile_1", [](Index) { return compiling("suri_1"); }},
      {"compile_50", [](Index) { return compiling("suri_50"); }}}},
    {"OpenMP", {{"compile_plain", [](Index) { return compiling("openmp_1"); }}}},
#ifdef BENCH_HAS_KOKKOS
    {"Kokkos",
     {{"compile_1", [](Index) { return compiling("kokkos_1"); }},
      {"compile_50", [](Index) { return compiling("kokkos_50"); }}}},
#endif
};

} // namespace
} // namespace bench
