// SPDX-License-Identifier: MPL-2.0
#include "../support.hpp"

#include <optional>

TEST_CASE("buffers know their shape, and move") {
    const Queue queue;
    Buffer<double, 3> first{queue, Extent{2U, std::size_t{3}, short{4}}};
    CHECK(first.size() == 24);
    CHECK(first.extent(1) == 3);
    const double* data = first.data();

    Buffer<double, 3> second = std::move(first);
    CHECK(second.data() == data);
    second = Buffer<double, 3>{queue, Extent{5, 0, 7}};
    CHECK(second.size() == 0);
}

TEST_CASE("impossible buffers are refused, and the queue goes on") {
    const Queue queue{EACH_MODE};
    const auto kept = upload(queue, counting(100));
    check_error([&] { Buffer<int>{queue, -3}; }, {"negative", "-3"});
    check_error([&] { Buffer<int, 2>{queue, Extent{-2, -3}}; }, {"negative", "-2 x -3"});
    check_error([&] { Buffer<double>{queue, Index{1} << 61}; }, {"overflows", "2305843009213693952"});
    check_error([&] { Buffer<char, 2>{queue, Extent{Index{1} << 32, Index{1} << 32}}; }, {"overflows"});
    check_error([&] { Buffer<char>{queue, Index{1} << 50}; }, {"out of memory", "1125899906842624"});
    CHECK_SAME(download(queue, kept), counting(100));
}

TEST_CASE("host memory is the host's to read") {
    const Queue queue{EACH_MODE};
    Buffer<int> host{queue, 1000, Memory::host};
    queue.copy(upload(queue, counting(1000)), host);
    queue.wait();
    CHECK_SAME({host.data(), host.data() + 1000}, counting(1000));
}

TEST_CASE("managed memory serves kernels and the host") {
    const Queue queue;
    if (!queue.device().properties().has_managed_memory)
        return check_error([&] { Buffer<int>{queue, 1, Memory::managed}; }, {"no managed memory"});
    Buffer<int> managed{queue, 3, Memory::managed};
    managed.view()[1] = 20;
    queue.for_each(1, [] SURI_FN(Index, View<int> values) { values[2] = values[1] + 1; }, managed);
    queue.wait();
    CHECK(managed.view()[2] == 21);
}

TEST_CASE("memory outlives the work that any queue had when its buffer died") {
    const Queue owner, user{Mode::async};
    constexpr Index n = 5000;
    Buffer<int> result{owner, n};
    std::optional<Buffer<int>> doomed = upload(owner, counting(n));
    const View<int> from = *doomed, to = result;
    {
        const Gate gate{user};
        user.for_each(n, [=] SURI_FN(Index i) { to[i] = from[i]; });
        doomed.reset();
        const auto successor = filled(owner, n, -1);
        owner.wait();
        CHECK(successor.data() != from.data());
    }
    CHECK_SAME(download(user, result), counting(n));
}

#ifndef SURI_ADDRESS_SANITIZER // under which nothing is cached

TEST_CASE("the pool reuses, trims and keeps to its limit") {
    const Queue queue;
    const Device device = queue.device();
    device.trim();
    constexpr Index bytes = 1 << 20;
    const char* first = filled(queue, bytes, 'a').data();
    queue.wait();
    CHECK(device.memory_usage().cached_bytes == bytes);
    {
        const Buffer<char> second{queue, bytes - 100};
        CHECK(second.data() == first);
        CHECK(device.memory_usage().live_bytes == bytes);
    }
    device.trim();
    CHECK(device.memory_usage().cached_bytes == 0);

    device.set_cache_limit(bytes);
    {
        const Buffer<char> a{queue, bytes}, b{queue, bytes}, c{queue, bytes};
    }
    CHECK(device.memory_usage().cached_bytes == bytes);
    device.set_cache_limit(device.properties().memory_bytes / 4);
    check_error([&] { device.set_cache_limit(-1); }, {"-1"});
}

TEST_CASE("the pool does not pile up buffers of changing sizes") {
    const Queue queue{EACH_MODE};
    queue.device().trim();
    const Index peak_before = queue.device().memory_usage().peak_bytes;
    for (Index megabytes = 8; megabytes < 40; ++megabytes) {
        Buffer<char> buffer{queue, megabytes << 20};
        queue.fill(buffer.subview(0, 100), 'x');
        queue.wait();
    }
    CHECK(queue.device().memory_usage().cached_bytes <= std::max<Index>(peak_before, 40 << 20) + (16 << 20));
}

#endif
