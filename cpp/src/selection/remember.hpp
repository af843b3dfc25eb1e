#pragma once

#include <memory>

#include "cues/cues.hpp"
#include "tree/appearance.hpp"

namespace leffort {

/// What selecting needs of the cues. `window` is the part of the image that they show.
[[nodiscard]] std::shared_ptr<const Appearance> remembered(const Cues& cues, Box window);

}  // namespace leffort
