// SPDX-License-Identifier: MPL-2.0
// OpenCL on the CPU, whose compiler splits a kernel at its barriers.
#include "../side.hpp"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

namespace bench {
namespace {

constexpr const char* source = R"(
kernel void tree_sum(global float* out, global const float* in) {
    local float partial[256];
    const int t = get_local_id(0);
    partial[t] = in[get_global_id(0)];
    for (int step = 128; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < step) partial[t] += partial[t + step];
    }
    if (t == 0) out[get_group_id(0)] = partial[0];
}

kernel void tiled_product(global float* c, global const float* a, global const float* b) {
    local float tile_a[16][16], tile_b[16][16];
    const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    const int m = get_global_size(0);
    float sum = 0;
    for (int k0 = 0; k0 < m; k0 += 16) {
        tile_a[y][x] = a[row * m + k0 + x];
        tile_b[y][x] = b[(k0 + y) * m + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k) sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * m + column] = sum;
}
)";

Side opencl_side(const char* name, const cl::NDRange& all, const cl::NDRange& group, std::size_t outputs,
                 std::vector<std::vector<float>> inputs) {
    const cl::Context context{CL_DEVICE_TYPE_CPU};
    const cl::CommandQueue queue{context};
    cl::Kernel kernel{cl::Program{context, source, true}, name};
    std::vector<cl::Buffer> buffers{cl::Buffer{context, CL_MEM_WRITE_ONLY, outputs * sizeof(float)}};
    for (auto& values : inputs) buffers.emplace_back(queue, values.begin(), values.end(), true);
    for (cl_uint i = 0; i < buffers.size(); ++i) kernel.setArg(i, buffers[i]);
    return {[=] { queue.enqueueNDRangeKernel(kernel, cl::NullRange, all, group); },
            [=] {
                std::vector<float> values(outputs);
                cl::copy(queue, buffers[0], values.begin(), values.end());
                return digest_of(values);
            },
            [=] { queue.finish(); }};
}

Side tree_sum(Index n) {
    const auto blocks = static_cast<std::size_t>(n + 255) / 256;
    return opencl_side("tree_sum", 256 * blocks, 256, blocks,
                       {input<float>(256 * static_cast<Index>(blocks))});
}

Side tiled_product(Index n) {
    const Index m = square_side(n, 16);
    const auto side = static_cast<std::size_t>(m);
    return opencl_side("tiled_product", {side, side}, {16, 16}, side * side,
                       {input<float>(m * m), input<float>(m * m, 1)});
}

const Library library{"PoCL", {{"opencl_tree_sum", tree_sum}, {"opencl_tiled_product", tiled_product}}};

} // namespace
} // namespace bench
