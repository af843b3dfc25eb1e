#include "fine/guide.hpp"

#include "support/clones.hpp"
#include "support/neighbourhood.hpp"

namespace leffort {
namespace {

LEFFORT_CLONES void to_bytes(const float* strengths, int width, std::uint8_t* __restrict bytes) {
    for (int x = 0; x < width; ++x) {
        bytes[x] = static_cast<std::uint8_t>(static_cast<int>(255.9F * strengths[x]));
    }
}

LEFFORT_CLONES void cast_votes(const std::int32_t* above, const std::int32_t* middle,
                               const std::int32_t* below, int width, Ballot* __restrict votes) {
    for (int x = 0; x < width; ++x) {
        const std::int32_t own = middle[x];
        const bool inner =
            (own == middle[x - 1]) & (own == middle[x + 1]) & (own == above[x]) & (own == below[x]);
        votes[x].code = 2 * own + inner;
    }
}

}  // namespace

Grid<std::uint8_t> as_bytes(GridView<float> map) {
    Grid<std::uint8_t> bytes(map.width, map.height);
    for (int y = 0; y < map.height; ++y) to_bytes(map.row(y), map.width, bytes.row(y));
    return bytes;
}

Enlarged<std::uint8_t> strengths_for(RgbView photo, GridView<float> boundary) {
    return {as_bytes(boundary), photo.width, photo.height};
}

Enlarged<Ballot> votes_for(RgbView photo, const Labels& objects) {
    Grid<Ballot> votes(objects.width(), objects.height());
    RowWindow<std::int32_t> window(objects);
    for (int y = 0; y < objects.height(); ++y) {
        window.move_to(y);
        cast_votes(window.above(), window.middle(), window.below(), objects.width(), votes.row(y));
    }
    return {std::move(votes), photo.width, photo.height};
}

}  // namespace leffort
