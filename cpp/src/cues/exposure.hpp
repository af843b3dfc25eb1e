#pragma once

#include "leffort/image.hpp"

namespace leffort {

/// A copy whose values are spread over the range that the analysis expects; empty if the image
/// needs none, as ordinary photos do. If the mask has data, only the pixels inside it are judged.
[[nodiscard]] RgbImage stretched_if_narrow(RgbView image, MaskView mask = {});

}  // namespace leffort
