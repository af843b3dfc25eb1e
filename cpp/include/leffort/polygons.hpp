#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "leffort/image.hpp"

// Label 0 is no region. Bad labels or arguments throw std::invalid_argument.
namespace leffort {

/// Pixel corners; the last repeats the first.
using Ring = std::vector<Point>;

struct Polygon {
    std::int32_t label;
    /// The outline, whose signed area is positive, and then the holes.
    std::vector<Ring> rings;
};

/// One polygon for each 4-connected piece of a label, in the order of the labels. Together they
/// tile the regions with no gap or overlap, also when a `tolerance` above 0 lets each border move
/// by up to that many pixels to save vertices.
[[nodiscard]] std::vector<Polygon> polygons(LabelView labels, double tolerance = 0);

/// One ring for formats that know no holes: a slit of no width joins each hole to the outline.
[[nodiscard]] Ring with_keyholes(const Polygon& polygon);

/// Entry i is the compressed `counts` string of COCO's run-length code for the label i + 1.
[[nodiscard]] std::vector<std::string> coco_counts(LabelView labels);

}  // namespace leffort
