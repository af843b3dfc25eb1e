#include "fine/refine.hpp"

#include <limits>

#include "fine/budget.hpp"
#include "fine/level_effort.hpp"
#include "fine/seams.hpp"
#include "merge/merger.hpp"
#include "tree/merge_times.hpp"

namespace leffort {
namespace {

/// The objects are the sketch's regions at this level. Under it the pixels decide.
constexpr float object_level = 0.2F;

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

/// The level at which any two objects merge.
class ObjectLevels {
public:
    ObjectLevels(const Hierarchy& sketch, const Labels& objects)
        : times_(sketch), atom_in_(sketch.atom_count() + 1) {
        for_each_run(sketch.atoms(), [&](int y, int x, int, std::int32_t atom) {
            atom_in_[objects.row(y)[x]] = atom;
        });
    }

    /// Makes it the strength of each seam that is left.
    void write_into(PatchGraph& graph) const {
        for (auto& border : graph.borders) {
            if (border.ended()) continue;
            const auto atom = [&](int side) {
                return atom_in_[graph.regions[border.regions[side]].data.vote.object];
            };
            border.data.strength = border.data.length * times_.level(atom(0), atom(1));
        }
    }

private:
    MergeTimes times_;
    std::vector<std::int32_t> atom_in_;  ///< By object.
};

}  // namespace

Hierarchy refine(const Canvas& canvas, const Sketch& sketch, FineWeights weights,
                 const Workers& workers) {
    const Labels objects = sketch.objects.cut_at_level(object_level);
    const Guide guide{strengths_for(canvas.photo, sketch.boundary),
                      votes_for(canvas.photo, objects)};
    if (sketch.is_callers) {
        weights.grain.ridge = Grain::highest_ridge;
        weights.detail.certain = 1e5F;
    }
    Basins basins =
        find_basins(canvas, guide, within_budget(weights.grain, canvas, guide), workers);
    JoinedBasins joined = join_basins(basins, guide, canvas.opaque, workers);
    basins.patches = std::vector<Patch>();
    basins.slopes = {};

    const auto pixels = static_cast<float>(canvas.photo.width * canvas.photo.height);
    const DetailEffort detail(weights.detail, pixels);
    const DetailLevels levels{weights.halfway * pixels};
    const Plainness plainness = sketch.is_callers ? Plainness() : Plainness(joined.graph);
    WithinObjects within(detail, weights.settled * guide.votes.cell_area(), plainness);
    std::vector<Merge> merges = merge_regions(
        joined.graph, within, workers, {DetailEffort::precision_bits, levels.cost(object_level)});
    for (Merge& merge : merges) merge.level = std::min(object_level, levels.level(merge.cost));

    const ObjectLevels object_levels(sketch.objects, objects);
    LevelEffort by_level(detail, levels, plainness,
                         {joined.graph, static_cast<std::size_t>(sketch.objects.atom_count()) + 1,
                          guide.votes.cell_area()});
    // Plain regions that the objects had parted join first. Their borders are then priced afresh.
    for (const float until : {0.4F, 2.0F}) {
        object_levels.write_into(joined.graph);
        const Sweep sweep{9, until * LevelEffort::cost_of_level_1};
        for (Merge merge : merge_regions(joined.graph, by_level, workers, sweep)) {
            merge.level = std::max(merge.cost / LevelEffort::cost_of_level_1, object_level);
            merges.push_back(merge);
        }
    }
    cross_outline(joined, merges);
    assign_costs(merges, sketch.calibration);
    return {std::move(basins.atoms), std::move(merges), sketch.calibration.default_level};
}

}  // namespace leffort
