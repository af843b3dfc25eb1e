#pragma once

#include "leffort/image.hpp"
#include "support/workers.hpp"

// Shrinks the caller's inputs to the size at which they are analysed.
namespace leffort {

struct Size {
    int width;
    int height;

    friend bool operator!=(Size a, Size b) { return a.width != b.width || a.height != b.height; }
};

/// Keeps the proportions, never enlarges, and leaves a strip enough rows to show regions.
[[nodiscard]] Size working_size(Size image, double megapixels);

/// The working cell that holds each pixel's centre, along one axis.
inline int cell_of(int pixel, int pixels, int cells) {
    return static_cast<int>((2 * std::int64_t{pixel} + 1) * cells / (2 * std::int64_t{pixels}));
}

/// Each working pixel is the mean over the area that it covers.
[[nodiscard]] RgbImage shrink_photo(RgbView image, Size size, const Workers& workers);

/// Each working pixel is the largest in its cell, so that thin lines survive.
template <class Value>
[[nodiscard]] Grid<Value> shrink_by_maximum(GridView<Value> grid, Size size,
                                            const Workers& workers);

}  // namespace leffort
