#include "cues/boundary.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/checks.hpp"
#include "support/clones.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

struct Layer {
    const char* name;
    Grid<float> BoundaryCues::*grid;
    int stride;
    int channels;
};
constexpr Layer layers[] = {
    {"the detector's boundary map", &BoundaryCues::boundary, 1, 1},
    {"the detector's support", &BoundaryCues::support, BoundaryCues::support_stride, 1},
    {"the detector's embedding", &BoundaryCues::embedding, BoundaryCues::embedding_stride,
     BoundaryCues::embedding_size},
};

LEFFORT_CLONES bool all_within(const float* values, std::ptrdiff_t count, float low, float high) {
    int outside = 0;
    for (std::ptrdiff_t i = 0; i < count; ++i) {
        outside |= !(values[i] >= low) | !(values[i] <= high);
    }
    return outside == 0;
}

BoundaryCues detect_tile(RgbView tile, const BoundaryDetector& detector,
                         const DetectorLayout& layout) {
    constexpr float slack = 1e-4F;  // A vectorised sigmoid may overshoot.
    constexpr float largest_coordinate = 1e6F;
    BoundaryCues cues = detector(tile);
    if (!layout.has_embedding) {
        cues.support = {};
        cues.embedding = {};
    }
    for (const Layer& layer : layers) {
        Grid<float>& grid = cues.*layer.grid;
        check_same_size(layer.name, grid.view(), cells_covering(tile.width, layer.stride),
                        cells_covering(tile.height, layer.stride));
        if (grid.channels() != layer.channels) {
            refuse(layer.name, " must have ", layer.channels, " channels, not ", grid.channels());
        }
        const auto count = static_cast<std::ptrdiff_t>(grid.size());
        if (layer.channels > 1) {
            if (!all_within(grid.data(), count, -largest_coordinate, largest_coordinate)) {
                refuse(layer.name, " holds NaN or huge values");
            }
        } else if (!all_within(grid.data(), count, 0, 1)) {
            for (float* value = grid.data(); value != grid.data() + count; ++value) {
                if (*value >= -slack && *value <= 1 + slack)
                    *value = std::clamp(*value, 0.0F, 1.0F);
            }
            check_strengths(layer.name, grid.view());
        }
        if (!layout.has_embedding) break;
    }
    return cues;
}

/// Overlapping stretches of one axis. They start on multiples of 32, so that every tile puts the
/// network's strides on the same pixels.
class Stretches {
public:
    Stretches(int length, int longest, int overlap) : length_(length), overlap_(overlap) {
        const int span = std::max(1, length - overlap);
        step_ =
            cells_covering(cells_covering(span, cells_covering(span, longest - overlap)), 32) * 32;
        count_ = cells_covering(span, step_);
    }

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] int start(int index) const { return index * step_; }
    [[nodiscard]] int size(int index) const {
        return index + 1 == count_ ? length_ - start(index) : step_ + overlap_;
    }
    /// Weights sum to 1 over the stretches, and are 0 near a cut edge, where context is missing.
    [[nodiscard]] float weight(int index, float offset) const {
        const auto rising = [&](float from_edge) {
            return std::clamp(2 * from_edge / static_cast<float>(overlap_) - 0.5F, 0.0F, 1.0F);
        };
        const float fade_in = index == 0 ? 1 : rising(offset);
        return index + 1 == count_ ? fade_in
                                   : fade_in * (1 - rising(offset - static_cast<float>(step_)));
    }

private:
    int length_;
    int overlap_;
    int count_;
    int step_;
};

void blend(const Layer& layer, const Grid<float>& tile, const Stretches& columns, int column,
           const Stretches& rows, int row, Grid<float>& whole) {
    const auto center = [&](int cell) {
        return (static_cast<float>(cell) + 0.5F) * static_cast<float>(layer.stride);
    };
    std::vector<float> weights(tile.row_stride());
    for (int i = 0; i < tile.row_stride(); ++i) {
        weights[i] = columns.weight(column, center(i / layer.channels));
    }
    for (int y = 0; y < tile.height(); ++y) {
        const float row_weight = rows.weight(row, center(y));
        float* target = whole.row(rows.start(row) / layer.stride + y) +
                        std::ptrdiff_t{columns.start(column) / layer.stride} * layer.channels;
        for (int i = 0; i < tile.row_stride(); ++i) {
            target[i] += row_weight * weights[i] * tile.row(y)[i];
        }
    }
}

}  // namespace

void check_strengths(const char* name, GridView<float> map) {
    for (int y = 0; y < map.height; ++y) {
        if (all_within(map.row(y), map.width, 0, 1)) continue;
        const float value = *std::find_if(map.row(y), map.row(y) + map.width,
                                          [](float v) { return !(v >= 0 && v <= 1); });
        refuse(name, " must lie in 0..1, but holds ", value, "; rescale it and remove any NaN");
    }
}

BoundaryCues detect_boundaries(const RgbImage& image, const BoundaryDetector& detector,
                               const DetectorLayout& layout, const Workers& workers) {
    const int longest = layout.longest_tile, overlap = layout.tile_overlap;
    const bool fits = std::int64_t{image.width()} * image.height() <= longest * longest / 2 &&
                      std::max(image.width(), image.height()) <= 4 * longest;
    const Stretches columns(image.width(), longest, overlap);
    const Stretches rows(image.height(), longest, overlap);
    if (fits || columns.count() * rows.count() == 1)
        return detect_tile(rgb_view(image), detector, layout);

    BoundaryCues whole;
    for (int row = 0; row < rows.count(); ++row) {
        for (int column = 0; column < columns.count(); ++column) {
            workers.poll();
            const BoundaryCues tile =
                detect_tile(rgb_view(image).crop(columns.start(column), rows.start(row),
                                                 columns.size(column), rows.size(row)),
                            detector, layout);
            for (const Layer& layer : layers) {
                if ((tile.*layer.grid).empty()) continue;
                Grid<float>& grid = whole.*layer.grid;
                if (grid.empty()) {
                    grid =
                        Grid<float>(cells_covering(image.width(), layer.stride),
                                    cells_covering(image.height(), layer.stride), layer.channels);
                    std::fill_n(grid.data(), grid.size(), 0.0F);
                }
                blend(layer, tile.*layer.grid, columns, column, rows, row, grid);
            }
        }
    }
    return whole;
}

}  // namespace leffort
