// SPDX-License-Identifier: MPL-2.0
// How the benchmarks time things and read their options.
#pragma once

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace bench {

template <class Action>
double seconds_of(const Action& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

/// LLVM's OpenMP workers would otherwise spin for 200 ms after each loop.
inline const int short_spin = setenv("KMP_BLOCKTIME", "10", 0);

/// Lets one side's spinning workers fall asleep before the next side is timed.
inline void let_workers_sleep() {
    std::this_thread::sleep_for(std::chrono::milliseconds{25});
}

/// Lower case, without separators.
inline std::string squeezed(const std::string& text) {
    std::string key;
    for (const char c : text)
        if (std::isalnum(static_cast<unsigned char>(c)) != 0) key += static_cast<char>(std::tolower(c));
    return key;
}

/// Walks the command line. Options may be typed in any case, with any separators, and as `--name=value`.
class Options {
public:
    Options(int argc, char** argv) {
        for (int i = 1; i < argc; ++i) {
            const std::string word = argv[i];
            const std::size_t equals = word.starts_with("-") ? word.find('=') : std::string::npos;
            words_.push_back(word.substr(0, equals));
            if (equals != std::string::npos) words_.push_back(word.substr(equals + 1));
        }
    }

    bool any_left() const { return next_ < words_.size(); }

    bool take(const std::string& name, const std::string& short_name = "-") {
        const std::string key = squeezed(words_[next_]);
        const bool matches = key == squeezed(name) || (!key.empty() && key == squeezed(short_name));
        next_ += matches ? 1 : 0;
        return matches;
    }

    std::string text() {
        if (!any_left()) throw std::runtime_error{words_.back() + " needs a value"};
        return words_[next_++];
    }

    long long number(long long least) {
        const std::string word = text();
        char* end = nullptr;
        const long long value = std::strtoll(word.c_str(), &end, 10);
        if (word.empty() || *end != '\0' || value < least)
            throw std::runtime_error{words_[next_ - 2] + " needs a whole number from " +
                                     std::to_string(least) + " up, not \"" + word + "\""};
        return value;
    }

    [[noreturn]] void reject() const {
        throw std::runtime_error{"unknown option \"" + words_[next_] + "\": try --help"};
    }

private:
    std::vector<std::string> words_;
    std::size_t next_ = 0;
};

} // namespace bench
