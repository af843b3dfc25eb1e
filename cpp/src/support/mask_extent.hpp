#pragma once

#include <algorithm>

#include "leffort/image.hpp"

namespace leffort {

struct MaskExtent {
    Box box;  ///< The smallest that holds the mask.
    std::int64_t area = 0;
};

inline MaskExtent extent_of(MaskView mask) {
    MaskExtent extent{{mask.width, mask.height, 0, 0}};
    Box& box = extent.box;
    const auto is_set = [](std::uint8_t value) { return value != 0; };
    for (int y = 0; y < mask.height; ++y) {
        const std::uint8_t* row = mask.row(y);
        int count = 0;
        for (int x = 0; x < mask.width; ++x) count += row[x] != 0;
        if (count == 0) continue;
        const auto first = static_cast<int>(std::find_if(row, row + box.left, is_set) - row);
        int end = mask.width;
        while (end > box.right && row[end - 1] == 0) --end;
        box = {first, std::min(box.top, y), end, y + 1};
        extent.area += count;
    }
    return extent;
}

}  // namespace leffort
