// SPDX-License-Identifier: MPL-2.0
#include "stream.hpp"

#include <suri/algorithm/generate.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/suri.hpp>

namespace babelstream {

template <class T>
class SuriStream final : public Stream<T> {
public:
    SuriStream(Index n, const char* device)
        : queue_(suri::find_device(device)), arrays_{{queue_, n}, {queue_, n}, {queue_, n}} {}

    const char* name() const override { return "suri"; }

    void fill(T a, T b, T c) override {
        queue_.fill(arrays_[0], a);
        queue_.fill(arrays_[1], b);
        queue_.fill(arrays_[2], c);
        queue_.wait();
    }

    T run(Kernel kernel) override {
        const suri::View<T> a = arrays_[0], b = arrays_[1], c = arrays_[2];
        constexpr auto s = static_cast<T>(scalar);
        switch (kernel) {
        case Kernel::copy:
            suri::generate(queue_, c, [=] SURI_FN(Index i) { return a[i]; });
            break;
        case Kernel::mul:
            suri::generate(queue_, b, [=] SURI_FN(Index i) { return s * c[i]; });
            break;
        case Kernel::add:
            suri::generate(queue_, c, [=] SURI_FN(Index i) { return a[i] + b[i]; });
            break;
        case Kernel::triad:
            suri::generate(queue_, a, [=] SURI_FN(Index i) { return b[i] + s * c[i]; });
            break;
        case Kernel::nstream:
            queue_.for_each(a.size(), [=] SURI_FN(Index i) { a[i] += b[i] + s * c[i]; });
            break;
        case Kernel::dot:
            return suri::transform_reduce(queue_, a.size(), T{}, suri::Plus{},
                                          [=] SURI_FN(Index i) { return a[i] * b[i]; });
        }
        queue_.wait();
        return 0;
    }

    std::vector<T> read(int array) override {
        std::vector<T> values(static_cast<std::size_t>(arrays_[array].size()));
        queue_.copy(arrays_[array], values);
        return values;
    }

private:
    suri::Queue<> queue_;
    suri::Buffer<T> arrays_[3];
};

template <class T>
std::unique_ptr<Stream<T>> make_suri_stream(Index n, const char* device) {
    return std::make_unique<SuriStream<T>>(n, device);
}

template std::unique_ptr<Stream<float>> make_suri_stream(Index, const char*);
template std::unique_ptr<Stream<double>> make_suri_stream(Index, const char*);

} // namespace babelstream
