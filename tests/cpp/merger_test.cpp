#include <doctest/doctest.h>

#include <numeric>

#include "atoms/watershed.hpp"
#include "naive_merger.hpp"
#include "scenery.hpp"

using namespace leffort;
using namespace leffort::testing;

namespace {

/// Complete linkage, which is monotone. Every crack has a bin of its own.
struct StrongestCrack {
    struct Region {};
    using Border = float;

    std::vector<int> ranks;

    Border measure(const Chain&) {
        const int rank = ranks.back();
        ranks.pop_back();
        return std::pow(1.013F, static_cast<float>(rank));
    }
    static void add_run(Region&, std::int64_t, int, int, int) {}
    static void introduce(Region&, Region&, Border) {}
    static void unite(Region&, const Region&, Border) {}
    static void join(Border& kept, Border gone) { kept = std::max(kept, gone); }
    static float cost(const Region&, const Region&, Border border) { return border; }
};

}  // namespace

TEST_CASE("the table and the naive merger build one tree from a monotone cost, in any chunks") {
    Random random(1);
    for (int trial = 0; trial < 30; ++trial) {
        const int width = between(random, 1, 18), height = between(random, 2, 18);
        const RunImage atoms = pixel_atoms(width, height);
        StrongestCrack first{std::vector<int>(2 * atoms.runs.size())};
        std::iota(first.ranks.begin(), first.ranks.end(), 0);
        std::shuffle(first.ranks.begin(), first.ranks.end(), random);
        StrongestCrack second = first;
        auto for_table = build_graph(atoms, first, Workers());
        auto for_naive = build_graph(atoms, second, Workers());
        Sweep sweep;
        if (trial % 3 != 0) sweep.chunk = between(random, 1, 60);
        const Hierarchy table(atoms, merge_regions(for_table, first, Workers(), sweep), 0);
        const Hierarchy naive(atoms, merge_naively(for_naive, second), 0);
        REQUIRE(table.island_count() == 1);
        CHECK(table.parents() == naive.parents());
        CHECK(std::equal(table.merges().begin(), table.merges().end(), naive.merges().begin(),
                         [](const Merge& a, const Merge& b) { return a.cost == b.cost; }));
    }
}
