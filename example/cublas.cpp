// SPDX-License-Identifier: MPL-2.0
// cuBLAS on a suri queue, in order with suri's own work.
#include <suri/suri.hpp>

#include <cstdio>
#include <cublas_v2.h>

int main() {
    const int n = 1000;
    const suri::Queue<suri::Cuda> queue;
    suri::Buffer<float> x{queue, n}, y{queue, n};
    queue.fill(x, 2);
    queue.fill(y, 1);

    cublasHandle_t blas = nullptr;
    const float a = 3;
    const bool called = cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS &&
                        cublasSetStream(blas, queue.native()) == CUBLAS_STATUS_SUCCESS &&
                        cublasSaxpy(blas, n, &a, x.data(), 1, y.data(), 1) == CUBLAS_STATUS_SUCCESS;
    queue.for_each(n, [] SURI_FN(suri::Index i, suri::View<float> values) { values[i] *= 10; }, y);

    std::vector<float> result(n);
    queue.copy(y, result);
    cublasDestroy(blas);
    const bool right = called && result == std::vector<float>(n, 70.f);
    std::printf("%s on %s\n", right ? "right" : "WRONG", queue.device().name());
    return right ? 0 : 1;
}
