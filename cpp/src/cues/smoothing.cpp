#include "cues/smoothing.hpp"

#include "support/clones.hpp"
#include "support/neighbourhood.hpp"

namespace leffort {
namespace {

LEFFORT_CLONES void smooth_row(const float* above, const float* middle, const float* below,
                               int width, float* __restrict result) {
    const auto column = [&](int x) { return above[x] + below[x] + 2 * middle[x]; };
    for (int x = 0; x < width; ++x) {
        result[x] = (column(x - 1) + column(x + 1) + 2 * column(x)) / 16;
    }
}

}  // namespace

Grid<float> smoothed(const Grid<float>& map, const Workers& workers) {
    Grid<float> result(map.width(), map.height());
    workers.for_rows(map.width(), map.height(), [&](int first, int last) {
        RowWindow<float> window(map);
        for (int y = first; y < last; ++y) {
            window.move_to(y);
            smooth_row(window.above(), window.middle(), window.below(), map.width(), result.row(y));
        }
    });
    return result;
}

}  // namespace leffort
