// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/algorithm/device_scan.hpp>
#include <suri/algorithm/host_scan.hpp>
#include <suri/algorithm/vendor_call.hpp>

#if defined(SURI_GPU_COMPILER) && defined(SURI_ENABLE_CUDA)
#include <cub/device/device_scan.cuh>
#elif defined(SURI_GPU_COMPILER)
#include <rocprim/device/device_scan.hpp>
#endif

namespace suri::inline SURI_ABI {
namespace detail {

template <class E, class B, class T, class Op>
void scan_with_vendor([[maybe_unused]] const Queue<B>& queue, [[maybe_unused]] View<const T> in,
                      [[maybe_unused]] View<T> out, [[maybe_unused]] const Maybe<T>& initial,
                      [[maybe_unused]] const Op& op, [[maybe_unused]] const Label& label) {
#ifdef SURI_GPU_COMPILER
    call_vendor<E>(queue, "a scan", label, [=](void* scratch, std::size_t& bytes, auto stream) {
        const auto count = static_cast<std::size_t>(in.size());
        const Typed<T, T, Op> typed{op};
#ifdef SURI_ENABLE_CUDA
        const auto scan = [&](auto known_op) {
            return initial.exists ? cub::DeviceScan::ExclusiveScan(scratch, bytes, in.data(), out.data(),
                                                                   known_op, initial.value, count, stream)
                                  : cub::DeviceScan::InclusiveScan(scratch, bytes, in.data(), out.data(),
                                                                   known_op, count, stream);
        };
        // CUB is tuned for the operations that it recognises.
        if constexpr (std::is_same_v<Op, Plus> && sizeof(T) >= sizeof(int))
            return scan(cuda::std::plus<>{});
        else
            return scan(typed);
#else
        return initial.exists ? rocprim::exclusive_scan(scratch, bytes, in.data(), out.data(), initial.value, count, typed, stream)
                              : rocprim::inclusive_scan(scratch, bytes, in.data(), out.data(), count, typed, stream);
#endif
    });
#endif
}

template <class E, class B, class From, class To, class T, class Op>
void scan_with(const Queue<B>& queue, const From& from, const To& to, const Maybe<T>& initial, const Op& op,
               const Label& label) {
    if constexpr (E::on_host) {
        HostScan<T, From, To, Op> work{from, to, op, initial};
        queue.state().submit(Work::of(work, {label}));
    } else if constexpr (HasVendorLibrary<E> && std::is_integral_v<T> &&
                         std::is_same_v<From, View<const T>> && std::is_same_v<To, View<T>>) {
        // Only integers: these libraries combine tiles in an order that changes from run to run.
        scan_with_vendor<E>(queue, from, to, initial, op, label);
    } else {
        scan_on_device<E>(queue, from.size(), initial, op, ElementOf<From>{from}, StoreIn<To>{to}, label);
    }
}

template <class B, class In, class Out, class T, class Op, class = ThisCompiler>
void scan(const Queue<B>& queue, const In& in, Out& out, const Maybe<T>& initial, const Op& op,
          const Label& label) {
    const auto from = as_line(input_of(queue.state(), in));
    const auto to = output_like("a scan", from, as_line(output_of(queue.state(), out)));
    if (from.empty()) return;
    with_launcher<B>(queue.state().driver, label, [&]<class E>(E) {
        scan_with<E>(queue, from, to, initial, detail::for_executor<E>(op), label);
    });
    wait_unless_owned(queue.state(), from, to);
}

} // namespace detail

/// out[i] combines in[0] to in[i], in the type of `out`, which may be `in` itself. `op` must be associative.
template <class B, class In, class Out, class Op = Plus, class = detail::CompilerOf<Op>>
void inclusive_scan(const Queue<B>& queue, const In& in, Out&& out, Op op = {}, const Label& label = {}) {
    using T = detail::ValueOf<Out>;
    detail::RawArray<T, 1> unused{};
    detail::scan(queue, in, out, detail::Maybe<T>{unused[0], false}, op, label);
}

/// out[i] combines `initial` and in[0] to in[i - 1].
template <class B, class In, class Out, class Op = Plus, class = detail::CompilerOf<Op>>
void exclusive_scan(const Queue<B>& queue, const In& in, Out&& out, const detail::ValueOf<Out>& initial,
                    Op op = {}, const Label& label = {}) {
    detail::scan(queue, in, out, detail::Maybe<detail::ValueOf<Out>>{initial, true}, op, label);
}

} // namespace suri::inline SURI_ABI
