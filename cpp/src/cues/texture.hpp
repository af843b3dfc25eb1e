#pragma once

#include "leffort/image.hpp"
#include "support/workers.hpp"

namespace leffort {

inline constexpr int texture_word_count = 32;

/// Completed local binary patterns, reduced to 8 shapes of the signs times 4 magnitudes: of
/// the middle pixel of each square of `stride` pixels.
[[nodiscard]] Grid<std::uint8_t> texture_words(const RgbImage& image, int stride,
                                               const Workers& workers);

}  // namespace leffort
