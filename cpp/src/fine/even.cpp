#include "fine/even.hpp"

#include <limits>

#include "fine/budget.hpp"
#include "fine/seams.hpp"
#include "fine/weights.hpp"
#include "merge/merger.hpp"
#include "support/checks.hpp"
#include "tree/subdivide.hpp"

namespace leffort {
namespace {

// As multiples of the mean area.
constexpr float smallest = 0.1F;
constexpr float largest = 4;

class EvenEffort : public DetailEffort {
public:
    EvenEffort(const DetailEffort& detail, float mean_area, float evenness)
        : DetailEffort(detail), per_mean_(1 / mean_area), evenness_(evenness) {}

    [[nodiscard]] float cost(const Patch& a, const Patch& b, const Seam& seam) const {
        const float joint = (a.area + b.area) * per_mean_;
        const float lesser = std::min(a.area, b.area) * per_mean_;
        if (lesser > lesser_up_to || joint > joint_up_to) {
            return std::numeric_limits<float>::infinity();
        }
        return DetailEffort::cost(a, b, seam) * (1 + evenness_ * joint * joint);
    }

    float lesser_up_to = 0;
    float joint_up_to = 0;

private:
    float per_mean_;
    float evenness_;
};

/// A region needs several atoms to choose from, however small it is.
FineWeights weights_for(std::int64_t pixels, float mean_area, float compactness) {
    constexpr float usual_count = 1200, usual_area = 30;
    FineWeights weights =
        fine_weights(std::min(pixels, static_cast<std::int64_t>(usual_count * mean_area)));
    weights.grain = weights.grain.coarsened(std::min(1.0F, mean_area / usual_area));
    weights.grain.cell = std::clamp(std::sqrt(mean_area) / 2, 2.0F, weights.grain.cell);
    weights.grain.least_area = std::min(weights.grain.least_area, std::max(mean_area / 16, 1.0F));
    weights.detail.flat = 0.02F;
    weights.detail.neck = 1000 * compactness;
    weights.detail.neck_limit = std::numeric_limits<float>::max();
    return weights;
}

/// The cut with so few regions that halving the largest up to `count` leaves none too large.
Labels bounded_cut(const Hierarchy& tree, int count, int most_kept, float most_area) {
    const auto halved_from = [&](int kept) {
        return subdivide(to_runs(tree.cut_to_count(kept).view()), count);
    };
    int kept = std::min(count, most_kept);
    Labels labels = kept == count ? tree.cut_to_count(count) : halved_from(kept);
    for (int round = 0; round < 8; ++round) {
        const std::vector<std::int64_t> areas = label_areas(to_runs(labels.view()));
        int halvings = 0;
        for (auto area = areas.begin() + 1; area != areas.end(); ++area) {
            halvings += static_cast<int>(static_cast<float>(*area - 1) / most_area);
        }
        if (halvings == 0 || kept == tree.island_count()) break;
        kept = std::max(tree.island_count(), kept - halvings);
        labels = halved_from(kept);
    }
    return labels;
}

}  // namespace

Labels even_regions(const Canvas& canvas, std::int64_t pixels, GridView<float> boundary, int count,
                    float compactness, const Workers& workers) {
    if (count > pixels) {
        refuse("the number of regions must be at most ", pixels, ", one for each pixel, not ",
               count);
    }
    const float mean_area = static_cast<float>(pixels) / static_cast<float>(count);
    const FineWeights weights = weights_for(pixels, mean_area, compactness);
    const Guide guide{strengths_for(canvas.photo, boundary), {}};
    Basins basins =
        find_basins(canvas, guide, within_budget(weights.grain, canvas, guide), workers);
    JoinedBasins joined = join_basins(basins, guide, canvas.opaque, workers);

    EvenEffort effort({weights.detail, static_cast<float>(pixels)}, mean_area, 1 + compactness);
    std::vector<Merge> merges;
    const auto sweep = [&](float lesser_up_to, float joint_up_to) {
        effort.lesser_up_to = lesser_up_to;
        effort.joint_up_to = joint_up_to;
        const std::vector<Merge> made =
            merge_regions(joined.graph, effort, workers, {DetailEffort::precision_bits + 2, 1e30F});
        merges.insert(merges.end(), made.begin(), made.end());
    };
    constexpr float any = std::numeric_limits<float>::infinity();
    sweep(smallest, any);
    const int without_specks = basins.atoms.label_count - static_cast<int>(merges.size());
    sweep(any, largest);
    sweep(any, any);
    cross_outline(joined, merges);
    return bounded_cut({std::move(basins.atoms), std::move(merges), 0}, count, without_specks,
                       largest * mean_area);
}

}  // namespace leffort
