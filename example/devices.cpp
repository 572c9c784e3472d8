// SPDX-License-Identifier: MPL-2.0
// Lists the devices that this program can use.
#include <suri/suri.hpp>

#include <cstdio>

int main() {
    const suri::Device chosen;
    bool is_listed = false;
    for (const suri::Device<>& device : suri::devices()) {
        const suri::DeviceProperties& about = device.properties();
        std::printf("%c %-20s %s: %d units, warps of %d, %.1f GiB\n", device == chosen ? '*' : ' ',
                    device.name(), about.description, about.compute_units, about.warp_size,
                    static_cast<double>(about.memory_bytes) / (1 << 30));
        is_listed = is_listed || device == chosen;
    }
    return is_listed ? 0 : 1;
}
