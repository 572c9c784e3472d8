// SPDX-License-Identifier: MPL-2.0
// Variables that each device has a copy of.
#pragma once

#include <suri/runtime/queue.hpp>

namespace suri::inline SURI_ABI::detail {

template <class Variable>
struct ReadAddress {
    SURI_FN void operator()(Index, View<const void*> address) const { address[0] = &Variable::get(); }
};

template <class Variable, class B, class = ThisCompiler>
auto view_of_variable(const Queue<B>& queue, const void* host_copy, [[maybe_unused]] const void* gpu_symbol) {
    using Whole = typename Variable::Type;
    using T = std::remove_all_extents_t<Whole>;
    const void* address = host_copy;
    with_launcher<B>(queue.state().driver, {}, [&]<class E>(E) {
        if constexpr (requires { typename E::Vendor; }) {
            address = E::address_of_symbol(queue.state().driver, gpu_symbol);
        } else if constexpr (!E::on_host) {
            Buffer<const void*> found{queue, 1};
            launch_elements<E, 1>(queue.state(), 1, detail::bind(ReadAddress<Variable>{}, found));
            queue.copy(found, View<const void*>{&address, 1});
        }
    });
    return queue.device().wrap(static_cast<T*>(const_cast<void*>(address)), sizeof(Whole) / sizeof(T));
}

} // namespace suri::inline SURI_ABI::detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SURI_PRAGMA(text) _Pragma(#text)

#if SURI_HAS_OMP5
#define SURI_OFFLOAD_VARIABLE(variable) SURI_PRAGMA(omp declare target(variable))
#elif SURI_HAS_OACC
#define SURI_OFFLOAD_VARIABLE(variable) SURI_PRAGMA(acc declare create(variable))
#else
#define SURI_OFFLOAD_VARIABLE(variable)
#endif

#ifdef SURI_GPU_COMPILER
#define SURI_GPU_VARIABLE(space, T, name) static space std::type_identity_t<T> name##_on_gpu;
#define SURI_GPU_SYMBOL(name) &name##_on_gpu
#else
#define SURI_GPU_VARIABLE(space, T, name)
#define SURI_GPU_SYMBOL(name) nullptr
#endif

#ifdef SURI_GPU_PASS
#define SURI_OWN_COPY(name) name##_on_gpu
#else
#define SURI_OWN_COPY(name) name##_on_host
#endif

#define SURI_VARIABLE(space, qualifier, T, name)                                                             \
    static std::type_identity_t<T> name##_on_host;                                                           \
    SURI_OFFLOAD_VARIABLE(name##_on_host)                                                                    \
    SURI_GPU_VARIABLE(space, T, name)                                                                        \
    namespace {                                                                                              \
    struct name {                                                                                            \
        using Type = T;                                                                                      \
        SURI_FN SURI_INLINE static qualifier Type& get() { return SURI_OWN_COPY(name); }                     \
        template <class B>                                                                                   \
        static auto view(const ::suri::Queue<B>& queue) {                                                    \
            return ::suri::detail::view_of_variable<name>(queue, &name##_on_host, SURI_GPU_SYMBOL(name));    \
        }                                                                                                    \
    };                                                                                                       \
    }                                                                                                        \
    static_assert(std::is_trivially_copyable_v<T>, "a device variable must be trivially copyable")

/// At namespace scope, these define a variable of the file that starts as zero. Kernels use `name::get()`,
/// and the host copies to and from `name::view(queue)`. A constant one is read-only for kernels.
#define SURI_GLOBAL(T, name) SURI_VARIABLE(__device__, , T, name)
#define SURI_CONSTANT(T, name) SURI_VARIABLE(__constant__, const, T, name)
// NOLINTEND(bugprone-macro-parentheses)
