// SPDX-License-Identifier: MPL-2.0
// Two queues take turns, so that one's copies overlap the other's kernel. Copies return at once only between
// Buffers, which is why the host's data is in one.
#include <suri/suri.hpp>

#include <cstdio>

using suri::Index;

int main() {
    const Index parts = 8, part = 100'000;
    const suri::Queue<> queues[] = {suri::Queue{suri::Mode::async}, suri::Queue{suri::Mode::async}};
    suri::Buffer<int> host{queues[0], parts * part, suri::Memory::host};
    const suri::View<int> values = host;
    for (Index i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i);

    suri::Buffer<int> on_device[] = {{queues[0], part}, {queues[1], part}};
    for (Index p = 0; p < parts; ++p) {
        const suri::Queue<>& queue = queues[p % 2];
        const suri::View<int> data = on_device[p % 2];
        queue.copy(values.subview(p * part, part), data);
        queue.for_each(part, [=] SURI_FN(Index i) { data[i] *= 2; });
        queue.copy(data, values.subview(p * part, part));
    }
    queues[0].device().wait();

    Index wrong = 0;
    for (Index i = 0; i < values.size(); ++i) wrong += values[i] != 2 * i ? 1 : 0;
    std::printf("%td wrong elements on %s\n", wrong, queues[0].device().name());
    return wrong == 0 ? 0 : 1;
}
