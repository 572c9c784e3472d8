// SPDX-License-Identifier: MPL-2.0
// Writes a field as a picture, in a format that needs no library.
#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

/// A BMP file of `width` columns, in which 0 is black and 1 is white-hot.
inline void write_picture(const std::string& path, const std::vector<double>& values, std::size_t width) {
    std::ofstream file{path, std::ios::binary};
    const auto put = [&](std::size_t word) {
        for (int byte = 0; byte < 4; ++byte) file.put(static_cast<char>(word >> 8 * byte));
    };
    file << "BM";
    constexpr std::size_t header_bytes = 54, info_bytes = 40, one_plane_of_32_bits = 0x200001, none = 0;
    for (const std::size_t word :
         {header_bytes + 4 * values.size(), none, header_bytes, info_bytes, width, values.size() / width,
          one_plane_of_32_bits, none, none, none, none, none, none})
        put(word);
    for (const double value : values) {
        const auto channel = [&](int onset) {
            return static_cast<std::size_t>(255 * std::clamp(3 * value - onset, 0.0, 1.0));
        };
        put(channel(0) << 16 | channel(1) << 8 | channel(2));
    }
    if (!file.flush()) throw std::runtime_error{"cannot write " + path};
}
