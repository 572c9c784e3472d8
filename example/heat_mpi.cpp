// SPDX-License-Identifier: MPL-2.0
// The 3-d heat equation on a periodic cube that is split among the ranks. Each rank also solves the whole
// cube alone, and checks that its part came out the same.
#include <suri/algorithm/generate.hpp>
#include <suri/algorithm/reduce.hpp>
#include <suri/mpi.hpp>

#include <cstdio>

using suri::Index;
using Extent = suri::Extent<3>;
using Field = suri::Buffer<double, 3>;

namespace {

constexpr Index n = 36, steps = 20;

/// One step for the box of `size` at `corner`.
void update(const suri::Queue<>& queue, suri::View<const double, 3> u, suri::View<double, 3> next,
            Extent corner, Extent size) {
    suri::generate(queue, next.subview(corner, size), [=] SURI_FN(Index z, Index y, Index x) {
        z += corner[0], y += corner[1], x += corner[2];
        return u(z, y, x) + 0.125 * (u(z - 1, y, x) + u(z + 1, y, x) + u(z, y - 1, x) + u(z, y + 1, x) +
                                     u(z, y, x - 1) + u(z, y, x + 1) - 6 * u(z, y, x));
    });
}

/// This rank's part, with its halo. `origin` is set to where it starts in the cube.
Field solve(const suri::Queue<>& queue, MPI_Comm ranks, Extent& origin) {
    int count = 0, rank = 0, grid[3] = {}, periodic[3] = {1, 1, 1}, place[3] = {};
    MPI_Comm cube = MPI_COMM_NULL;
    MPI_Comm_size(ranks, &count);
    MPI_Comm_rank(ranks, &rank);
    MPI_Dims_create(count, 3, grid);
    MPI_Cart_create(ranks, 3, grid, periodic, 0, &cube);
    MPI_Cart_coords(cube, rank, 3, place);
    Extent extent;
    for (int d = 0; d < 3; ++d) {
        origin[d] = n * place[d] / grid[d];
        extent[d] = n * (place[d] + 1) / grid[d] - origin[d] + 2;
    }

    Field now{queue, extent}, next{queue, extent};
    const Extent at = origin;
    suri::generate(queue, now, [=] SURI_FN(Index z, Index y, Index x) {
        return ((at[0] + z) * 7 + (at[1] + y) * (at[2] + x)) % 11;
    });
    suri::mpi::Halo<double, 3> halo{queue, cube, extent};
    for (Index step = 0; step < steps; ++step) {
        // What needs no halo is computed while the messages travel, and the six faces after them.
        halo.start(now);
        update(queue, now, next, {2, 2, 2}, {extent[0] - 4, extent[1] - 4, extent[2] - 4});
        halo.finish(now);
        for (int face = 0; face < 6; ++face) {
            Extent corner{1, 1, 1}, size{extent[0] - 2, extent[1] - 2, extent[2] - 2};
            corner[face / 2] = face % 2 == 0 ? 1 : extent[face / 2] - 2;
            size[face / 2] = 1;
            update(queue, now, next, corner, size);
        }
        std::swap(now, next);
    }
    MPI_Comm_free(&cube);
    return now;
}

Index count_differences() {
    const suri::Queue queue{suri::mpi::device_for_rank(MPI_COMM_WORLD)};
    Extent origin, zero;
    const Field shared = solve(queue, MPI_COMM_WORLD, origin), alone = solve(queue, MPI_COMM_SELF, zero);
    const suri::View<const double, 3> part = shared, whole = alone.subview(origin, shared.extent());
    Index differences[] = {
        suri::transform_reduce(queue, Extent{part.extent(0) - 2, part.extent(1) - 2, part.extent(2) - 2},
                               Index{0}, suri::Plus{}, [=] SURI_FN(Index z, Index y, Index x) {
                                   return part(z + 1, y + 1, x + 1) == whole(z + 1, y + 1, x + 1) ? 0 : 1;
                               })};
    suri::mpi::all_reduce(queue, differences, MPI_SUM, MPI_COMM_WORLD);
    std::printf("%td points differ from one process's, seen from %s\n", differences[0],
                queue.device().name());
    return differences[0];
}

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const Index differences = count_differences();
    MPI_Finalize();
    return differences == 0 ? 0 : 1;
}
