// SPDX-License-Identifier: MPL-2.0
// Loads two libraries that each have a suri of their own, and unloads one again and again.
#include <suri/suri.hpp>

#include <dlfcn.h>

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
}
