#pragma once

#include <algorithm>
#include <array>

namespace leffort {

/// Floats for vector code. Aligned, as a load across two cache lines costs double.
template <int width>
struct alignas(64) Units : std::array<float, width> {
    void add(const std::array<float, width>& other, float factor = 1) {
        const std::array<float, width> terms = other;  // Known not to overlap.
        for (int unit = 0; unit < width; ++unit) (*this)[unit] += factor * terms[unit];
    }
    void scale(float factor) {
        for (float& value : *this) value *= factor;
    }
    void rectify() {
        for (float& value : *this) value = std::max(value, 0.0F);
    }
};

}  // namespace leffort
