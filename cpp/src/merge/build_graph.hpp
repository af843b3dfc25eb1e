#pragma once

#include "graph/chains.hpp"
#include "graph/region_graph.hpp"
#include "support/runs.hpp"
#include "support/workers.hpp"

namespace leffort {

template <class Effort>
using GraphFor = RegionGraph<typename Effort::Region, typename Effort::Border>;

/// Region i of the graph is the atom labelled i; region 0, outside the mask, stays alone.
///
/// Beyond what the merger needs, the `Effort` provides
/// - `add_run(region, final_area, y, x, end_x)`: adds pixels to a region that starts as `Region{}`;
/// - `Border measure(chain)`: describes one chain of cracks. It may run beside `add_run`;
/// - `introduce(a, b, border)`: is told of each border once, after all are whole.
template <class Effort>
[[nodiscard]] GraphFor<Effort> build_graph(const RunImage& atoms, Effort& effort,
                                           const Workers& workers) {
    GraphFor<Effort> graph(atoms.label_count + 1);
    std::vector<typename Effort::Region> described(graph.regions.size());
    workers.both(
        [&](const Workers& own) {
            const Labels labels = paint(atoms);
            if (static_cast<std::size_t>(atoms.label_count) == labels.size()) {
                for_each_crack(labels.view(), own, [&](const Chain& crack) {
                    graph.add_border(crack.left, crack.right, effort.measure(crack));
                });
                return;
            }
            ChainTracer(labels.view(), own).for_each([&](const Chain& chain) {
                if (chain.left == 0 || chain.right == 0) return;
                const typename Effort::Border measured = effort.measure(chain);
                const std::int32_t known = graph.border_between(chain.left, chain.right);
                if (known == graph.none) {
                    graph.add_border(chain.left, chain.right, measured);
                } else {
                    effort.join(graph.borders[known].data, measured);
                }
            });
        },
        [&](const Workers& own) {
            const std::vector<std::int64_t> areas = label_areas(atoms);
            for_each_run(atoms, [&](int y, int x, int end_x, std::int32_t label) {
                if (x == 0 && y % 64 == 0) own.poll();
                if (label != 0) effort.add_run(described[label], areas[label], y, x, end_x);
            });
        });
    for (std::size_t region = 0; region < described.size(); ++region) {
        graph.regions[region].data = described[region];
    }
    for (const auto& border : graph.borders) {
        effort.introduce(graph.regions[border.regions[0]].data,
                         graph.regions[border.regions[1]].data, border.data);
    }
    return graph;
}

}  // namespace leffort
