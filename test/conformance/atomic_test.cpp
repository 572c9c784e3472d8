// SPDX-License-Identifier: MPL-2.0
#include "../support.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

using suri::Order;
using suri::Scope;

namespace {

template <class T>
struct Contend {
    SURI_FN void operator()(Index i, View<T> cells, View<T> tickets) const {
        const auto value = static_cast<T>(i);
        tickets[i] = suri::atomic_add(cells[0], 1, scope, order);
        suri::atomic_sub(cells[1], 2, scope, order);
        suri::atomic_min(cells[2], value + 7, scope, order);
        suri::atomic_max(cells[3], value, scope, order);
        for (T seen = suri::atomic_load(cells[4], scope, order), found = 0;
             (found = suri::atomic_compare_exchange(cells[4], seen, seen + 3, scope, order)) != seen;)
            seen = found;
        suri::atomic_add(cells[5], suri::atomic_exchange(cells[6], static_cast<T>(1), scope, order) - 1,
                         scope, order);
        suri::atomic_store(cells[7], 5, scope, order);
        suri::fence(scope, order);
        if constexpr (std::is_integral_v<T>) {
            suri::atomic_and(cells[8], ~(T{1} << i % 5), scope, order);
            suri::atomic_or(cells[9], T{1} << i % 5, scope, order);
            suri::atomic_xor(cells[10], value, scope, order);
            suri::atomic_inc(cells[11], 6, scope, order);
            suri::atomic_dec(cells[12], 6, scope, order);
        }
    }

    Scope scope;
    Order order;
};

template <class T>
void check_contention(Scope scope, Order order) {
    const Queue queue;
    constexpr Index n = 3001;
    auto cells = upload(queue, std::vector<T>{0, 7000, 100, 0, 0, 0, 9, 0, 255, 0, 0, 0, 0});
    Buffer<T> tickets{queue, n};
    queue.for_each(n, Contend<T>{scope, order}, cells, tickets);

    std::vector<T> expected{n, 998, 7, n - 1, 3 * n, 8, 1, 5, 255, 0, 0, 0, 0};
    if (std::is_integral_v<T>) expected = {n, 998, 7, n - 1, 3 * n, 8, 1, 5, 224, 31, 3000, n % 7, 7 - n % 7};
    CHECK(download(queue, cells) == expected);
    auto drawn = download(queue, tickets);
    std::sort(drawn.begin(), drawn.end());
    CHECK_SAME(drawn, counting<T>(n));
}

} // namespace

TEST_CASE("no atomic update is lost, for any type, scope or order") {
    const Scope scope = GENERATE(Scope::device, Scope::system);
    const Order order = GENERATE(Order::relaxed, Order::acq_rel, Order::seq_cst);
    check_contention<int>(scope, order);
    check_contention<unsigned>(scope, order);
    check_contention<long long>(scope, order);
    check_contention<std::uint64_t>(scope, order);
    check_contention<float>(scope, order);
    check_contention<double>(scope, order);
}

TEST_CASE("atomic minima and maxima follow numeric order") {
    const Queue queue;
    constexpr float inf = std::numeric_limits<float>::infinity(),
                    nan = std::numeric_limits<float>::quiet_NaN();
    const std::vector<float> held{0.f, -0.f, -1.f, inf, -inf, nan, 1.f},
        offered{-0.f, 0.f, -2.f, -inf, 3.f, 4.f, nan};
    auto least = upload(queue, held), most = upload(queue, held);
    auto integers = upload(queue, std::vector<long long>{5, -5});
    queue.for_each(
        7,
        [] SURI_FN(Index i, View<float> values, View<float> low, View<float> high, View<long long> whole) {
            suri::atomic_min(low[i], values[i]);
            suri::atomic_max(high[i], values[i]);
            suri::atomic_min(whole[0], -i);
            suri::atomic_max(whole[1], i - 8);
        },
        upload(queue, offered), least, most, integers);
    const auto low = download(queue, least), high = download(queue, most);
    CHECK(low == std::vector{0.f, 0.f, -2.f, -inf, -inf, 4.f, 1.f});
    CHECK(high == std::vector{0.f, 0.f, -1.f, inf, 3.f, 4.f, 1.f});
    CHECK((std::signbit(low[0]) && std::signbit(low[1]) && !std::signbit(high[0]) && !std::signbit(high[1])));
    CHECK_SAME(download(queue, integers), {-6, -2});
}

TEST_CASE("block-scope atomics hold inside a phase") {
    const Queue queue;
    auto out = filled(queue, 4, 0.f);
    queue.for_each_block<256>(
        5,
        [] SURI_FN(suri::Block<256> block, View<const int> keys, View<float> totals, View<float> bins) {
            block.for_each(4, [&](Index bin) { bins[bin] = 0; });
            block.for_each_thread([&](auto t) { suri::atomic_add(bins[keys[t.rank()]], 1, Scope::block); });
            block.for_each(4, [&](Index bin) { suri::atomic_add(totals[bin], bins[bin]); });
        },
        upload(queue, table<int>(256, [](Index i) { return i / 3 % 4; })), out, suri::shared<float>(4));
    CHECK_SAME(download(queue, out), {330.f, 320.f, 315.f, 315.f});
}

TEST_CASE("bit intrinsics") {
    const Queue queue;
    Buffer<std::uint64_t> out{queue, 12};
    queue.for_each(
        1,
        [] SURI_FN(Index, View<std::uint64_t> to, std::uint32_t x, std::uint64_t y) {
            const int counts[] = {suri::popcount(-static_cast<int>(x)),
                                  suri::popcount(y),
                                  suri::countl_zero(x),
                                  suri::countl_zero(y),
                                  suri::countl_zero(x & 0),
                                  suri::countr_zero(x),
                                  suri::countr_zero(y & 0)};
            for (int i = 0; i < 7; ++i) to[i] = static_cast<std::uint64_t>(counts[i]);
            to[7] = suri::bit_reverse(x);
            to[8] = suri::bit_reverse(y);
            to[9] = suri::mul_hi(x, ~x);
            to[10] = suri::mul_hi(y, ~std::uint64_t{0});
            to[11] = suri::bit_cast<std::uint32_t>(static_cast<float>(x));
        },
        out, std::uint32_t{0x18}, std::uint64_t{0x0123456789abcdef});
    CHECK_SAME(download(queue, out), {28, 32, 27, 7, 32, 3, 64, 0x18000000, 0xf7b3d591e6a2c480, 0x17,
                                      0x0123456789abcdee, 0x41c00000});
}
