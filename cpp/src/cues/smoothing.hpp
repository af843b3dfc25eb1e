#pragma once

#include "leffort/image.hpp"
#include "support/workers.hpp"

namespace leffort {

/// A 3x3 binomial blur, whose standard deviation is 0.7 pixels.
[[nodiscard]] Grid<float> smoothed(const Grid<float>& map, const Workers& workers);

}  // namespace leffort
