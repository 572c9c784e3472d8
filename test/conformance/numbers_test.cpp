// SPDX-License-Identifier: MPL-2.0
// The algorithms on mixed types, NaNs and the ends of each type's range.
#include "../algorithm_support.hpp"

#include <suri/algorithm.hpp>

#include <cmath>
#include <limits>

namespace {

/// Answers as it pleases, but the same each time.
struct Erratic {
    SURI_HOST_DEVICE bool operator()(int a, int b) const {
        return (static_cast<unsigned>(a) * 2654435761U ^ static_cast<unsigned>(b) * 40503U) % 7 < 3;
    }
};

template <class T, class Bins>
std::vector<int> binned(const std::vector<T>& values, const Bins& bin_of) {
    const Queue queue;
    Buffer<int> bins{queue, bin_of.count};
    const auto in = upload(queue, values);
    suri::histogram(queue, in, bins, bin_of);
    return download(queue, bins);
}

} // namespace

TEST_CASE("minima and maxima pass over NaN wherever it stands") {
    const Queue queue;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const Index n : {4, 97, 40000}) {
        INFO("n = " << n);
        auto values = random_values<double>(n, 30);
        for (std::size_t i = 0; i < values.size(); ++i)
            if (i == 0 || std::fmod(values[i], 3) == 0) values[i] = std::nan("");
        values[1] = 5;
        double least = infinity, most = -infinity;
        const auto running = table<double>(n - 1, [&](Index i) {
            least = std::fmin(least, values[unsigned_size(i + 1)]);
            return most = std::fmax(most, values[unsigned_size(i + 1)]);
        });
        auto in = upload(queue, values);
        CHECK(suri::reduce(queue, in, infinity, suri::Min{}) == least);
        CHECK(suri::reduce(queue, in, -infinity, suri::Max{}) == most);
        suri::inclusive_scan(queue, in, in, suri::Max{});
        CHECK_SAME(download(queue, in.subview(1, n - 1)), running);
    }
}

TEST_CASE("count does not convert its value to the elements' type") {
    const Queue queue;
    const auto bytes = filled<unsigned char>(queue, 100, 255);
    const auto twos = filled(queue, 100, 2);
    CHECK(suri::count(queue, bytes, -1) == 0);
    CHECK(suri::count(queue, bytes, 255) == 100);
    CHECK(suri::count(queue, twos, 2.5) == 0);
    CHECK(suri::count(queue, twos, 2.0) == 100);
    CHECK(suri::count(queue, twos, (1LL << 32) + 2) == 0);
}

TEST_CASE("even bins take values of other types, and the whole range of each") {
    const auto fractions =
        table<double>(1500, [](Index i) { return (static_cast<double>(i) - 499.5) / 1000; });
    CHECK_SAME(binned(fractions, suri::EvenBins{0, 1, 10}), std::vector<int>(10, 100));

    constexpr float most_float = std::numeric_limits<float>::max();
    CHECK_SAME(binned<float>({-3e38F, -1e38F, 1e38F, 3e38F}, suri::EvenBins{-most_float, most_float, 4}),
               {1, 1, 1, 1});
    constexpr double most_double = std::numeric_limits<double>::max();
    CHECK_SAME(binned<double>({-1e308, -1e307, 1e307, 1e308}, suri::EvenBins{-most_double, most_double, 4}),
               {1, 1, 1, 1});

    constexpr long long most = std::numeric_limits<long long>::max();
    CHECK_SAME(
        binned<long long>({-most - 1, -most, -1, 0, 1, most - 1, most}, suri::EvenBins{-most, most, 2}),
        {2, 3});
    CHECK_SAME(binned<unsigned>({0, 4, 0xffffffff}, suri::EvenBins{-5, 5, 2}), {0, 2});
}

TEST_CASE("a sort only reorders, whatever its comparator answers") {
    const Queue queue;
    for (const Index n : {3, 97, 1025, 20000}) {
        INFO("n = " << n);
        const auto before = random_values<int>(n, 20);
        auto keys = upload(queue, before), places = upload(queue, counting(n));
        suri::sort_by_key(queue, keys, places, Erratic{});
        auto order = download(queue, places);
        CHECK_SAME(download(queue, keys),
                   table<int>(n, [&](Index i) { return before.at(unsigned_size(order[unsigned_size(i)])); }));
        std::sort(order.begin(), order.end());
        CHECK_SAME(order, counting(n));
    }
}
