// SPDX-License-Identifier: MPL-2.0
// The workloads that are plain loops, written once for all CPU peers. A peer P has
//   each(n, body), each(ny, nx, body), each(nz, ny, nx, body), whose iterations may share a vector
//   each_task(n, body), each_uneven(n, body), whose iterations do not; sum<T>(n, term), deposit(cells, n,
//   body)
#pragma once

#include "../host_memory.hpp"
#include "../vector_math.hpp"
#include "problems.hpp"

#include <suri/random.hpp>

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

    explicit HostArray(const std::vector<T>& values) : size_(values.size()), memory_(tuned_copy_of(values)) {}

    T* operator*() const { return memory_.get(); }
    std::vector<T> read() const { return {memory_.get(), memory_.get() + size_}; }

private:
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

template <class K = Key, class Sort>
Side host_sort(Index n, Sort sort) {
    const HostArray<K> keys{n}, original{input<K>(n)};
    Side side = host_side(sort, keys);
    side.reset = [=] { std::copy_n(*original, n, *keys); };
    return side;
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

/// Loops over boxes for a peer P: rows are shared out, and each is a vector loop.
template <class P>
struct Rows {
    template <class Body, class... Outer>
    __attribute__((flatten)) static void each_in_row(Index first, Index last, Body body, Outer... outer) {
#pragma omp simd
        for (Index x = first; x < last; ++x) body(outer..., x);
    }

    template <class Body>
    static void each(Index ny, Index nx, Body body) {
        P::each_task(ny, [=](Index y) { each_in_row(0, nx, body, y); });
    }

    template <class Body>
    static void each(Index nz, Index ny, Index nx, Body body) {
        P::each_task(nz, [=](Index z) {
            for (Index y = 0; y < ny; ++y) each_in_row(0, nx, body, z, y);
        });
    }
};

/// The sum of a part of the terms, as a vector loop.
template <class T, class Term>
T sum_between(Index first, Index last, Term term) {
    T total = 0;
#pragma omp simd reduction(+ : total)
    for (Index i = first; i < last; ++i) total += term(i);
    return total;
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
                P::each_task(count, [=](Index i) {
                    const float x = b[i], y = b[count + i], z = b[2 * count + i];
                    float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
                    for (Index j = 0; j < count; ++j) {
                        const float dx = b[j] - x, dy = b[count + j] - y, dz = b[2 * count + j] - z;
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
                P::each_uneven(n, [=](Index row) {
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
        constexpr Index tile = 32;
        return host_mapping<float>(m * m, [=](float* to, float* from) {
            P::each_task((m + tile - 1) / tile, [=](Index band) {
                for (Index left = 0; left < m; left += tile)
                    for (Index y = band * tile; y < std::min((band + 1) * tile, m); ++y)
                        for (Index x = left; x < std::min(left + tile, m); ++x)
                            to[y * m + x] = from[x * m + y];
            });
        });
    }

    static Side add_coordinates(Index ny, Index nx) {
        const auto body = [=](float* to, const float* from, Index y, Index x, Index width) {
            to[y * width + x] = from[y * width + x] + static_cast<float>(static_cast<int>(y + x) & 7);
        };
        // The long dimension is the one to share out and to vectorise.
        return host_mapping<float>(ny * nx, [=](float* to, float* from) {
            if (nx == 2)
                return P::each(ny, [=](Index y) { body(to, from, y, 0, 2), body(to, from, y, 1, 2); });
            for (Index y = 0; y < ny; ++y) P::each(nx, [=](Index x) { body(to, from, y, x, nx); });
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

    static Side deposit(Index n) {
        return host_side(
            [=](float* cells, float* position) {
                std::fill_n(cells, deposit_cells, 0.f);
                P::deposit(cells, n, [=](Index i, auto&& own) {
                    const float place = (position[i] - 0.25f) * (deposit_cells - 2);
                    const auto cell = static_cast<int>(place);
                    own[cell] += static_cast<float>(cell + 1) - place;
                    own[cell + 1] += place - static_cast<float>(cell);
                });
            },
            HostArray<float>{deposit_cells}, HostArray{input<float>(n)});
    }

    /// The same numbers as suri draws, from the same generator.
    static Side normal(Index n) {
        return host_side(
            [=](float* out) {
                P::each(n, [=](Index i) {
                    suri::Random random{1, i};
                    const float radius = std::sqrt(-2 * std::log(1 - random.uniform()));
                    out[i] = radius * std::cos(6.2831853f * random.uniform());
                });
            },
            HostArray<float>{n});
    }

    /// An expert keeps a workspace from step to step, which is the best that a pool can do.
    static Side allocate(Index n) {
        const HostArray<float> workspace{n};
        return {[=] { P::each(n, [values = *workspace](Index i) { values[i] = 1.5f; }); },
                [=] { return (*workspace)[n - 1]; }};
    }

    static Side uneven(Index n) {
        return host_side([=](float* out) { P::each_uneven(n, [=](Index i) { out[i] = uneven_work(i); }); },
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
                 {"normal", normal},
                 {"deposit", deposit},
                 {"allocate", allocate},
                 {"uneven", uneven}}};
    }
};

} // namespace bench
