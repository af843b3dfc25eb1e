#pragma once

#include "leffort/image.hpp"

// With a mask, only the box round it is analysed.
namespace leffort {

struct Window {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    std::int64_t inside = 0;  ///< The pixels of the mask.

    /// An unset grid stays unset.
    template <class Value>
    [[nodiscard]] GridView<Value> of(GridView<Value> grid) const {
        if (grid.data == nullptr) return grid;
        return {grid.row(y) + x, width, height, grid.row_stride};
    }
};

/// The smallest that holds the mask. Throws std::invalid_argument if the mask is empty.
[[nodiscard]] Window window_round(MaskView mask);

/// A copy in which each pixel outside the mask repeats one near it that is inside, so that it has
/// no effect and the mask's outline looks like no edge. The first row holds some of the mask.
[[nodiscard]] RgbImage filled_from_inside(RgbView image, MaskView mask);
[[nodiscard]] Grid<float> zeroed_outside(GridView<float> map, MaskView mask);

/// The runs of a window, set in an image whose other pixels have the label 0.
[[nodiscard]] RunImage framed(const RunImage& part, const Window& window, int width, int height);

}  // namespace leffort
