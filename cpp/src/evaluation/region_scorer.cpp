#include "evaluation/region_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "support/checks.hpp"
#include "support/runs.hpp"

namespace leffort {
namespace {

/// What a region earns in the objects-and-parts measure.
struct Credit {
    bool object = false;
    bool part = false;
    double fragmentation = 0;

    /// `own` and `other` are the overlap's shares of this region and of the other one.
    void note(double own, double other, bool both_candidates, double weight) {
        constexpr double whole = 0.9, sizeable = 0.25;
        object |= both_candidates && own >= whole && other >= whole;
        part |= both_candidates && own >= whole && other >= sizeable;
        if (other >= whole && own < whole) fragmentation += own * weight;
    }
    [[nodiscard]] double earned() const { return object ? 1 : part ? 0.1 : fragmentation; }
};

double n_log_n(double n) { return n > 1 ? n * std::log2(n) : 0; }

}  // namespace

std::vector<RegionScorer::Extent> RegionScorer::extents_of(LabelView labels) {
    std::vector<Extent> extents;
    for_each_run(to_runs(labels), [&](int y, int x, int end_x, std::int32_t label) {
        if (label < 0 || label > labels.width * labels.height) {
            refuse("label ", label, " is out of range");
        }
        if (label >= static_cast<std::int32_t>(extents.size())) extents.resize(label + 1);
        extents[label].area += end_x - x;
        extents[label].first_pixel =
            std::min(extents[label].first_pixel, std::int64_t{y} * labels.width + x);
    });
    return extents;
}

/// The largest regions that it takes to fill 99% of the image.
std::vector<bool> RegionScorer::candidates_among(const std::vector<Extent>& extents) {
    std::vector<std::int32_t> order;
    double pixels = 0;
    for (std::size_t index = 0; index < extents.size(); ++index) {
        if (extents[index].area > 0) order.push_back(static_cast<std::int32_t>(index));
        pixels += static_cast<double>(extents[index].area);
    }
    std::sort(order.begin(), order.end(), [&](std::int32_t a, std::int32_t b) {
        return std::tie(extents[a].area, extents[a].first_pixel) >
               std::tie(extents[b].area, extents[b].first_pixel);
    });
    std::vector<bool> candidates(extents.size());
    double filled = 0;
    for (const std::int32_t index : order) {
        candidates[index] = filled < 0.99;
        filled += static_cast<double>(extents[index].area) / pixels;
    }
    return candidates;
}

RegionScorer::RegionScorer(LabelView atoms, const std::vector<LabelView>& annotators)
    : pixels_(1.0 * atoms.width * atoms.height),
      annotator_count_(static_cast<double>(annotators.size())) {
    check_size(atoms.width, atoms.height);
    if (annotators.empty()) refuse("at least one annotator is needed");
    atoms_ = extents_of(atoms);
    const RunImage atom_runs = to_runs(atoms);
    for (const LabelView& annotator : annotators) {
        check_same_size("each annotator's labels", annotator, atoms.width, atoms.height);
        const std::vector<Extent> extents = extents_of(annotator);
        const std::vector<bool> candidates = candidates_among(extents);
        std::vector<std::vector<Overlap>> overlaps(extents.size());
        std::vector<std::pair<std::int32_t, std::size_t>> latest(atoms_.size(),
                                                                 {-1, 0});  // By atom.
        for_each_run(atom_runs, [&](int y, int x, int end_x, std::int32_t atom) {
            for (const std::int32_t *pixel = annotator.row(y) + x, *end = pixel + (end_x - x);
                 pixel != end;) {
                const std::int32_t human = *pixel;
                const std::int32_t* other = std::find_if(
                    pixel, end, [human](std::int32_t label) { return label != human; });
                if (latest[atom].first != human) {
                    latest[atom] = {human, overlaps[human].size()};
                    overlaps[human].push_back({atom, 0});
                }
                overlaps[human][latest[atom].second].area += other - std::exchange(pixel, other);
            }
        });
        for (std::size_t human = 0; human < extents.size(); ++human) {
            if (extents[human].area > 0) {
                humans_.push_back({static_cast<double>(extents[human].area), candidates[human],
                                   std::move(overlaps[human])});
            }
        }
    }
}

RegionScores RegionScorer::score(const std::vector<std::int32_t>& region_of) const {
    if (region_of.size() != atoms_.size()) {
        refuse("expected a region for each of ", atoms_.size(), " atoms");
    }
    std::vector<Extent> regions;
    for (std::size_t atom = 0; atom < atoms_.size(); ++atom) {
        const auto region = static_cast<std::size_t>(region_of[atom]);
        if (region > atoms_.size()) refuse("region ", region_of[atom], " is out of range");
        if (region >= regions.size()) regions.resize(region + 1);
        regions[region].area += atoms_[atom].area;
        regions[region].first_pixel =
            std::min(regions[region].first_pixel, atoms_[atom].first_pixel);
    }
    const std::vector<bool> candidates = candidates_among(regions);

    RegionScores scores;
    std::vector<Credit> credits(regions.size());
    std::vector<double> best_overlaps(regions.size()), shared(regions.size());
    std::vector<std::int32_t> touched;
    double disagreements = 0, information = 0, human_candidates = 0;  // Summed over the annotators.
    for (const HumanRegion& human : humans_) {
        touched.clear();
        for (const Overlap& overlap : human.atoms) {
            const std::int32_t region = region_of[overlap.label];
            if (shared[region] == 0) touched.push_back(region);
            shared[region] += static_cast<double>(overlap.area);
        }
        Credit credit;
        double best_overlap = 0;
        for (const std::int32_t region : touched) {
            const double both = std::exchange(shared[region], 0),
                         area = static_cast<double>(regions[region].area);
            const double overlap = both / (area + human.area - both);
            best_overlap = std::max(best_overlap, overlap);
            best_overlaps[region] = std::max(best_overlaps[region], overlap);
            disagreements -= 2 * both * both;
            information -= 2 * n_log_n(both);
            const bool both_candidates = human.candidate && candidates[region];
            credit.note(both / human.area, both / area, both_candidates, 1);
            credits[region].note(both / area, both / human.area, both_candidates,
                                 1 / annotator_count_);
        }
        disagreements += human.area * human.area;
        information += n_log_n(human.area);
        scores.covered.push_back(best_overlap * human.area / (pixels_ * annotator_count_));
        human_candidates += human.candidate;
        scores.parts_recall += human.candidate ? credit.earned() : 0;
    }
    for (std::size_t region = 0; region < regions.size(); ++region) {
        const auto area = static_cast<double>(regions[region].area);
        disagreements += annotator_count_ * area * area;
        information += annotator_count_ * n_log_n(area);
        scores.reverse_covering += best_overlaps[region] * area / pixels_;
        scores.parts_precision += candidates[region] ? credits[region].earned() : 0;
    }
    scores.covering = std::accumulate(scores.covered.begin(), scores.covered.end(), 0.0);
    scores.rand_index =
        1 - disagreements / (annotator_count_ * std::max(pixels_ * (pixels_ - 1), 1.0));
    scores.variation = std::max(information, 0.0) / (annotator_count_ * pixels_);
    scores.parts_precision /=
        static_cast<double>(std::count(candidates.begin(), candidates.end(), true));
    scores.parts_recall /= human_candidates;
    return scores;
}

}  // namespace leffort
