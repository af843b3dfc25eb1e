#pragma once

#include <set>

#include "merge/merger.hpp"

namespace leffort::testing {

/// The paper's baseline: a search tree, and after each merge a new price for every border of the
/// new region.
template <class Effort>
std::vector<Merge> merge_naively(GraphFor<Effort>& graph, Effort& effort) {
    std::set<std::pair<float, std::int32_t>> pending;
    std::vector<std::vector<std::int32_t>> borders_of(graph.regions.size());
    const auto file = [&](std::int32_t border) {
        price(graph, effort, border);
        pending.emplace(graph.borders[border].cost, border);
    };
    for (std::int32_t border = 0; border < static_cast<std::int32_t>(graph.borders.size());
         ++border) {
        file(border);
        for (const std::int32_t region : graph.borders[border].regions) {
            borders_of[region].push_back(border);
        }
    }
    std::vector<Merge> merges;
    while (!pending.empty()) {
        const std::int32_t cheapest = pending.begin()->second;
        std::vector<std::int32_t> touched;
        for (const std::int32_t region : graph.borders[cheapest].regions) {
            for (const std::int32_t border : std::exchange(borders_of[region], {})) {
                if (pending.erase({graph.borders[border].cost, border}) != 0)
                    touched.push_back(border);
            }
        }
        const std::int32_t kept = commit(graph, effort, cheapest, merges);
        for (const std::int32_t border : touched) {
            if (graph.borders[border].ended()) continue;
            file(border);
            borders_of[kept].push_back(border);
        }
    }
    return merges;
}

}  // namespace leffort::testing
