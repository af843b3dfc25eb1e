#include "selection/answer.hpp"

#include <algorithm>

#include "selection/sampler.hpp"

namespace leffort {
namespace {

constexpr int side = Sketch::side;

/// The tracer sees the working image. The larger the photo, the better the tree knows its edges.
float extra_trust(float zoom) { return 3 * std::max(fast_log(zoom / 1.6F), 0.0F); }

/// Follows the advice along one row of pixels.
class RowTracer {
public:
    RowTracer(const Sketch& sketch, const std::vector<Advice>& advice)
        : window_(sketch.window), advice_(advice), extra_trust_(extra_trust(sketch.zoom)) {
        for (int x = 0; x < window_.width(); ++x) {
            columns_.push_back(cells_at(x, window_.width()));
            ends_[columns_.back().first] = window_.left + x + 1;
        }
    }

    void move_to(int y) {
        const auto [upper, lower, share] = cells_at(y - window_.top, window_.height());
        for (int x = 0; x < side; ++x) {
            const Advice a = advice_[upper * side + x], b = advice_[lower * side + x];
            const float pull = a.pull + share * (b.pull - a.pull),
                        trust = a.trust + share * (b.trust - a.trust) + extra_trust_;
            odds_[0][x] = pull - trust;
            odds_[1][x] = pull + trust;
        }
    }

    /// Calls `emit(end_x, is_taken)` for the stretches of a run that lies in the window.
    template <class Emit>
    void trace(int x, int end_x, bool is_proposed, Emit emit) const {
        const std::array<float, side>& odds = odds_[is_proposed ? 1 : 0];
        while (x < end_x) {
            const auto [first, second, share] = columns_[x - window_.left];
            const float a = odds[first], b = odds[second];
            x = (a > 0) == (b > 0) ? std::min(ends_[first], end_x) : x + 1;
            emit(x, a + share * (b - a) > 0);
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
    std::array<int, side> ends_{};  ///< Of the pixels between each cell's middle and the next.
    std::array<std::array<float, side>, 2> odds_{};
};

RunImage redrawn(const RunImage& sides, const Sketch& sketch, const std::vector<Advice>& advice) {
    RunImage result{sides.width, sides.height, taken, {}};
    RowTracer tracer(sketch, advice);
    for_each_run(sides, [&](int y, int x, int end_x, std::int32_t label) {
        const std::uint32_t start = y * sides.width;
        const auto extend = [&](int end, std::int32_t own) {
            append_run(result.runs, start, start + end, own);
        };
        if (x == 0 && y >= sketch.window.top && y < sketch.window.bottom) tracer.move_to(y);
        const Box part = common(sketch.window, {x, y, end_x, y + 1});
        if (label == closed || part.area() == 0) return extend(end_x, label);
        if (x < part.left) extend(part.left, label);
        tracer.trace(part.left, part.right, label == taken,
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
