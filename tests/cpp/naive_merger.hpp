#pragma once

#include <set>

#include "merge/merger.hpp"

namespace leffort::testing {

/// The paper's baseline: a search tree, and after each merge a new price for every border of the
/// new region.
template <class Effort>
std::vector<Merge> merge_naively(GraphFor<Effort>& graph, Effort& effort) {
    std::set<std::pair<float, std::int32_t>> pending;
    const auto file = [&](std::int32_t border) {
        price(graph, effort, border);
        pending.emplace(graph.borders[border].cost, border);
    };
    for (std::int32_t border = 0; border < static_cast<std::int32_t>(graph.borders.size());
         ++border) {
        file(border);
    }
    std::vector<Merge> merges;
    while (!pending.empty()) {
        const std::int32_t cheapest = pending.begin()->second;
        for (const std::int32_t region : graph.borders[cheapest].regions) {
            graph.for_each_link(region, [&](std::int32_t link) {
                pending.erase({graph.borders[link / 2].cost, link / 2});
                return true;
            });
        }
        graph.for_each_link(commit(graph, effort, cheapest, merges), [&](std::int32_t link) {
            file(link / 2);
            return true;
        });
    }
    return merges;
}

}  // namespace leffort::testing
