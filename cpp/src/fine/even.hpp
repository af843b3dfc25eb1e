#pragma once

#include "fine/guide.hpp"
#include "support/workers.hpp"

namespace leffort {

/// Exactly `count` connected regions of even size: the basins, merged by `DetailEffort` with a
/// penalty on size. `pixels` counts those in the mask. Throws std::invalid_argument if the mask
/// allows no such count.
[[nodiscard]] Labels even_regions(const Canvas& canvas, std::int64_t pixels,
                                  GridView<float> boundary, int count, float compactness,
                                  const Workers& workers);

}  // namespace leffort
