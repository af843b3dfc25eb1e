#pragma once

#include "leffort/image.hpp"

namespace leffort {

/// A brightened copy of a dark image; empty if the image is bright enough as it is.
[[nodiscard]] RgbImage brightened_if_dark(RgbView image);

}  // namespace leffort
