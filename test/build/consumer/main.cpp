// SPDX-License-Identifier: MPL-2.0
#include <suri/suri.hpp>

// The project's C++ flags define ANSWER. They must reach this file whichever compiler builds it.
#ifndef ANSWER
#define ANSWER 0
#endif

int main() {
    suri::Queue queue;
    suri::Buffer<int> buffer{queue, 1};
    queue.for_each(1, [] SURI_FN(suri::Index i, suri::View<int> out) { out[i] = ANSWER; }, buffer);
    int answer[1] = {};
    queue.copy(buffer, answer);
    std::printf("%d with %s\n", answer[0], suri::Any::entries[0].name);
}
