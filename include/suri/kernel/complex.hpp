// SPDX-License-Identifier: MPL-2.0
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/kernel/real_math.hpp>

namespace suri::inline SURI_ABI {

/// A complex number with the layout of std::complex<T>, to and from which it converts.
/// Products and quotients do not try to recover infinities from NaN, as if under -fcx-fortran-rules.
template <detail::Real T>
class Complex {
public:
    using value_type = T;

    SURI_HOST_DEVICE constexpr Complex(T real_part = 0, T imaginary_part = 0)
        : re_(real_part), im_(imaginary_part) {}

    template <template <class> class Other>
        requires requires(Other<T> z) { z.imag(); }
    constexpr Complex(const Other<T>& z) : re_(z.real()), im_(z.imag()) {}

    template <template <class> class Other>
        requires requires(Other<T> z) { z.imag(); }
    constexpr operator Other<T>() const {
        return {re_, im_};
    }

    SURI_HOST_DEVICE constexpr T real() const { return re_; }
    SURI_HOST_DEVICE constexpr T imag() const { return im_; }

    SURI_HOST_DEVICE friend constexpr bool operator==(Complex a, Complex b) {
        return a.re_ == b.re_ && a.im_ == b.im_;
    }
    SURI_HOST_DEVICE friend constexpr Complex operator-(Complex a) { return {-a.re_, -a.im_}; }
    SURI_HOST_DEVICE friend constexpr Complex operator+(Complex a, Complex b) {
        return {a.re_ + b.re_, a.im_ + b.im_};
    }
    SURI_HOST_DEVICE friend constexpr Complex operator-(Complex a, Complex b) {
        return {a.re_ - b.re_, a.im_ - b.im_};
    }
    SURI_HOST_DEVICE friend constexpr Complex operator*(Complex a, Complex b) {
        return {a.re_ * b.re_ - a.im_ * b.im_, a.re_ * b.im_ + a.im_ * b.re_};
    }
    SURI_HOST_DEVICE friend constexpr Complex operator*(Complex a, T b) { return {a.re_ * b, a.im_ * b}; }
    SURI_HOST_DEVICE friend constexpr Complex operator*(T a, Complex b) { return b * a; }
    SURI_HOST_DEVICE friend constexpr Complex operator/(Complex a, T b) { return {a.re_ / b, a.im_ / b}; }

    /// Scaled, so that the divisor's norm cannot overflow.
    SURI_HOST_DEVICE friend Complex operator/(Complex a, Complex b) {
        const T scale = detail::larger(fabs(b.re_), fabs(b.im_));
        const Complex unit = b / scale;
        return a / scale * Complex{unit.re_, -unit.im_} / (unit.re_ * unit.re_ + unit.im_ * unit.im_);
    }

    template <class U>
    SURI_HOST_DEVICE constexpr Complex& operator+=(U other) {
        return *this = *this + other;
    }
    template <class U>
    SURI_HOST_DEVICE constexpr Complex& operator-=(U other) {
        return *this = *this - other;
    }
    template <class U>
    SURI_HOST_DEVICE constexpr Complex& operator*=(U other) {
        return *this = *this * other;
    }
    template <class U>
    SURI_HOST_DEVICE constexpr Complex& operator/=(U other) {
        return *this = *this / other;
    }

private:
    T re_, im_;
};

namespace detail {

template <class T>
inline constexpr bool is_number<Complex<T>> = true;

} // namespace detail

template <class T>
SURI_HOST_DEVICE constexpr Complex<T> conj(Complex<T> z) {
    return {z.real(), -z.imag()};
}

template <class T>
SURI_HOST_DEVICE constexpr T norm(Complex<T> z) {
    return z.real() * z.real() + z.imag() * z.imag();
}

template <class T>
SURI_HOST_DEVICE T abs(Complex<T> z) {
    return hypot(z.real(), z.imag());
}

template <class T>
SURI_HOST_DEVICE T arg(Complex<T> z) {
    return atan2(z.imag(), z.real());
}

template <detail::Real T>
SURI_HOST_DEVICE Complex<T> polar(T radius, T angle) {
    T sine = 0, cosine = 0;
    sincos(angle, sine, cosine);
    return {radius * cosine, radius * sine};
}

template <class T>
SURI_HOST_DEVICE Complex<T> exp(Complex<T> z) {
    return polar(exp(z.real()), z.imag());
}

template <class T>
SURI_HOST_DEVICE Complex<T> log(Complex<T> z) {
    return {log(abs(z)), arg(z)};
}

template <class T>
SURI_HOST_DEVICE Complex<T> pow(Complex<T> z, std::type_identity_t<Complex<T>> power) {
    return z == Complex<T>{} ? Complex<T>{power == Complex<T>{} ? T{1} : T{0}} : exp(power * log(z));
}

template <class T>
SURI_HOST_DEVICE Complex<T> sqrt(Complex<T> z) {
    const T larger_part = sqrt(abs(z) / 2 + fabs(z.real()) / 2);
    const T smaller_part = larger_part == 0 ? 0 : fabs(z.imag()) / (2 * larger_part);
    return z.real() >= 0 ? Complex<T>{larger_part, copysign(smaller_part, z.imag())}
                         : Complex<T>{smaller_part, copysign(larger_part, z.imag())};
}

template <class T>
SURI_HOST_DEVICE Complex<T> sin(Complex<T> z) {
    return {sin(z.real()) * cosh(z.imag()), cos(z.real()) * sinh(z.imag())};
}

template <class T>
SURI_HOST_DEVICE Complex<T> cos(Complex<T> z) {
    return {cos(z.real()) * cosh(z.imag()), -sin(z.real()) * sinh(z.imag())};
}

} // namespace suri::inline SURI_ABI
