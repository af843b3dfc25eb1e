#pragma once

#include "cues/color.hpp"
#include "leffort/segment.hpp"

namespace leffort {

/// The colour and texture of the working image, once for each square of `stride` pixels.
struct Looks {
    static constexpr int sparse_stride = 4;

    int stride = 1;
    LabImage lab;
    Grid<std::uint8_t> color_words;
    Grid<std::uint8_t> texture_words;
};

/// Everything known about the working image.
struct Cues : Looks {
    BoundaryCues detected;

    [[nodiscard]] int width() const { return detected.boundary.width(); }
    [[nodiscard]] int height() const { return detected.boundary.height(); }
};

/// The stride is 1 or `Looks::sparse_stride`.
[[nodiscard]] Looks find_looks(const RgbImage& working, int stride, const Workers& workers);

}  // namespace leffort
