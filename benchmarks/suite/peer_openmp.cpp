// SPDX-License-Identifier: MPL-2.0
// Plain OpenMP, and a plain worker thread for the asynchronous queue.
#include "cpu_peer.hpp"

#include <condition_variable>
#include <mutex>
#include <numeric>
#include <omp.h>
#include <random>
#include <thread>

namespace bench {
namespace {

struct OpenMp {
    template <class Body>
    static void each(Index n, Body body) {
#pragma omp parallel for firstprivate(body)
        for (Index i = 0; i < n; ++i) body(i);
    }

    template <class Body>
    static void each(Index ny, Index nx, Body body) {
        each(ny, [=](Index y) {
            for (Index x = 0; x < nx; ++x) body(y, x);
        });
    }

    template <class Body>
    static void each(Index nz, Index ny, Index nx, Body body) {
        each(nz, ny, [=](Index z, Index y) {
            for (Index x = 0; x < nx; ++x) body(z, y, x);
        });
    }

    template <class T, class Term>
    static T sum(Index n, Term term) {
        T total = 0;
#pragma omp parallel for simd reduction(+ : total) firstprivate(term)
        for (Index i = 0; i < n; ++i) total += term(i);
        return total;
    }

    template <class T>
    static void atomic_add(T& target, T value) {
#pragma omp atomic
        target += value;
    }
};

Side normal(Index n) {
    return host_normal(n, [=](float* out) {
#pragma omp parallel
        {
            std::mt19937 generator{static_cast<unsigned>(omp_get_thread_num())};
            std::normal_distribution<float> distribution;
#pragma omp for
            for (Index i = 0; i < n; ++i) out[i] = distribution(generator);
        }
    });
}

Side tiled_product(Index n) {
    const Index m = square_side(n, 16);
    return host_product(m, [=](float* c, const float* a, const float* b) {
        OpenMp::each(m / 16, m / 16, [=](Index by, Index bx) {
            float tile_a[16][16], tile_b[16][16], sum[16][16] = {};
            for (Index k0 = 0; k0 < m; k0 += 16) {
                for (Index y = 0; y < 16; ++y)
                    for (Index x = 0; x < 16; ++x)
                        tile_a[y][x] = a[(16 * by + y) * m + k0 + x],
                        tile_b[y][x] = b[(k0 + y) * m + 16 * bx + x];
                for (Index y = 0; y < 16; ++y)
#pragma omp simd
                    for (Index x = 0; x < 16; ++x)
                        for (int k = 0; k < 16; ++k) sum[y][x] += tile_a[y][k] * tile_b[k][x];
            }
            for (Index y = 0; y < 16; ++y) std::copy_n(sum[y], 16, c + (16 * by + y) * m + 16 * bx);
        });
    });
}

Side tree_sum(Index n) {
    const Index blocks = (n + 255) / 256;
    return host_tree_sum(blocks, [=](float* out, const float* in) {
        OpenMp::each(blocks, [=](Index block) {
            float partial[256];
            std::copy_n(in + 256 * block, 256, partial);
            for (int step = 128; step > 0; step /= 2)
                for (int t = 0; t < step; ++t) partial[t] += partial[t + step];
            out[block] = partial[0];
        });
    });
}

Side histogram(Index n) {
    return host_histogram(n, [=](Key* bins, const Key* keys) {
        std::fill_n(bins, 256, 0);
#pragma omp parallel for reduction(+ : bins[ : 256])
        for (Index i = 0; i < n; ++i) ++bins[keys[i]];
    });
}

/// Each thread sums its part, and then scans it from the sum of the parts before.
Side scan(Index n) {
    return host_mapping<Key>(n, [=](Key* out, const Key* in) {
        std::vector<Key> sums(static_cast<std::size_t>(omp_get_max_threads()));
#pragma omp parallel
        {
            const Index part = omp_get_thread_num(), begin = n * part / omp_get_num_threads(),
                        end = n * (part + 1) / omp_get_num_threads();
            sums[static_cast<std::size_t>(part)] = std::accumulate(in + begin, in + end, Key{});
#pragma omp barrier
            std::inclusive_scan(in + begin, in + end, out + begin, std::plus{},
                                std::accumulate(sums.begin(), sums.begin() + part, Key{}));
        }
    });
}

Side allocate(Index n) {
    const HostArray<float> last{1};
    return {[=] {
                const std::unique_ptr<float[]> memory{new float[static_cast<std::size_t>(n)]};
                OpenMp::each(n, [values = memory.get()](Index i) { values[i] = 1.5f; });
                **last = memory.get()[n - 1];
            },
            [=] { return **last; }};
}

class Worker {
public:
    Worker() = default;
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() {
        run_and_wait([this] { stop_ = true; });
    }

    void run_and_wait(std::function<void()> task) {
        std::unique_lock lock{mutex_};
        task_ = std::move(task);
        changed_.notify_all();
        changed_.wait(lock, [&] { return !task_; });
    }

private:
    void work() {
        for (std::unique_lock lock{mutex_}; !stop_; changed_.notify_all()) {
            changed_.wait(lock, [&] { return static_cast<bool>(task_); });
            std::exchange(task_, nullptr)();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::function<void()> task_;
    bool stop_ = false;
    std::jthread thread_{[this] { work(); }};
};

Side launch_async(Index n) {
    return host_mapping<float>(n, [n, worker = std::make_shared<Worker>()](float* y, const float* x) {
        worker->run_and_wait([=] {
            for (Index i = 0; i < n; ++i) y[i] = 2 * x[i] + 1;
        });
    });
}

const Library libraries[] = {
    Loops<OpenMp>::streaming("OpenMP"),
    Loops<OpenMp>::others("OpenMP"),
    {"OpenMP",
     {{"normal", normal},
      {"tiled_product", tiled_product},
      {"tree_sum", tree_sum},
      {"histogram", histogram},
      {"scan", scan},
      {"allocate", allocate}}},
    {"std::thread", {{"launch_async", launch_async}}},
    {"std::sort",
     {{"sort", [](Index n) { return host_sort(n, [=](Key* keys) { std::sort(keys, keys + n); }); }}}},
};

} // namespace
} // namespace bench
