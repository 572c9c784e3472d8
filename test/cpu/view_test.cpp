// SPDX-License-Identifier: MPL-2.0
#include "../support.hpp"

#include <suri/mdspan.hpp>

#include <random>
#include <set>
#include <span>

static_assert(std::is_trivially_copyable_v<View<float, 3>>);
static_assert(std::is_convertible_v<View<int>, View<const int>> &&
              !std::is_convertible_v<View<const int>, View<int>>);
static_assert(std::is_convertible_v<View<int>, suri::StridedView<int>> &&
              !std::is_convertible_v<suri::StridedView<int>, View<int>>);
static_assert(!std::is_copy_constructible_v<Buffer<int>> &&
              !std::is_convertible_v<const Buffer<int>&, View<int>>);

TEST_CASE("views index, slice and reshape") {
    auto values = counting(24);
    const View<int, 3> cube{values.data(), Extent{2, 3, 4}};
    CHECK(cube(1, 2, 3) == 23);
    CHECK(cube.contiguous());

    const auto inner = cube.subview({1, 1, 1}, Extent{1, 2, 2});
    CHECK(inner(0, 1, 1) == 22);
    CHECK(!inner.contiguous());
    CHECK(cube.slice<0>(1)(2, 0) == 20);
    CHECK(cube.slice<2>(3).slice<0>(1)[1] == 19);
    CHECK(cube.reshape(Extent{6, 4})(5, 1) == 21);
    CHECK(suri::blocks_for(Extent{16, 17}, Extent{16, 16}) == Extent{1, 2});
}

TEST_CASE("views convert to and from spans") {
    int values[3] = {1, 2, 3};
    const View<const int> view = std::span{values};
    const std::span<const int> span = view.subview(1, 2);
    CHECK(span.size() == 2);
    CHECK(span.back() == 3);
#ifdef __cpp_lib_mdspan
    const auto column = suri::to_mdspan(suri::to_view(std::mdspan{values, 3, 1}));
    CHECK(column.extent(0) == 3);
    CHECK(column[2, 0] == 3);
#endif
}

TEST_CASE("impossible views are refused") {
    int values[12] = {};
    const View<int, 2> grid{values, Extent{3, 4}};
    check_error([&] { View<int>{values, -1}; }, {"negative"});
    check_error([&] { View<int, 2>{values, {3, 2}, {4, 2}}; }, {"(4, 2)", "StridedView"});
    check_error([&] { suri::StridedView<int>{values, 3, -1}; }, {"(-1)"});
    check_error([&] { grid.subview({-1, 0}, Extent{1, 1}); }, {"(-1, 0)", "3 x 4"});
    check_error([&] { grid.slice<0>(3); }, {"3 x 4"});
    check_error([&] { grid.reshape(Extent{5}); }, {"3 x 4", "5"});
}

TEST_CASE("the overlap test agrees with listing every byte") {
    std::mt19937 random{2};
    const auto below = [&](unsigned bound) { return static_cast<Index>(random() % bound); };
    std::vector<short> memory(400);
    int overlaps = 0;
    for (int round = 0; round < 5000; ++round) {
        suri::StridedView<short, 3> views[2];
        std::set<const short*> elements[2];
        for (int v = 0; v < 2; ++v) {
            views[v] = {memory.data() + below(60),
                        {1 + below(3), 1 + below(4), 1 + below(3)},
                        {below(50), below(14), below(5)}};
            for (Index i = 0; i < views[v].size(); ++i) {
                const auto at = suri::detail::coordinates_of(i, views[v].extent());
                elements[v].insert(&views[v](at[0], at[1], at[2]));
            }
        }
        bool expected = false;
        for (const short* element : elements[0]) expected = expected || elements[1].count(element) != 0;
        overlaps += expected ? 1 : 0;
        REQUIRE(suri::detail::overlap(views[0], views[1]) == expected);
    }
    CHECK((overlaps > 500 && overlaps < 4500));
}

TEST_CASE("the planner merges what is contiguous on both sides") {
    std::vector<int> from(1000), to(1000);
    const View<int, 3> a{from.data(), Extent{10, 10, 10}}, b{to.data(), Extent{10, 10, 10}};
    const auto rank_of_plan = [&](const Extent<3>& extent) {
        return suri::detail::plan_copy(a.subview({}, extent), b.subview({}, extent)).rank;
    };
    CHECK(rank_of_plan({4, 10, 10}) == 0);
    CHECK(rank_of_plan({4, 5, 10}) == 1);
    CHECK(rank_of_plan({4, 10, 5}) == 1);
    CHECK(rank_of_plan({4, 5, 5}) == 2);
}
