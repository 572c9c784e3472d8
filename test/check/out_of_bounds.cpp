// SPDX-License-Identifier: MPL-2.0
// CTest expects this to fail, and to name the index and the line of the launch.
#include <suri/suri.hpp>

#include <cstdio>

int main() try {
    const suri::Queue queue;
    suri::Buffer<int> buffer{queue, 4};
    const suri::View<int> values = buffer;
    queue.for_each(4, [=] SURI_FN(suri::Index i) { values[i + 1] = 0; });
    queue.wait();
} catch (const suri::Error& error) {
    std::puts(error.what());
    return 1;
}
