#include "selection/proposal.hpp"

#include <algorithm>
#include <functional>

#include "selection/overlay.hpp"
#include "selection/spread.hpp"

namespace leffort {
namespace {

/// For each label: 0, 1 to take it, or `contested` for a piece with both kinds of mark.
using Choice = std::vector<std::uint8_t>;
constexpr std::uint8_t contested = 2;

/// The least odds at which a box takes a piece: 0, unless going lower promises a better overlap, as
/// when the selector is sure of nothing. A box thus always holds something.
float least_odds(const Question& question, const std::vector<float>& odds) {
    std::vector<std::pair<float, float>> open;  // Odds and area.
    float expected_area = 0;
    for (int piece = 0; piece < question.pieces.count; ++piece) {
        const float area = question.measures.shapes[piece].open;
        if (area == 0) continue;
        open.emplace_back(odds[piece], area);
        expected_area += chance(odds[piece]) * area;
    }
    std::sort(open.begin(), open.end(), std::greater<>());
    float shared = 0, sum = 0, best = -1, least = 0;
    for (const auto& [own, area] : open) {
        shared += chance(own) * area;
        sum += area;
        if (const float overlap = shared / (sum + expected_area - shared); overlap > best) {
            best = overlap;
            least = own;
        }
    }
    return std::min(least, 0.0F);
}

Choice likely_pieces(const Question& question, const std::vector<float>& odds) {
    // The slivers that an earlier outline left of its neighbours would lead all round the object.
    constexpr float sliver = 0.3F;
    const Turn& turn = question.turn;
    const float least = turn.askers.empty() ? least_odds(question, odds) : 0;
    Choice choice{0};
    for (int piece = 0; piece < question.pieces.count; ++piece) {
        const std::array<int, 3>& marks = question.pieces.groups[piece].marks;
        const Measures::Shape& shape = question.measures.shapes[piece];
        const bool is_opposed = marks[opposite(turn.wish)] > 0;
        choice.push_back(marks[asking] > 0 ? (is_opposed ? contested : 1)
                                           : !is_opposed && shape.open > sliver * shape.in_box &&
                                                 odds[piece] >= least);
    }
    return choice;
}

/// A region that stands out over most of the range of levels, as flat shapes do, is not left with a
/// few crumbs on the wrong side. Returns whether just such a region is taken.
bool tidy_distinct_regions(const Question& question, Choice& choice) {
    constexpr float distinct = 0.45F, crumbs = 0.06F;  // A range of levels; a share of the part.
    const Pieces& pieces = question.pieces;
    const Turn& turn = question.turn;
    std::vector<float> chosen(pieces.groups.size());
    for (int group = 0; group + 1 < static_cast<int>(chosen.size()); ++group) {
        if (group < pieces.count && choice[group + 1] != 0)
            chosen[group] = question.measures.shapes[group].open;
        chosen[pieces.groups[group].parent] += chosen[group];
    }
    bool is_exact = false;
    for (int group = 0; group < static_cast<int>(chosen.size()); ++group) {
        const GroupFeatures& features = question.features.groups[group];
        if (features.parents_level - features.level < distinct) continue;
        const Pieces::Group& region = pieces.groups[group];
        const Measures::Shape& shape = question.measures.shapes[group];
        const float rest = (turn.is_correction() ? shape.open : shape.area) - chosen[group];
        const bool is_in = chosen[group] > rest;
        if (region.marks[is_in ? opposite(turn.wish) : asking] == 0 &&
            std::min(chosen[group], rest) < crumbs * chosen.back()) {
            std::fill(&choice[1] + region.first_piece, &choice[1] + region.end_piece, is_in);
            is_exact |= is_in && chosen[group] > (1 - crumbs) * chosen.back();
        }
    }
    return is_exact;
}

bool is_plain_patch(const GroupFeatures& features) {
    return features.parents_level >= std::max(0.12F, 8 * features.level);
}

/// A box that is too small for the selector's maps means the plain patch that fills it, if any.
bool take_speck(const Question& question, Choice& choice) {
    constexpr float largest = 0.002F;  // As a share of the image.
    const std::vector<Measures::Shape>& shapes = question.measures.shapes;
    if (shapes.back().in_box > largest * shapes.back().area) return false;
    for (auto group = static_cast<int>(shapes.size()) - 1; group >= 0; --group) {
        const GroupFeatures& features = question.features.groups[group];
        if (features.share_in_box < 0.9F || features.box_overlap < 0.4F ||
            !is_plain_patch(features))
            continue;
        const Pieces::Group& region = question.pieces.groups[group];
        std::fill(choice.begin(), choice.end(), 0);
        std::fill(&choice[1] + region.first_piece, &choice[1] + region.end_piece, 1);
        return true;
    }
    return false;
}

/// A correction in the middle of a plain patch with a clear border means all of that patch.
const Pieces::Group* plain_patch(const Question& question) {
    constexpr float largest = 60;  // Times the square of the depth.
    const Pieces& pieces = question.pieces;
    const Turn& turn = question.turn;
    for (int group = pieces.of_atom[turn.askers[0].atom] - 1; group >= 0;
         group = pieces.groups[group].parent) {
        const Pieces::Group& region = pieces.groups[group];
        const GroupFeatures& features = question.features.groups[group];
        const Measures::Shape& shape = question.measures.shapes[group];
        if (region.marks[opposite(turn.wish)] > 0 || shape.area > largest * turn.depth * turn.depth)
            break;
        if (is_plain_patch(features)) return &region;
    }
    return nullptr;
}

/// The pieces by a table of their labels, and 0 where the turn can change nothing.
RunImage where_open(const Question& question, const std::vector<std::int32_t>& table) {
    const RunImage image = relabel(question.pieces.image, table);
    return overlay(image, question.turn.open, image.label_count,
                   [](int label, int is_open) { return label * is_open; });
}

/// A contested piece is divided along its own merges, and then by distance.
RunImage sides_of(const Question& question, const Choice& choice) {
    const Pieces& pieces = question.pieces;
    std::vector<std::int32_t> table{closed};
    for (int label = 1; label <= pieces.count; ++label)
        table.push_back(choice[label] != 0 ? taken : kept);
    RunImage sides = where_open(question, table);
    if (std::find(choice.begin(), choice.end(), contested) == choice.end()) return sides;
    const Turn& turn = question.turn;
    Choice by_atom(pieces.of_atom.size());
    std::transform(pieces.of_atom.begin(), pieces.of_atom.end(), by_atom.begin(),
                   [&](std::uint8_t label) { return choice[label]; });
    const Marks rivals{{turn.askers, turn.marks(opposite(turn.wish))}, {}};
    return overlay(masked(sides, spread(question.hierarchy, rivals, 1, by_atom).view()), sides,
                   taken, [](int won, int side) {
                       return side == closed ? closed : won != 0 ? taken : kept;
                   });
}

}  // namespace

Proposal::Proposal(const Question& question, const SelectorWeights& weights)
    : odds(judge(weights, question.pieces, question.measures, question.features).belief) {
    for (int piece = 0; piece < question.pieces.count; ++piece) {
        object_area += chance(odds[piece]) * question.measures.shapes[piece].in_box;
        if (question.turn.wish == negative) odds[piece] = -odds[piece];
    }
    Choice choice = likely_pieces(question, odds);
    is_exact = tidy_distinct_regions(question, choice);
    if (const auto* patch = question.turn.is_correction() ? plain_patch(question) : nullptr) {
        std::vector<std::int32_t> in_patch(choice.size());
        for (int piece = patch->first_piece; piece < patch->end_piece; ++piece)
            in_patch[piece + 1] = choice[piece + 1] = 1;
        sure = where_open(question, in_patch);
    }
    if (question.turn.askers.empty()) is_exact |= take_speck(question, choice);
    sides = joined_up(question.turn, sides_of(question, choice));
}

bool honours(const Turn& turn, const RunImage& sides) {
    const auto is_taken = [&](const Mark& mark) { return label_at(sides, mark.pixel) == taken; };
    const std::vector<Mark>& rivals = turn.marks(opposite(turn.wish));
    return std::all_of(turn.askers.begin(), turn.askers.end(), is_taken) &&
           std::none_of(rivals.begin(), rivals.end(), is_taken);
}

RunImage joined_up(const Turn& turn, RunImage sides) {
    std::vector<std::int32_t> former = separate_pieces(sides);
    if (!turn.askers.empty()) {
        std::vector<std::int32_t> now(former.size(), kept);
        now[0] = closed;
        for (const Mark& mark : turn.askers) {
            const std::int32_t part = label_at(sides, mark.pixel);
            now[part] = former[part];
        }
        if (now != former) {
            sides = relabel(sides, now);
            former = separate_pieces(sides);
        }
    }
    std::vector<std::int32_t> now = former;
    const std::vector<std::int64_t> areas = label_areas(sides);
    std::int64_t area = 0, largest = 0;
    for (std::size_t part = 0; part < now.size(); ++part) {
        if (now[part] != taken) continue;
        area += areas[part];
        largest = std::max(largest, areas[part]);
    }
    const std::int64_t crumb = area / (turn.is_correction() ? 4 : 500);
    if (std::any_of(areas.begin() + 1, areas.end(),
                    [&](std::int64_t own) { return own < crumb; })) {
        // Neighbouring parts are on opposite sides.
        for_each_contact(sides, [&](std::int32_t a, std::int32_t b, std::uint32_t) {
            const std::int32_t first = sides.runs[a].label, second = sides.runs[b].label;
            if (first == second || first == 0 || second == 0) return;
            if (areas[first] < crumb) now[first] = taken;
            if (areas[second] < crumb) now[second] = taken;
        });
    }
    for (const Mark& mark : turn.marks(opposite(turn.wish))) {
        const std::int32_t part = label_at(sides, mark.pixel);
        if (part != 0 && areas[part] < crumb) now[part] = kept;
    }
    for (std::size_t part = 0; turn.askers.empty() && part < now.size(); ++part) {
        if (former[part] == taken && 100 * areas[part] < largest) now[part] = kept;
    }
    return relabel(sides, now);
}

}  // namespace leffort
