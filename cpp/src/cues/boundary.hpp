#pragma once

#include "leffort/segment.hpp"
#include "support/workers.hpp"

namespace leffort {

/// What a detector gives, and how much of an image it takes at once.
struct DetectorLayout {
    bool has_embedding;  ///< And support. Otherwise only its boundary map is read.
    int longest_tile;
    int tile_overlap;
};

/// Throws std::invalid_argument if a value is NaN or outside 0..1.
void check_strengths(const char* name, GridView<float> map);

/// Runs the detector over the image, in overlapping tiles that fade into each other if the image
/// is large, and checks what it returns.
[[nodiscard]] BoundaryCues detect_boundaries(const RgbImage& image,
                                             const BoundaryDetector& detector,
                                             const DetectorLayout& layout, const Workers& workers);

}  // namespace leffort
