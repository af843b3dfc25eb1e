#include "selection/turn.hpp"

#include <algorithm>
#include <cmath>

#include "support/runs.hpp"

namespace leffort {
namespace {

constexpr std::size_t most_stand_ins = 24;

float depth_of(Point pixel, const RunImage& open) {
    std::int64_t least =
        1 + std::min({pixel.x, pixel.y, open.width - 1 - pixel.x, open.height - 1 - pixel.y});
    least *= least;
    for_each_run(open, [&](int y, int x, int end_x, std::int32_t label) {
        const std::int64_t across = std::max({x - pixel.x, pixel.x - end_x + 1, 0}),
                           down = y - pixel.y;
        if (label == 0) least = std::min(least, across * across + down * down);
    });
    return std::sqrt(static_cast<float>(least));
}

}  // namespace

Turn::Turn(const Marks& earlier, Kind kind, Stroke own, RunImage region, int corrected)
    : known(earlier),
      wish(kind),
      askers(std::move(own)),
      open(std::move(region)),
      nesting(corrected) {
    for (const Kind one : {positive, negative, asking}) {
        const std::vector<Mark>& all = marks(one);
        const std::size_t count = std::min(all.size(), most_stand_ins);
        for (std::size_t place = 0; place < count; ++place) {
            few[one].push_back(all[(2 * place + 1) * all.size() / (2 * count)].pixel);
        }
    }
    if (is_correction()) depth = depth_of(askers[askers.size() / 2].pixel, open);
}

}  // namespace leffort
