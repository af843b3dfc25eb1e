#pragma once

#include <functional>

#include "leffort/hierarchy.hpp"
#include "leffort/image.hpp"
#include "leffort/model.hpp"
#include "leffort/options.hpp"

namespace leffort {

/// What a detector says about a tile. A coarse grid's cell (i, j) starts at pixel
/// (stride * i, stride * j), and the grid has enough cells to cover the tile.
struct BoundaryCues {
    static constexpr int support_stride = 2;
    static constexpr int embedding_stride = 8;
    static constexpr int embedding_size = 16;

    /// For each pixel, 0 (no boundary) to 1 (a certain one).
    Grid<float> boundary;
    /// The chance of a boundary within three pixels. Read only from a `Model`'s network.
    Grid<float> support;
    /// Close vectors lie in one region. Read only from a `Model`'s network.
    Grid<float> embedding;
};

/// Called on the caller's thread, once for a photo or once for each overlapping tile of a large
/// working size. The tile is valid only during the call; each of its rows is packed RGB.
using BoundaryDetector = std::function<BoundaryCues(RgbView tile)>;

/// Merges neighbouring regions, least effort first, until none is left to merge.
/// Keeps no reference to its arguments. Throws std::invalid_argument if the image is empty or too
/// large, an option is out of range, or the detector's output has the wrong size or range.
[[nodiscard]] Hierarchy segment(RgbView image, const BoundaryDetector& detector,
                                const Options& options = {});

/// The same, with the cost, levels and tiles that were fitted for this network. leffort::onnx
/// calls it; so can a program that runs a model file on another runtime.
[[nodiscard]] Hierarchy segment(RgbView image, const BoundaryDetector& network, const Model& model,
                                const Options& options = {});

/// The same, from a ready boundary map of the image's size with values from 0 to 1.
[[nodiscard]] Hierarchy segment(RgbView image, GridView<float> boundaries,
                                const Options& options = {});

/// The same, from colour and texture alone. The `paper` preset needs boundaries and is refused.
[[nodiscard]] Hierarchy segment(RgbView image, const Options& options = {});

}  // namespace leffort
