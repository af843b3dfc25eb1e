#pragma once

#include <array>
#include <cmath>

#include "leffort/image.hpp"
#include "support/workers.hpp"

namespace leffort {

inline constexpr int color_word_count = 32;

/// Planes of CIE Lab (sRGB, D65) in whole units: L, a + 128 and b + 128.
using LabImage = std::array<Grid<std::uint8_t>, 3>;

[[nodiscard]] LabImage to_lab(const RgbImage& image, const Workers& workers);

/// Between two pixels, given by their raster indices.
inline float lab_distance(const LabImage& lab, std::ptrdiff_t a, std::ptrdiff_t b) {
    int square = 0;
    for (const auto& plane : lab) {
        const int difference = plane.data()[a] - plane.data()[b];
        square += difference * difference;
    }
    return std::sqrt(static_cast<float>(square));
}

/// Each pixel's nearest word in a codebook fitted to this image.
[[nodiscard]] Grid<std::uint8_t> color_words(const LabImage& lab, const Workers& workers);

}  // namespace leffort
