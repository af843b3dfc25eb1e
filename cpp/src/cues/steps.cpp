#include "cues/steps.hpp"

#include <vector>

#include "support/clones.hpp"
#include "support/fast_math.hpp"
#include "support/neighbourhood.hpp"

namespace leffort {
namespace {

// One word counts a window's cracks in three fields, so that a single sum adds all of them.
constexpr int field = 10;
constexpr std::uint32_t equal_crack = 1;
constexpr std::uint32_t shaded_crack = 1U << field;
constexpr std::uint32_t step_crack = 1U << 2 * field;

LEFFORT_CLONES void count_cracks(const std::uint8_t* lightness, const std::uint8_t* a,
                                 const std::uint8_t* b, int count, std::ptrdiff_t offset,
                                 std::uint32_t* __restrict counts) {
    for (int x = 0; x < count; ++x) {
        const std::uint8_t chroma = std::max(absolute_difference(a[x], a[x + offset]),
                                             absolute_difference(b[x], b[x + offset]));
        const std::uint8_t change =
            std::max(absolute_difference(lightness[x], lightness[x + offset]), chroma);
        counts[x] += change == 0                ? equal_crack
                     : change < StepZones::step ? shaded_crack
                                                : step_crack;
    }
}

bool is_zone(std::uint32_t counts) {
    const std::uint32_t equal = counts % shaded_crack;
    const std::uint32_t shaded = counts % step_crack / shaded_crack;
    const std::uint32_t steps = counts / step_crack;
    // Smoothing an edge shades a few cracks beside each step; a photo's noise shades many more.
    return steps > 0 && equal >= steps && shaded <= steps && 7 * shaded <= equal;
}

}  // namespace

StepZones::StepZones(const LabImage& lab, const Workers& workers) {
    const int width = lab[0].width();
    const int height = lab[0].height();
    Grid<std::uint32_t> counts(cells_covering(width, block), cells_covering(height, block));
    workers.for_rows(width, counts.height(), [&](int first, int last) {
        std::vector<std::uint32_t> columns;
        for (int row = first; row < last; ++row) {
            columns.assign(static_cast<std::size_t>(counts.width()) * block, 0);
            for (int y = row * block; y < std::min(height, (row + 1) * block); ++y) {
                count_cracks(lab[0].row(y), lab[1].row(y), lab[2].row(y), width - 1, 1,
                             columns.data());
                if (y + 1 < height) {
                    count_cracks(lab[0].row(y), lab[1].row(y), lab[2].row(y), width, width,
                                 columns.data());
                }
            }
            const std::uint32_t* column = columns.data();
            for (int x = 0; x < counts.width(); ++x, column += block) {
                counts.row(row)[x] = column[0] + column[1] + column[2] + column[3];
            }
        }
    });
    Grid<std::uint8_t> blocks(counts.width(), counts.height());
    RowWindow<std::uint32_t> window(counts);
    bool any = false;
    for (int y = 0; y < blocks.height(); ++y) {
        window.move_to(y);
        const auto column = [&](int x) {
            return window.above()[x] + window.middle()[x] + window.below()[x];
        };
        for (int x = 0; x < blocks.width(); ++x) {
            const bool zone = is_zone(column(x - 1) + column(x) + column(x + 1));
            blocks.row(y)[x] = zone;
            any |= zone;
        }
    }
    if (any) blocks_ = std::move(blocks);
}

}  // namespace leffort
