// SPDX-License-Identifier: MPL-2.0
#include "../support.hpp"

#include <suri/mpi.hpp>

extern std::atomic<long> allocations;

namespace {

struct World {
    World() {
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        std::atexit([] { MPI_Finalize(); });
    }

    int rank = 0, size = 0;
};

const World& world() {
    static const World one;
    return one;
}

Queue rank_queue(Mode mode = Mode::native) {
    world();
    return {suri::mpi::device_for_rank(MPI_COMM_WORLD), mode};
}

template <int N>
struct Grid {
    explicit Grid(int periodic_dimensions) {
        MPI_Dims_create(world().size, N, ranks);
        for (int d = 0; d < N; ++d) periodic[d] = periodic_dimensions >> d & 1;
        MPI_Cart_create(MPI_COMM_WORLD, N, ranks, periodic, 0, &communicator);
        MPI_Cart_coords(communicator, world().rank, N, place);
    }
    Grid(const Grid&) = delete;
    Grid& operator=(const Grid&) = delete;
    ~Grid() { MPI_Comm_free(&communicator); }

    int ranks[3] = {}, periodic[3] = {}, place[3] = {};
    MPI_Comm communicator = MPI_COMM_NULL;
};

/// Each cell holds its number in the whole grid. After an exchange, so does each halo cell that has an owner.
template <int N>
void check_halo(const Queue& queue, int periodic, Index width) {
    const Grid<N> grid{periodic};
    Extent<N> extent;
    for (int d = 0; d < N; ++d) extent[d] = 3 + d + 2 * width;
    const auto cells = [&](bool with_halo) {
        return table<Index>(extent.size(), [&](Index i) {
            const Extent<N> at = suri::detail::coordinates_of(i, extent);
            Index number = 0;
            for (int d = 0; d < N; ++d) {
                const Index own = 3 + d, all = own * grid.ranks[d],
                            global = own * grid.place[d] + at[d] - width;
                const bool in_halo = at[d] < width || at[d] >= width + own,
                           is_outside = global < 0 || global >= all;
                if (in_halo && (!with_halo || (is_outside && grid.periodic[d] == 0))) return Index{-1};
                number = number * all + (global + all) % all;
            }
            return number;
        });
    };
    Buffer<Index, N> field{queue, extent};
    suri::mpi::Halo<Index, N> halo{queue, grid.communicator, extent, width};
    for (int round = 0; round < 2; ++round) {
        queue.copy(cells(false), field);
        halo.exchange(field);
        INFO(N << " dimensions, periodic " << periodic << ", width " << width);
        CHECK_SAME(download(queue, field), cells(true));
    }
}

} // namespace

TEST_CASE("ranks do not oversubscribe the node") {
    const Device device = rank_queue().device();
    int threads = device.driver().shares_host_memory ? device.properties().compute_units : 1;
    MPI_Allreduce(MPI_IN_PLACE, &threads, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(threads <= std::max<int>(world().size, static_cast<int>(std::thread::hardware_concurrency())));
    if (!std::strchr(std::getenv("SURI_DEVICE"), ':') && device.backend() == std::string{"omp5"})
        CHECK(device.index() ==
              world().rank % suri::detail::BackendEntries::of<Backend>().find("omp5")->device_count());
}

TEST_CASE("halos of every rank, width and periodicity") {
    const Queue queue = rank_queue(GENERATE(Mode::native, Mode::async));
    for (const int periodic : {0, 2, 7}) {
        for (const Index width : {1, 2}) {
            check_halo<1>(queue, periodic, width);
            check_halo<2>(queue, periodic, width);
            check_halo<3>(queue, periodic, width);
        }
    }
}

TEST_CASE("a halo exchange allocates nothing after its first step") {
    const Queue queue = rank_queue();
    const Grid<3> grid{7};
    auto field = filled(queue, Extent{8, 9, 10}, 1.0);
    suri::mpi::Halo<double, 3> halo{queue, grid.communicator, field.extent()};
    halo.exchange(field);
    const Index peak = queue.device().memory_usage().peak_bytes;
    constexpr int steps = 500;
    const long before = allocations;
    for (int step = 0; step < steps; ++step) halo.exchange(field);
    const long during = allocations - before;
    CHECK(queue.device().memory_usage().peak_bytes == peak);
    // The count includes MPI's own occasional allocations, and on other devices those of their runtimes.
    if (queue.device().driver().shares_host_memory) CHECK(during < steps / 2);
}

TEST_CASE("strided views are sent, received and all-reduced in queue order") {
    const Queue queue = rank_queue(EACH_MODE);
    const int rank = world().rank, size = world().size;
    auto grid = filled(queue, Extent{4, 3}, 0);
    queue.host_task([] { nap(5); });
    queue.fill(grid.view().slice<1>(0), rank + 1);
    if (rank % 2 == 1)
        suri::mpi::send(queue, grid.view().slice<1>(0), rank - 1, 7, MPI_COMM_WORLD);
    else
        suri::mpi::receive(queue, grid.view().slice<1>(2), rank + 1 < size ? rank + 1 : MPI_PROC_NULL, 7,
                           MPI_COMM_WORLD);
    suri::mpi::all_reduce(queue, grid.view().slice<1>(0), MPI_SUM, MPI_COMM_WORLD);
    const int received = rank % 2 == 0 && rank + 1 < size ? rank + 2 : 0;
    CHECK_SAME(download(queue, grid), table<int>(12, [&](Index i) {
                   return i % 3 == 0 ? size * (size + 1) / 2 : i % 3 == 2 ? received : 0;
               }));
}

TEST_CASE("errors name the rank, and leave no rank waiting") {
    const Queue queue = rank_queue();
    const int rank = world().rank;
    const std::string me = "rank " + std::to_string(rank);
    auto values = filled(queue, 3 + rank, 1.0);
    check_error([&] { suri::mpi::send(queue, values, 99, 0, MPI_COMM_WORLD); }, {me, "send"});
    check_error([&] { suri::mpi::Halo<int, 2>{queue, MPI_COMM_WORLD, Extent{5, 5}}; }, {me, "Cartesian"});

    const Grid<2> grid{3};
    check_error([&] { suri::mpi::Halo<int, 2>{queue, grid.communicator, Extent{5, rank == 0 ? 2 : 5}}; },
                {me});
    suri::mpi::Halo<int, 2> halo{queue, grid.communicator, Extent{5, 5}};
    auto field = filled(queue, Extent{5, 5}, 0);
    check_error([&] { halo.finish(field); }, {me, "alternate"});
    check_error([&] { halo.start(field.subview({}, Extent{4, 5})); }, {me, "4 x 5"});
    if (world().size == 1) return;

    check_error([&] { suri::mpi::Halo<int, 2>{queue, grid.communicator, Extent{5 + rank, 5 + rank}}; },
                {me, "does not fit"});
    check_error([&] { suri::mpi::all_reduce(queue, values, MPI_SUM, MPI_COMM_WORLD); }, {me, "from 24"});
    if (rank == 1) suri::mpi::send(queue, values, 0, 0, MPI_COMM_WORLD);
    if (rank == 0)
        check_error([&] { suri::mpi::receive(queue, values, 1, 0, MPI_COMM_WORLD); },
                    {"rank 0 expected 24", "rank 1 sent 32"});
    CHECK_SAME(download(queue, values), std::vector<double>(unsigned_size(3 + rank), 1.0));
}
