#include <doctest/doctest.h>

#include <map>
#include <numeric>

#include "atoms/watershed.hpp"
#include "effort/curves.hpp"
#include "merge/merger.hpp"
#include "scenery.hpp"
#include "support/union_find.hpp"

using namespace leffort;
using namespace leffort::testing;

namespace {

struct CurvesAlone {
    struct Region {};
    using Border = CurveStore::Handle;

    CurveStore store;

    Border measure(const Chain& chain) { return store.add(chain); }
    static void add_run(Region&, std::int64_t, int, int, int) {}
    static void introduce(Region&, Region&, Border) {}
    static void unite(Region&, const Region&, Border) {}
    void join(Border& kept, Border gone) { kept = store.join(kept, gone); }
};

/// Walks the cracks between two labels afresh: open curves from their ends, then closed ones.
Tracing traced_from_pixels(const Labels& labels, std::int32_t a, std::int32_t b) {
    const auto label_at = [&](Point pixel) {
        const bool inside =
            pixel.x >= 0 && pixel.y >= 0 && pixel.x < labels.width() && pixel.y < labels.height();
        return inside ? labels.row(pixel.y)[pixel.x] : 0;
    };
    std::map<std::pair<int, int>, Step> leaving;
    std::map<std::pair<int, int>, bool> reached;
    for (int y = 0; y <= labels.height(); ++y) {
        for (int x = 0; x <= labels.width(); ++x) {
            for (Step step = 0; step < 4; ++step) {
                if (label_at(left_of({x, y}, step)) != a || label_at(right_of({x, y}, step)) != b) {
                    continue;
                }
                REQUIRE(leaving.emplace(std::pair(y, x), step).second);
                reached[{y + step_y[step], x + step_x[step]}] = true;
            }
        }
    }
    Tracing total;
    while (!leaving.empty()) {
        auto next = std::find_if(leaving.begin(), leaving.end(),
                                 [&](const auto& crack) { return !reached[crack.first]; });
        const bool closed = next == leaving.end();
        std::vector<Step> steps;
        for (next = closed ? leaving.begin() : next; next != leaving.end();) {
            const auto [corner, step] = *next;
            steps.push_back(step);
            leaving.erase(next);
            next = leaving.find({corner.first + step_y[step], corner.second + step_x[step]});
        }
        total.length += static_cast<std::int32_t>(steps.size());
        total.curves += 1;
        total.ends += closed ? 0 : 2;
        total.corners += static_cast<float>(corner_weight(steps.data(), steps.size(), closed)) *
                         corner_gate(static_cast<float>(steps.size()));
    }
    return total;
}

}  // namespace

TEST_CASE("curves kept up through random merges match those traced from the pixels") {
    Random random(2);
    int closed = 0, several = 0, long_borders = 0;
    double worst = 0, error = 0, corners = 0;
    for (int trial = 0; trial < 12; ++trial) {
        constexpr int side = 90;
        const RunImage atoms = pixel_atoms(side, side);
        const RgbImage image = discs(side, side, 0, random);
        CurvesAlone effort{CurveStore(side, 0)};
        auto graph = build_graph(atoms, effort, Workers());
        // Odd trials merge within discs first, which gives smooth borders as well as ragged ones.
        std::vector<std::int32_t> order(graph.borders.size());
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin(), order.end(), random);
        std::stable_partition(order.begin(), order.end(), [&](std::int32_t border) {
            const auto red = [&](int end) {
                return image.data()[std::ptrdiff_t{3} * (graph.witnesses[border][end] - 1)];
            };
            return trial % 2 == 1 && red(0) == red(1);
        });
        UnionFind regions(atoms.label_count + 1);
        int left = atoms.label_count;
        for (const std::int32_t border : order) {
            if (graph.borders[border].ended()) continue;
            regions.unite(graph.witnesses[border][0], graph.witnesses[border][1]);
            graph.merge_across(border, effort);
            if (--left > 6 && left != 20) continue;
            const std::vector<std::int32_t> numbers = regions.numbered();
            const Labels labels = paint(atoms, numbers);
            for (std::size_t index = 0; index < graph.borders.size(); ++index) {
                if (graph.borders[index].ended()) continue;
                const Tracing kept = effort.store.tracing(graph.borders[index].data);
                const Tracing fresh = traced_from_pixels(labels, numbers[graph.witnesses[index][0]],
                                                         numbers[graph.witnesses[index][1]]);
                REQUIRE(kept.length == fresh.length);
                REQUIRE(kept.curves == fresh.curves);
                REQUIRE(kept.ends == fresh.ends);
                closed += fresh.ends < 2 * fresh.curves;
                several += fresh.curves > 1;
                long_borders += fresh.corners > 100;
                worst = std::max<double>(worst,
                                         std::abs(kept.corners - fresh.corners) / fresh.load(1, 1));
                error += std::abs(kept.corners - fresh.corners);
                corners += fresh.corners;
            }
        }
    }
    CHECK(std::min({closed, several, long_borders}) >= 10);
    CHECK(error / corners < 0.08);
    CHECK(worst < 0.1);
}
