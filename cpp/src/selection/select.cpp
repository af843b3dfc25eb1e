#include <algorithm>
#include <functional>

#include "leffort/selection.hpp"
#include "selection/answer.hpp"
#include "selection/dialogue.hpp"
#include "selection/spread.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

Mask answer_to(const Hierarchy& hierarchy, const Prompt& prompt, Transcript& transcript) {
    const auto answer = [&](const Turn& turn) {
        const SelectionWeights& weights = fitted_selection();
        const Question question(hierarchy, turn);
        const Proposal proposal(question, weights.selector);
        return traced(turn, proposal, Sketch(question, proposal), weights.tracer);
    };
    return paint_mask(
        answer_in_turns(hierarchy, checked_marks(hierarchy, prompt), answer, transcript), {0, 1});
}

/// With the tree's own transcript, unless another thread has it.
Mask answer_to(const Hierarchy& hierarchy, const Prompt& prompt) {
    const Nodes& nodes = hierarchy.nodes();
    const std::unique_lock lock(nodes.transcript_lock, std::try_to_lock);
    std::shared_ptr<Transcript> own, &transcript = lock ? nodes.transcript : own;
    if (!transcript) transcript = std::make_shared<Transcript>();
    return answer_to(hierarchy, prompt, *transcript);
}

}  // namespace

Mask select_object(const Hierarchy& hierarchy, const Prompt& prompt) {
    if (!prompt.box) return answer_to(hierarchy, prompt);
    Prompt within{{}, prompt.negative, prompt.box}, beyond{{}, prompt.negative, std::nullopt};
    for (const auto [x, y] : prompt.positive) {
        const auto [left, top, right, bottom] = *prompt.box;
        (x >= left && x < right && y >= top && y < bottom ? within : beyond)
            .positive.push_back({x, y});
    }
    Mask mask = answer_to(hierarchy, within);
    if (beyond.positive.empty()) return mask;
    Transcript unused;
    const Mask more = answer_to(hierarchy, beyond, unused);
    std::transform(more.data(), more.data() + more.size(), mask.data(), mask.data(),
                   std::bit_or<>());
    return mask;
}

Mask select(const Hierarchy& hierarchy, const std::vector<Point>& positive,
            const std::vector<Point>& negative, double level) {
    const Marks marks = checked_marks(hierarchy, {positive, negative, {}});
    check_level(level);
    return spread(hierarchy, marks, level);
}

std::vector<Mask> regions_at(const Hierarchy& hierarchy, Point pixel, int count) {
    if (count < 1) refuse("count must be at least 1, not ", count);
    const Marks marks = checked_marks(hierarchy, {{pixel}, {}, {}});
    if (marks.empty()) return {};
    const Turn turn(marks, positive, marks.all[positive], filled(hierarchy, {}), 0);
    const Question question(hierarchy, turn);
    const Pieces& pieces = question.pieces;
    const std::vector<float> wholeness =
        judge(fitted_selection().selector, pieces, question.measures, question.features).wholeness;

    const Nodes& nodes = hierarchy.nodes();
    const auto node_of = [&](int group) -> const Nodes::Node& {
        return nodes.all[pieces.groups[group].node];
    };
    std::vector<int> holders, chosen;
    for (int group = pieces.of_atom[marks.all[positive][0].atom] - 1; group >= 0;) {
        const int parent = pieces.groups[group].parent;
        // No level shows a region that merges as it forms, nor the made-up joins of islands.
        const bool is_top = parent < 0 || pieces.groups[parent].node >= nodes.real_count;
        if (is_top || node_of(parent).level > node_of(group).level) holders.push_back(group);
        group = is_top ? -1 : parent;
    }
    std::stable_sort(holders.begin(), holders.end(),
                     [&](int a, int b) { return wholeness[a] > wholeness[b]; });
    for (const int group : holders) {
        const auto alike = [&](int other) {
            const auto [small, large] = std::minmax(node_of(group).area, node_of(other).area);
            return 4 * std::int64_t{large} < 5 * std::int64_t{small};
        };
        if (static_cast<int>(chosen.size()) < count &&
            std::none_of(chosen.begin(), chosen.end(), alike)) {
            chosen.push_back(group);
        }
    }
    std::sort(chosen.begin(), chosen.end());

    std::vector<Mask> masks;
    for (const int group : chosen) {
        std::vector<std::uint8_t> inside(pieces.count + 1);
        std::fill(&inside[1] + pieces.groups[group].first_piece,
                  &inside[1] + pieces.groups[group].end_piece, 1);
        masks.push_back(paint_mask(pieces.image, inside));
    }
    return masks;
}

}  // namespace leffort
