// SPDX-License-Identifier: MPL-2.0
// Each body runs as a SIMD kernel and as an element kernel, and the two must agree at every length of the
// tail.
#include "../simd_support.hpp"

#include <suri/algorithm/generate.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/random.hpp>

using suri::Simd;
using suri::SimdIndex;
using suri::SimdLike;

namespace {

// The inputs are small whole numbers, so that no result depends on rounding.

template <class T>
SURI_FN T squared(T x) {
    return x * x;
}

struct Halved {
    SURI_FN int operator()(int x) const { return x / 2; }
};

struct Arithmetic {
    template <class I>
    SURI_FN static void run(I i, Index n, View<int> in, View<double, 2> out) {
        const SimdLike<I, int> a = in[i], b = in[i + n];
        SimdLike<I, float> x = SimdLike<I, float>(a) / 4;
        const SimdLike<I, double> y = b;
        x += 2, x *= -x;
        out(0, i) = x * y - 0.5 * a + SimdLike<I, double>(i);
        // NOLINTBEGIN(bugprone-integer-division)
        out(1, i) = a / (b + 1) + a % 7 + (a << 3 ^ b >> 1) + (~a & 12) + (b | 5);
        out(2, i) = SimdLike<I, double>(SimdLike<I, int>(x) + (2 * i - n) / 3);
        // NOLINTEND(bugprone-integer-division)
        out(3, i) = SimdLike<I, double>(SimdLike<I, float>(SimdLike<I, unsigned char>(a * 5))) +
                    SimdLike<I, short>(y) + SimdLike<I, float>(i - 5);
        out(4, i) = suri::clamp(a, 10, 40) + 1.0 * (suri::min)(x, -9.f) + suri::abs(a - b);
        out(5, i) = 1;
        out(4, i) += ++out(5, i) + squared(in[i]) + suri::per_lane(Halved{}, a);
        out(5, i) *= x;
    }
};

struct Masks {
    template <class I>
    SURI_FN static void run(I i, Index n, View<int> in, View<double, 2> out) {
        const SimdLike<I, float> x = SimdLike<I, float>(in[i]);
        const SimdLike<I, double> y = in[i + n];
        auto is_inside = x > 20 && !(y >= 40);
        is_inside |= i == 3;
        out(0, i) = suri::select(is_inside, y, -x);
        out(1, i) = suri::select((y < 30) != (x <= 30), 1, 2) + (y == x || false);
        SimdLike<I, int> steps = 0, value = in[i] + 1;
        while (suri::any(value != 1)) {
            steps += value != 1;
            value = suri::select(value == 1, value, suri::select(value % 2 == 0, value / 2, 3 * value + 1));
        }
        out(2, i) = steps;
        out(3, i) = suri::all(i < n && in[i] >= 0) && !suri::any(i >= n);
    }
};

struct Gathers {
    template <class I>
    SURI_FN static void run(I i, Index n, View<int> in, View<double, 2> out) {
        const View<const int> table = in;
        const auto before = in[i];
        out(0, i) = table[in[i] % static_cast<int>(n)] + in[2 * i + 1];
        out(1, n - 1 - i) = before;
        out(2 + (i & 1), i) += before;
        out(4, i) = out(0, i);
    }
};

struct Draws {
    template <class I>
    SURI_FN static void run(I i, Index n, View<int>, View<double, 2> out) {
        suri::Random random{7, i + (Index{1} << 32) - 9, n};
        out(0, i) = random.uniform();
        out(1, i) = random.template uniform<double>();
        out(2, i) = random.integer(-3, 6);
        out(3, i) = random.integer(0U, 0x90000000U); // for which nearly half of the lanes draw again
        out(4, i) = SimdLike<I, double>(random.bits64() >> 11);
    }
};

struct Atomics {
    template <class I>
    SURI_FN static void run(I i, Index n, View<int> in, View<double, 2> out) {
        suri::atomic_add(out(0, in[i] % static_cast<int>(n)), 1);
        suri::atomic_add(out(1, 0), SimdLike<I, double>(in[i]), suri::Scope::system);
        suri::atomic_max(out(2, i / 3), in[i]);
        suri::atomic_store(out(3, i), 5);
        out(4, i) = suri::atomic_exchange(out(3, i), in[i]);
        out(5, i) = suri::atomic_load(out(3, i));
    }
};

struct Guarded {
    SURI_FN static void run(Index i, Index n, View<int> in, View<double, 2> out) {
        if (in[i] > 30) out(0, i) = 1;
        out(1, i) = i > 0 ? in[i - 1] : 0;
        if (in[i] < n) out(2, i) += in[in[i]];
        if (in[i] > 30) suri::atomic_add(out(3, 0), 1);
        if (i % 3 == 0) out(4, n - 1 - i) = 2;
        if (in[i] % 4 != 0) out(5, i) /= in[i] % 4;
    }

    SURI_FN static void run(SimdIndex i, Index n, View<int> in, View<double, 2> out) {
        suri::where(in[i] > 30, out)(0, i) = 1;
        out(1, i) = suri::where(i > 0, in)[i - 1];
        suri::where(in[i] < n, out)(2, i) += suri::where(in[i] < n, in)[in[i]];
        suri::atomic_add(suri::where(in[i] > 30, out)(3, 0), 1);
        suri::where(i % 3 == 0, out)(4, n - 1 - i) = 2;
        suri::where(in[i] % 4 != 0, out)(5, i) /= in[i] % 4;
    }
};

template <class Body>
void check_every_tail() {
    const Queue queue;
    for (Index n = 1; n <= longest_row; ++n) {
        auto in = upload(queue, table<int>(2 * n, [](Index i) { return i * 37 % 61; }));
        auto scalar = filled(queue, Extent{6, n}, 6.0), simd = filled(queue, Extent{6, n}, 6.0);
        queue.for_each(n, Run<Body, Index>{}, n, in, scalar);
        queue.for_each(n, Run<Body, SimdIndex>{}, n, in, simd);
        INFO("n = " << n);
        CHECK_SAME(download(queue, simd), download(queue, scalar));
    }
}

template <class T>
struct Increment {
    SURI_FN void operator()(SimdIndex i, View<T> values) const { values[i] += values[i] * 2 + 1; }
};

template <class T>
void check_element_type(const Queue& queue) {
    for (Index n = 1; n <= longest_row; ++n) {
        auto values = upload(queue, counting<T>(n + 2));
        queue.for_each(n, Increment<T>{}, values.subview(1, n));
        CHECK_SAME(download(queue, values),
                   table<T>(n + 2, [=](Index i) { return i >= 1 && i <= n ? 3 * i + 1 : i; }));
    }
}

} // namespace

TEST_CASE("SIMD arithmetic and casts give what plain numbers give") {
    check_every_tail<Arithmetic>();
}

TEST_CASE("one mask selects among all types, and idle lanes count in no any or all") {
    check_every_tail<Masks>();
}

TEST_CASE("SIMD kernels gather and scatter") {
    check_every_tail<Gathers>();
}

TEST_CASE("each lane draws the random numbers of its own stream") {
    check_every_tail<Draws>();
}

TEST_CASE("each live lane does its own atomic") {
    check_every_tail<Atomics>();
}

TEST_CASE("masked accesses touch only the lanes of the mask") {
    check_every_tail<Guarded>();
}

TEST_CASE("SIMD kernels store elements of every size, and nothing beside them") {
    const Queue queue;
    check_element_type<unsigned char>(queue);
    check_element_type<short>(queue);
    check_element_type<float>(queue);
    check_element_type<long long>(queue);
}

TEST_CASE("a SIMD kernel of any rank runs each iteration once, on strided views too") {
    const Queue queue;
    auto counts = filled(queue, Extent{2, 3, 45, 2}, 0);
    const suri::StridedView<int, 3> odd = counts.view().slice<3>(1);
    const View<int, 4> whole = counts;
    queue.for_each(odd.extent(),
                   [=] SURI_FN(Index z, Index y, SimdIndex x) { odd(z, y, x) += Simd<int>(x) + 1; });
    queue.for_each(Extent{2, 3, 2, 45},
                   [=] SURI_FN(Index z, Index y, Index w, SimdIndex x) { whole(z, y, x, w) += 100; });
    CHECK_SAME(download(queue, counts),
               table<int>(counts.size(), [](Index i) { return 100 + i % 2 * (i / 2 % 45 + 1); }));
}

TEST_CASE("atomics hand each lane a slot of its own, and flags pass through Views of bool") {
    const Queue queue;
    constexpr Index n = 1003;
    Buffer<bool> flag_buffer{queue, n};
    auto kept = filled(queue, n, 0), total = filled(queue, 1, 0);
    const View<bool> flags = flag_buffer;
    const View<int> out = kept, count = total;
    queue.for_each(n, [=] SURI_FN(SimdIndex i) { flags[i] = i % 3 == 0; });
    queue.for_each(n, [=] SURI_FN(SimdIndex i) {
        const Simd<int> slot = suri::atomic_add(suri::where(flags[i], count)[0], 1);
        suri::where(flags[i], out)[slot] =
            suri::per_lane([](Index at) { return static_cast<int>(at / 3); }, i);
    });
    REQUIRE(download(queue, total)[0] == 335);
    auto found = download(queue, kept.subview(0, 335));
    std::sort(found.begin(), found.end());
    CHECK_SAME(found, counting(335));
}

TEST_CASE("generate and transform_reduce take SIMD functions, and give the bits of the scalar ones") {
    const Queue queue;
    for (const Index n : {1, 31, 33, 64, 97, 5000, 70001}) {
        Buffer<float, 2> buffer{queue, Extent{3, n}};
        const View<float, 2> x = buffer;
        suri::generate(queue, x, [=] SURI_FN(Index y, SimdIndex i) { return 1.0 / (y * n + i + 1); });
        CHECK_SAME(download(queue, x),
                   table<float>(3 * n, [](Index i) { return 1.0 / static_cast<double>(i + 1); }));
        CHECK(suri::transform_reduce(queue, x.extent(), 0.f, suri::Plus{},
                                     [=] SURI_FN(Index y, SimdIndex i) { return x(y, i); }) ==
              suri::transform_reduce(queue, x.extent(), 0.f, suri::Plus{},
                                     [=] SURI_FN(Index y, Index i) { return x(y, i); }));
        CHECK(suri::transform_reduce(queue, n, Index{0}, suri::Plus{},
                                     [] SURI_FN(SimdIndex i) { return i % 2 == 0; }) == (n + 1) / 2);
        CHECK(suri::transform_reduce(queue, n, Index{-1}, suri::Max{},
                                     [] SURI_FN(SimdIndex i) { return i; }) == n - 1);
    }
}
