// SPDX-License-Identifier: MPL-2.0
// Written by scripts/fit-polynomials.
#pragma once

#include <suri/kernel/math/arithmetic.hpp>

namespace suri::inline SURI_ABI::detail::math {

/// exp(x) = 1 + x + x^2 P(x), for |x| <= 0.35
template <class V>
SURI_HOST_DEVICE SURI_INLINE V exp_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 5.000000050e-01f, 1.666653607e-01f, 4.166634025e-02f, 8.367426318e-03f,
                          1.394215044e-03f);
    else
        return polynomial(x, 0.5000000000000007, 0.16666666666666677, 0.041666666666565474,
                          0.008333333333320456, 0.001388888893514396, 0.0001984126988931989,
                          2.4801501011907158e-05, 2.7557240789221584e-06, 2.76277317763612e-07,
                          2.511029479028517e-08);
}

/// atanh(x) = x + x^3 P(x^2), for |x| <= 0.172
template <class V>
SURI_HOST_DEVICE SURI_INLINE V atanh_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 3.333338992e-01f, 1.998857395e-01f, 1.494101015e-01f);
    else
        return polynomial(x, 0.3333333333333369, 0.1999999999969425, 0.14285714374096595, 0.11111098983729782,
                          0.09091798308042966, 0.07656599911848033, 0.07402364319629082);
}

/// atanh(x) = x + x^3 / 3 + x^5 P(x^2), for |x| <= 0.172, with 10 more bits
template <class V>
SURI_HOST_DEVICE SURI_INLINE V fine_atanh_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 2.000007954e-01f, 1.427324628e-01f, 1.171645218e-01f);
    else
        return polynomial(x, 0.2000000000000123, 0.1428571428500478, 0.11111111267576412, 0.09090891541828844,
                          0.07693407436609412, 0.06627752110865325, 0.06604170611629015);
}

/// cbrt(1 + x) = P(x), for -0.3 <= x <= 0.42, to a third of the bits
template <class V>
SURI_HOST_DEVICE SURI_INLINE V cbrt_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 9.997476879e-01f, 3.386780616e-01f, -1.054219707e-01f);
    else
        return polynomial(x, 0.9999991100167088, 0.33331612111398135, -0.11097221413865971,
                          0.06241319378632817, -0.04472051737023188, 0.02625757367017596);
}

/// sin(x) = x + x^3 P(x^2), for |x| <= 0.79
template <class V>
SURI_HOST_DEVICE SURI_INLINE V sin_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, -1.666665390e-01f, 8.332120168e-03f, -1.951009099e-04f);
    else
        return polynomial(x, -0.16666666666666627, 0.008333333333321216, -0.00019841269828885024,
                          2.7557313379217444e-06, -2.5050709893586345e-08, 1.5894028295193813e-10);
}

/// cos(x) = 1 + x^2 P(x^2), for |x| <= 0.79
template <class V>
SURI_HOST_DEVICE SURI_INLINE V cos_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, -4.999999967e-01f, 4.166661799e-02f, -1.388661192e-03f, 2.437731995e-05f);
    else
        return polynomial(x, -0.5, 0.04166666666666645, -0.0013888888888859978, 2.48015872830868e-05,
                          -2.7557312861900913e-07, 2.087555022955041e-09, -1.135172302393363e-11);
}

/// asin(x) = x + x^3 P(x^2), for |x| <= 0.5
template <class V>
SURI_HOST_DEVICE SURI_INLINE V asin_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 1.666675149e-01f, 7.495353340e-02f, 4.546249911e-02f, 2.422051003e-02f,
                          4.209503796e-02f);
    else
        return polynomial(x, 0.16666666666665433, 0.0750000000032899, 0.04464285683594077,
                          0.030381958801604388, 0.022371766360186462, 0.017359577557206164,
                          0.013886497554714806, 0.01216094246176478, 0.006563512384336708,
                          0.01943189859421306, -0.016074692852579425, 0.03181100662565914);
}

/// atan(x) = x + x^3 P(x^2), for |x| <= 1
template <class V>
SURI_HOST_DEVICE SURI_INLINE V atan_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, -3.333329384e-01f, 1.999839051e-01f, -1.426257646e-01f, 1.094356609e-01f,
                          -8.378559850e-02f, 5.753647152e-02f, -3.076297981e-02f, 1.069426308e-02f,
                          -1.744857574e-03f);
    else
        return polynomial(
            x, -0.3333333333333302, 0.19999999999943968, -0.14285714282168077, 0.11111110995575822,
            -0.09090906807586834, 0.07692277625415023, -0.06666386420940917, 0.05880425122260768,
            -0.05253069672224531, 0.04720822056054106, -0.042153003116592126, 0.03656384003559566,
            -0.029781383261931582, 0.02183575904466962, -0.013761249908854137, 0.0070985530553516465,
            -0.002834805368527133, 0.0008137200807281578, -0.00014836676521874436, 1.2846772263829642e-05);
}

/// sinh(x) = x + x^3 P(x^2), for |x| <= 1
template <class V>
SURI_HOST_DEVICE SURI_INLINE V sinh_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 1.666666649e-01f, 8.333350282e-03f, 1.983612464e-04f, 2.817122744e-06f);
    else
        return polynomial(x, 0.16666666666666669, 0.008333333333333144, 0.00019841269841433946,
                          2.755731915651442e-06, 2.5052123214449457e-08, 1.605725434883838e-10,
                          7.758898293812893e-13);
}

/// erf(x) = x + x P(x^2), for |x| <= 1
template <class V>
SURI_HOST_DEVICE SURI_INLINE V erf_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 1.283791657e-01f, -3.761262557e-01f, 1.128358225e-01f, -2.685369110e-02f,
                          5.188098889e-03f, -8.008189323e-04f, 7.847259127e-05f);
    else
        return polynomial(x, 0.12837916709551256, -0.37612638903183515, 0.1128379167094405,
                          -0.026866170643090832, 0.005223977605955977, -0.0008548325921832884,
                          0.00012055293361789941, -1.4924708324571507e-05, 1.6447084274239356e-06,
                          -1.6205964194101388e-07, 1.3709519207384055e-08, -7.77682913736281e-10);
}

/// erf(1 + x) = 1 - exp(P(x)), for 0 <= x <= 5, or 3 in float
template <class V>
SURI_HOST_DEVICE SURI_INLINE V large_erf_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, -1.849605516e+00f, -2.638966857e+00f, -8.431177975e-01f, -4.150305348e-02f,
                          9.895253012e-03f, -1.829635692e-03f, 1.865517096e-04f);
    else
        return polynomial(x, -1.8496055099332482, -2.6389675142347744, -0.8431072563594868,
                          -0.04156109802356125, 0.010033825163216803, -0.001977901117529822,
                          0.00023731604488850123, 2.6297375124214334e-05, -2.720095113932413e-05,
                          9.67405896444351e-06, -2.134585285128484e-06, 2.0671940943277644e-07,
                          5.7010203325599016e-08, -3.301394144917486e-08, 8.419664887250823e-09,
                          -1.3019201033622317e-09, 1.1756291244225365e-10, -4.7841387941070134e-12);
}

/// erfc(x) = exp(-x^2) t P(t - 0.5) with t = 2 / (2 + x), for 0.5 <= x <= 28, or 11 in float
template <class V>
SURI_HOST_DEVICE SURI_INLINE V erfc_polynomial(V x) {
    if constexpr (is_single<V>)
        return polynomial(x, 5.107913579e-01f, 6.871607153e-01f, 5.589421033e-01f, 1.457644050e-01f,
                          -1.719547208e-01f, -1.034905840e-01f, 9.607176504e-02f, 5.113025843e-02f,
                          -6.047848008e-02f);
    else
        return polynomial(
            x, 0.5107913526210115, 0.6871606844138106, 0.558944185112117, 0.14576892602754396,
            -0.17208529511841555, -0.10366696109236379, 0.09889958622416746, 0.053586949138697694,
            -0.08487343019812076, -0.008799168072739052, 0.0739698056972694, -0.034965161259630825,
            -0.04445022109241778, 0.06594802918931653, -0.009036103469066064, -0.05840596469037461,
            0.06489465194874017, -0.012197677814560538, -0.08168241272894022, 0.14617874748004966,
            0.08458457502809591, -0.23854006226309554, -0.17835492950011073);
}

} // namespace suri::inline SURI_ABI::detail::math
