#pragma once

#include "leffort/hierarchy.hpp"

namespace leffort {

/// The contour map in BSDS's `ucm2` layout, 2W + 1 by 2H + 1. Pixel (x, y) is cell (2x + 1, 2y + 1)
/// and holds 0; a crack holds the level at which it vanishes, and a corner its highest crack. The
/// frame repeats its neighbours. The outline of a mask holds 1.
[[nodiscard]] Grid<float> ucm(const Hierarchy& hierarchy);

}  // namespace leffort
