#pragma once

#include "fine/guide.hpp"
#include "fine/weights.hpp"
#include "merge/levels.hpp"
#include "support/workers.hpp"

namespace leffort {

/// What was found at the working size.
struct Findings {
    const Merged& objects;
    const Calibration& calibration;
    GridView<float> boundary;  ///< Of any size up to the photo's.
    bool is_callers;           ///< A caller's own boundaries are taken at their word.
};

/// Grows the hierarchy of the full-size photo, in time linear in its pixels.
///
/// 1. The photo falls into basins, and each takes the object that most of its pixels lie in.
/// 2. They merge by `DetailEffort`. A region may cross into another object until it has a firm lead
///    in votes, which moves the objects' borders onto the photo's own edges.
/// 3. The few hundred regions that are left merge as their objects did, by `LevelEffort`.
[[nodiscard]] Hierarchy refine(const Canvas& canvas, const Findings& found, FineWeights weights,
                               const Workers& workers);

}  // namespace leffort
