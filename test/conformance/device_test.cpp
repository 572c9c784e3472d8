// SPDX-License-Identifier: MPL-2.0
#include "../support.hpp"

#include <algorithm>

TEST_CASE("the device is listed, and found by its name however it is typed") {
    const Device device;
    const auto all = suri::devices<Backend>();
    CHECK(std::count(all.begin(), all.end(), device) == 1);
    CHECK(suri::find_device<Backend>(device.name()) == device);

    std::string typed = std::string{" "} + device.backend() + " : " + std::to_string(device.index()) + "\t";
    for (char& c : typed) c = c == '_' ? '-' : static_cast<char>(std::toupper(c));
    CHECK(suri::find_device<Backend>(typed) == device);
}

TEST_CASE("a device that does not exist is an error that lists what does") {
    const std::string backend = Device{}.backend();
    check_error([] { suri::find_device<Backend>("cdua"); }, {"\"cdua\"", backend});
    for (const char* index : {":77", ":-1", ":x", ":", ":0:0"})
        check_error([&] { suri::find_device<Backend>(backend + index); }, {backend + index, backend + ":0"});
}

TEST_CASE("properties describe a usable device") {
    const suri::DeviceProperties properties = Device{}.properties();
    CHECK(properties.description[0] != '\0');
    CHECK(properties.compute_units >= 1);
    CHECK(properties.max_block_size == 1024);
    CHECK(properties.max_shared_bytes >= 48 << 10);
    CHECK(properties.memory_bytes > 1 << 20);
}

TEST_CASE("waiting for a device waits for a queue that another thread uses") {
    const Queue queue{EACH_MODE};
    std::atomic<bool> started{false}, finished{false};
    std::thread user{[&] {
        queue.host_task([&] {
            started = true;
            nap();
            finished = true;
        });
    }};
    while (!started) nap(1);
    CHECK((!queue.idle() || finished));
    queue.device().wait();
    CHECK(finished);
    user.join();
}
