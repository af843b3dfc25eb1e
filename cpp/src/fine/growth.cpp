#include "fine/growth.hpp"

#include <limits>

#include "fine/budget.hpp"
#include "merge/merger.hpp"

namespace leffort {
namespace {

class WithinObjects : public DetailEffort {
public:
    WithinObjects(const DetailEffort& detail, float settled, Plainness plainness)
        : DetailEffort(detail), settled_(settled), plainness_(plainness) {}

    [[nodiscard]] float cost(const Patch& a, const Patch& b, const Seam& seam) const {
        const bool apart =
            (a.vote.object != b.vote.object) & (std::min(a.vote.weight, b.vote.weight) >= settled_);
        return apart && plainness_.visibility(a, b, seam) == 1
                   ? std::numeric_limits<float>::infinity()
                   : DetailEffort::cost(a, b, seam);
    }

private:
    float settled_;
    Plainness plainness_;
};

float pixels_of(const Canvas& canvas) {
    return static_cast<float>(canvas.photo.width * canvas.photo.height);
}

}  // namespace

Growth::Growth(const Canvas& canvas, const Guide& guide, const FineWeights& weights,
               bool is_callers, const Workers& workers)
    : Growth(find_basins(canvas, guide, within_budget(weights.grain, canvas, guide), workers),
             canvas, guide, weights, is_callers, workers) {}

Growth::Growth(Basins basins, const Canvas& canvas, const Guide& guide, const FineWeights& weights,
               bool is_callers, const Workers& workers)
    : workers_(workers),
      joined_(join_basins(basins, guide, canvas.opaque, workers)),
      atoms_(std::move(basins.atoms)),
      cell_area_(guide.votes.empty() ? 1 : guide.votes.cell_area()),
      settled_(weights.settled * cell_area_),
      detail_(weights.detail, pixels_of(canvas)),
      levels_{weights.halfway * pixels_of(canvas)},
      plainness_(is_callers ? Plainness() : Plainness(joined_.graph)) {}

void Growth::merge_details(float level) {
    WithinObjects within(detail_, settled_, plainness_);
    std::vector<Merge> made = merge_regions(joined_.graph, within, workers_,
                                            {DetailEffort::precision_bits, levels_.cost(level)});
    for (Merge& merge : made) merge.level = std::min(level, levels_.level(merge.cost));
    made.insert(made.begin(), merges_.begin(), merges_.end());
    merges_ = std::move(made);
}

Hierarchy Growth::finish(const Objects& objects, const Calibration& calibration) && {
    merge_details(Objects::level);
    LevelEffort by_level(
        detail_, levels_, plainness_,
        {joined_.graph, static_cast<std::size_t>(objects.count()) + 1, cell_area_});
    // Plain regions that the objects had parted join first. Their borders are then priced afresh.
    for (const float until : {0.4F, 2.0F}) {
        objects.write_levels(joined_.graph);
        const Sweep sweep{9, until * LevelEffort::cost_of_level_1};
        for (Merge merge : merge_regions(joined_.graph, by_level, workers_, sweep)) {
            merge.level = std::max(merge.cost / LevelEffort::cost_of_level_1, Objects::level);
            merges_.push_back(merge);
        }
    }
    cross_outline(joined_, merges_);
    assign_costs(merges_, calibration);
    return {std::move(atoms_), std::move(merges_), calibration.default_level};
}

}  // namespace leffort
