#pragma once

#include <cstdint>
#include <vector>

#include "evaluation/matching.hpp"
#include "leffort/image.hpp"

namespace leffort {

struct BoundaryCounts {
    std::int64_t pairs;           ///< Summed over the annotators.
    std::int64_t human_pixels;    ///< Likewise.
    std::int64_t paired_pixels;   ///< Machine pixels paired with at least one annotator.
    std::int64_t machine_pixels;  ///< After thinning.
};

/// Scores one image's boundary maps in turn. A map that resembles the last one is quick.
class BoundaryScorer {
public:
    /// The annotators' maps are already thin. The radius is in pixels.
    BoundaryScorer(const std::vector<MaskView>& annotators, double radius);

    /// Thins the map and matches it with each annotator.
    BoundaryCounts score(MaskView map);
    /// Of the last map's pairs.
    [[nodiscard]] std::int64_t total_cost() const;

private:
    int width_;
    int height_;
    int margin_;
    std::vector<std::uint8_t> canvas_;
    std::vector<Matching> matchings_;
    std::vector<std::int32_t> pixels_;
    std::int64_t human_pixels_ = 0;
};

/// Guo-Hall thinning.
[[nodiscard]] Grid<std::uint8_t> thinned(MaskView map);

}  // namespace leffort
