#pragma once

#include "leffort/hierarchy.hpp"
#include "support/workers.hpp"

namespace leffort {

/// Carries a hierarchy over to a redrawing of its atoms. Stray pieces join a neighbour, the mask
/// (if set) is applied, and touching pieces merge when their atoms did, so every promise about
/// cuts holds for the new pixels.
[[nodiscard]] Hierarchy transfer(const Hierarchy& source, RunImage redrawn, MaskView mask,
                                 const Workers& workers);

}  // namespace leffort
