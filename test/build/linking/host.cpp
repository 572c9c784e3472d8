// SPDX-License-Identifier: MPL-2.0
// Loads two libraries that each have a copy of suri, and unloads one again and again.
#include <suri/graph.hpp>
#include <suri/suri.hpp>

#include <dlfcn.h>

namespace {

bool launches_are_recorded(void* library) {
    const auto add_one =
        reinterpret_cast<void (*)(const suri::Queue<>&, const suri::View<int>&)>(dlsym(library, "add_one"));
    const suri::Queue queue;
    suri::Buffer<int> count{queue, 1};
    queue.fill(count, 0);
    const suri::Graph graph{queue, [&] { add_one(queue, count); }};
    for (int i = 0; i < 3; ++i) graph.replay();
    queue.wait();
    return count.data()[0] == 3;
}

bool queued_work_holds_memory(void* library) {
    const auto fill_later =
        reinterpret_cast<void (*)(const suri::View<int>*, const int*)>(dlsym(library, "fill_later"));
    const suri::Queue queue;
    int may_start = 0;
    {
        suri::Buffer<int> dying{queue, 1000};
        const suri::View<int> view = dying;
        fill_later(&view, &may_start);
    }
    suri::Buffer<int> next{queue, 1000};
    queue.fill(next, 2);
    suri::atomic_store(may_start, 1);
    fill_later(nullptr, nullptr);
    return next.data()[0] == 2;
}

} // namespace

int main(int, char** argv) {
    const suri::Queue queue{suri::Mode::async};
    const auto works = [&](void* library) {
        const auto count = reinterpret_cast<int (*)(const suri::Queue<>*)>(dlsym(library, "count_to_1000"));
        return count && count(nullptr) == 1000 && count(&queue) == 1000;
    };
    void* const kept = dlopen(argv[2], RTLD_NOW);
    for (int round = 0; round < 5; ++round) {
        void* const unloaded = dlopen(argv[1], RTLD_NOW);
        if (!kept || !unloaded || !works(unloaded) || !works(kept) || dlclose(unloaded) != 0) return 1;
        if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) return std::puts("the library was not unloaded"), 1;
        if (!works(kept)) return 1;
    }
    if (!launches_are_recorded(kept)) return std::puts("a launch escaped the recording"), 1;
    if (!queued_work_holds_memory(kept)) return std::puts("memory was reused under queued work"), 1;
}
