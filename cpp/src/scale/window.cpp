#include "scale/window.hpp"

#include <algorithm>
#include <iterator>

#include "scale/working_size.hpp"
#include "support/checks.hpp"
#include "support/runs.hpp"

namespace leffort {
namespace {

bool is_inside(std::uint8_t value) { return value != 0; }

/// Fills each gap from its two ends. Returns false if the row has nothing to fill from.
bool fill_gaps(const std::uint8_t* inside, int width, std::uint8_t* pixels) {
    for (int x = 0; x < width;) {
        const auto first = static_cast<int>(std::find(inside + x, inside + width, 0) - inside);
        x = static_cast<int>(std::find_if(inside + first, inside + width, is_inside) - inside);
        if (first == 0 && x == width) return false;
        const int middle = first == 0 ? 0 : x == width ? width : (first + x) / 2;
        for (int gap = first; gap < x; ++gap) {
            std::copy_n(pixels + 3 * (gap < middle ? first - 1 : x), 3, pixels + 3 * gap);
        }
    }
    return true;
}

}  // namespace

Window window_round(MaskView mask) {
    int left = mask.width, right = 0, top = mask.height, bottom = 0;
    std::int64_t inside = 0;
    for (int y = 0; y < mask.height; ++y) {
        const std::uint8_t *row = mask.row(y), *end = row + mask.width;
        const auto count = std::count_if(row, end, is_inside);
        if (count == 0) continue;
        inside += count;
        left = static_cast<int>(std::find_if(row, row + left, is_inside) - row);
        const auto last =
            std::find_if(std::reverse_iterator(end), std::reverse_iterator(row + right), is_inside);
        right = static_cast<int>(last.base() - row);
        top = std::min(top, y);
        bottom = y + 1;
    }
    if (inside == 0) refuse("the mask is empty; it needs at least one pixel that is not 0");
    return {left, top, right - left, bottom - top, inside};
}

RgbImage filled_from_inside(RgbView image, MaskView mask) {
    RgbImage filled = shrink_photo(image, {image.width, image.height}, Workers());
    for (int y = 0; y < image.height; ++y) {
        if (!fill_gaps(mask.row(y), image.width, filled.row(y))) {
            std::copy_n(filled.row(y - 1), filled.row_stride(), filled.row(y));
        }
    }
    return filled;
}

Grid<float> zeroed_outside(GridView<float> map, MaskView mask) {
    Grid<float> zeroed(map.width, map.height);
    for (int y = 0; y < map.height; ++y) {
        std::transform(map.row(y), map.row(y) + map.width, mask.row(y), zeroed.row(y),
                       [](float value, std::uint8_t inside) { return inside != 0 ? value : 0; });
    }
    return zeroed;
}

RunImage framed(const RunImage& part, const Window& window, int width, int height) {
    RunImage whole{width, height, part.label_count, {}};
    whole.runs.reserve(part.runs.size() + std::size_t{2} * height);
    const auto append = [&](int y, int end_x, std::int32_t label) {
        append_run(whole.runs, y * width, y * width + end_x, label);
    };
    for (int y = 0; y < window.y; ++y) append(y, width, 0);
    for_each_run(part, [&](int y, int x, int end_x, std::int32_t label) {
        if (x == 0 && window.x > 0) append(window.y + y, window.x, 0);
        append(window.y + y, window.x + end_x, label);
        if (end_x == part.width && window.x + end_x < width) append(window.y + y, width, 0);
    });
    for (int y = window.y + window.height; y < height; ++y) append(y, width, 0);
    return whole;
}

}  // namespace leffort
