#include <algorithm>
#include <functional>

#include "leffort/selection.hpp"
#include "selection/question.hpp"
#include "selection/spread.hpp"
#include "support/checks.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

constexpr std::uint8_t contested = 2;

/// Clicks point at what they touch: a look-alike elsewhere is another object.
void drop_unmarked_parts(const Question& question, std::vector<std::uint8_t>& chosen) {
    UnionFind parts(question.pieces.count);
    for (const Measures::Border& border : question.measures.borders) {
        if (chosen[border.first + 1] != 0 && chosen[border.second + 1] != 0) {
            parts.unite(border.first, border.second);
        }
    }
    std::vector<bool> marked(question.pieces.count);
    for (int piece = 0; piece < question.pieces.count; ++piece) {
        if (question.pieces.groups[piece].marks[positive] > 0) marked[parts.find(piece)] = true;
    }
    for (int piece = 0; piece < question.pieces.count; ++piece) {
        if (!marked[parts.find(piece)]) chosen[piece + 1] = 0;
    }
}

/// A region that stands out over most of the range of levels, as flat shapes do, is not left with a
/// few crumbs on the wrong side.
void tidy_distinct_regions(const Question& question, std::vector<std::uint8_t>& chosen) {
    constexpr float distinct = 0.45F, crumbs = 0.06F;  // A range of levels; a share of the object.
    const Pieces& pieces = question.pieces;
    std::vector<float> taken(pieces.groups.size());
    for (int group = 0; group + 1 < static_cast<int>(taken.size()); ++group) {
        if (group < pieces.count && chosen[group + 1] != 0)
            taken[group] = question.measures.shapes[group].in_box;
        taken[pieces.groups[group].parent] += taken[group];
    }
    for (int group = pieces.count; group < static_cast<int>(taken.size()); ++group) {
        const GroupFeatures& features = question.features.groups[group];
        if (features.parents_level - features.level < distinct) continue;
        const Pieces::Group& region = pieces.groups[group];
        const float left = question.measures.shapes[group].area - taken[group];
        const bool is_in = taken[group] > left;
        if (region.marks[is_in ? negative : positive] == 0 &&
            std::min(taken[group], left) < crumbs * taken.back()) {
            std::fill(&chosen[1] + region.first_piece, &chosen[1] + region.end_piece, is_in);
        }
    }
}

/// The least belief at which to take a piece: 0, unless going lower promises a better overlap, as
/// when the selector is sure of nothing. A box thus always holds something.
float least_belief(const Question& question, const std::vector<float>& belief) {
    std::vector<std::pair<float, float>> open;  // Belief and area.
    float expected_area = 0;
    const auto chance = [](float odds) { return 1 / (1 + fast_exp(-odds)); };
    for (int piece = 0; piece < question.pieces.count; ++piece) {
        const auto [positives, negatives] = question.pieces.groups[piece].marks;
        const float area = question.measures.shapes[piece].in_box;
        if (negatives > 0 || area == 0) continue;
        open.emplace_back(positives > 0 ? 99 : belief[piece], area);
        expected_area += chance(open.back().first) * area;
    }
    std::sort(open.begin(), open.end(), std::greater<>());
    float shared = 0, taken = 0, best = -1, least = 0;
    for (const auto& [odds, area] : open) {
        shared += chance(odds) * area;
        taken += area;
        if (const float overlap = shared / (taken + expected_area - shared); overlap > best) {
            best = overlap;
            least = odds;
        }
    }
    return std::min(least, 0.0F);
}

/// By label: 0, 1, or `contested` for a piece with both kinds of mark.
std::vector<std::uint8_t> chosen_pieces(const Question& question,
                                        const std::vector<float>& belief) {
    const float least = question.marks.box ? least_belief(question, belief) : 0;
    std::vector<std::uint8_t> chosen{0};
    for (int piece = 0; piece < question.pieces.count; ++piece) {
        const auto [positives, negatives] = question.pieces.groups[piece].marks;
        const bool possible = negatives == 0 && question.measures.shapes[piece].in_box > 0;
        chosen.push_back(positives > 0 ? (negatives > 0 ? contested : 1)
                                       : possible && belief[piece] >= least);
    }
    tidy_distinct_regions(question, chosen);
    if (!question.marks.box) drop_unmarked_parts(question, chosen);
    return chosen;
}

void clear_outside(Box box, Mask& mask) {
    std::fill(mask.row(0), mask.row(box.top), 0);
    for (int y = box.top; y < box.bottom; ++y) {
        std::fill_n(mask.row(y), box.left, 0);
        std::fill(mask.row(y) + box.right, mask.row(y + 1), 0);
    }
    std::fill(mask.row(box.bottom), mask.row(mask.height()), 0);
}

Mask answer_to(const Hierarchy& hierarchy, const Prompt& prompt) {
    const Marks marks(hierarchy, prompt);
    return marks.empty() ? spread(hierarchy, marks, 0)
                         : Question(hierarchy, marks).answer(fitted_selector());
}

}  // namespace

Mask Question::answer(const SelectorWeights& weights) const {
    const std::vector<std::uint8_t> chosen =
        chosen_pieces(*this, judge(weights, pieces, measures, features).belief);
    Mask mask;
    if (std::find(chosen.begin(), chosen.end(), contested) == chosen.end()) {
        mask = paint_mask(pieces.image, chosen);
    } else {
        std::vector<std::uint8_t> by_atom(pieces.of_atom.size());
        std::transform(pieces.of_atom.begin(), pieces.of_atom.end(), by_atom.begin(),
                       [&](std::uint8_t label) { return chosen[label]; });
        mask = spread(hierarchy, marks, 1, by_atom);
    }
    if (marks.box) clear_outside(*marks.box, mask);
    return mask;
}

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
    const Mask more = answer_to(hierarchy, beyond);
    std::transform(more.data(), more.data() + more.size(), mask.data(), mask.data(),
                   std::bit_or<>());
    return mask;
}

Mask select(const Hierarchy& hierarchy, const std::vector<Point>& positive,
            const std::vector<Point>& negative, double level) {
    const Marks marks(hierarchy, {positive, negative, {}});
    check_level(level);
    return spread(hierarchy, marks, level);
}

std::vector<Mask> regions_at(const Hierarchy& hierarchy, Point pixel, int count) {
    if (count < 1) refuse("count must be at least 1, not ", count);
    const Marks marks(hierarchy, {{pixel}, {}, {}});
    if (marks.empty()) return {};
    const Question question(hierarchy, marks);
    const Pieces& pieces = question.pieces;
    const std::vector<float> wholeness =
        judge(fitted_selector(), pieces, question.measures, question.features).wholeness;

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
