// SPDX-License-Identifier: MPL-2.0
#include "../affine.hpp"
#include "../support.hpp"

#include <suri/algorithm/generate.hpp>
#include <suri/algorithm/reduce.hpp>

#include <cmath>

namespace {

struct Histogram {
    int bins[100];
};

} // namespace

TEST_CASE("generate writes each element of any view") {
    const Queue queue{EACH_MODE};
    auto grid = filled(queue, Extent{30, 50}, -1);
    suri::generate(queue, grid.subview({1, 1}, Extent{28, 48}),
                   [] SURI_FN(Index y, Index x) { return 100 * y + x; });
    suri::generate(queue, grid.view().slice<1>(0), [] SURI_FN(Index y) { return -y; });
    CHECK_SAME(download(queue, grid), table<int>(1500, [](Index i) {
                   const Index y = i / 50, x = i % 50;
                   return x == 0 ? -y : y == 0 || y == 29 || x == 49 ? -1 : 100 * (y - 1) + x - 1;
               }));
}

TEST_CASE("generate may read its output, however large") {
    const Queue queue;
    constexpr Index rows = 4099, columns = 4101;
    Buffer<int, 2> grid{queue, Extent{rows, columns}};
    const View<int, 2> view = grid;
    suri::generate(queue, view.reshape(Extent{rows * columns}), [] SURI_FN(Index i) { return i; });
    suri::generate(queue, grid, [=] SURI_FN(Index y, Index x) { return view(y, x) - x; });
    CHECK_SAME(download(queue, grid), table<int>(rows * columns, [](Index i) { return i - i % columns; }));
}

TEST_CASE("reductions are exact and in order at every size") {
    const Queue queue{EACH_MODE};
    for (const Index n : {0, 1, 2, 31, 63, 64, 65, 257, 1023, 4097, 65537, 1200007}) {
        INFO("n = " << n);
        CHECK(suri::reduce(queue, upload(queue, counting(n)), Index{5}, suri::Plus{}) == 5 + n * (n - 1) / 2);
        Affine expected{7, 1};
        for (Index i = 0; i < n; ++i) expected = expected * step(i);
        CHECK(suri::transform_reduce(queue, n, Affine{7, 1}, suri::Multiplies{},
                                     [] SURI_FN(Index i) { return step(i); }) == expected);
    }
    check_error([&] { suri::transform_reduce(queue, -1, 0, suri::Plus{}, suri::detail::Constant<int>{1}); },
                {"negative"});
}

TEST_CASE("reductions take grids, sub-views and lambdas") {
    const Queue queue;
    Buffer<int, 2> grid{queue, Extent{300, 200}};
    queue.copy(counting(60000), grid);
    CHECK(suri::reduce(queue, grid, -1, suri::Max{}) == 59999);
    CHECK(suri::reduce(queue, grid.subview({2, 3}, Extent{100, 150}), 1 << 30, suri::Min{}) == 403);
    CHECK(suri::reduce(queue, grid.view().slice<1>(7), 0, [] SURI_FN(int, int later) { return later; }) ==
          59807);
    CHECK(suri::transform_reduce(
              queue, Extent{3, 50, 70}, 0, suri::Plus{},
              [] SURI_FN(Index z, Index y, Index x) { return z == 2 && y == x ? 1 : 0; }) == 50);
}

TEST_CASE("a reduction's value may be large") {
    const Queue queue;
    const Histogram total = suri::transform_reduce(
        queue, 5001, Histogram{},
        [] SURI_FN(Histogram a, const Histogram& b) {
            for (int i = 0; i < 100; ++i) a.bins[i] += b.bins[i];
            return a;
        },
        [] SURI_FN(Index i) {
            Histogram one{};
            one.bins[i % 100] = 1;
            return one;
        });
    CHECK_SAME({total.bins, total.bins + 100}, table<int>(100, [](Index i) { return i == 0 ? 51 : 50; }));
}

TEST_CASE("long float sums keep their digits, and repeat") {
    const Queue queue;
    constexpr Index n = 40000001;
    const auto tenth = [] SURI_FN(Index) { return 0.1f; };
    const float sum = suri::transform_reduce(queue, n, 0.f, suri::Plus{}, tenth);
    CHECK(std::abs(sum / 4e6f - 1) < 2e-6f);
    CHECK(suri::transform_reduce(queue, n, 0.f, suri::Plus{}, tenth) == sum);
    CHECK(std::abs(suri::transform_reduce(
                       queue, n, 0.f, [] SURI_FN(float a, float b) { return a + b; }, tenth) /
                       4e6f -
                   1) < 2e-6f);
}
