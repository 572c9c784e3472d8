// SPDX-License-Identifier: MPL-2.0
// What SURI_CHECK does at each access through a View. Without it, none of this exists.
#pragma once

#include <suri/core/extent.hpp>
#include <suri/core/space.hpp>

#include <cstdlib>

#ifdef SURI_CHECKS_HOST

namespace suri::inline SURI_ABI::detail {

struct Access {
    const void* address;
    Index bytes;
    bool may_write; ///< a View hands out a reference, so reads and writes look alike
    bool is_scalar;
    const Index* at;
    int rank;

    Message index() const { return describe(at, rank, ", "); }
};

/// Judges accesses: there is one for each Buffer, and on `fiber` one for each block.
class Watcher {
public:
    virtual void on_access(const Access& access, const Space* space) = 0;
    /// The latest access to this address was atomic. With `orders`, it or a fence may also order others.
    virtual void on_atomic(const void*, bool /*orders*/) {}

protected:
    ~Watcher() = default;
};

/// Which part of a kernel is running.
struct Place {
    const Index* element = nullptr;
    const Index* block = nullptr;
    const Index* thread = nullptr;
    int rank = 0;
};

/// What the calling thread is doing.
struct Doing {
    bool is_kernel = false;
    Index queued_at =
        0; ///< on a clock that ticks when work is queued or a Buffer dies; 0 outside queued work
    const Place* place = nullptr;
    Watcher* block_watcher = nullptr;
    int lane = 0;
};

inline thread_local Doing doing;

class PlaceScope {
public:
    explicit PlaceScope(const Place& place) : place_(place) { doing.place = &place_; }
    PlaceScope(const PlaceScope&) = delete;
    PlaceScope& operator=(const PlaceScope&) = delete;
    ~PlaceScope() { doing.place = outer_; }

private:
    const Place place_;
    const Place* const outer_ = doing.place;
};

/// While one lives, errors name the element of this lane of a SIMD kernel, and not that of the first.
struct LaneScope : Immovable {
    explicit LaneScope(int lane) { doing.lane = lane; }
    ~LaneScope() { doing.lane = 0; }
};

/// The queue adds the launch's file and line.
[[noreturn]] SURI_COLD inline void fail_check(const Message& fault) {
    const Place* place = doing.place;
    if (!place) fail("check: %s", fault.c_str());
    const auto text = [&](const Index* at) {
        return at ? describe(at, place->rank, ", ") : Message{}.add("any");
    };
    if (const int last = place->rank - 1; place->element)
        fail("check: %s, in element (%s%s%td)", fault.c_str(), describe(place->element, last, ", ").c_str(),
             last > 0 ? ", " : "", place->element[last] + doing.lane);
    fail("check: %s, in block (%s), thread (%s)", fault.c_str(), text(place->block).c_str(),
         text(place->thread).c_str());
}

/// Marks Views that host code made over its own memory, which a GPU could not read.
inline const Space* host_only_space() {
    static struct HostOnly final : Watcher {
        void on_access(const Access& access, const Space*) override {
            if (doing.is_kernel)
                fail_check(Message{}.add(
                    "a kernel uses index (%s) of a View of host memory (Device::wrap allows that on a CPU)",
                    access.index().c_str()));
        }
    } watcher;
    static const Space space{nullptr, Memory::host, false, &watcher, "a View of host memory"};
    return &space;
}

} // namespace suri::inline SURI_ABI::detail

#endif

#ifdef SURI_CHECK

namespace suri::inline SURI_ABI::detail {

template <int N>
SURI_HOST_DEVICE void fail_bounds(const Extent<N>& at, const Extent<N>& extent,
                                  [[maybe_unused]] const Space* space) {
#ifdef SURI_CHECKS_THIS_PASS
    const bool names_buffer = space && space->origin;
    fail_check(Message{}.add("index (%s) is outside the extent %s%s%s", describe(at.values, N, ", ").c_str(),
                             describe(extent).c_str(), names_buffer ? " of " : "",
                             names_buffer ? space->origin : ""));
#else
    for (int d = 0; d < N; ++d) {
        if (at[d] >= 0 && at[d] < extent[d]) continue;
        const auto index = static_cast<long long>(at[d]), size = static_cast<long long>(extent[d]);
#ifdef SURI_GPU_PASS
        printf("suri: check: index %lld in dimension %d is outside the extent %lld, in CUDA-order block (%u, "
               "%u, %u), thread (%u, %u, %u)\n",
               index, d, size, unsigned{blockIdx.x}, unsigned{blockIdx.y}, unsigned{blockIdx.z},
               unsigned{threadIdx.x}, unsigned{threadIdx.y}, unsigned{threadIdx.z});
#else
        printf("suri: check: index %lld in dimension %d is outside the extent %lld\n", index, d, size);
#endif
    }
#if defined(__CUDA_ARCH__)
    __trap();
#elif defined(SURI_GPU_PASS)
    __builtin_trap();
#else
    abort();
#endif
#endif
}

template <int N>
SURI_HOST_DEVICE SURI_INLINE void check_bounds(const Extent<N>& at, const Extent<N>& extent,
                                               const Space* space) {
    bool inside = true;
    for (int d = 0; d < N; ++d)
        inside &= static_cast<unsigned long long>(at[d]) < static_cast<unsigned long long>(extent[d]);
    if (!inside) fail_bounds(Extent<N>{at}, Extent<N>{extent}, space);
}

template <class T, int N>
SURI_HOST_DEVICE SURI_INLINE void check_access([[maybe_unused]] T* element,
                                               [[maybe_unused]] const Extent<N>& at,
                                               [[maybe_unused]] const Space* space) {
#ifdef SURI_CHECKS_THIS_PASS
    const bool is_watched = space && space->watcher && !(doing.is_kernel && space->watcher_trusts_kernels());
    if (!is_watched && !doing.block_watcher) return;
    const Extent<N> index = at;
    const Access access{element, sizeof(T), !std::is_const_v<T>, std::is_scalar_v<T>, index.values, N};
    if (is_watched) space->watcher->on_access(access, space);
    if (doing.block_watcher) doing.block_watcher->on_access(access, space);
#endif
}

} // namespace suri::inline SURI_ABI::detail

#endif
