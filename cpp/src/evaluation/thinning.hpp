#pragma once

#include <cstdint>
#include <vector>

namespace leffort {

/// Guo-Hall thinning of the listed pixels, whose indices refer to `canvas`: a zeroed image with
/// rows of `stride` and a margin round every pixel. Keeps the order, and leaves the canvas zeroed.
void thin(std::vector<std::int32_t>& pixels, std::uint8_t* canvas, int stride);

}  // namespace leffort
