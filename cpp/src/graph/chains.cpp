#include "graph/chains.hpp"

#include <algorithm>
#include <cstring>

#include "support/clones.hpp"

namespace leffort {
namespace {

inline std::uint8_t corner_code(std::int32_t north_west, std::int32_t north_east,
                                std::int32_t south_west, std::int32_t south_east) {
    const int east = north_east != south_east, south = south_west != south_east;
    const int west = north_west != south_west, north = north_west != north_east;
    return east | south << 1 | west << 2 | north << 3 | (east + south + west + north > 2) << 4;
}

LEFFORT_CLONES void code_row(const std::int32_t* above, const std::int32_t* below, int width,
                             std::uint8_t* __restrict corners) {
    corners[0] = corner_code(0, above[0], 0, below[0]);
    for (int x = 1; x < width; ++x) {
        corners[x] = corner_code(above[x - 1], above[x], below[x - 1], below[x]);
    }
    corners[width] = corner_code(above[width - 1], 0, below[width - 1], 0);
}

}  // namespace

ChainTracer::ChainTracer(LabelView labels, const Workers& workers)
    : labels_(labels),
      workers_(workers),
      corners_(labels.width + 1, labels.height + 1),
      steps_(64) {
    const std::vector<std::int32_t> outside(labels.width);
    const auto row = [&](int y) {
        return y < 0 || y == labels.height ? outside.data() : labels.row(y);
    };
    workers.for_rows(labels.width, corners_.height(), [&](int first, int last) {
        for (int y = first; y < last; ++y) {
            code_row(row(y - 1), row(y), labels.width, corners_.row(y));
        }
    });
    for (const int y : {0, labels.height}) {
        for (const int x : {0, labels.width}) corners_.row(y)[x] |= junction;
    }
}

int ChainTracer::next_with(int y, int x, std::uint8_t bit) const {
    const std::uint8_t* row = corners_.row(y);
    for (std::uint64_t eight = 0; x + 8 <= corners_.width(); x += 8) {
        std::memcpy(&eight, row + x, 8);
        if ((eight & 0x0101010101010101U * bit) != 0) break;
    }
    while (x < corners_.width() && (row[x] & bit) == 0) ++x;
    return x;
}

std::int32_t ChainTracer::label_at(Point pixel) const {
    const bool inside =
        pixel.x >= 0 && pixel.y >= 0 && pixel.x < labels_.width && pixel.y < labels_.height;
    return inside ? labels_.row(pixel.y)[pixel.x] : 0;
}

Chain ChainTracer::trace(Point start) {
    const std::array<std::ptrdiff_t, 4> offsets{1, corners_.row_stride(), -1,
                                                -corners_.row_stride()};
    std::uint8_t* corner = corners_.row(start.y) + start.x;
    Point end = start;
    std::size_t length = 0;
    unsigned code = *corner;
    do {
        const auto step = static_cast<Step>(lowest_set_bit(code));
        *corner = code & ~(1U << step);
        corner += offsets[step];
        code = *corner & ~(1U << reversed(step));
        end = moved(end, step);
        if (length == steps_.size()) steps_.resize(2 * length);
        steps_[length++] = step;
    } while (code != 0 && (code & junction) == 0);
    *corner = code;
    return {start,
            end,
            label_at(left_of(start, steps_[0])),
            label_at(right_of(start, steps_[0])),
            steps_.data(),
            static_cast<int>(length)};
}

}  // namespace leffort
