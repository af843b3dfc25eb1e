#include "selection/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "selection/overlay.hpp"
#include "support/fast_math.hpp"

namespace leffort {
namespace {

float squared_distance(Point pixel, Box box) {
    const auto across =
        static_cast<float>(std::max({box.left - pixel.x, pixel.x - box.right + 1, 0}));
    const auto down =
        static_cast<float>(std::max({box.top - pixel.y, pixel.y - box.bottom + 1, 0}));
    return across * across + down * down;
}

/// How much there is to gain from opening a region, as a logarithm.
class Interest {
public:
    Interest(const Nodes& nodes, const Turn& turn) : nodes_(nodes), turn_(turn) {
        for (const Kind kind : {positive, negative, asking}) {
            for (const Mark& mark : turn.marks(kind)) {
                starts_[kind].push_back(nodes.atom_starts[mark.atom - 1]);
            }
            std::sort(starts_[kind].begin(), starts_[kind].end());
        }
        if (turn.known.box) {
            focus_ = *turn.known.box;
            focus_area_ = static_cast<float>(focus_.area());
        } else {
            // Clicks do not say how large the object is, beyond how far they spread.
            const Point first = turn.few[positive][0];
            focus_ = {first.x, first.y, first.x + 1, first.y + 1};
            for (const auto [x, y] : turn.few[positive])
                focus_ = joined(focus_, {x, y, x + 1, y + 1});
            const auto side = static_cast<float>(std::max(focus_.width(), focus_.height()));
            focus_area_ = 0.01F * static_cast<float>(nodes.all.back().area) + 0.15F * side * side;
        }
        error_area_ = std::min(9 * turn.depth * turn.depth + 0.02F * focus_area_, focus_area_);
    }

    [[nodiscard]] std::array<int, 3> marks_in(const Nodes::Node& node) const {
        std::array<int, 3> counts{};
        for (const Kind kind : {positive, negative, asking}) {
            const std::vector<std::int32_t>& starts = starts_[kind];
            counts[kind] = static_cast<int>(
                std::lower_bound(starts.begin(), starts.end(), node.start + node.atoms) -
                std::lower_bound(starts.begin(), starts.end(), node.start));
        }
        return counts;
    }

    [[nodiscard]] float of(std::int32_t index, std::array<int, 3> held) const {
        const Nodes::Node& node = nodes_.all[index];
        float near = !turn_.known.box                      ? nearness(node, positive, focus_area_)
                     : common(node.box, focus_).area() > 0 ? 1
                                                           : 0.002F;
        if (turn_.is_correction()) near = 0.15F * near + nearness(node, asking, error_area_);
        const auto rank = static_cast<float>(nodes_.all.size() - index);
        const float area = std::min(static_cast<float>(node.area), focus_area_);
        // The askers must be parted from the other kind, and their island from the others.
        const bool must_open =
            held[asking] > 0 && (held[opposite(turn_.wish)] > 0 || index >= nodes_.real_count);
        const int kinds = (held[positive] > 0) + (held[negative] > 0);
        return 1.3F * fast_log(near) + 0.5F * fast_log(area) - fast_log(rank) +
               0.8F * static_cast<float>(kinds) + (must_open ? 10.0F : 0);
    }

private:
    [[nodiscard]] float nearness(const Nodes::Node& node, Kind kind, float area) const {
        float least = 1e18F;
        for (const Point pixel : turn_.few[kind])
            least = std::min(least, squared_distance(pixel, node.box));
        const float root = 1 / (1 + least / area);
        return root * root;
    }

    const Nodes& nodes_;
    const Turn& turn_;
    std::array<std::vector<std::int32_t>, 3> starts_;
    Box focus_;
    float focus_area_;
    float error_area_;
};

/// Free of branches, as which runs join is unpredictable.
void draw(const RunImage& atoms, Pieces& pieces) {
    RunImage& image = pieces.image = {atoms.width, atoms.height, pieces.count, {}};
    image.runs.reserve(std::size_t{24} * atoms.height);
    pieces.row_starts.resize(atoms.height + 1);
    const std::uint8_t* const table = pieces.of_atom.data();
    std::vector<Run> row(atoms.width + 1);
    const Run* run = atoms.runs.data();
    for (std::uint32_t y = 0; y < static_cast<std::uint32_t>(atoms.height); ++y) {
        const std::uint32_t row_end = (y + 1) * atoms.width;
        Run* last = row.data();
        std::int32_t label = -1;
        do {
            const std::int32_t next = table[run->label];
            last += next != label;
            *last = {run->end, label = next};
        } while (run++->end < row_end);
        image.runs.insert(image.runs.end(), row.data() + 1, last + 1);
        pieces.row_starts[y + 1] = image.runs.size();
    }
}

}  // namespace

Pieces::Pieces(const Hierarchy& hierarchy, const Turn& turn) {
    const Nodes& nodes = hierarchy.nodes();
    const Interest interest(nodes, turn);
    std::vector<Group> found;
    found.reserve(2 * most - 1);
    std::priority_queue<std::pair<float, int>> closed;
    const auto add = [&](std::int32_t node, int parent) {
        found.push_back({node, parent, most, 0, interest.marks_in(nodes.all[node])});
        if (nodes.all[node].first_child < 0) return;
        closed.emplace(interest.of(node, found.back().marks), static_cast<int>(found.size()) - 1);
    };
    add(static_cast<std::int32_t>(nodes.all.size()) - 1, -1);
    std::vector<bool> is_open(2 * most - 1);
    const int limit = turn.is_correction() ? most_to_correct : most;
    for (count = 1; count < limit && !closed.empty(); ++count) {
        const int group = closed.top().second;
        closed.pop();
        is_open[group] = true;
        const Nodes::Node& node = nodes.all[found[group].node];
        add(node.first_child, group);
        add(node.second_child, group);
    }

    // The pieces go by their atoms, and then the regions by their nodes, which come after all
    // atoms.
    std::vector<std::int64_t> order(found.size());
    for (std::size_t group = 0; group < found.size(); ++group) {
        const std::int64_t node = found[group].node;
        const std::int64_t rank = is_open[group] ? node : nodes.all[node].start;
        order[group] = rank * 2 * most + static_cast<std::int64_t>(group);
    }
    std::sort(order.begin(), order.end());
    std::vector<int> places(found.size());
    groups.reserve(found.size());
    for (const std::int64_t key : order) {
        const std::int64_t group = key % (2 * most);
        places[group] = static_cast<int>(groups.size());
        groups.push_back(found[group]);
    }
    std::vector<std::uint8_t> by_start(hierarchy.atom_count());
    for (int index = 0; index < static_cast<int>(groups.size()); ++index) {
        Group& group = groups[index];
        if (index < count) {
            const Nodes::Node& node = nodes.all[group.node];
            std::fill_n(&by_start[node.start], node.atoms, index + 1);
            group.first_piece = index;
            group.end_piece = index + 1;
        }
        if (group.parent < 0) continue;
        Group& parent = groups[group.parent = places[group.parent]];
        parent.first_piece = std::min(parent.first_piece, group.first_piece);
        parent.end_piece = std::max(parent.end_piece, group.end_piece);
    }
    of_atom.resize(by_start.size() + 1);
    std::transform(nodes.atom_starts.begin(), nodes.atom_starts.end(), of_atom.begin() + 1,
                   [&](std::int32_t start) { return by_start[start]; });
    draw(hierarchy.atoms(), *this);
}

}  // namespace leffort
