#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

// Branch-free approximations that vectorise, and that give the same bits on every C library.
namespace leffort {

template <class To, class From>
To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof(To));
    return to;
}

/// ln x for x > 0, within 1e-6 (relative to the larger of 1 and the result).
inline float fast_log(float x) {
    const auto bits = bit_cast<std::int32_t>(x);
    const std::int32_t exponent = (bits - 0x3f3504f3) >> 23;  // Centres the mantissa on 1.
    const float mantissa = bit_cast<float>(bits - exponent * (1 << 23));
    const float ratio = (mantissa - 1) / (mantissa + 1);
    const float square = ratio * ratio;
    return static_cast<float>(exponent) * 0.69314718F +
           ratio * (2.0000008F + square * (0.66644078F + square * 0.41517706F));
}

/// e^x within a factor of 1.00001, for x held to -60..60.
inline float fast_exp(float x) {
    const float shifted = std::min(std::max(x, -60.0F), 60.0F) * 1.44269504F + 127;
    const auto whole = static_cast<std::int32_t>(shifted);
    const float part = shifted - static_cast<float>(whole);
    return bit_cast<float>(whole << 23) *
           (1 + part * (0.69304484F +
                        part * (0.24128022F + part * (0.05224244F + part * 0.01342668F))));
}

inline std::uint8_t absolute_difference(std::uint8_t a, std::uint8_t b) {
    return static_cast<std::uint8_t>(std::max(a, b) - std::min(a, b));
}

inline int cells_covering(int length, int stride) { return (length + stride - 1) / stride; }
/// The pixel at or just past the middle of such a cell.
inline int middle_of(int cell, int stride, int length) {
    return std::min(cell * stride + stride / 2, length - 1);
}

}  // namespace leffort
