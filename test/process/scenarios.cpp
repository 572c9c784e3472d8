// SPDX-License-Identifier: MPL-2.0
// Behaviour that needs a process of its own. The argument names the scenario; CTest checks the output.
#include <suri/suri.hpp>

#include <atomic>
#include <cstdlib>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#ifdef __linux__
#include <sys/resource.h>
#include <sys/wait.h>
#endif

using suri::Index;

extern std::atomic<long> allocations;

namespace {

void require(bool condition, const char* what) {
    if (!condition) throw std::runtime_error{what};
}

struct Increment {
    SURI_FN void operator()(Index i, suri::View<int> values) const { ++values[i]; }
};

void check_a_launch(const suri::Queue<>& queue) {
    suri::Buffer<int> buffer{queue, 100000};
    queue.fill(buffer, 1);
    queue.for_each(buffer.size(), Increment{}, buffer);
    std::vector<int> result(100000);
    queue.copy(buffer, result);
    require(result == std::vector<int>(100000, 2), "wrong result");
}

void describe_device() {
    const suri::Queue queue;
    check_a_launch(queue);
    std::printf("%s with %d units\n", queue.device().name(), queue.device().properties().compute_units);
}

// Made before suri's own state, and so destroyed after it has shut down.
std::optional<suri::Buffer<int>> early_buffer;
std::optional<suri::Queue<>> early_queue;
const struct LastUser {
    ~LastUser() {
        if (early_queue) check_a_launch(*early_queue);
    }
} last_user;

void static_lifetimes() {
    early_buffer.emplace(early_queue.emplace(suri::Mode::async), 1000);
    static const suri::Queue queue;
    static suri::Buffer<int> buffer{queue, 1 << 20};
    queue.fill(buffer, 1);
    std::thread{[] {
        thread_local const suri::Queue own{suri::Mode::async};
        thread_local suri::Buffer<int> scratch{own, 1 << 20};
        own.fill(scratch, 2);
    }}.join();
    early_queue->fill(*early_buffer, 3);
}

void uncollected_error() {
    suri::Queue{}.host_task([] { throw std::runtime_error{"nobody waits"}; });
}

void launches_do_not_allocate() {
    for (const suri::Mode mode : {suri::Mode::native, suri::Mode::async}) {
        const suri::Queue queue{mode};
        suri::Buffer<int> buffer{queue, 1024};
        queue.fill(buffer, 0);
        queue.wait();
        const long before = allocations;
        require(before > 0, "allocations are not being counted");
        for (int i = 0; i < 1000; ++i) {
            queue.for_each(1024, Increment{}, buffer);
            queue.wait();
        }
        require(allocations == before, "a launch allocated");
    }
}

#ifdef __linux__

void fork_after_start() {
    const suri::Queue<> native, async{suri::Mode::async};
    check_a_launch(native);
    check_a_launch(async);
    const pid_t child = fork();
    check_a_launch(native);
    check_a_launch(async);
    if (child == 0) return;
    int status = 1;
    waitpid(child, &status, 0);
    require(status == 0, "the child failed");
}

void one_allowed_cpu() {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    require(sched_setaffinity(0, sizeof one, &one) == 0, "cannot set the affinity");
    describe_device();
}

void address_space_limit() {
    const suri::Queue queue;
    check_a_launch(queue);
    const rlimit limit{rlim_t{1} << 30, rlim_t{1} << 30};
    require(setrlimit(RLIMIT_AS, &limit) == 0, "cannot set the limit");
    // The second fits only once the pool has let go of the first.
    for (const Index megabytes : {600, 700}) const suri::Buffer<char> fits{queue, megabytes << 20};
    try {
        const suri::Buffer<char> too_large{queue, Index{1500} << 20};
    } catch (const suri::Error& error) {
        std::puts(error.what());
    }
    check_a_launch(queue);
}

rusage usage() {
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    return used;
}

void peak_memory() {
    const suri::Queue queue;
    constexpr Index largest = 120 << 20;
    for (Index bytes = largest; bytes > 1 << 20; bytes = bytes * 3 / 4) {
        suri::Buffer<char> a{queue, bytes}, b{queue, bytes};
        queue.fill(a, 1);
        queue.copy(a, b);
    }
    std::printf("peak %ld KiB for %td KiB of buffers\n", usage().ru_maxrss, 2 * largest >> 10);
    require(usage().ru_maxrss << 10 <= 2 * largest * 105 / 100 + (32 << 20), "the peak is too high");
}

void idle_threads_sleep() {
    const suri::Queue queue{suri::Mode::async};
    check_a_launch(queue);
    for (int tries = 0; tries < 100; ++tries) {
        const auto busy_microseconds = [] {
            const rusage used = usage();
            return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec +
                   used.ru_stime.tv_usec;
        };
        const long before = busy_microseconds();
        usleep(100000);
        if (busy_microseconds() - before < 2000) return;
    }
    require(false, "idle threads keep running");
}

#endif

} // namespace

int main(int, char** argv) try {
    const std::map<std::string, void (*)()> scenarios{
        {"describe_device", describe_device},         {"static_lifetimes", static_lifetimes},
        {"uncollected_error", uncollected_error},     {"launches_do_not_allocate", launches_do_not_allocate},
#ifdef __linux__
        {"fork_after_start", fork_after_start},       {"one_allowed_cpu", one_allowed_cpu},
        {"address_space_limit", address_space_limit}, {"peak_memory", peak_memory},
        {"idle_threads_sleep", idle_threads_sleep},
#endif
    };
    scenarios.at(argv[1])();
} catch (const std::exception& error) {
    std::printf("failed: %s\n", error.what());
    return 1;
}
