// SPDX-License-Identifier: MPL-2.0
// Sends, receives and all-reduces in queue order. Each call waits for the queue's earlier work, and blocks as
// its MPI counterpart does.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/mpi/checked_calls.hpp>

namespace suri::inline SURI_ABI {
namespace detail {

/// A view as contiguous memory that MPI can use: the view itself where possible, else a pinned copy.
template <class B, class V>
class Staged {
public:
    using T = typename V::value_type;

    Staged(const Queue<B>& queue, const V& view, const Label& label)
        : queue_(queue), view_(view), label_(label),
          copy_(queue, view.contiguous() && mpi_can_access(space_of(view)) ? 0 : view.size(), Memory::host,
                label) {}

    T* to_read() {
        if (copy_.size() > 0) queue_.copy(view_, copy_, label_);
        return to_write();
    }

    T* to_write() {
        queue_.wait();
        return copy_.size() > 0 ? copy_.data() : const_cast<T*>(view_.data());
    }

    void was_written() {
        if (copy_.size() > 0) queue_.copy(copy_, view_, label_);
    }

private:
    const Queue<B>& queue_;
    V view_;
    Label label_;
    Buffer<T> copy_;
};

/// MPI's type for some bytes, so that counts are of elements.
class MpiElement : Immovable {
public:
    explicit MpiElement(int bytes) {
        MPI_Type_contiguous(bytes, MPI_BYTE, &type);
        MPI_Type_commit(&type);
    }
    ~MpiElement() { MPI_Type_free(&type); }

    MPI_Datatype type{};
};

template <class T>
MPI_Datatype mpi_number_type() {
    static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                  "all_reduce takes 32- and 64-bit integers, float and double");
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? MPI_FLOAT : MPI_DOUBLE;
    if (std::is_signed_v<T>) return sizeof(T) == 4 ? MPI_INT32_T : MPI_INT64_T;
    return sizeof(T) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
}

} // namespace detail

namespace mpi {

template <class B, class Data>
void send(const Queue<B>& queue, const Data& data, int destination, int tag, MPI_Comm communicator,
          const Label& label = {}) {
    const detail::MpiScope mpi{communicator, "a send"};
    const auto view = detail::as_view(data);
    const detail::MpiElement element{sizeof *view.data()};
    detail::Staged staged{queue, view, label};
    mpi.check(
        MPI_Send(staged.to_read(), mpi.count(view.size()), element.type, destination, tag, communicator));
}

/// A message of another size is an error. It is then dropped, and `data` is left alone.
template <class B, class Data>
MPI_Status receive(const Queue<B>& queue, Data&& data, int source, int tag, MPI_Comm communicator,
                   const Label& label = {}) {
    const detail::MpiScope mpi{communicator, "a receive"};
    const auto view = detail::as_view(data);
    static_assert(!std::is_const_v<typename decltype(view)::element_type>,
                  "the target of a receive is const");
    constexpr Index element_bytes = sizeof *view.data();
    const detail::MpiElement element{element_bytes};
    detail::Staged staged{queue, view, label};
    void* const target = staged.to_write();
    const int count = mpi.count(view.size());

    MPI_Message message{};
    MPI_Status status{};
    mpi.check(MPI_Mprobe(source, tag, communicator, &message, &status));
    if (source == MPI_PROC_NULL) return status;
    MPI_Count bytes = 0;
    mpi.check(MPI_Get_elements_x(&status, MPI_BYTE, &bytes));
    if (bytes != count * element_bytes) {
        constexpr int page = 4096;
        Buffer<char> dropped{queue, detail::round_up(bytes, page), Memory::host};
        const detail::MpiElement pages{page};
        mpi.check(MPI_Mrecv(dropped.data(), mpi.count(dropped.size() / page), pages.type, &message,
                            MPI_STATUS_IGNORE));
        detail::fail("rank %d expected %td bytes (extent %s), but rank %d sent %td", mpi.rank,
                     count * element_bytes, detail::describe(view.extent()).c_str(), status.MPI_SOURCE,
                     static_cast<Index>(bytes));
    }
    mpi.check(MPI_Mrecv(target, count, element.type, &message, &status));
    staged.was_written();
    return status;
}

/// Combines each element over all ranks, in place. `op` is one of MPI's, such as MPI_SUM.
template <class B, class Data>
void all_reduce(const Queue<B>& queue, Data&& data, MPI_Op op, MPI_Comm communicator,
                const Label& label = {}) {
    const detail::MpiScope mpi{communicator, "an all-reduce"};
    const auto view = detail::as_view(data);
    using T = typename decltype(view)::element_type;
    static_assert(!std::is_const_v<T>, "the data of an all-reduce is const");

    // MPI itself would hang or return garbage for sizes that differ.
    std::int64_t sizes[] = {view.size() * Index{sizeof(T)}, -view.size() * Index{sizeof(T)}};
    mpi.check(MPI_Allreduce(MPI_IN_PLACE, sizes, 2, MPI_INT64_T, MPI_MAX, communicator));
    if (sizes[0] != -sizes[1])
        detail::fail("rank %d all-reduces %td bytes, but the ranks have from %td to %td", mpi.rank,
                     view.size() * Index{sizeof(T)}, static_cast<Index>(-sizes[1]),
                     static_cast<Index>(sizes[0]));
    if (view.empty()) return;

    detail::Staged staged{queue, view, label};
    mpi.check(MPI_Allreduce(MPI_IN_PLACE, staged.to_read(), mpi.count(view.size()),
                            detail::mpi_number_type<T>(), op, communicator));
    staged.was_written();
}

} // namespace mpi
} // namespace suri::inline SURI_ABI
