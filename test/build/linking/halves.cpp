// SPDX-License-Identifier: MPL-2.0
#include <suri/suri.hpp>

bool is_idle(const suri::Queue<>& queue);

#ifdef SURI_CHECK
bool is_idle(const suri::Queue<>& queue) {
    return queue.idle();
}
#else
int main() {
    return is_idle(suri::Queue{}) ? 0 : 1;
}
#endif
