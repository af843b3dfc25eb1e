#include "selection/answer.hpp"

#include <algorithm>

#include "selection/sampler.hpp"
#include "support/clones.hpp"

namespace leffort {
namespace {

constexpr int side = Sketch::side;

/// The tracer sees the working image. The larger the photo, the better the tree knows its edges.
float extra_trust(float zoom) { return 3 * std::max(fast_log(zoom / 1.6F), 0.0F); }

/// Mixes two rows of advice. Returns a bit for each cell whose odds differ in sign from the next's.
LEFFORT_CLONES std::uint64_t fill_odds(const Advice* upper, const Advice* lower, float share,
                                       float sign, float extra_trust, float* __restrict odds) {
    std::uint64_t is_taken = 0;
    for (std::uint64_t x = 0; x < side; ++x) {
        const float pull = upper[x].pull + share * (lower[x].pull - upper[x].pull),
                    trust = upper[x].trust + share * (lower[x].trust - upper[x].trust);
        odds[x] = pull + sign * (trust + extra_trust);
        is_taken |= static_cast<std::uint64_t>(odds[x] > 0) << x;
    }
    return is_taken ^ is_taken >> 1;
}

/// Follows the advice along the rows of pixels.
class RowTracer {
public:
    RowTracer(const Sketch& sketch, const std::vector<Advice>& advice)
        : window_(sketch.window), advice_(advice), extra_trust_(extra_trust(sketch.zoom)) {
        starts_.fill(window_.right);
        columns_.resize(window_.width());
        for (int x = window_.width() - 1; x >= 0; --x) {
            columns_[x] = cells_at(x, window_.width());
            starts_[columns_[x].first] = window_.left + x;
        }
        for (int cell = side - 1; cell >= 0; --cell)
            starts_[cell] = std::min(starts_[cell], starts_[cell + 1]);
    }

    /// Calls `emit(end_x, is_taken)` for the stretches of a run that lies in the window.
    template <class Emit>
    void trace(int y, int x, int end_x, bool is_proposed, Emit emit) const {
        const auto [upper, lower, down] = cells_at(y - window_.top, window_.height());
        std::array<float, side> odds;
        const std::uint64_t changes =
            fill_odds(&advice_[upper * side], &advice_[lower * side], down, is_proposed ? 1 : -1,
                      extra_trust_, odds.data()) |
            std::uint64_t{1} << (side - 1);
        const auto is_taken = [&](int column) {
            const auto [first, second, share] = columns_[column - window_.left];
            return odds[first] + share * (odds[second] - odds[first]) > 0;
        };
        while (x < end_x) {
            const bool own = is_taken(x);
            const int cell = columns_[x - window_.left].first;
            // Only between two cells of unlike sign do the pixels need a look of their own.
            const int change = cell + lowest_set_bit(changes >> cell);
            const int last_x = std::min(starts_[change + 1], end_x);
            x = std::clamp(starts_[change], x + 1, end_x);
            while (x < last_x && is_taken(x) == own) ++x;
            emit(x, own);
        }
    }

private:
    static Sampler::Between cells_at(int pixel, int length) {
        return Sampler::between(
            (static_cast<float>(pixel) + 0.5F) * side / static_cast<float>(length), side);
    }

    Box window_;
    const std::vector<Advice>& advice_;
    float extra_trust_;
    std::vector<Sampler::Between> columns_;
    std::array<int, side + 1> starts_{};  ///< The first pixel past each cell's middle.
};

RunImage redrawn(const RunImage& sides, const Sketch& sketch, const std::vector<Advice>& advice) {
    RunImage result{sides.width, sides.height, taken, {}};
    result.runs.reserve(2 * sides.runs.size());
    const RowTracer tracer(sketch, advice);
    for_each_run(sides, [&](int y, int x, int end_x, std::int32_t label) {
        const std::uint32_t start = y * sides.width;
        const auto extend = [&](int end, std::int32_t own) {
            append_run(result.runs, start, start + end, own);
        };
        const Box part = common(sketch.window, {x, y, end_x, y + 1});
        if (label == closed || part.area() == 0) return extend(end_x, label);
        if (x < part.left) extend(part.left, label);
        tracer.trace(y, part.left, part.right, label == taken,
                     [&](int end, bool is_taken) { extend(end, is_taken ? taken : kept); });
        if (part.right < end_x) extend(end_x, label);
    });
    return result;
}

}  // namespace

RunImage traced(const Turn& turn, const Proposal& proposal, const Sketch& sketch,
                const TracerWeights& weights) {
    const std::vector<std::int32_t> as_mask{0, 0, 1};
    constexpr float faintest = 100;  // Working pixels. A smaller object hardly shows in the sketch.
    if (!proposal.is_exact && proposal.object_area > faintest * sketch.zoom * sketch.zoom) {
        RunImage sides = redrawn(proposal.sides, sketch, advise(weights, sketch));
        if (proposal.sure) {
            sides = overlay(sides, *proposal.sure, taken,
                            [](int own, int is_sure) { return is_sure != 0 ? taken : own; });
        }
        const auto is_taken = [](const Run& run) { return run.label == taken; };
        if (honours(turn, sides) && std::any_of(sides.runs.begin(), sides.runs.end(), is_taken))
            return relabel(joined_up(turn, sides), as_mask);
    }
    return relabel(proposal.sides, as_mask);
}

}  // namespace leffort
