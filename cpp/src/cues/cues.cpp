#include "cues/cues.hpp"

#include "cues/texture.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

/// The mean of each cell's four middle pixels.
RgbImage cell_colors(const RgbImage& image, int stride) {
    const int width = image.width(), height = image.height();
    RgbImage cells(cells_covering(width, stride), cells_covering(height, stride), 3);
    for (int y = 0; y < cells.height(); ++y) {
        const int middle = middle_of(y, stride, height);
        const std::uint8_t *upper = image.row(std::max(middle - 1, 0)), *lower = image.row(middle);
        std::uint8_t* __restrict target = cells.row(y);
        for (int x = 0; x < cells_covering(width, stride); ++x) {
            const int right = 3 * middle_of(x, stride, width), left = std::max(right - 3, 0);
            for (int i = 0; i < 3; ++i) {
                *target++ =
                    (upper[left + i] + upper[right + i] + lower[left + i] + lower[right + i] + 2) /
                    4;
            }
        }
    }
    return cells;
}

}  // namespace

Looks find_looks(const RgbImage& working, int stride, const Workers& workers) {
    LabImage lab =
        stride == 1 ? to_lab(working, workers) : to_lab(cell_colors(working, stride), workers);
    Grid<std::uint8_t> colors = color_words(lab, workers);
    return {stride, std::move(lab), std::move(colors), texture_words(working, stride, workers)};
}

}  // namespace leffort
