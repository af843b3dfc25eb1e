#pragma once

#include "cues/color.hpp"
#include "leffort/segment.hpp"

namespace leffort {

/// Everything known about each pixel of the working image.
struct Cues {
    LabImage lab;
    Grid<std::uint8_t> color_words;
    Grid<std::uint8_t> texture_words;
    BoundaryCues detected;

    [[nodiscard]] int width() const { return lab[0].width(); }
    [[nodiscard]] int height() const { return lab[0].height(); }
};

}  // namespace leffort
