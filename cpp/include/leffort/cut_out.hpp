#pragma once

#include "leffort/image.hpp"

namespace leffort {

/// Four channels: red, green, blue and straight alpha.
using RgbaImage = Grid<std::uint8_t>;

/// The masked object with a soft edge. In a band round the mask's outline, alpha is estimated and
/// the old background is taken out of the colours. Wholly transparent pixels are black.
/// Throws std::invalid_argument if the image is empty or the mask does not have its size.
[[nodiscard]] RgbaImage cut_out(MaskView mask, RgbView image);

}  // namespace leffort
