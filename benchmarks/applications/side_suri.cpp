// SPDX-License-Identifier: MPL-2.0
// Built twice: as element kernels, and with BENCH_SIMD as SIMD kernels. The kernels are lambdas, as users'
// are.
#include "register.hpp"

namespace bench {

#ifdef BENCH_SIMD
using Last = suri::SimdIndex;
constexpr const char* form = "SIMD";
#else
using Last = Index;
constexpr const char* form = "as written";
#endif

inline namespace BENCH_SIDE {

struct Suri {
    static const suri::Queue<>& queue() {
        static const suri::Queue<> only;
        return only;
    }

    template <class T, int N>
    static auto upload(const Extent<N>& extent, const std::vector<T>& values) {
        const auto buffer = std::make_shared<suri::Buffer<T, N>>(queue(), extent);
        queue().copy(values, *buffer);
        return std::pair{buffer, buffer->view()};
    }

    template <class T, int N>
    static std::vector<T> download(const View<T, N>& view) {
        std::vector<T> values(static_cast<std::size_t>(view.size()));
        queue().copy(view, values);
        return values;
    }

    template <bool IsUneven, class Kernel>
    static void run(Extent<1> extent, Kernel kernel) {
        queue().for_each(extent, [=] SURI_FN(Last x) { kernel(x); });
    }

    template <bool IsUneven, class Kernel>
    static void run(Extent<2> extent, Kernel kernel) {
        queue().for_each(extent, [=] SURI_FN(Index y, Last x) { kernel(y, x); });
    }

    template <bool IsUneven, class Kernel>
    static void run(Extent<3> extent, Kernel kernel) {
        queue().for_each(extent, [=] SURI_FN(Index z, Index y, Last x) { kernel(z, y, x); });
    }

    static void finish() { queue().wait(); }
};

const Library library = all_kernels<Suri>(form);

} // namespace BENCH_SIDE
} // namespace bench
