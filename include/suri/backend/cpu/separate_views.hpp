// SPDX-License-Identifier: MPL-2.0
// Tells the compiler that a kernel's Views do not overlap, after a launch has checked that this is so.
//
// Left to itself, the compiler checks each pair of Views at the start of each row, and gives up if there are
// many or if one is read at computed indices. `ivdep` would stop that, but it claims too much: compilers then
// share a kernel's local arrays between lanes. Here each View's pointer passes through a function that is
// declared like malloc. That says only that they differ from each other: any other pointer may still alias
// all of them.
#pragma once

#include <suri/backend/cpu/captured_views.hpp>
#include <suri/backend/cpu/rows.hpp>

#include <cstddef>
#include <cstring>

namespace suri::inline SURI_ABI::detail {

#ifdef SURI_FINDS_VIEWS

/// Whether a kernel can hold two Views, and is copied to the stack of the loop over it.
template <class K>
inline constexpr bool may_separate_views =
    std::is_trivially_copyable_v<K> && sizeof(K) >= 2 * sizeof(View<char>) &&
    sizeof(K) <= largest_local_copy && alignof(K) >= 8 && std::is_copy_constructible_v<K>;

/// The memory that some Views cover. It reads them as bytes, and follows none of their pointers, since a View
/// inside an empty std::optional holds rubbish.
class ViewRanges {
public:
    explicit ViewRanges(const Space& of_buffers) : buffers_(reinterpret_cast<std::size_t>(&of_buffers)) {}

    SURI_NOINLINE void add(const std::byte* view, std::size_t most_bytes) {
        const auto word = [&](int number) {
            std::size_t value = 0;
            if (sizeof(ViewMark) + 8 * static_cast<std::size_t>(number) < most_bytes)
                std::memcpy(&value, view + sizeof(ViewMark) + 8 * number, 8);
            return value;
        };
        ViewMark mark;
        std::memcpy(&mark, view, sizeof mark);
        Range added{word(0), word(0) + mark.element_bytes, mark.is_const != 0};
        for (int d = 0; d < mark.rank; ++d) {
            const std::size_t extent = word(1 + d), stride = word(1 + mark.rank + d);
            if (extent == 0) return;
            added.end += (extent - 1) * stride * mark.element_bytes;
        }
        // Memory that no Buffer owns may be a variable that the kernel also uses by its name.
        are_separate &= word(1 + 2 * mark.rank) == buffers_;
        for (int r = 0; r < count_; ++r)
            are_separate &= ranges_[r].end <= added.begin || added.end <= ranges_[r].begin ||
                            (ranges_[r].is_const && added.is_const);
        ranges_[count_++] = added;
    }

    bool are_separate = true;

private:
    struct Range {
        std::size_t begin, end;
        bool is_const;
    };

    std::size_t buffers_;
    int count_ = 0;
    Range ranges_[largest_local_copy / sizeof(View<char>)];
};

/// Whether all of the kernel's Views are of Buffers, and none overlaps one that may be written.
template <class K>
bool has_separate_views(const K& kernel, const Space& of_buffers) {
    ViewRanges ranges{of_buffers};
    detail::each_view_in(kernel, [&](std::size_t offset) SURI_INLINED {
        ranges.add(reinterpret_cast<const std::byte*>(&kernel) + offset, sizeof(K) - offset);
    });
    return ranges.are_separate;
}

__attribute__((malloc, noinline)) inline void* as_new_object(void* data) noexcept {
    __asm__ volatile("" : "+r"(data));
    return data;
}

/// Runs use(copy of the kernel), where the compiler knows that the copy's Views are separate.
template <class K, class Use>
SURI_INLINE void with_separate_views(const K& kernel, const Use& use) {
    using Pointer __attribute__((may_alias)) = void*;
    const auto data_of = [](const K& object, std::size_t offset) SURI_INLINED {
        return reinterpret_cast<Pointer*>(reinterpret_cast<std::byte*>(const_cast<K*>(&object)) + offset +
                                          sizeof(ViewMark));
    };
    void* renewed[sizeof(K) / 8] = {};
    detail::each_view_in(kernel, [&](std::size_t offset) SURI_INLINED {
        void* const data = renewed[offset / 8] = as_new_object(*data_of(kernel, offset));
        __asm__ volatile("" : : "r"(data) : "memory"); // from here on, any pointer in memory may be this one
    });
    // Only now, so that a plain pointer among the captures still counts as an alias.
    K copy = kernel;
    detail::each_view_in(kernel, [&](std::size_t offset)
                                     SURI_INLINED { *data_of(copy, offset) = renewed[offset / 8]; });
    use(std::as_const(copy));
}

#else

template <class K>
inline constexpr bool may_separate_views = false;

#endif

/// Runs use(kernel) on a copy that the compiler can keep in registers.
template <bool Separate, class K, class Use>
SURI_INLINE void with_local_copy(const K& kernel, const Use& use) {
    if constexpr (Separate) {
        with_separate_views(kernel, use);
    } else {
        LocalCopy<K> copy = kernel;
        use(copy);
    }
}

} // namespace suri::inline SURI_ABI::detail
