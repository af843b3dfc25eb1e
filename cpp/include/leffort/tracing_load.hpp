#pragma once

#include <vector>

#include "leffort/image.hpp"

namespace leffort {

/// The effort of tracing one curve, by Zhao's formula and Table 1, in pixels of straight line.
/// Consecutive points share a row or a column; the curve is closed if the last equals the first.
/// Throws std::invalid_argument for a slanted step, no step at all, or over `max_pixels` of them.
[[nodiscard]] double tracing_load(const std::vector<Point>& curve);

}  // namespace leffort
