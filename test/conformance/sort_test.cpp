// SPDX-License-Identifier: MPL-2.0
#include "../algorithm_support.hpp"

#include <suri/algorithm/sort.hpp>

#include <limits>

namespace {

struct ByLastDigit {
    SURI_HOST_DEVICE bool operator()(int a, int b) const { return a % 10 > b % 10; }
};

/// Where each key of the sorted result came from.
template <class K, class Less>
std::vector<int> stable_order(const std::vector<K>& keys, Less less) {
    auto order = counting(std::ssize(keys));
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return less(keys[unsigned_size(a)], keys[unsigned_size(b)]); });
    return order;
}

template <class K>
void check_sort(const Queue& queue, std::vector<K> keys) {
    auto buffer = upload(queue, keys);
    suri::sort(queue, buffer);
    std::sort(keys.begin(), keys.end());
    INFO(keys.size() << " keys of " << sizeof(K) << " bytes");
    CHECK_SAME(download(queue, buffer), keys);
}

/// Compares bits, which tell the zeros and the NaNs apart. Keys with values may take another algorithm.
template <class K>
void check_stable_sort(const Queue& queue, const std::vector<K>& keys) {
    const Index n = std::ssize(keys);
    INFO(n << " keys of " << sizeof(K) << " bytes");
    const auto bits_of = [&](const std::vector<K>& values) {
        return table<std::uint64_t>(
            n, [&](Index i) { return suri::bit_cast<suri::detail::BitsOf<K>>(values[unsigned_size(i)]); });
    };
    auto expected = keys;
    std::stable_sort(expected.begin(), expected.end(), suri::detail::Ascending{});

    auto alone = upload(queue, keys), paired = upload(queue, keys);
    auto values = upload(queue, counting(n));
    suri::sort(queue, alone);
    suri::sort_by_key(queue, paired, values);
    CHECK_SAME(bits_of(download(queue, alone)), bits_of(expected));
    CHECK_SAME(download(queue, values), stable_order(keys, suri::detail::Ascending{}));
}

template <class K>
void check_special_floats(const Queue& queue, Index n) {
    constexpr K infinity = std::numeric_limits<K>::infinity(), nan = std::numeric_limits<K>::quiet_NaN();
    const K special[] = {K{0}, -K{0}, infinity, -infinity, nan, -nan};
    std::mt19937_64 random;
    std::normal_distribution<K> normal;
    check_stable_sort(queue, table<K>(n, [&](Index) { return normal(random); }));
    check_stable_sort(
        queue, table<K>(n, [&](Index i) { return i % 3 == 0 ? special[random() % 6] : normal(random); }));
}

} // namespace

TEST_CASE("numbers are sorted at every size") {
    const Queue queue{GENERATE(Mode::native, Mode::async)};
    for (const Index n : awkward_sizes(110000)) check_sort(queue, random_values<int>(n, 32));
}

TEST_CASE("keys of any width and spread are sorted") {
    const Queue queue;
    constexpr Index n = 200003;
    check_sort(queue, random_values<signed char>(n, 8));
    check_sort(queue, random_values<int>(n, 13));
    check_sort(queue, std::vector<int>(n, 7));
    check_sort(queue, table<int>(n, [](Index i) { return i % 1000 == 0 ? -i * 9999 : n - i; }));
    check_sort(queue, random_values<std::uint64_t>(n, 64));
    check_sort(queue, table<std::uint64_t>(n, [](Index i) { return unsigned_size(i * i % 1009) << 40; }));
}

TEST_CASE("64-bit keys are sorted however they are distributed") {
    const Queue queue;
    std::mt19937_64 random;
    for (const Index n : {33, 64, 65, 128, 129, 1000, 9001, 40003}) {
        const auto check = [&](auto key_at) { check_stable_sort(queue, table<std::int64_t>(n, key_at)); };
        check([&](Index) { return random(); });
        check([&](Index) { return random() >> random() % 64; });
        check([&](Index) { return random() % 3 << 62; });
        check([&](Index) { return random() % 5 << 58 | random() % 1000; }); // long ties in the high digits
        check([&](Index i) { return i == n / 3 ? -1 : 0; });                // a sample sees only equal keys
        check([&](Index i) { return i == n / 3 ? 1 : 0; });
        check([&](Index i) { return i; });
        check([&](Index i) { return (i + 1) % n; }); // sorted but for the last key
        check([&](Index i) { return -i; });
    }
}

TEST_CASE("zeros keep their order, and NaNs go to the end of their sign") {
    const Queue queue;
    for (const Index n : {7, 300, 40003}) {
        check_special_floats<double>(queue, n);
        check_special_floats<float>(queue, n);
    }
}

#ifdef SURI_AVX512_SORT
TEST_CASE("the quicksort finishes without samples, as it must after too many bad pivots") {
    if (!suri::detail::has_avx512()) return;
    for (const int bits : {2, 64}) {
        auto keys = random_values<long long>(5000, bits), expected = keys;
        suri::detail::VectorQuicksort<long long>::sort(keys.data(), std::ssize(keys), 0);
        std::stable_sort(expected.begin(), expected.end());
        CHECK_SAME(keys, expected);
    }
}
#endif

TEST_CASE("sort_by_key is stable, and takes both zeros as equal") {
    const Queue queue;
    for (const Index n : {20, 5000, 150001}) {
        auto keys = random_values<float>(n, 8);
        for (float& key : keys)
            key = key < 20   ? -0.f
                  : key < 40 ? 0.f
                  : key < 45 ? std::numeric_limits<float>::infinity()
                             : (key - 150) / 7;
        auto key_buffer = upload(queue, keys);
        auto values = upload(queue, counting(n));
        suri::sort_by_key(queue, key_buffer, values);
        const auto order = stable_order(keys, std::less{});
        CHECK_SAME(download(queue, values), order);
        CHECK_SAME(download(queue, key_buffer),
                   table<float>(n, [&](Index i) { return keys[unsigned_size(order[unsigned_size(i)])]; }));
    }
}

TEST_CASE("a comparator's sort is stable, on strided views too") {
    const Queue queue;
    for (const Index n : awkward_sizes(20000)) {
        INFO("n = " << n);
        auto keys = random_values<int>(n, 20);
        const Column strided_keys{queue, keys};
        auto plain_keys = upload(queue, keys), values = upload(queue, counting(n));
        suri::sort_by_key(queue, strided_keys.view, values, ByLastDigit{});
        suri::sort(queue, plain_keys, ByLastDigit{});
        CHECK_SAME(download(queue, values), stable_order(keys, ByLastDigit{}));
        std::stable_sort(keys.begin(), keys.end(), ByLastDigit{});
        CHECK_SAME(download(queue, plain_keys), keys);

        suri::sort(queue, strided_keys.view);
        std::sort(keys.begin(), keys.end());
        CHECK_SAME(download(queue, strided_keys.view), keys);
    }
}

TEST_CASE("too few values, or values that overlap their keys, are refused") {
    const Queue queue;
    auto keys = upload(queue, std::vector{3, 2, 1}), values = filled(queue, 2, 0);
    check_error([&] { suri::sort_by_key(queue, keys, values); }, {"2", "3", "too short"});
    check_error([&] { suri::sort_by_key(queue, keys, keys); }, {"overlap"});
    CHECK_SAME(download(queue, keys), {3, 2, 1});
}
