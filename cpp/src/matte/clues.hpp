#pragma once

#include <cmath>

#include "matte/cells.hpp"

namespace leffort {

/// What is known about one pixel's alpha. A *guess* is its place along the local colour axis that
/// best parts the object (1) from the background (0). The near guess learns from the colours close
/// by, and the far one from those well clear of the outline.
struct Clues {
    float inside;         ///< The mask, as -1 or 1.
    float inside_around;  ///< The same, smoothed over 3x3 pixels,
    float coverage;       ///< over a cell,
    float wide_coverage;  ///< and over several.
    float near_guess;
    float smooth_near_guess;
    float far_guess;
    float smooth_far_guess;
    std::array<float, 2> near_doubt;  ///< The spread of the guess in the background and the object.
    std::array<float, 2> far_doubt;
    std::array<float, 2>
        softness;                ///< How far the far guess strays near the outline, on each side.
    std::array<float, 2> grain;  ///< How much neighbouring pixels differ, on each side.
    float cell_guess;            ///< The far guess of the cell's mean colour.
    float contrast;              ///< Between the sides' colours close by.
    float raggedness;            ///< Of the mask's outline nearby.
    float broad_coverage;        ///< Over a dozen cells.
    float fineness;              ///< 4 over the cell's size.
    float freedom;               ///< From 1 near the outline to 0 at the band's end.
};

/// The colour axes of a cell, and the clues that its pixels share.
struct CellClues {
    std::array<float, 4> near_axis;  ///< Times red, green, blue and 1.
    std::array<float, 4> far_axis;
    Clues shared;
};
using CellValues = std::array<float, sizeof(CellClues) / sizeof(float)>;

[[nodiscard]] std::vector<CellValues> cell_clues(const Cells& cells, MaskView mask, RgbView image);

[[nodiscard]] inline Clues pixel_clues(const CellClues& cell, MaskView mask, RgbView image, int x,
                                       int y) {
    const std::array<int, 3> columns{std::max(x - 1, 0), x, std::min(x + 1, mask.width - 1)},
        rows{std::max(y - 1, 0), y, std::min(y + 1, mask.height - 1)};
    int inside = 0;
    for (int row = 0; row < 3; ++row) {
        const std::uint8_t* values = mask.row(rows[row]);
        inside += ((values[columns[0]] != 0) + 2 * (values[x] != 0) + (values[columns[2]] != 0))
                  << row % 2;
    }
    float near = cell.near_axis[3], far = cell.far_axis[3], smooth_near = near, smooth_far = far;
    for (int channel = 0; channel < 3; ++channel) {
        const auto at = [&](int u, int v) {
            return image.at(u, v)[channel * image.channel_stride];
        };
        const auto own = static_cast<float>(at(x, y));
        const float smooth = static_cast<float>(at(columns[0], y) + at(columns[2], y) +
                                                at(x, rows[0]) + at(x, rows[2])) /
                             4;
        near += cell.near_axis[channel] * own;
        far += cell.far_axis[channel] * own;
        smooth_near += cell.near_axis[channel] * smooth;
        smooth_far += cell.far_axis[channel] * smooth;
    }
    const auto centred = [](float guess) { return std::min(std::max(2 * guess - 1, -2.0F), 2.0F); };
    Clues clues = cell.shared;
    clues.inside = mask.row(y)[x] != 0 ? 1 : -1;
    clues.inside_around = static_cast<float>(inside) / 8 - 1;
    clues.near_guess = centred(near);
    clues.smooth_near_guess = centred(smooth_near);
    clues.far_guess = centred(far);
    clues.smooth_far_guess = centred(smooth_far);
    return clues;
}

}  // namespace leffort
