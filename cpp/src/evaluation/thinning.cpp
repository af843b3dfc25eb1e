#include "evaluation/thinning.hpp"

#include <algorithm>
#include <array>

namespace leffort {
namespace {

/// For each ring of neighbours (anticlockwise from the east), a bit for each pass that deletes.
constexpr std::array<std::uint8_t, 256> deletion_table() {
    std::array<std::uint8_t, 256> table{};
    for (int ring = 0; ring < 256; ++ring) {
        const auto x = [ring](int position) { return (ring >> (position - 1) % 8 & 1) != 0; };
        int crossings = 0, first_pairs = 0, second_pairs = 0;
        for (int i = 1; i <= 4; ++i) {
            crossings += !x(2 * i - 1) && (x(2 * i) || x(2 * i + 1));
            first_pairs += x(2 * i - 1) || x(2 * i);
            second_pairs += x(2 * i) || x(2 * i + 1);
        }
        const int pairs = std::min(first_pairs, second_pairs);
        if (crossings != 1 || pairs < 2 || pairs > 3) continue;
        table[ring] = (((x(2) || x(3) || !x(8)) && x(1)) ? 0 : 1) |
                      (((x(6) || x(7) || !x(4)) && x(5)) ? 0 : 2);
    }
    return table;
}

}  // namespace

void thin(std::vector<std::int32_t>& pixels, std::uint8_t* canvas, int stride) {
    static constexpr std::array<std::uint8_t, 256> deletes = deletion_table();
    // Bit 0 of a pixel says that it is set. A settled one needs no look until a neighbour goes.
    constexpr std::uint8_t settled = 3;
    const std::array<int, 8> ring_offsets{1,  1 - stride, -stride, -1 - stride,
                                          -1, stride - 1, stride,  stride + 1};
    for (const std::int32_t pixel : pixels) canvas[pixel] = 1;
    std::vector<std::int32_t> active = pixels, doomed;
    for (int pass = 0; !active.empty(); pass ^= 1) {
        doomed.resize(active.size());
        std::size_t doomed_count = 0, active_count = 0;
        for (const std::int32_t pixel : active) {
            unsigned ring = 0;
            for (int bit = 0; bit < 8; ++bit) {
                ring |= (canvas[pixel + ring_offsets[bit]] & 1U) << bit;
            }
            const bool goes = (deletes[ring] >> pass & 1) != 0;
            canvas[pixel] = deletes[ring] == 0 ? settled : 1;
            doomed[doomed_count] = active[active_count] = pixel;
            doomed_count += goes;
            active_count += !goes && canvas[pixel] != settled;
        }
        active.resize(active_count);
        doomed.resize(doomed_count);
        for (const std::int32_t pixel : doomed) canvas[pixel] = 0;
        for (const std::int32_t pixel : doomed) {
            for (const int offset : ring_offsets) {
                std::uint8_t& neighbour = canvas[pixel + offset];
                if (neighbour == settled) active.push_back(pixel + offset);
                neighbour &= 1U;
            }
        }
    }
    pixels.erase(std::remove_if(pixels.begin(), pixels.end(),
                                [&](std::int32_t pixel) { return canvas[pixel] == 0; }),
                 pixels.end());
    for (const std::int32_t pixel : pixels) canvas[pixel] = 0;
}

}  // namespace leffort
