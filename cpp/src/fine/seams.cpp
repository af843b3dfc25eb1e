#include "fine/seams.hpp"

#include <algorithm>

#include "support/runs.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

/// Cracks in a line between two runs of different atoms.
struct Touch {
    std::int32_t first;
    std::int32_t second;
    std::int32_t x;  ///< Of their middle, in the later run.
    std::int32_t cracks;
};

/// Lists the touches of each row in turn. It appends without branching, as runs end unpredictably.
class TouchFinder {
public:
    struct Touches {
        const Touch* first;
        const Touch* last;

        [[nodiscard]] const Touch* begin() const { return first; }
        [[nodiscard]] const Touch* end() const { return last; }
    };

    explicit TouchFinder(const RunImage& atoms)
        : width_(atoms.width),
          above_(atoms.runs.data()),
          next_(above_),
          room_(atoms.width + 1, 1) {}

    /// With the row before, which the first row has none of. Call it before `beside`.
    Touches above(int y) {
        const std::uint32_t start = y * width_, end = start + width_;
        const Run *above = above_, *below = next_;
        Touch* touch = room_.data();
        for (std::uint32_t from = y == 0 ? end : start; from != end;) {
            const std::uint32_t above_end = above->end + width_, below_end = below->end;
            const std::uint32_t to = std::min(above_end, below_end);
            touch = note(touch, above->label, below->label, (from + to) / 2 - start, to - from);
            above += above_end <= below_end;
            below += below_end <= above_end;
            from = to;
        }
        above_ = above;
        return {room_.data(), touch};
    }

    Touches beside(int y) {
        const std::uint32_t start = y * width_, end = start + width_;
        const Run* run = next_;
        Touch* touch = room_.data();
        for (; run->end != end; ++run)
            touch = note(touch, run[0].label, run[1].label, run->end - start, 1);
        next_ = run + 1;
        return {room_.data(), touch};
    }

private:
    static Touch* note(Touch* touch, std::int32_t a, std::int32_t b, std::int32_t x, int cracks) {
        *touch = {a, b, x, cracks};
        return touch + ((a != b) & (a != 0) & (b != 0));
    }

    int width_;
    const Run* above_;
    const Run* next_;
    Grid<Touch> room_;
};

/// Finds the border between two atoms, or adds it, mostly without searching the graph.
class RecentBorders {
public:
    RecentBorders(int width, std::size_t atom_count) : was_forgotten_(atom_count) {
        std::size_t size = 1024;
        while (size < std::size_t{8} * std::min(width, 1 << 16)) size *= 2;
        entries_.resize(size);
    }

    std::int32_t find(std::int32_t a, std::int32_t b, PatchGraph& graph) {
        const std::uint64_t pair =
            std::uint64_t(std::min(a, b)) << 32U | std::uint64_t(std::max(a, b));
        Entry& entry = entries_[pair * 0x9e3779b97f4a7c15U >> 40U & (entries_.size() - 1)];
        if (entry.pair != pair) {
            const bool may_exist = was_forgotten_[std::max(a, b)] != 0;
            const std::int32_t known = may_exist ? graph.border_between(a, b) : PatchGraph::none;
            was_forgotten_[static_cast<std::uint32_t>(entry.pair)] = 1;
            entry = {pair, known == PatchGraph::none ? graph.add_border(a, b, {}) : known};
        }
        return entry.border;
    }

private:
    struct Entry {
        std::uint64_t pair = 0;
        std::int32_t border = 0;
    };
    std::vector<Entry> entries_;
    std::vector<std::uint8_t> was_forgotten_;  ///< Whether one was, by the later of its two atoms.
};

/// For each atom, whether it is transparent; empty if nothing is.
std::vector<bool> clear_atoms(const RunImage& atoms, MaskView opaque) {
    if (opaque.data == nullptr) return {};
    std::vector<bool> is_clear(atoms.label_count + 1);
    for_each_run(atoms, [&](int y, int x, int, std::int32_t label) {
        is_clear[label] = opaque.row(y)[x] == 0;
    });
    return is_clear;
}

}  // namespace

JoinedBasins join_basins(const Basins& basins, const Guide& guide, MaskView opaque,
                         const Workers& workers) {
    JoinedBasins joined{PatchGraph(basins.patches.size()), {}};
    PatchGraph& graph = joined.graph;
    for (std::size_t label = 0; label < basins.patches.size(); ++label) {
        graph.regions[label].data = basins.patches[label];
    }
    const std::vector<bool> is_clear = clear_atoms(basins.atoms, opaque);
    RecentBorders recent(basins.atoms.width, basins.patches.size());
    TouchFinder finder(basins.atoms);
    for (int y = 0; y < basins.atoms.height; ++y) {
        if (y % 64 == 0) workers.poll();
        const std::uint8_t *strengths = guide.strength.row(y), *slopes = basins.slopes.row(y);
        const float* support = guide.support.data == nullptr ? nullptr : guide.support.row(y / 2);
        // The pixel across the cracks is in the row `beyond`, `back` columns to the left.
        const auto add = [&](TouchFinder::Touches touches, const std::uint8_t* beyond, int back) {
            for (const auto [first, second, x, cracks] : touches) {
                if (opaque.data != nullptr && is_clear[first] != is_clear[second]) {
                    joined.outline.push_back({first, second});
                    continue;
                }
                const std::uint8_t strength = std::max(strengths[guide.strength.column(x)],
                                                       beyond[guide.strength.column(x - back)]);
                Seam& seam = graph.borders[recent.find(first, second, graph)].data;
                const auto length = static_cast<float>(cracks);
                seam.length += length;
                seam.strength += length * static_cast<float>(strength);
                seam.slope += length * static_cast<float>(slopes[x]);
                if (support != nullptr) seam.support += length * support[x / 2];
            }
        };
        add(finder.above(y), guide.strength.row(std::max(y - 1, 0)), 0);
        add(finder.beside(y), strengths, 1);
    }
    for (auto& border : graph.borders) {
        border.data.strength /= 255;
        for (const std::int32_t region : border.regions) {
            graph.regions[region].data.perimeter += border.data.length;
        }
    }
    return joined;
}

void cross_outline(const JoinedBasins& joined, std::vector<Merge>& merges) {
    if (joined.outline.empty()) return;
    UnionFind regions(joined.graph.regions.size());
    for (const Merge& merge : merges) regions.unite(merge.first_atom, merge.second_atom);
    for (const auto& [first, second] : joined.outline) {
        const auto [kept, gone] = regions.unite(first, second);
        if (kept != gone) merges.push_back({first, second, 0, 1});
    }
}

}  // namespace leffort
