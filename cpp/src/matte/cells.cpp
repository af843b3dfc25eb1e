#include "matte/cells.hpp"

#include <algorithm>
#include <cmath>

#include "support/fast_math.hpp"
#include "support/mask_extent.hpp"

namespace leffort {
namespace {

/// Soft edges widen more slowly than objects grow. A thin, sprawling mask must not make a huge
/// grid.
int cell_size(const MaskExtent& extent) {
    const double side = std::sqrt(static_cast<double>(extent.area));
    const double for_sprawl = std::sqrt(static_cast<double>(extent.box.area())) / 400;
    return static_cast<int>(std::lround(std::max({2.0, std::sqrt(side) / 4.2, for_sprawl})));
}

std::vector<float> coverages(const Cells& cells, MaskView mask) {
    std::vector<float> shares;
    std::vector<std::uint16_t> counts(cells.window.width());
    for (int row = 0; row < cells.rows; ++row) {
        std::fill(counts.begin(), counts.end(), 0);
        const Box first = cells.box(0, row);
        for (int y = first.top; y < first.bottom; ++y) {
            const std::uint8_t* inside = mask.row(y) + first.left;
            for (std::size_t x = 0; x < counts.size(); ++x) counts[x] += inside[x] != 0;
        }
        for (int column = 0; column < cells.columns; ++column) {
            const Box box = cells.box(column, row);
            int sum = 0;
            for (int x = box.left; x < box.right; ++x) sum += counts[x - first.left];
            shares.push_back(static_cast<float>(sum) / static_cast<float>(box.area()));
        }
    }
    return shares;
}

/// By two chamfer sweeps.
std::vector<float> distances(const Cells& cells) {
    std::vector<float> result(cells.count(), 2 * Cells::reach);
    for (const int way : {1, -1}) {
        for (int turn = 0; turn < cells.count(); ++turn) {
            const int cell = way > 0 ? turn : cells.count() - 1 - turn;
            const float own = cells.coverage[cell];
            if (own > 0 && own < 1) result[cell] = 0;
            for (const auto& [across, down] : {std::pair(-1, 0), {-1, -1}, {0, -1}, {1, -1}}) {
                const int column = cell % cells.columns + way * across,
                          row = cell / cells.columns + way * down;
                if (column < 0 || column >= cells.columns || row < 0 || row >= cells.rows) continue;
                const int other = row * cells.columns + column;
                const float step = across != 0 && down != 0 ? 1.4F : 1;
                const bool opposite = std::abs(own - cells.coverage[other]) == 1;
                result[cell] = std::min(result[cell], opposite ? step / 2 : result[other] + step);
            }
        }
    }
    return result;
}

}  // namespace

Cells::Cells(MaskView mask) {
    const MaskExtent extent = extent_of(mask);
    if (extent.area == 0 || extent.area == std::int64_t{mask.width} * mask.height) return;
    size = cell_size(extent);
    const auto [left, top, right, bottom] = extent.box;
    const int margin = reach * size;
    window = common({left - margin, top - margin, right + margin, bottom + margin},
                    {0, 0, mask.width, mask.height});
    columns = cells_covering(window.width(), size);
    rows = cells_covering(window.height(), size);
    coverage = coverages(*this, mask);
    distance = distances(*this);
}

}  // namespace leffort
