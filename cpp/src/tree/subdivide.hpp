#pragma once

#include "leffort/hierarchy.hpp"

namespace leffort {

/// Halves the largest region until there are `count`, at most one for each pixel. The order does
/// not depend on the count, so results nest; every region stays 4-connected.
[[nodiscard]] Labels subdivide(const RunImage& atoms, int count);

}  // namespace leffort
