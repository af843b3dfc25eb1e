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

/// Appends without branching, as runs end unpredictably.
inline Touch* note(Touch* touch, std::int32_t a, std::int32_t b, std::int32_t x, int cracks) {
    *touch = {a, b, x, cracks};
    return touch + (a != b);
}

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

}  // namespace

JoinedBasins join_basins(const Basins& basins, const Guide& guide, MaskView opaque,
                         const Workers& workers) {
    JoinedBasins joined{PatchGraph(basins.patches.size()), {}};
    PatchGraph& graph = joined.graph;
    std::vector<bool> is_clear;
    if (opaque.data != nullptr) {
        is_clear.resize(basins.patches.size());
        for_each_run(basins.atoms, [&](int y, int x, int, std::int32_t label) {
            is_clear[label] = opaque.row(y)[x] == 0;
        });
    }
    for (std::size_t label = 0; label < basins.patches.size(); ++label) {
        graph.regions[label].data = basins.patches[label];
    }
    const int width = basins.atoms.width;
    RecentBorders recent(width, basins.patches.size());
    Grid<Touch> touches(width + 1, 2);
    const Run *above = basins.atoms.runs.data(), *run = above;
    for (int y = 0; y < basins.atoms.height; ++y) {
        if (y % 64 == 0) workers.poll();
        const std::uint32_t start = y * width, end = start + width;
        Touch* touch = touches.data();
        const Run* below = run;
        for (; run->end != end; ++run) {
            touch = note(touch, run[0].label, run[1].label, run->end - start, 1);
        }
        ++run;
        const Touch* const first_from_above = touch;
        for (std::uint32_t from = y == 0 ? end : start; from != end;) {
            const std::uint32_t above_end = above->end + width, below_end = below->end;
            const std::uint32_t to = std::min(above_end, below_end);
            touch = note(touch, above->label, below->label, (from + to) / 2 - start, to - from);
            above += above_end <= below_end;
            below += below_end <= above_end;
            from = to;
        }

        const std::uint8_t *strengths = guide.strength.row(y), *slopes = basins.slopes.row(y);
        const std::uint8_t* strengths_above = guide.strength.row(std::max(y - 1, 0));
        for (const Touch* one = touches.data(); one != touch; ++one) {
            if (one->first == 0 || one->second == 0) continue;
            if (opaque.data != nullptr && is_clear[one->first] != is_clear[one->second]) {
                joined.outline.push_back({one->first, one->second});
                continue;
            }
            Seam& seam = graph.borders[recent.find(one->first, one->second, graph)].data;
            const auto cracks = static_cast<float>(one->cracks);
            seam.length += cracks;
            const int column = guide.strength.column(one->x);
            const int beyond = one < first_from_above ? strengths[guide.strength.column(one->x - 1)]
                                                      : strengths_above[column];
            seam.strength += cracks * static_cast<float>(std::max<int>(strengths[column], beyond)) *
                             (1 / 255.0F);
            seam.slope += cracks * slopes[one->x];
        }
    }
    for (const auto& border : graph.borders) {
        for (const std::int32_t region : border.regions)
            graph.regions[region].data.perimeter += border.data.length;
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
