#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "leffort/hierarchy.hpp"

// A cut's region graph. Labels run from 0, which is no region, to at most the number of pixels or
// 65,535; other values and mismatched sizes throw std::invalid_argument. `renumbered` brings any
// other ids into that range.
namespace leffort {

struct Region {
    std::int64_t area = 0;
    std::array<std::int32_t, 4> box{};   ///< Left, top, right and bottom; the last two exclusive.
    std::array<double, 2> centroid{};    ///< The mean x and y of the pixels' indices.
    std::array<double, 3> mean_color{};  ///< RGB from 0 to 255.
};

struct Border {
    std::int32_t first;  ///< The lower label.
    std::int32_t second;
    std::int64_t length;  ///< The pixel sides that the two regions share.
    double strength;      ///< The mean level at which those sides vanish.
};

struct Renumbered {
    Labels labels;                  ///< Left empty if the ids are those labels already.
    std::vector<std::int64_t> ids;  ///< Ascending; entry i has become the label i + 1.
    bool has_background = false;
};

/// Numbers the ids in use from 1, and gives `background` the label 0.
[[nodiscard]] Renumbered renumbered(GridView<std::int32_t> ids,
                                    std::optional<std::int64_t> background);
[[nodiscard]] Renumbered renumbered(GridView<std::int64_t> ids,
                                    std::optional<std::int64_t> background);

/// Entry i is the region labelled i + 1. Colours stay 0 without an image.
[[nodiscard]] std::vector<Region> measure_regions(LabelView labels, RgbView image = {});

/// Each pair of touching regions once, sorted by label.
[[nodiscard]] std::vector<Border> measure_borders(const Hierarchy& hierarchy, LabelView labels);

}  // namespace leffort
