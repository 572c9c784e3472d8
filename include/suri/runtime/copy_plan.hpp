// SPDX-License-Identifier: MPL-2.0
// Turns a copy between two Views into the fewest and longest rows of bytes.
#pragma once

#include <suri/core/view.hpp>

#include <cstddef>
#include <cstdint>

namespace suri::inline SURI_ABI::detail {

struct CopyPlan {
    static constexpr int max_rank = 16;

    /// A dimension across rows. Its strides count bytes.
    struct Dimension {
        Index count, from_stride, to_stride;
    };

    const std::byte* from;
    std::byte* to;
    const Space* from_space;
    const Space* to_space;
    Index row_bytes;
    int rank;                       ///< 0 for one contiguous row
    Dimension dimensions[max_rank]; ///< fastest first

    /// Adds the next slower dimension, merged into the one before where both sides allow it.
    SURI_NOINLINE void add(Dimension next) {
        if (next.count == 1) return;
        if (rank == 0 && next.from_stride == row_bytes && next.to_stride == row_bytes) {
            row_bytes *= next.count;
            return;
        }
        Dimension* last = dimensions + larger(rank - 1, 0);
        if (rank > 0 && next.from_stride == last->count * last->from_stride &&
            next.to_stride == last->count * last->to_stride)
            last->count *= next.count;
        else
            dimensions[rank++] = next;
    }

    /// Dimension d, or a dimension of one element past the last.
    Dimension dimension(int d) const { return d < rank ? dimensions[d] : Dimension{1, row_bytes, row_bytes}; }

    /// The number of pieces, when each spans the `inner` fastest dimensions.
    Index pieces(int inner) const {
        Index count = 1;
        for (int d = inner; d < rank; ++d) count *= dimensions[d].count;
        return count;
    }

    Index bytes() const { return row_bytes * pieces(0); }

    struct Piece {
        const std::byte* from;
        std::byte* to;
    };

    Piece piece(int inner, Index number) const {
        Piece start{from, to};
        for (int d = inner; d < rank; ++d) {
            const Index at = number % dimensions[d].count;
            number /= dimensions[d].count;
            start.from += at * dimensions[d].from_stride;
            start.to += at * dimensions[d].to_stride;
        }
        return start;
    }
};

/// Decides exactly whether two strided sets of bytes meet, so that interleaved views count as separate.
/// They meet if the distance between their starts is a sum of whole strides, each taken in its range.
class OverlapTest {
public:
    template <class A, class B>
    static bool between(const A& a, const B& b) {
        if (a.empty() || b.empty()) return false;
        OverlapTest test;
        test.add_view(a, 1);
        test.add_view(b, -1);
        return test.reaches(0, static_cast<Index>(reinterpret_cast<std::uintptr_t>(b.data()) -
                                                  reinterpret_cast<std::uintptr_t>(a.data())));
    }

private:
    struct Term {
        Index stride, least, most;
    };

    template <class V>
    void add_view(const V& view, Index sign) {
        static_assert(V::rank() <= CopyPlan::max_rank,
                      "copies and algorithms take views of up to 16 dimensions");
        constexpr Index element = sizeof(typename V::value_type);
        add(1, sign * (element - 1));
        for (int d = 0; d < V::rank(); ++d) add(view.stride(d) * element, sign * (view.extent(d) - 1));
    }

    /// Keeps the terms in falling order of stride, and merges those of equal stride.
    SURI_COLD void add(Index stride, Index steps) {
        if (stride == 0 || steps == 0) return;
        int at = 0;
        while (at < count_ && terms_[at].stride > stride) ++at;
        if (at == count_ || terms_[at].stride != stride) {
            for (int t = count_++; t > at; --t) terms_[t] = terms_[t - 1];
            terms_[at] = {stride, 0, 0};
        }
        (steps < 0 ? terms_[at].least : terms_[at].most) += steps;
    }

    SURI_COLD bool reaches(int first, Index distance) const {
        if (first == count_) return distance == 0;
        Index least = 0, most = 0; // what the finer terms can add
        for (int t = first + 1; t < count_; ++t) {
            least += terms_[t].least * terms_[t].stride;
            most += terms_[t].most * terms_[t].stride;
        }
        const Term& term = terms_[first];
        const Index last = smaller(term.most, (distance - least) / term.stride);
        for (Index steps = larger(term.least, (distance - most) / term.stride); steps <= last; ++steps)
            if (reaches(first + 1, distance - steps * term.stride)) return true;
        return false;
    }

    Term terms_[2 * CopyPlan::max_rank + 1];
    int count_ = 0;
};

template <class A, class B>
bool overlap(const A& a, const B& b) {
    // Two devices may use the same address for different memory.
    const Space &first = space_of(a), &second = space_of(b);
    if (first.driver != second.driver && !(first.host_can_access() && second.host_can_access())) return false;
    if constexpr (std::is_convertible_v<A, View<const typename A::value_type>> &&
                  std::is_convertible_v<B, View<const typename B::value_type>>) {
        const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
        return larger(address(a.data()), address(b.data())) <
               smaller(address(a.data() + a.size()), address(b.data() + b.size()));
    } else {
        return OverlapTest::between(a, b);
    }
}

/// Throws if two indices of a view that is to be written could name one element.
template <class V>
void require_distinct_elements(const char* operation, const V& view) {
    constexpr bool may_have_gaps = V::rank() > 1 || V::layout() == Layout::strided;
    for (int d = 0; may_have_gaps && d < V::rank() && !view.empty(); ++d) {
        Index finer_reach = 0;
        for (int e = 0; e < V::rank(); ++e)
            if (e != d && view.stride(e) <= view.stride(d))
                finer_reach += view.stride(e) * (view.extent(e) - 1);
        if (view.extent(d) > 1 && view.stride(d) <= finer_reach)
            fail("%s cannot write to a view of extent %s and strides (%s): its rows overlap", operation,
                 describe(view.extent()).c_str(), describe(view.strides().values, V::rank(), ", ").c_str());
    }
}

/// A view of rank 1 seen as the row-major elements of `extent`. Other views stay as they are.
template <class V, int N>
auto shaped_like(const V& view, const Extent<N>& extent) {
    if constexpr (V::rank() == N) {
        return view;
    } else {
        Extent<N> strides = row_major_strides(extent);
        for (int d = 0; d < N; ++d) strides[d] *= view.stride(0);
        return StridedView<typename V::element_type, N>{{}, view.data(), extent, strides, view.space()};
    }
}

[[noreturn]] SURI_COLD inline void fail_copy(const char* cause, const Index* from, int from_rank,
                                             const Index* to, int to_rank) {
    fail("cannot copy from extent %s to extent %s: %s", describe(from, from_rank).c_str(),
         describe(to, to_rank).c_str(), cause);
}

/// Checks a copy and plans it. The plan of an empty copy has rows of 0 bytes.
template <class From, class To>
SURI_NOINLINE CopyPlan plan_copy(const From& source, const To& target) {
    using T = typename To::element_type;
    static_assert(!std::is_const_v<T>, "the target of a copy is const: the order is copy(from, to)");
    static_assert(std::is_same_v<typename From::value_type, typename To::value_type>,
                  "both sides of a copy need the same element type");
    static_assert(std::is_trivially_copyable_v<T>, "only trivially copyable elements can be copied");
    static_assert(From::rank() == To::rank() || From::rank() == 1 || To::rank() == 1,
                  "both sides of a copy need the same rank, unless one has rank 1");
    const auto refuse = [&](const char* cause) {
        fail_copy(cause, source.extent().values, From::rank(), target.extent().values, To::rank());
    };

    constexpr int rank = larger(From::rank(), To::rank());
    Extent<rank> extent;
    if constexpr (From::rank() == rank)
        extent = source.extent();
    else
        extent = target.extent();
    const auto from = shaped_like(source, extent);
    const auto to = shaped_like(target, extent);
    if (source.size() != target.size() || !(from.extent() == to.extent())) refuse("the extents differ");
    if (detail::overlap(source, target)) refuse("the views overlap");
    require_distinct_elements("a copy", target);

    constexpr Index element = sizeof(T);
    CopyPlan plan{reinterpret_cast<const std::byte*>(from.data()),
                  reinterpret_cast<std::byte*>(to.data()),
                  &space_of(from),
                  &space_of(to),
                  from.empty() ? 0 : element,
                  0,
                  {}};
    for (int d = rank - 1; d >= 0 && plan.row_bytes != 0; --d)
        plan.add({extent[d], from.stride(d) * element, to.stride(d) * element});
    return plan;
}

} // namespace suri::inline SURI_ABI::detail
