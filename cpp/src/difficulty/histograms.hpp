#pragma once

#include <array>
#include <cstdint>

#include "leffort/image.hpp"

// The two per-pixel loops behind the difficulty features of Liu, Xiong, Pulli and Shapiro.
namespace leffort {

/// Counts rotation-invariant uniform LBP codes of 16 bilinear neighbours at radius 2. Code 17 is
/// for patterns that are not uniform. The outer two pixels are dropped.
[[nodiscard]] std::array<std::int64_t, 18> pattern_counts(GridView<std::uint8_t> gray);

struct LogGradient {
    std::array<std::int64_t, 161> counts{};  ///< Bins centred on -8.0, -7.9 and so on up to 8.0.
    double mean = 0;
    double variance = 0;
};

/// Of l(x + 1, y) + l(x, y + 1) - 2 l(x, y), where l = ln(max(gray, 1)).
[[nodiscard]] LogGradient log_gradient(GridView<std::uint8_t> gray);

}  // namespace leffort
