// SPDX-License-Identifier: MPL-2.0
// Gives the peers the memory that suri gives itself: aligned, in huge pages, and first touched in parallel.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <sys/mman.h>
#include <vector>

namespace bench {

template <class T>
std::shared_ptr<T> tuned_copy_of(const std::vector<T>& values) {
    constexpr std::size_t huge_page = 2 << 20, line = 64;
    // Arrays that start at the same place in a page would compete for the same sets of the cache.
    static std::size_t arrays = 0;
    const std::size_t stagger = arrays++ % 32 * 17 * line, bytes = values.size() * sizeof(T) + stagger;
    const std::size_t alignment = bytes >= huge_page ? huge_page : line,
                      whole = (bytes / alignment + 1) * alignment;
    const std::shared_ptr<char> memory{static_cast<char*>(std::aligned_alloc(alignment, whole)), std::free};
    if (!memory) throw std::bad_alloc{};
    if (alignment == huge_page) madvise(memory.get(), whole, MADV_HUGEPAGE);

    T* const first = reinterpret_cast<T*>(memory.get() + stagger);
#ifdef _OPENMP
#pragma omp parallel for
#endif
    for (std::size_t i = 0; i < values.size(); ++i) first[i] = values[i];
    return {memory, first};
}

} // namespace bench
