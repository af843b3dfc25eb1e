#include "fine/seams.hpp"

#include <algorithm>
#include <utility>

#include "leffort/segment.hpp"
#include "support/fast_math.hpp"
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

    TouchFinder(const RunImage& atoms, int first_row)
        : runs_(atoms.runs),
          width_(atoms.width),
          above_(run_at(atoms.runs, std::max(first_row - 1, 0) * width_)),
          next_(run_at(atoms.runs, first_row * width_)),
          room_(atoms.width + 1, 1) {}

    /// With the row before, which the first row has none of. Call it before `beside`.
    Touches above(int y) {
        const std::uint32_t start = y * width_, end = start + width_;
        const Run *above = above_, *below = next_;
        Touch* touch = room_.data();
        if (end == runs_.back().end) {
            last_row_.assign(next_, &runs_.back() + 1);
            last_row_.emplace_back();
            below = last_row_.data();
        }
        // Each end is read a step ahead, so that no step waits for memory.
        std::uint32_t above_end = above->end + width_, below_end = below->end;
        for (std::uint32_t from = y == 0 ? end : start; from != end;) {
            const std::uint32_t next_above = above[1].end + width_, next_below = below[1].end;
            const std::uint32_t to = std::min(above_end, below_end);
            touch = note(touch, above->label, below->label, (from + to) / 2 - start, to - from);
            const std::uint32_t above_ends = above_end <= below_end,
                                below_ends = below_end <= above_end;
            above += above_ends;
            below += below_ends;
            above_end ^= (above_end ^ next_above) & -above_ends;
            below_end ^= (below_end ^ next_below) & -below_ends;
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
        return touch + (a != b);
    }

    const std::vector<Run>& runs_;
    std::vector<Run> last_row_;  ///< With a spare run to read ahead into.
    int width_;
    const Run* above_;
    const Run* next_;
    Grid<Touch> room_;
};

/// The guide's and the photo's rows beside a line of touches.
struct Surroundings {
    const Enlarged<std::uint8_t>& map;
    const std::uint8_t* strengths;
    const std::uint8_t* beyond;  ///< The strengths across the cracks,
    int back;                    ///< which lie so many columns to the left.
    const std::uint8_t* slopes;
    const std::uint8_t* support;
};

/// Some of the cracks between two atoms. Each number holds two of 32 bits, the first named in its
/// low half, so that they add at once.
struct Tally {
    std::uint64_t pair;  ///< The later atom and the earlier.
    std::uint64_t length_and_strength;
    std::uint64_t slope_and_support;
};

/// Sums the touches of each pair of atoms.
///
/// Whether a touch starts a border is unpredictable, so a table of recent pairs settles it with no
/// branch. A pair that the table has lost starts a second tally.
class TouchCounter {
public:
    TouchCounter(int width, std::size_t expected_pairs) {
        tallies_.reserve(expected_pairs + width);
        while (std::size_t{1} << (64 - shift_) < std::size_t{8} * std::min(width, 1 << 14))
            --shift_;
        recent_.resize(std::size_t{1} << (64 - shift_));
    }

    void add(TouchFinder::Touches touches, Surroundings near) {
        const std::size_t most = count_ + static_cast<std::size_t>(touches.last - touches.first);
        if (most > tallies_.size()) tallies_.resize(most);
        Tally* const tallies = tallies_.data();
        std::uint32_t *const recent = recent_.data(), count = count_;
        const unsigned shift = shift_;
        const int* const columns = near.map.columns();
        for (const auto [first, second, x, cracks] : touches) {
            const std::uint64_t pair = std::uint64_t(std::min(first, second)) << 32U |
                                       std::uint64_t(std::max(first, second));
            std::uint32_t& place = recent[pair * 0x9e3779b97f4a7c15U >> shift];
            const std::uint32_t is_new = tallies[place].pair != pair;
            Tally& tally = tallies[place ^= (place ^ count) & -is_new];
            count += is_new;
            const std::uint64_t strength =
                std::max(near.strengths[columns[x]], near.beyond[columns[x - near.back]]);
            const std::uint64_t support = near.support[x >> 1];
            tally.pair = pair;
            tally.length_and_strength += cracks * (1 + (strength << 32U));
            tally.slope_and_support += cracks * (near.slopes[x] + (support << 32U));
        }
        count_ = count;
    }

    std::vector<Tally> finish() && {
        tallies_.resize(count_);
        return std::move(tallies_);
    }

private:
    std::vector<Tally> tallies_;         ///< Zero from `count_` on.
    std::vector<std::uint32_t> recent_;  ///< Places in `tallies_`, by the hash of the pair.
    std::uint32_t count_ = 0;
    unsigned shift_ = 54;
};

std::vector<Tally> count_touches(const Basins& basins, const Guide& guide, int first, int last) {
    static_assert(BoundaryCues::support_stride == 2);
    const std::vector<std::uint8_t> no_support(basins.atoms.width / 2 + 1);
    TouchFinder finder(basins.atoms, first);
    TouchCounter counter(basins.atoms.width, std::size_t{4} * basins.atoms.label_count *
                                                 (last - first) / basins.atoms.height);
    for (int y = first; y < last; ++y) {
        const std::uint8_t *strengths = guide.strength.row(y),
                           *above = guide.strength.row(std::max(y - 1, 0)),
                           *slopes = basins.slopes.row(y);
        const std::uint8_t* support =
            guide.support.empty() ? no_support.data() : guide.support.row(y / 2);
        counter.add(finder.above(y), {guide.strength, strengths, above, 0, slopes, support});
        counter.add(finder.beside(y), {guide.strength, strengths, strengths, 1, slopes, support});
    }
    return std::move(counter).finish();
}

/// `known` holds, for each atom, a hashed set of the earlier ones that it has a border with.
void add_seams(const std::vector<Tally>& tallies, const std::vector<bool>& is_clear,
               std::vector<std::uint64_t>& known, JoinedBasins& joined) {
    const auto low = [](std::uint64_t two) { return static_cast<std::uint32_t>(two); };
    const auto high = [](std::uint64_t two) { return static_cast<std::uint32_t>(two >> 32U); };
    PatchGraph& graph = joined.graph;
    for (const auto& [pair, lengths, slopes] : tallies) {
        const auto a = static_cast<std::int32_t>(high(pair)),
                   b = static_cast<std::int32_t>(low(pair));
        if (a == 0) continue;  // Outside the mask.
        if (!is_clear.empty() && is_clear[a] != is_clear[b]) {
            joined.outline.push_back({a, b});
            continue;
        }
        const Seam seam{static_cast<float>(low(lengths)), static_cast<float>(high(lengths)) / 255,
                        static_cast<float>(low(slopes)), static_cast<float>(high(slopes)) / 255};
        graph.regions[a].data.perimeter += seam.length;
        graph.regions[b].data.perimeter += seam.length;
        const std::uint64_t bit = std::uint64_t{1} << a % 64U;
        const std::int32_t border =
            (known[b] & bit) != 0 ? graph.border_between(a, b) : PatchGraph::none;
        known[b] |= bit;
        if (border == PatchGraph::none) {
            graph.add_border(a, b, seam);
        } else {
            graph.borders[border].data += seam;
        }
    }
}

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
    std::vector<std::uint64_t> known(graph.regions.size());
    // Threads count a few bands at a time, which bounds the memory of the tallies.
    constexpr int bands_at_once = 32;
    const int height = basins.atoms.height, rows = band_rows(basins.atoms.width, height);
    for (int top = 0; top < height; top += bands_at_once * rows) {
        std::vector<std::vector<Tally>> bands(
            std::min(bands_at_once, cells_covering(height - top, rows)));
        workers.for_each(static_cast<int>(bands.size()), [&](int band) {
            const int first = top + band * rows;
            bands[band] = count_touches(basins, guide, first, std::min(height, first + rows));
        });
        for (std::vector<Tally>& band : bands) {
            workers.poll();
            add_seams(std::exchange(band, {}), is_clear, known, joined);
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
