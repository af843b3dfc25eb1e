#pragma once

#include "leffort/hierarchy.hpp"
#include "support/workers.hpp"

namespace leffort {

/// Redraws the working image's atoms at the photo's size. Where atoms meet, the four nearest
/// working pixels vote by nearness and by likeness of colour. An atom may come out in pieces.
[[nodiscard]] RunImage fit_borders(const RunImage& atoms, const RgbImage& working, RgbView photo,
                                   const Workers& workers);

}  // namespace leffort
