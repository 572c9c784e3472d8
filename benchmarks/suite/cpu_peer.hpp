// SPDX-License-Identifier: MPL-2.0
// The workloads that are plain loops, written once for all CPU peers. A peer P has
//   each(n, body), each(ny, nx, body), each(nz, ny, nx, body), sum<T>(n, term), atomic_add(target, value)
#pragma once

#include "problems.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace bench {

using Key = std::uint32_t;

/// Memory that a side's functions can share.
template <class T>
class HostArray {
public:
    explicit HostArray(Index n) : HostArray(std::vector<T>(static_cast<std::size_t>(n))) {}

    explicit HostArray(const std::vector<T>& values)
        : size_(values.size()),
          memory_(new (alignment) T[size_], [](T* array) { ::operator delete[](array, alignment); }) {
        std::copy(values.begin(), values.end(), memory_.get());
    }

    T* operator*() const { return memory_.get(); }
    std::vector<T> read() const { return {memory_.get(), memory_.get() + size_}; }

private:
    static constexpr std::align_val_t alignment{64};
    std::size_t size_;
    std::shared_ptr<T> memory_;
};

/// The side that calls kernel(out, arrays...) with pointers, and whose result is in `out`.
template <class Kernel, class Out, class... Arrays>
Side host_side(Kernel kernel, Out out, Arrays... arrays) {
    return {[=] { kernel(*out, *arrays...); }, [=] { return digest_of(out.read()); }};
}

template <class T, class Kernel>
Side host_mapping(Index n, Kernel kernel) {
    return host_side(kernel, HostArray<T>{n}, HostArray{input<T>(n)});
}

template <class Sort>
Side host_sort(Index n, Sort sort) {
    const HostArray<Key> keys{n}, original{input<Key>(n)};
    Side side = host_side(sort, keys);
    side.reset = [=] { std::copy_n(*original, n, *keys); };
    return side;
}

template <class Draw>
Side host_normal(Index n, Draw draw) {
    const HostArray<float> out{n};
    return {[=] { draw(*out); }, [=] { return mean_square(out.read()); }};
}

template <class Kernel>
Side host_histogram(Index n, Kernel kernel) {
    return host_side(kernel, HostArray<Key>{256}, HostArray{input<Key>(n, 0, 8)});
}

template <class Kernel>
Side host_product(Index m, Kernel kernel) {
    return host_side(kernel, HostArray<float>{m * m}, HostArray{input<float>(m * m)},
                     HostArray{input<float>(m * m, 1)});
}

template <class Kernel>
Side host_tree_sum(Index blocks, Kernel kernel) {
    return host_side(kernel, HostArray<float>{blocks}, HostArray{input<float>(256 * blocks)});
}

template <class P>
struct Loops {
    static Side triad(Index n) {
        return host_side(
            [=](double* a, double* b, double* c) { P::each(n, [=](Index i) { a[i] = b[i] + 0.4 * c[i]; }); },
            HostArray<double>{n}, HostArray{input<double>(n)}, HostArray{input<double>(n, 1)});
    }

    static Side copy(Index n) {
        return host_mapping<double>(
            n, [=](double* to, double* from) { P::each(n, [=](Index i) { to[i] = from[i]; }); });
    }

    template <class T>
    static Side dot(Index n) {
        const HostArray<T> x{input<T>(n)}, y{input<T>(n, 1)}, result{1};
        return {[=] { **result = P::template sum<T>(n, [a = *x, b = *y](Index i) { return a[i] * b[i]; }); },
                [=] { return **result; }};
    }

    static Side launch(Index n) {
        return host_mapping<float>(
            n, [=](float* y, float* x) { P::each(n, [=](Index i) { y[i] = 2 * x[i] + 1; }); });
    }

    static Side exp_sin(Index n) {
        return host_mapping<float>(n, [=](float* y, float* x) {
            P::each(n, [=](Index i) { y[i] = std::exp(-x[i]) * std::sin(x[i]); });
        });
    }

    static Side stencil(Index n) {
        const Index m = cube_side(n);
        return host_mapping<double>(m * m * m, [=](double* out, double* u) {
            P::each(m - 2, m - 2, m - 2, [=](Index z, Index y, Index x) {
                const Index i = ((z + 1) * m + y + 1) * m + x + 1;
                out[i] = 0.4 * u[i] +
                         0.1 * (u[i - m * m] + u[i + m * m] + u[i - m] + u[i + m] + u[i - 1] + u[i + 1]);
            });
        });
    }

    static Side n_body(Index n) {
        const Index count = square_side(n, 256);
        return host_side(
            [=](float* out, float* b) {
                P::each(count, [=](Index i) {
                    float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
                    for (Index j = 0; j < count; ++j) {
                        const float dx = b[j] - b[i], dy = b[count + j] - b[count + i],
                                    dz = b[2 * count + j] - b[2 * count + i];
                        const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 0.01f),
                                    pull = b[3 * count + j] * inverse * inverse * inverse;
                        ax += pull * dx, ay += pull * dy, az += pull * dz;
                    }
                    out[i] = ax, out[count + i] = ay, out[2 * count + i] = az;
                });
            },
            HostArray<float>{3 * count}, HostArray{input<float>(4 * count)});
    }

    static Side sparse(Index n) {
        const SparseMatrix a{n};
        return host_side(
            [=](double* y, double* x, Index* starts, int* columns, double* values) {
                P::each(n, [=](Index row) {
                    double sum = 0;
                    for (Index k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
                    y[row] = sum;
                });
            },
            HostArray<double>{n}, HostArray{input<double>(n)}, HostArray{a.starts}, HostArray{a.columns},
            HostArray{a.values});
    }

    /// body(to, from, y, x) for the first `used` of the nx columns.
    template <class Body>
    static Side on_grids(Index ny, Index nx, Index used, Body body) {
        return host_mapping<float>(ny * nx, [=](float* to, float* from) {
            P::each(ny, used, [=](Index y, Index x) { body(to, from, y, x); });
        });
    }

    static Side transpose(Index n) {
        const Index m = square_side(n);
        return on_grids(m, m, m, [=](float* to, const float* from, Index y, Index x) {
            to[y * m + x] = from[x * m + y];
        });
    }

    static Side add_coordinates(Index ny, Index nx) {
        return on_grids(ny, nx, nx, [=](float* to, const float* from, Index y, Index x) {
            to[y * nx + x] = from[y * nx + x] + static_cast<float>(static_cast<int>(y + x) & 7);
        });
    }

    static Side strided_copy(Index n) {
        const Index m = square_side(n);
        return on_grids(m, m, m / 2, [=](float* to, const float* from, Index y, Index x) {
            to[y * m + x] = from[y * m + m / 2 + x];
        });
    }

    static Side strided_fill(Index n) {
        const Index m = square_side(n);
        return on_grids(m, m, m / 2, [=](float* to, const float*, Index y, Index x) { to[y * m + x] = 2; });
    }

    static Side cg(Index n) {
        return host_side(
            [=](double* x, double* b, double* r, double* padded, double* q) {
                double* p = padded + 1;
                double rr = P::template sum<double>(n, [=](Index i) { return b[i] * b[i]; });
                P::each(n, [=](Index i) { x[i] = 0, r[i] = p[i] = b[i]; });
                for (int iteration = 0; iteration < cg_iterations && rr > 1e-20; ++iteration) {
                    P::each(n, [=](Index i) { q[i] = banded_product(padded, i); });
                    const double alpha =
                        rr / P::template sum<double>(n, [=](Index i) { return p[i] * q[i]; });
                    P::each(n, [=](Index i) { x[i] += alpha * p[i], r[i] -= alpha * q[i]; });
                    const double next = P::template sum<double>(n, [=](Index i) { return r[i] * r[i]; });
                    const double beta = next / std::exchange(rr, next);
                    P::each(n, [=](Index i) { p[i] = r[i] + beta * p[i]; });
                }
            },
            HostArray<double>{n}, HostArray{input<double>(n)}, HostArray<double>{n}, HostArray<double>{n + 2},
            HostArray<double>{n});
    }

    static Side lattice(Index n) {
        const Index m = square_side(n) + 2;
        const auto field = [m](float* f) {
            return [=](Index q, Index y, Index x) -> float& { return f[(q * m + y) * m + x]; };
        };
        return host_mapping<float>(9 * m * m, [=](float* to, float* from) {
            P::each(m - 2, m - 2,
                    [=](Index y, Index x) { lattice_cell(field(from), field(to), y + 1, x + 1); });
        });
    }

    static Side deposit(Index n) {
        return host_side(
            [=](float* cells, float* position) {
                std::fill_n(cells, deposit_cells, 0.f);
                P::each(n, [=](Index i) {
                    const float place = (position[i] - 0.25f) * (deposit_cells - 2);
                    const auto cell = static_cast<int>(place);
                    P::atomic_add(cells[cell], static_cast<float>(cell + 1) - place);
                    P::atomic_add(cells[cell + 1], place - static_cast<float>(cell));
                });
            },
            HostArray<float>{deposit_cells}, HostArray{input<float>(n)});
    }

    static Side histogram_with_atomics(Index n) {
        return host_histogram(n, [=](Key* bins, Key* keys) {
            std::fill_n(bins, 256, 0);
            P::each(n, [=](Index i) { P::atomic_add(bins[keys[i]], Key{1}); });
        });
    }

    static Side uneven(Index n) {
        return host_side([=](float* out) { P::each(n, [=](Index i) { out[i] = uneven_work(i); }); },
                         HostArray<float>{n});
    }

    static Library streaming(const char* name) {
        return {name,
                {{"triad", triad},
                 {"copy", copy},
                 {"dot", dot<double>},
                 {"dot_float", dot<float>},
                 {"launch", launch},
                 {"exp_sin", exp_sin}}};
    }

    static Library others(const char* name) {
        return {name,
                {{"stencil", stencil},
                 {"n_body", n_body},
                 {"sparse", sparse},
                 {"transpose", transpose},
                 {"two_rows", [](Index n) { return add_coordinates(2, n / 2); }},
                 {"two_columns", [](Index n) { return add_coordinates(n / 2, 2); }},
                 {"strided_copy", strided_copy},
                 {"strided_fill", strided_fill},
                 {"cg", cg},
                 {"lattice", lattice},
                 {"deposit", deposit},
                 {"histogram_with_atomics", histogram_with_atomics},
                 {"uneven", uneven}}};
    }
};

} // namespace bench
