#include "cues/texture.hpp"

#include <array>
#include <bitset>
#include <cstdlib>

#include "support/clones.hpp"
#include "support/fast_math.hpp"
#include "support/neighbourhood.hpp"

namespace leffort {
namespace {

/// The shape of each ring of signs, whose bits run anticlockwise from the east: 0 to 3 an edge,
/// by orientation; 4 a peak or flat; 5 a pit; 6 a line; 7 anything busier.
std::array<std::uint8_t, 256> sign_shapes() {
    std::array<std::uint8_t, 256> shapes{};
    for (unsigned ring = 0; ring < 256; ++ring) {
        const unsigned starts = ring & ~(ring << 1U | ring >> 7U);
        const auto arcs = std::bitset<8>(starts).count();
        const auto brighter = std::bitset<8>(ring).count();
        if (brighter <= 1) {
            shapes[ring] = 4;
        } else if (brighter >= 7) {
            shapes[ring] = 5;
        } else if (arcs == 1) {
            shapes[ring] = (lowest_set_bit(starts) + brighter / 2) % 4;
        } else {
            shapes[ring] = arcs == 2 ? 6 : 7;
        }
    }
    return shapes;
}

LEFFORT_CLONES void to_luma(const std::uint8_t* rgb, std::ptrdiff_t count,
                            std::uint8_t* __restrict luma) {
    for (std::ptrdiff_t i = 0; i < count; ++i) {
        luma[i] = static_cast<std::uint16_t>(77 * rgb[3 * i] + 150 * rgb[3 * i + 1] +
                                             29 * rgb[3 * i + 2] + 128) >>
                  8U;
    }
}

LEFFORT_CLONES void encode_row(const std::uint8_t* above, const std::uint8_t* middle,
                               const std::uint8_t* below, int width, std::uint8_t* __restrict signs,
                               std::uint8_t* __restrict magnitudes) {
    for (int x = 0; x < width; ++x) {
        const std::uint8_t ring[8] = {middle[x + 1], above[x + 1], above[x], above[x - 1],
                                      middle[x - 1], below[x - 1], below[x], below[x + 1]};
        std::uint8_t pattern = 0;
        std::uint16_t magnitude = 0;
        for (int bit = 0; bit < 8; ++bit) {
            pattern |= ring[bit] > middle[x] ? 1 << bit : 0;
            magnitude += absolute_difference(ring[bit], middle[x]);
        }
        signs[x] = pattern;
        magnitudes[x] = 8 * ((magnitude > 12) + (magnitude > 36) + (magnitude > 100));
    }
}

}  // namespace

Grid<std::uint8_t> texture_words(const RgbImage& image, int stride, const Workers& workers) {
    const int width = image.width(), columns = cells_covering(width, stride);
    const std::array<std::uint8_t, 256> shapes = sign_shapes();
    Grid<std::uint8_t> luma(width, image.height());
    Grid<std::uint8_t> words(columns, cells_covering(image.height(), stride));
    to_luma(image.data(), static_cast<std::ptrdiff_t>(luma.size()), luma.data());
    workers.for_rows(width, words.height(), [&](int first, int last) {
        RowWindow<std::uint8_t> window(luma);
        Grid<std::uint8_t> codes(width, 2);
        std::uint8_t *const signs = codes.row(0), *const magnitudes = codes.row(1);
        for (int y = first; y < last; ++y) {
            window.move_to(middle_of(y, stride, image.height()));
            encode_row(window.above(), window.middle(), window.below(), width, signs, magnitudes);
            std::uint8_t* __restrict row = words.row(y);
            for (int x = 0; x < columns; ++x) {
                const int middle = middle_of(x, stride, width);
                row[x] = magnitudes[middle] + shapes[signs[middle]];
            }
        }
    });
    return words;
}

}  // namespace leffort
