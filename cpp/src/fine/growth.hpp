#pragma once

#include "fine/level_effort.hpp"
#include "fine/objects.hpp"
#include "fine/seams.hpp"
#include "fine/weights.hpp"
#include "merge/levels.hpp"

namespace leffort {

/// The tree of a full-size photo, part of the way up.
class Growth {
public:
    /// Finds the basins and their graph. If `is_callers`, the guide is taken at its word.
    Growth(const Canvas& canvas, const Guide& guide, const FineWeights& weights, bool is_callers,
           const Workers& workers);

    [[nodiscard]] const RunImage& atoms() const { return atoms_; }
    [[nodiscard]] const std::vector<Merge>& merges() const { return merges_; }
    [[nodiscard]] PatchGraph& graph() { return joined_.graph; }

    /// Merges by `DetailEffort` up to a level, which is no higher than the objects'. A region keeps
    /// to its object once it has a firm lead in votes.
    void merge_details(float level);
    /// Merges the rest of the details, and then the few hundred regions that are left as their
    /// objects did, by `LevelEffort`.
    [[nodiscard]] Hierarchy finish(const Objects& objects, const Calibration& calibration) &&;

private:
    Growth(Basins basins, const Canvas& canvas, const Guide& guide, const FineWeights& weights,
           bool is_callers, const Workers& workers);

    const Workers& workers_;
    JoinedBasins joined_;
    RunImage atoms_;
    std::vector<Merge> merges_;
    float cell_area_;  ///< The pixels for which one vote stands.
    float settled_;
    DetailEffort detail_;
    DetailLevels levels_;
    Plainness plainness_;
};

}  // namespace leffort
