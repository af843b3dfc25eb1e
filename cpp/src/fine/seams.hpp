#pragma once

#include "fine/basins.hpp"
#include "leffort/hierarchy.hpp"

namespace leffort {

struct JoinedBasins {
    /// Region i is the atom labelled i; region 0, outside the mask, stays alone.
    PatchGraph graph;
    /// Atoms that touch across the outline of a transparent area. The graph leaves them apart.
    std::vector<std::array<std::int32_t, 2>> outline;
};

[[nodiscard]] JoinedBasins join_basins(const Basins& basins, const Guide& guide, MaskView opaque,
                                       const Workers& workers);

/// Ends the graph's merges with those across the outline, at level 1.
void cross_outline(const JoinedBasins& joined, std::vector<Merge>& merges);

}  // namespace leffort
