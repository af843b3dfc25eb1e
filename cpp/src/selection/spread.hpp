#pragma once

#include "selection/marks.hpp"

namespace leffort {

/// Marks spread along the merges up to `level`, until they meet the other kind. In an atom that
/// holds both kinds, each pixel follows the nearest. `fixed`, if it is not empty, overrules the
/// outcome for each atom whose entry, by label, is 0 or 1.
[[nodiscard]] Mask spread(const Hierarchy& hierarchy, const Marks& marks, double level,
                          const std::vector<std::uint8_t>& fixed = {});

/// The image in which each label l has become `table[l]`.
[[nodiscard]] Mask paint_mask(const RunImage& image, const std::vector<std::uint8_t>& table);

}  // namespace leffort
