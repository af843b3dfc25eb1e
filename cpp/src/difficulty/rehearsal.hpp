#pragma once

#include "leffort/image.hpp"

// The per-pixel work of the default difficulty model.
namespace leffort {

/// Shrinks by area and enlarges by cubic interpolation.
[[nodiscard]] RgbImage resized_photo(RgbView image, int width, int height);

/// How fast the local Lab histograms change, which is the heart of the classical detectors. The
/// photo is first brought to the size of the result.
[[nodiscard]] Grid<float> histogram_gradient(RgbView photo, int width, int height);

}  // namespace leffort
