// SPDX-License-Identifier: MPL-2.0
// How algorithms check and read their inputs and outputs.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/runtime/queue.hpp>

namespace suri::inline SURI_ABI::detail {

template <class Data>
auto input_of(const QueueState& queue, const Data& data) {
    const auto view = as_view(data);
    using V = std::remove_const_t<decltype(view)>;
    require_access(queue.driver, view, "the input");
    return View<const typename V::value_type, V::rank(), V::layout()>{view};
}

template <class Data>
auto output_of(const QueueState& queue, Data& data) {
    const auto view = as_view(data);
    static_assert(!std::is_const_v<typename decltype(view)::element_type>,
                  "the output of an algorithm is const");
    require_access(queue.driver, view, "the output");
    require_distinct_elements("an algorithm", view);
    return view;
}

/// The function that returns a view's elements.
template <class V>
struct ElementOf {
    template <class... Indices>
    SURI_HOST_DEVICE SURI_INLINE typename V::value_type operator()(Indices... at) const {
        return view(at...);
    }

    V view;
};

/// Stops the classic mistake of summing floats into the int that `0` is.
template <class T, class Value>
SURI_HOST_DEVICE SURI_INLINE T as_result(const Value& value) {
    static_assert(!(std::is_integral_v<T> && std::is_floating_point_v<Value>),
                  "the initial value sets the result's type, and this one would truncate: write 0.0 or 0.f");
    return static_cast<T>(value);
}

} // namespace suri::inline SURI_ABI::detail
