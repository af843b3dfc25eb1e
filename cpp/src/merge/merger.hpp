#pragma once

#include <algorithm>
#include <vector>

#include "leffort/hierarchy.hpp"
#include "merge/access_table.hpp"
#include "merge/build_graph.hpp"

namespace leffort {

/// Costs within one part in 128 count as tied.
inline constexpr int default_precision_bits = 7;

template <class Effort>
void price(GraphFor<Effort>& graph, Effort& effort, std::int32_t index) {
    auto& border = graph.borders[index];
    border.cost = effort.cost(graph.regions[border.regions[0]].data,
                              graph.regions[border.regions[1]].data, border.data);
    border.priced_at = graph.merges_made();
}

/// Merges across a border and records it, at no lower a cost than the merge before.
template <class Effort>
std::int32_t commit(GraphFor<Effort>& graph, Effort& effort, std::int32_t index,
                    std::vector<Merge>& merges) {
    const float cost = std::max(graph.borders[index].cost, merges.empty() ? 0 : merges.back().cost);
    merges.push_back({graph.witnesses[index][0], graph.witnesses[index][1], cost, 0});
    return graph.merge_across(index, effort);
}

/// The monotonic merger. A merge rarely makes a border cheaper, so a border is priced again only
/// when the sweep reaches its old price. Leaves the merges' levels at 0.
template <class Effort>
[[nodiscard]] std::vector<Merge> merge_regions(GraphFor<Effort>& graph, Effort& effort,
                                               const Workers& workers,
                                               int precision_bits = default_precision_bits) {
    AccessTable table(precision_bits);
    const auto count = static_cast<std::int32_t>(graph.borders.size());
    constexpr std::int32_t batch = 512;
    workers.for_each(cells_covering(count, batch), [&](int job) {
        for (std::int32_t index = job * batch; index < std::min(count, (job + 1) * batch);
             ++index) {
            price(graph, effort, index);
        }
    });
    for (std::int32_t index = 0; index < count; ++index) {
        table.file(table.bin_of(graph.borders[index].cost), index);
    }

    std::uint32_t visits = 0;
    std::vector<Merge> merges;
    merges.reserve(graph.regions.size());
    for (int bin = 0; bin < table.bin_count(); ++bin) {
        const std::vector<std::int32_t> pending = table.take(bin);
        for (std::size_t place = 0; place < pending.size(); ++place) {
            if (++visits % 4096 == 0) workers.poll();
            graph.prefetch_ahead(pending.data() + place, pending.size() - place);
            const std::int32_t index = pending[place];
            if (graph.borders[index].ended()) continue;
            if (graph.outdated(graph.borders[index])) {
                price(graph, effort, index);
                if (const int due = table.bin_of(graph.borders[index].cost); due > bin) {
                    table.file(due, index);
                    continue;
                }
            }
            commit(graph, effort, index, merges);
        }
    }
    return merges;
}

}  // namespace leffort
