#pragma once

#include "cues/color.hpp"

namespace leffort {

/// A boundary map, from 0 to 1, for when there is no detector: the gradient of blurred Lab.
[[nodiscard]] Grid<float> color_gradient(const LabImage& lab, const Workers& workers);

}  // namespace leffort
