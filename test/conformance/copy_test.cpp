// SPDX-License-Identifier: MPL-2.0
#include "../support.hpp"

#include <array>
#include <random>

namespace {

/// Calls visit(at) for each element, in row-major order.
template <int N, class Visit>
void each_element(const Extent<N>& extent, Visit visit) {
    for (Index i = 0; i < extent.size(); ++i) visit(suri::detail::coordinates_of(i, extent));
}

template <int N>
std::size_t number_of(const Extent<N>& at, const Extent<N>& offset, const Extent<N>& parent) {
    Index number = 0;
    for (int d = 0; d < N; ++d) number = number * parent[d] + offset[d] + at[d];
    return unsigned_size(number);
}

template <int N>
void check_random_subview_copy(const Queue& queue, const Device& from_device, const Device& to_device,
                               std::mt19937& random) {
    const auto up_to = [&](Index most) {
        return static_cast<Index>(random() % static_cast<unsigned>(most + 1));
    };
    Extent<N> extent, from_offset, to_offset, from_extent, to_extent;
    for (int d = 0; d < N; ++d) {
        extent[d] = 1 + up_to(N < 3 ? 40 : 4);
        from_extent[d] = extent[d] + up_to(1) * up_to(3);
        to_extent[d] = extent[d] + up_to(1) * up_to(3);
        from_offset[d] = up_to(from_extent[d] - extent[d]);
        to_offset[d] = up_to(to_extent[d] - extent[d]);
    }
    const auto any_memory = [&] { return up_to(2) == 0 ? Memory::host : Memory::device; };
    Buffer<int, N> from{from_device, from_extent, any_memory()}, to{to_device, to_extent, any_memory()};
    queue.copy(counting(from.size()), from);
    queue.fill(to, -1);
    queue.copy(from.subview(from_offset, extent), to.subview(to_offset, extent));

    std::vector<int> expected(unsigned_size(to.size()), -1);
    each_element(extent, [&](const Extent<N>& at) {
        expected[number_of(at, to_offset, to_extent)] =
            static_cast<int>(number_of(at, from_offset, from_extent));
    });
    INFO("rank " << N << " from " << from_device.name() << " to " << to_device.name());
    CHECK_SAME(download(queue, to), expected);
}

struct Odd {
    char letters[3];
    bool operator==(const Odd&) const = default;
};

} // namespace

TEST_CASE("sub-views are copied to and from every device, and nothing else is touched") {
    const Queue queue{EACH_MODE};
    std::mt19937 random{1};
    for (const Device& other : suri::devices<Backend>()) {
        for (int round = 0; round < 8; ++round) {
            const Device from = round % 2 == 0 ? other : queue.device();
            const Device to = round % 4 < 2 ? other : queue.device();
            check_random_subview_copy<1>(queue, from, to, random);
            check_random_subview_copy<2>(queue, from, to, random);
            check_random_subview_copy<3>(queue, from, to, random);
            check_random_subview_copy<5>(queue, from, to, random);
        }
    }
}

TEST_CASE("any strides can be copied") {
    const Queue queue;
    const auto values = counting(12);
    Buffer<int, 2> grid{queue, Extent{4, 3}};

    queue.copy(suri::StridedView<const int, 2>{values.data(), {4, 3}, {1, 4}}, grid);
    CHECK_SAME(download(queue, grid), {0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11});
    queue.copy(View<const int, 2>{values.data(), {4, 3}, {0, 1}}, grid);
    CHECK_SAME(download(queue, grid), {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2});
    queue.copy(View<const int, 2>{values.data(), {4, 3}, {2, 1}}, grid);
    CHECK_SAME(download(queue, grid), {0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 8});

    // Columns of one buffer interleave, but do not overlap.
    queue.copy(grid.view().slice<1>(0), grid.view().slice<1>(2));
    CHECK_SAME(download(queue, grid), {0, 1, 0, 2, 3, 2, 4, 5, 4, 6, 7, 6});
}

TEST_CASE("arrays and temporaries are ranges too") {
    const Queue queue{EACH_MODE};
    Buffer<int> buffer{queue, 3};
    queue.copy(std::vector{1, 2, 3}, buffer);
    int plain[3] = {};
    queue.copy(buffer, plain);
    std::array<int, 3> wrapped{};
    queue.copy(plain, wrapped);
    CHECK(wrapped == std::array{1, 2, 3});
}

TEST_CASE("copies and fills larger than a cache are exact at odd offsets") {
    const Queue queue;
    constexpr Index n = (Index{17} << 20) + 3;
    const auto values = counting(n);
    auto buffer = filled(queue, n + 2, -1);
    queue.copy(values, buffer.subview(1, n));
    queue.fill(buffer.subview(4, n - 6), 7);
    CHECK_SAME(download(queue, buffer), table<int>(n + 2, [](Index i) {
                   return i == 0 || i > n ? -1 : i < 4 || i >= n - 2 ? i - 1 : 7;
               }));
}

TEST_CASE("fill takes any element type, on any memory") {
    const Queue queue{EACH_MODE};
    const Odd outer{{'a', 'b', 'c'}}, inner{{'x', 'y', 'z'}};
    Buffer<Odd, 2> grid{queue, Extent{7, 9}, GENERATE(Memory::device, Memory::host)};
    queue.fill(grid, outer);
    queue.fill(grid.subview({1, 2}, Extent{5, 3}), inner);
    CHECK_SAME(download(queue, grid), table<Odd>(63, [&](Index i) {
                   return i / 9 >= 1 && i / 9 < 6 && i % 9 >= 2 && i % 9 < 5 ? inner : outer;
               }));

    std::vector<double> own(100);
    queue.fill(own, 2);
    CHECK_SAME(own, std::vector<double>(100, 2.0));
}

TEST_CASE("empty copies and fills do nothing") {
    const Queue queue;
    auto grid = filled(queue, Extent{4, 4}, 1);
    queue.fill(grid.subview({2, 4}, Extent{2, 0}), 2);
    queue.copy(grid.subview({0, 0}, Extent{0, 4}), grid.subview({0, 0}, Extent{0, 4}));
    queue.copy(std::vector<int>{}, Buffer<int>{});
    CHECK_SAME(download(queue, grid), std::vector<int>(16, 1));
}

TEST_CASE("bad copies are refused with both shapes, and change nothing") {
    const Queue queue{EACH_MODE};
    auto wide = filled(queue, Extent{3, 4}, 1), tall = filled(queue, Extent{4, 3}, 2);
    check_error([&] { queue.copy(wide, tall); }, {"3 x 4", "4 x 3", "differ"});
    check_error([&] { queue.copy(std::vector<int>(11), tall); }, {"11", "4 x 3"});
    check_error([&] { queue.copy(tall.subview({0, 0}, Extent{2, 2}), tall.subview({1, 1}, Extent{2, 2})); },
                {"2 x 2", "overlap"});
    check_error([&] { queue.copy(tall, tall); }, {"4 x 3", "overlap"});
    check_error([&] { tall.subview({3, 0}, Extent{2, 3}); }, {"2 x 3", "(3, 0)", "4 x 3"});
    int row[3] = {};
    check_error([&] { queue.copy(tall, View<int, 2>{row, {4, 3}, {0, 1}}); }, {"4 x 3", "(0, 1)", "overlap"});
    CHECK_SAME(download(queue, tall), std::vector<int>(12, 2));
}

TEST_CASE("a copy is finished with a vector when it returns") {
    const Queue queue{Mode::async};
    Buffer<int> buffer{queue, 1000};
    queue.host_task([] { nap(); });
    {
        auto values = counting(1000);
        queue.copy(values, buffer);
        values.assign(1000, -1);
    }
    CHECK_SAME(download(queue, buffer), counting(1000));
}
