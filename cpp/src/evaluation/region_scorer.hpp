#pragma once

#include <cstdint>
#include <vector>

#include "leffort/image.hpp"

namespace leffort {

/// One segmentation against all of an image's annotators.
struct RegionScores {
    double covering = 0;
    double reverse_covering = 0;
    double rand_index = 0;
    double variation = 0;  ///< In bits.
    double parts_precision = 0;
    double parts_recall = 0;
    /// For each annotated region, its best overlap times its share of the annotated area.
    std::vector<double> covered;
};

/// Scores any grouping of fixed atoms, in time that does not depend on the number of pixels.
class RegionScorer {
public:
    /// Every label image is numbered from 0, below its number of pixels; regions may be
    /// disconnected.
    RegionScorer(LabelView atoms, const std::vector<LabelView>& annotators);

    /// `region_of` gives each atom's region, numbered from 0 and below the number of atoms.
    [[nodiscard]] RegionScores score(const std::vector<std::int32_t>& region_of) const;

private:
    struct Extent {
        std::int64_t area = 0;
        std::int64_t first_pixel = INT64_MAX;
    };
    struct Overlap {
        std::int32_t label;
        std::int64_t area;
    };
    struct HumanRegion {
        double area;
        bool candidate;
        std::vector<Overlap> atoms;
    };

    static std::vector<Extent> extents_of(LabelView labels);
    static std::vector<bool> candidates_among(const std::vector<Extent>& extents);

    double pixels_;
    double annotator_count_;
    std::vector<Extent> atoms_;
    std::vector<HumanRegion> humans_;
};

}  // namespace leffort
