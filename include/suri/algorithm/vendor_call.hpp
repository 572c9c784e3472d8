// SPDX-License-Identifier: MPL-2.0
// Calls to CUB and rocPRIM.
#pragma once

#include <suri/algorithm/operands.hpp>

#ifdef SURI_GPU_COMPILER
#include <suri/backend/gpu/gpu_stream.hpp>
#ifdef SURI_ENABLE_HIP
#include <iostream> // which rocPRIM 5 uses without including it
#endif
#endif

namespace suri::inline SURI_ABI::detail {

template <class E>
concept HasVendorLibrary = requires { typename E::Vendor; };

/// Fixes an operation's result type, which these libraries cannot deduce from a device lambda.
template <class Result, class T, class Op>
struct Typed {
    SURI_FN SURI_INLINE Result operator()(const T& a, const T& b) const {
        return static_cast<Result>(op(a, b));
    }

    Op op;
};

/// Queues call(scratch, bytes, stream). Given no scratch, such a call only says how much it needs.
template <class E, class B, class Call>
void call_vendor(const Queue<B>& queue, const char* action, const Label& label, Call call);

#ifdef SURI_GPU_COMPILER

template <class E, class B, class Call>
void call_vendor(const Queue<B>& queue, const char* action, const Label& label, Call call) {
    using Api = typename E::Vendor;
    const auto checked_call = [action, call](Stream& stream, void* scratch, std::size_t bytes) {
        const auto& gpu_stream = static_cast<GpuStream<Api>&>(stream);
        const CurrentDevice<Api> current{stream.driver};
        static_cast<void>(Api::take_last_error()); // the library would take an old error for its own
        gpu_stream.check(call(scratch, bytes, gpu_stream.stream), action);
        return bytes;
    };
    const std::size_t bytes = larger<std::size_t>(checked_call(queue.state().stream(), nullptr, 0), 1);
    Buffer<char> scratch{queue, bytes, Scratch{}, label};
    auto run = [checked_call, memory = scratch.data(), bytes](Stream& stream) {
        checked_call(stream, memory, bytes);
    };
    queue.state().submit(Work::of(run, {label}));
}

#endif

} // namespace suri::inline SURI_ABI::detail
