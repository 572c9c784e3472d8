// SPDX-License-Identifier: MPL-2.0
// Plumbing for the CUDA twins.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

namespace bench {

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

inline void wait_for_gpu() {
    check(cudaGetLastError());
    check(cudaStreamSynchronize(nullptr));
}

inline unsigned blocks_of(std::ptrdiff_t n, std::ptrdiff_t size) {
    return static_cast<unsigned>((n + size - 1) / size);
}

/// Device memory that its copies share.
template <class T>
class CudaArray {
public:
    explicit CudaArray(std::ptrdiff_t n) : size_(static_cast<std::size_t>(n)) {
        T* memory = nullptr;
        check(cudaMalloc(&memory, size_ * sizeof(T)));
        memory_.reset(memory, cudaFree);
    }

    explicit CudaArray(const std::vector<T>& values) : CudaArray(static_cast<std::ptrdiff_t>(values.size())) {
        write(values);
    }

    T* get() const { return memory_.get(); }
    std::size_t bytes() const { return size_ * sizeof(T); }
    void write(const std::vector<T>& values) const {
        check(cudaMemcpy(get(), values.data(), size_ * sizeof(T), cudaMemcpyDefault));
    }

    std::vector<T> read() const {
        std::vector<T> values(size_);
        check(cudaMemcpy(values.data(), get(), size_ * sizeof(T), cudaMemcpyDefault));
        return values;
    }

private:
    std::size_t size_;
    std::shared_ptr<T> memory_;
};

} // namespace bench
