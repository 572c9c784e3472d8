// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/kernel/block_context.hpp>
#include <suri/kernel/position.hpp>

namespace suri::inline SURI_ABI {

/// One T for each thread of a block, kept from phase to phase: a register on a GPU, an array on a CPU.
template <class T, int Threads>
class PerThread {
public:
    template <int N>
    SURI_HOST_DEVICE SURI_INLINE T& operator[](const Position<N>& thread) {
        return values_[slot(thread.rank())];
    }

    template <int N>
    SURI_HOST_DEVICE SURI_INLINE const T& operator[](const Position<N>& thread) const {
        return values_[slot(thread.rank())];
    }

private:
    template <int...>
    friend class Block;

#ifdef SURI_GPU_PASS
    enum : int { slots = 1 };
#else
    enum : int { slots = Threads };
#endif
    SURI_HOST_DEVICE static constexpr Index slot(Index rank) { return slots == 1 ? 0 : rank; }

    alignas(slots > 1 && alignof(T) < 64 ? 64 : alignof(T)) T values_[static_cast<unsigned>(slots)];
};

/// The first parameter of a block kernel.
template <int... Sizes>
class Block {
    enum : int { N = sizeof...(Sizes) };

public:
    SURI_HOST_DEVICE static constexpr int rank() { return N; }
    SURI_HOST_DEVICE static constexpr int threads() { return (Sizes * ...); }

    /// For a caller that runs all threads of the block, or on a GPU its own.
    SURI_HOST_DEVICE Block(const Extent<N>& blocks, const Extent<N>& index)
        : blocks_(blocks), index_(index) {}

    /// For one of several callers that share the threads out, and meet after each phase.
    Block(const Extent<N>& blocks, const Extent<N>& index, detail::BlockContext& team)
        : blocks_(blocks), index_(index), team_(&team), first_(team.rank() * threads() / team.size),
          last_((team.rank() + 1) * threads() / team.size) {}

    /// The block's index in the grid.
    SURI_HOST_DEVICE Index index(int d = 0) const { return index_[d]; }
    SURI_HOST_DEVICE Index blocks(int d = 0) const { return blocks_[d]; }
    SURI_HOST_DEVICE static constexpr Index size(int d = 0) { return Extent<N>{Sizes...}[d]; }

    /// A phase: calls `phase(Position<N>)` for each thread, and ends in a barrier.
    template <class Phase>
    SURI_FN SURI_INLINE void for_each_thread(Phase&& phase) const {
#ifdef SURI_GPU_PASS
        phase(position(static_cast<int>(threadIdx.x)));
        __syncthreads();
#else
        if (is_shared_out()) {
            for (int thread = first_; thread < last_; ++thread) phase(position(thread));
            detail::barrier(team_);
        } else {
            loop_over<0>(phase, {}, 0);
        }
#endif
    }

    template <class T>
    SURI_FN SURI_INLINE PerThread<T, (Sizes * ...)> per_thread(const T& initial) const {
        PerThread<T, (Sizes * ...)> each;
#ifdef SURI_GPU_PASS
        each.values_[0] = initial;
#else
        for (int thread = first_; thread < last_; ++thread) each.values_[thread] = initial;
#endif
        return each;
    }

private:
    SURI_HOST_DEVICE bool is_shared_out() const {
        return (SURI_HAS_FIBER || SURI_HAS_OMP2_BLOCKTHREAD || SURI_HAS_OMP5) && team_;
    }

    SURI_HOST_DEVICE SURI_INLINE Position<N> position(int thread) const {
        Extent<N> local;
        auto rest = static_cast<unsigned>(thread); // 32-bit division is much cheaper on a GPU
        for (int d = N - 1; d > 0; --d) {
            local[d] = rest % static_cast<unsigned>(size(d));
            rest /= static_cast<unsigned>(size(d));
        }
        local[0] = rest;
        return {blocks_, {Sizes...}, index_, local, thread};
    }

    template <int D, class Phase>
    SURI_FN SURI_INLINE void loop_over(Phase& phase, Extent<N> local, Index outer_rank) const {
        for (Index i = 0; i < size(D); ++i) {
            local[D] = i;
            if constexpr (D == N - 1)
                phase(Position<N>{blocks_, {Sizes...}, index_, local, outer_rank * size(D) + i});
            else
                loop_over<D + 1>(phase, local, outer_rank * size(D) + i);
        }
    }

    Extent<N> blocks_, index_;
    detail::BlockContext* team_ = nullptr;
    int first_ = 0, last_ = threads();
};

} // namespace suri::inline SURI_ABI
