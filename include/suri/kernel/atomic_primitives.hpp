// SPDX-License-Identifier: MPL-2.0
// The atomic instructions of each target. kernel/atomic.hpp builds the rest from compare-exchange.
#pragma once

#include <suri/kernel/bits.hpp>

#if !defined(__GNUC__)
#include <atomic>
#endif

namespace suri::inline SURI_ABI {

/// Among which threads an operation is atomic.
enum class Scope { block, device, system };

// The values are those of GCC's and clang's __ATOMIC_* macros.
enum class Order { relaxed = 0, acquire = 2, release = 3, acq_rel = 4, seq_cst = 5 };

namespace detail {

enum class Update { add, bit_and, bit_or, bit_xor, exchange, least, greatest };

SURI_HOST_DEVICE constexpr Order read_part(Order order) {
    return order == Order::release ? Order::relaxed : order == Order::acq_rel ? Order::acquire : order;
}
SURI_HOST_DEVICE constexpr Order write_part(Order order) {
    return order == Order::acquire ? Order::relaxed : order == Order::acq_rel ? Order::release : order;
}

#if defined(SURI_GPU_PASS)

__device__ SURI_INLINE void native_fence(Scope scope, Order order) {
    if (order == Order::relaxed) return;
    scope == Scope::block    ? __threadfence_block()
    : scope == Scope::device ? __threadfence()
                             : __threadfence_system();
}

/// A GPU's atomic instructions are relaxed, and fences around them give the order.
template <class Access>
__device__ SURI_INLINE auto fenced(Scope scope, Order order, Access access) {
    native_fence(scope, write_part(order));
    const auto result = access();
    native_fence(scope, read_part(order));
    return result;
}

#ifdef __CUDA_ARCH__
#define SURI_SCOPED(function, ...)                                                                           \
    (scope == Scope::block    ? function##_block(__VA_ARGS__)                                                \
     : scope == Scope::device ? function(__VA_ARGS__)                                                        \
                              : function##_system(__VA_ARGS__))
#else
#define SURI_SCOPED(function, ...)                                                                           \
    (scope == Scope::system ? function##_system(__VA_ARGS__) : function(__VA_ARGS__))
#endif

template <Update U, class T>
inline constexpr bool has_native_update = U == Update::add || (std::is_integral_v<T> &&
#ifdef __CUDA_ARCH__
                                                               true);
#else // ROCm 5 lacks some 64-bit minima and maxima
                                                               (sizeof(T) == 4 || U < Update::least));
#endif

template <Update U, class T>
__device__ SURI_INLINE T native_update(T* target, T value, Scope scope, Order order) {
    using Signed = std::conditional_t<sizeof(T) == 4, int, long long>;
    using Operand = std::conditional_t<
        !std::is_integral_v<T>, T,
        std::conditional_t<(U >= Update::least && std::is_signed_v<T>), Signed, BitsOf<T>>>;
    auto* const address = reinterpret_cast<Operand*>(target);
    const auto operand = static_cast<Operand>(value);
    return static_cast<T>(fenced(scope, order, [&] {
        if constexpr (U == Update::add)
            return SURI_SCOPED(atomicAdd, address, operand);
        else if constexpr (U == Update::bit_and)
            return SURI_SCOPED(atomicAnd, address, operand);
        else if constexpr (U == Update::bit_or)
            return SURI_SCOPED(atomicOr, address, operand);
        else if constexpr (U == Update::bit_xor)
            return SURI_SCOPED(atomicXor, address, operand);
        else if constexpr (U == Update::exchange)
            return SURI_SCOPED(atomicExch, address, operand);
        else if constexpr (U == Update::least)
            return SURI_SCOPED(atomicMin, address, operand);
        else
            return SURI_SCOPED(atomicMax, address, operand);
    }));
}

template <class T>
__device__ SURI_INLINE T native_compare_exchange(T* target, T expected, T desired, Scope scope, Order order) {
    using Bits = BitsOf<T>;
    return suri::bit_cast<T>(fenced(scope, order, [&] {
        return SURI_SCOPED(atomicCAS, reinterpret_cast<Bits*>(target), suri::bit_cast<Bits>(expected),
                           suri::bit_cast<Bits>(desired));
    }));
}

template <class T>
__device__ SURI_INLINE T native_load(const T* source, Scope scope, Order order) {
    return fenced(scope, read_part(order), [&] { return *static_cast<const volatile T*>(source); });
}

template <class T>
__device__ SURI_INLINE void native_store(T* target, T value, Scope scope, Order order) {
    native_fence(scope, write_part(order));
    *static_cast<volatile T*>(target) = value;
    if (order == Order::seq_cst) native_fence(scope, order);
}

#undef SURI_SCOPED

#elif defined(__GNUC__)

SURI_HOST_DEVICE SURI_INLINE void native_fence(Scope, Order order) {
#ifdef SURI_THREAD_SANITIZER // which does not model fences, but does model this
    static int fence_word;
    if (order != Order::relaxed) __atomic_fetch_add(&fence_word, 0, static_cast<int>(order));
#else
    __atomic_thread_fence(static_cast<int>(order));
#endif
}

template <Update U, class T>
inline constexpr bool has_native_update = std::is_integral_v<T> && U < Update::least;

template <Update U, class T>
SURI_HOST_DEVICE SURI_INLINE T native_update(T* target, T value, Scope, Order order) {
    if constexpr (U == Update::add)
        return __atomic_fetch_add(target, value, static_cast<int>(order));
    else if constexpr (U == Update::bit_and)
        return __atomic_fetch_and(target, value, static_cast<int>(order));
    else if constexpr (U == Update::bit_or)
        return __atomic_fetch_or(target, value, static_cast<int>(order));
    else if constexpr (U == Update::bit_xor)
        return __atomic_fetch_xor(target, value, static_cast<int>(order));
    else
        return __atomic_exchange_n(target, value, static_cast<int>(order));
}

template <class T>
SURI_HOST_DEVICE SURI_INLINE T native_compare_exchange(T* target, T expected, T desired, Scope, Order order) {
    auto seen = suri::bit_cast<BitsOf<T>>(expected);
    __atomic_compare_exchange_n(reinterpret_cast<BitsOf<T>*>(target), &seen,
                                suri::bit_cast<BitsOf<T>>(desired), false, static_cast<int>(order),
                                static_cast<int>(read_part(order)));
    return suri::bit_cast<T>(seen);
}

template <class T>
SURI_HOST_DEVICE SURI_INLINE T native_load(const T* source, Scope, Order order) {
    return suri::bit_cast<T>(__atomic_load_n(reinterpret_cast<BitsOf<T>*>(const_cast<T*>(source)),
                                             static_cast<int>(read_part(order))));
}

template <class T>
SURI_HOST_DEVICE SURI_INLINE void native_store(T* target, T value, Scope, Order order) {
    __atomic_store_n(reinterpret_cast<BitsOf<T>*>(target), suri::bit_cast<BitsOf<T>>(value),
                     static_cast<int>(write_part(order)));
}

#else // MSVC, whose read-modify-write instructions are all sequentially consistent

inline void native_fence(Scope, Order order) {
    std::atomic_thread_fence(static_cast<std::memory_order>(order));
}

template <Update U, class T>
inline constexpr bool has_native_update = U == Update::add;

template <Update U, class T>
T native_update(T* target, T value, Scope, Order) {
    return std::atomic_ref{*target}.fetch_add(value);
}

template <class T>
T native_compare_exchange(T* target, T expected, T desired, Scope, Order) {
    std::atomic_ref{*target}.compare_exchange_strong(expected, desired);
    return expected;
}

template <class T>
T native_load(const T* source, Scope, Order) {
    return std::atomic_ref{*const_cast<T*>(source)}.load();
}

template <class T>
void native_store(T* target, T value, Scope, Order) {
    std::atomic_ref{*target}.store(value);
}

#endif

} // namespace detail
} // namespace suri::inline SURI_ABI
