#pragma once

#include <array>
#include <vector>

#include "leffort/image.hpp"

namespace leffort {

/// A coarse grid over the surroundings of a mask's outline. Its cells grow with the object.
struct Cells {
    static constexpr int band = 4;  ///< Alpha is estimated up to this many cells from the outline.
    static constexpr int reach = band + 4;  ///< Colours are sampled up to this many.

    /// There are no cells if the mask has no outline.
    explicit Cells(MaskView mask);

    [[nodiscard]] int count() const { return columns * rows; }
    /// The pixels of a cell.
    [[nodiscard]] Box box(int column, int row) const {
        const int left = window.left + column * size, top = window.top + row * size;
        return common(window, {left, top, left + size, top + size});
    }

    Box window;
    int size = 1;
    int columns = 0;
    int rows = 0;
    std::vector<float> coverage;  ///< The share of each cell that is inside the mask.
    std::vector<float> distance;  ///< To the nearest cell on the outline, in cells.
};

/// Sums each cell's values over a tent, of half-width `2 * radius`, which is 1 at its peak.
template <std::size_t channels>
void blur(std::vector<std::array<float, channels>>& values, const Cells& cells, int radius) {
    std::vector<std::array<float, channels>> other(values.size());
    const float scale = 1 / static_cast<float>(2 * radius + 1);
    for (int pass = 0; pass < 4; ++pass, values.swap(other)) {
        const bool across = pass % 2 == 0;
        const int length = across ? cells.columns : cells.rows, stride = across ? 1 : cells.columns;
        for (int cell = 0; cell < cells.count(); ++cell) {
            std::array<float, channels> sum{};
            const int place = across ? cell % cells.columns : cell / cells.columns;
            const int last = cells.distance[cell] > Cells::reach
                                 ? -length
                                 : std::min(radius, length - 1 - place);
            for (int step = std::max(-radius, -place); step <= last; ++step) {
                const std::array<float, channels>& near = values[cell + step * stride];
                for (std::size_t channel = 0; channel < channels; ++channel)
                    sum[channel] += near[channel];
            }
            for (float& value : sum) value *= pass < 2 ? scale : 1;
            other[cell] = sum;
        }
    }
}

/// Calls `visit(x, y, values)` for each pixel in the band, with `values` interpolated between the
/// middles of the cells. It leaves out the stretches of rows for which `skips(first_x, end_x, y,
/// values)` holds with the values at both ends.
template <std::size_t channels, class Visit, class Skips>
void for_each_in_band(const Cells& cells, const std::vector<std::array<float, channels>>& values,
                      Visit&& visit, Skips&& skips) {
    using Values = std::array<float, channels>;
    const auto between = [](const Values& a, const Values& b, float share) {
        Values mixed{};
        for (std::size_t i = 0; i < channels; ++i) mixed[i] = a[i] + share * (b[i] - a[i]);
        return mixed;
    };
    const float step = 1 / static_cast<float>(cells.size),
                first = (cells.size % 2 == 0 ? step : 0) / 2;
    for (int row = -1; row < cells.rows; ++row) {
        const int upper = std::max(row, 0) * cells.columns,
                  lower = std::min(row + 1, cells.rows - 1) * cells.columns;
        for (int column = -1; column < cells.columns; ++column) {
            const int left = std::max(column, 0), right = std::min(column + 1, cells.columns - 1);
            if (std::min({cells.distance[upper + left], cells.distance[upper + right],
                          cells.distance[lower + left], cells.distance[lower + right]}) >=
                Cells::band) {
                continue;
            }
            const Point corner{cells.window.left + column * cells.size + cells.size / 2,
                               cells.window.top + row * cells.size + cells.size / 2};
            const Box box = common(
                cells.window, {corner.x, corner.y, corner.x + cells.size, corner.y + cells.size});
            for (int y = box.top; y < box.bottom; ++y) {
                const float down = first + step * static_cast<float>(y - corner.y);
                const Values start = between(values[upper + left], values[lower + left], down),
                             end = between(values[upper + right], values[lower + right], down);
                if (box.width() == 0 ||
                    (skips(box.left, box.right, y, start) && skips(box.left, box.right, y, end)))
                    continue;
                for (int x = box.left; x < box.right; ++x) {
                    visit(x, y,
                          between(start, end, first + step * static_cast<float>(x - corner.x)));
                }
            }
        }
    }
}

template <std::size_t channels, class Visit>
void for_each_in_band(const Cells& cells, const std::vector<std::array<float, channels>>& values,
                      Visit&& visit) {
    for_each_in_band(cells, values, visit, [](int, int, int, const auto&) { return false; });
}

}  // namespace leffort
