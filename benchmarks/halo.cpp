// SPDX-License-Identifier: MPL-2.0
// A 3-d periodic halo exchange with suri, beside two ways to write it in plain MPI.
// Usage: mpiexec -n 2 halo [--size POINTS]
#include "timing.hpp"

#include <suri/mpi.hpp>

#include <cstdio>
#include <functional>
#include <numeric>

using suri::Index;

namespace {

/// One of the 26 neighbours, and the boxes that go to it and come from it.
struct Link {
    int rank, sizes[3], send_at[3], receive_at[3];
    MPI_Datatype send_type, receive_type;
    std::vector<double> outgoing, incoming;
};

std::vector<Link> links_of(MPI_Comm cube, int side) {
    int grid[3], periodic[3], place[3];
    const int whole[3] = {side, side, side};
    MPI_Cart_get(cube, 3, grid, periodic, place);
    std::vector<Link> links;
    for (int number = 0; number < 27; ++number) {
        if (number == 13) continue;
        Link& link = links.emplace_back();
        const int direction[3] = {number / 9 - 1, number / 3 % 3 - 1, number % 3 - 1};
        int there[3];
        for (int d = 0; d < 3; ++d) {
            there[d] = place[d] + direction[d];
            link.sizes[d] = direction[d] == 0 ? side - 2 : 1;
            link.send_at[d] = direction[d] > 0 ? side - 2 : 1;
            link.receive_at[d] = link.send_at[d] + direction[d];
        }
        MPI_Cart_rank(cube, there, &link.rank);
        MPI_Type_create_subarray(3, whole, link.sizes, link.send_at, MPI_ORDER_C, MPI_DOUBLE,
                                 &link.send_type);
        MPI_Type_create_subarray(3, whole, link.sizes, link.receive_at, MPI_ORDER_C, MPI_DOUBLE,
                                 &link.receive_type);
        MPI_Type_commit(&link.send_type);
        MPI_Type_commit(&link.receive_type);
        link.incoming = link.outgoing =
            std::vector<double>(static_cast<std::size_t>(link.sizes[0] * link.sizes[1] * link.sizes[2]));
    }
    return links;
}

void exchange_plainly(std::vector<Link>& links, MPI_Comm cube, double* field, Index side, bool by_hand) {
    const auto each = [&](const Link& link, const int* at, auto move) {
        for (Index z = 0; z < link.sizes[0]; ++z)
            for (Index y = 0; y < link.sizes[1]; ++y)
                for (Index x = 0; x < link.sizes[2]; ++x)
                    move(field[((at[0] + z) * side + at[1] + y) * side + at[2] + x]);
    };
    MPI_Request requests[52];
    for (int i = 0; i < 26; ++i) {
        Link& link = links[static_cast<std::size_t>(i)];
        const auto count = static_cast<int>(link.outgoing.size());
        by_hand ? MPI_Irecv(link.incoming.data(), count, MPI_DOUBLE, link.rank, 25 - i, cube, &requests[i])
                : MPI_Irecv(field, 1, link.receive_type, link.rank, 25 - i, cube, &requests[i]);
        if (by_hand)
            each(link, link.send_at, [to = link.outgoing.data()](double value) mutable { *to++ = value; });
        by_hand ? MPI_Isend(link.outgoing.data(), count, MPI_DOUBLE, link.rank, i, cube, &requests[26 + i])
                : MPI_Isend(field, 1, link.send_type, link.rank, i, cube, &requests[26 + i]);
    }
    MPI_Waitall(52, requests, MPI_STATUSES_IGNORE);
    for (const Link& link : links)
        if (by_hand)
            each(link, link.receive_at,
                 [from = link.incoming.data()](double& value) mutable { value = *from++; });
}

void run(int points) {
    int count = 0, rank = 0, grid[3] = {};
    const int periodic[3] = {1, 1, 1}, side = points + 2;
    MPI_Comm cube = MPI_COMM_NULL;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Dims_create(count, 3, grid);
    MPI_Cart_create(MPI_COMM_WORLD, 3, grid, periodic, 0, &cube);

    const suri::Queue queue{suri::mpi::device_for_rank<suri::Threads>(MPI_COMM_WORLD)};
    suri::Buffer<double, 3> field{queue, suri::Extent{side, side, side}};
    suri::mpi::Halo<double, 3, suri::Threads> halo{queue, cube, field.extent()};
    std::vector<Link> links = links_of(cube, side);
    const std::function<void()> sides[] = {[&] { halo.exchange(field); },
                                           [&] { exchange_plainly(links, cube, field.data(), side, true); },
                                           [&] { exchange_plainly(links, cube, field.data(), side, false); }};

    std::vector<double> times[3], results[3];
    for (int round = 0; round < 15; ++round) {
        for (int s = 0; s < 3; ++s) {
            std::iota(field.data(), field.data() + field.size(), 1e9 * rank);
            sides[s]();
            results[s].assign(field.data(), field.data() + field.size());
            MPI_Barrier(cube);
            times[s].push_back(bench::seconds_of([&] {
                                   for (int step = 0; step < 20; ++step) sides[s]();
                               }) /
                               20);
        }
    }
    if (results[0] != results[1] || results[0] != results[2])
        throw std::runtime_error{"the exchanges disagree"};
    const double own = bench::median(times[0]), by_hand = bench::median(times[1]),
                 by_type = bench::median(times[2]);
    if (rank == 0)
        std::printf("%d ranks, %d^3 doubles each, %td bytes sent a step: suri %.1f us, packed by hand %.1f "
                    "us, subarray types %.1f us; %.2fx the faster's time\n",
                    count, points, halo.bytes(), 1e6 * own, 1e6 * by_hand, 1e6 * by_type,
                    own / std::min(by_hand, by_type));
}

} // namespace

int main(int argc, char** argv) try {
    MPI_Init(&argc, &argv);
    bench::Options options{argc, argv};
    int points = 128;
    while (options.any_left())
        options.take("--size") ? void(points = static_cast<int>(options.number(1))) : options.reject();
    run(points);
    MPI_Finalize();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
}
