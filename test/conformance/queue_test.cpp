// SPDX-License-Identifier: MPL-2.0
#include "../support.hpp"

#include <memory>
#include <stdexcept>

namespace {

void add(const Queue& queue, View<int> values, int amount) {
    queue.for_each(values.size(), [=] SURI_FN(Index i) { values[i] += amount; });
}

void twice(const Queue& queue, View<int> values) {
    queue.for_each(values.size(), [=] SURI_FN(Index i) { values[i] *= 2; });
}

} // namespace

TEST_CASE("kernels, copies and host tasks run in order") {
    const Queue queue{EACH_MODE};
    auto values = filled(queue, 1000, 0);
    Buffer<int> host{queue, 1000, Memory::host};
    std::vector<int> seen;
    for (int round = 0; round < 10; ++round) {
        add(queue, values, 1);
        queue.copy(values, host);
        queue.host_task([&seen, view = host.view(), owned = std::make_unique<int>(10)] {
            seen.push_back(view[999] += *owned);
        });
        queue.copy(host, values);
    }
    queue.wait();
    CHECK_SAME(seen, table<int>(10, [](Index i) { return 11 * (i + 1); }));
    CHECK(queue.idle());
}

TEST_CASE("a blocking queue is idle after each call") {
    const Queue queue{Mode::blocking};
    auto values = filled(queue, 1 << 22, 0);
    add(queue, values, 1);
    CHECK(queue.idle());
}

TEST_CASE("a queue is busy while its last task runs, and events follow") {
    const Queue queue{Mode::async};
    const suri::Event before = queue.record();
    Gate gate{queue};
    gate.wait_until_reached();
    CHECK(!queue.idle());
    const suri::Event after = queue.record();
    before.wait();
    CHECK(before.done());
    CHECK(!after.done());
    nap(30);
    gate.open();
    CHECK(after.seconds_since(before) >= 0.025);
    CHECK(after.done());
}

TEST_CASE("an event outlives its queue, and a queue's end waits for its work") {
    suri::Event<Backend> event;
    CHECK(event.done());
    check_error([&] { event.seconds_since(event); }, {"recorded"});
    bool ran = false;
    {
        const Queue queue{EACH_MODE};
        queue.host_task([&] {
            nap();
            ran = true;
        });
        event = queue.record();
    }
    CHECK(ran);
    CHECK(event.done());
    CHECK(event.seconds_since(event) == 0);
}

TEST_CASE("two queues wait for themselves and for each other in turn") {
    const Queue first{EACH_MODE}, second{EACH_MODE};
    auto values = filled(first, 10000, 0);
    for (int round = 0; round < 10; ++round) {
        if (round % 3 == 0) first.host_task([] { nap(2); });
        add(first, values, 1);
        first.wait_for(first.record());
        second.wait_for(first.record());
        twice(second, values);
        first.wait_for(second.record());
    }
    CHECK_SAME(download(first, values), std::vector<int>(10000, 2046));
}

TEST_CASE("a queue waits for an event of any device") {
    const Queue queue{EACH_MODE};
    for (const Device& device : suri::devices<Backend>()) {
        const Queue other{device, Mode::async};
        int value = 0, seen = 0;
        other.host_task([&] {
            nap(5);
            value = 1;
        });
        queue.wait_for(other.record());
        queue.host_task([&] { seen = value; });
        queue.wait();
        CHECK(seen == 1);
    }
}

TEST_CASE("many threads share a queue") {
    const Queue queue{EACH_MODE};
    auto values = filled(queue, 3000, 0);
    std::vector<std::thread> threads;
    threads.reserve(6);
    for (int t = 0; t < 6; ++t)
        threads.emplace_back([&] {
            for (int i = 1; i <= 50; ++i) {
                add(queue, values, 1);
                if (i % 10 == 0) queue.wait();
            }
        });
    for (std::thread& thread : threads) thread.join();
    CHECK_SAME(download(queue, values), std::vector<int>(3000, 300));
}

TEST_CASE("the first error reaches one waiter once, and the queue goes on") {
    const Queue queue{EACH_MODE};
    auto values = filled(queue, 10, 1);
    const suri::Event before = queue.record();
    queue.host_task([] { throw std::range_error{"first %s"}; });
    queue.host_task([] { throw 2; });
    add(queue, values, 1);
    CHECK_NOTHROW(before.wait());
    try {
        queue.wait();
        FAIL("no error");
    } catch (const suri::Error& error) {
        CHECK(std::string{error.what()}.find("first %s") != std::string::npos);
        CHECK_THROWS_AS(std::rethrow_exception(error.cause()), std::range_error);
    }
    CHECK_SAME(download(queue, values), std::vector<int>(10, 2));

    queue.host_task([] { throw 3; });
    check_error([&] { queue.record().wait(); }, {"no std::exception"});
    queue.host_task([] { throw std::runtime_error{"fourth"}; });
    check_error([&] { queue.device().wait(); }, {"fourth"});
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("a host task may use its own queue and others") {
    const Queue queue{EACH_MODE}, other;
    auto values = filled(queue, 5000, 1);
    queue.host_task([&] {
        add(queue, values, 1);
        queue.wait();
        twice(other, values);
        other.wait();
    });
    add(queue, values, 1);
    CHECK_SAME(download(queue, values), std::vector<int>(5000, 5));
}

TEST_CASE("a host task may hold the last copy of its queue") {
    std::atomic<bool> may_end{false}, ended{false};
    {
        const Queue queue{Mode::async};
        queue.host_task([queue, &may_end] {
            while (!may_end) nap(1);
        });
        queue.host_task([&] { ended = true; });
    }
    CHECK(!ended);
    may_end = true;
    while (!ended) nap(1);
    nap();
}
