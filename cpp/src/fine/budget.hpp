#pragma once

#include "fine/grain.hpp"
#include "fine/guide.hpp"

namespace leffort {

/// A smooth photo makes too few basins for its fine cuts, so its grain is refined until it has as
/// many as its size can afford. Small photos are left as they are.
[[nodiscard]] Grain within_budget(const Grain& grain, const Canvas& canvas, const Guide& guide);

}  // namespace leffort
