#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "leffort/hierarchy.hpp"
#include "merge/access_table.hpp"
#include "merge/build_graph.hpp"

namespace leffort {

/// How the table is swept.
struct Sweep {
    int precision_bits = 7;  ///< Costs within one part in 2 to this power count as tied.
    /// Dearer borders are left in the graph. Unset, all merge.
    std::optional<float> until = std::nullopt;
    std::size_t chunk = 16'384;  ///< Borders whose data fit the second-level cache.
};

template <class Effort>
void price(GraphFor<Effort>& graph, Effort& effort, std::int32_t index) {
    auto& border = graph.borders[index];
    border.cost = effort.cost(graph.regions[border.regions[0]].data,
                              graph.regions[border.regions[1]].data, border.data);
    border.priced_at = graph.merges_made();
}

/// Merges across a border and records it.
template <class Effort>
std::int32_t commit(GraphFor<Effort>& graph, Effort& effort, std::int32_t index,
                    std::vector<Merge>& merges) {
    merges.push_back(
        {graph.witnesses[index][0], graph.witnesses[index][1], graph.borders[index].cost, 0});
    return graph.merge_across(index, effort);
}

/// One run of the merger; see `merge_regions`.
///
/// A large graph would be swept at the speed of memory, so it is taken in rounds, each of which
/// sweeps the cheaper four fifths of the borders one chunk of neighbours at a time. A region that
/// has a border in a later chunk must wait for it, and so must any region whose turn it is to join
/// a waiting one. That keeps to the order of one sweep.
template <class Effort>
class Merger {
public:
    Merger(GraphFor<Effort>& graph, Effort& effort, const Workers& workers, const Sweep& sweep)
        : graph_(graph),
          effort_(effort),
          workers_(workers),
          table_(sweep.precision_bits, sweep.until.value_or(1 << 14)),
          end_bin_(table_.bin_count() - sweep.until.has_value()),
          chunk_(sweep.chunk) {}

    std::vector<Merge> run() {
        price_all();
        reserve_in_huge_pages(merges_, graph_.regions.size() - graph_.merges_made());
        while (!pending_.empty()) {
            const int limit = pending_.size() > 2 * chunk_ ? round_limit() : end_bin_;
            sweep_round(limit);
            if (limit == end_bin_ && waiting_.empty()) break;
            const auto is_done = [&](const Pending& one) { return one.bin >= end_bin_; };
            for (Pending& one : pending_) one.bin = bin_of(one.border);
            pending_.erase(std::remove_if(pending_.begin(), pending_.end(), is_done),
                           pending_.end());
        }
        for (std::size_t step = 1; step < merges_.size(); ++step) {
            merges_[step].cost = std::max(merges_[step].cost, merges_[step - 1].cost);
        }
        return std::move(merges_);
    }

private:
    struct Pending {
        std::int32_t border;
        int bin;
    };

    [[nodiscard]] int bin_of(std::int32_t index) const {
        const auto& border = graph_.borders[index];
        return std::max(table_.bin_of(border.cost), end_bin_ * border.ended());
    }

    void price_all() {
        const std::vector<std::int32_t>& borders = graph_.live_borders();
        pending_.resize(borders.size());
        constexpr int batch = 4096;  // Fewer would not repay starting a thread.
        const auto live = static_cast<int>(pending_.size());
        workers_.for_each(cells_covering(live, batch), [&](int job) {
            for (int place = job * batch; place < std::min(live, (job + 1) * batch); ++place) {
                price(graph_, effort_, borders[place]);
                pending_[place] = {borders[place], bin_of(borders[place])};
            }
        });
    }

    [[nodiscard]] int round_limit() const {
        std::vector<int> sample;
        for (std::size_t place = 0; place < pending_.size(); place += pending_.size() / 1024 + 1) {
            sample.push_back(pending_[place].bin);
        }
        const auto last = sample.begin() + sample.size() * 4 / 5;
        std::nth_element(sample.begin(), last, sample.end());
        return std::min(*last + 1, end_bin_);
    }

    /// Makes every merge whose bin is under the limit.
    void sweep_round(int limit) {
        const std::size_t size =
            limit == end_bin_ && pending_.size() <= 2 * chunk_ ? pending_.size() : chunk_;
        const std::size_t made = merges_.size();
        const int first_chunk = graph_.chunks_swept + 1;
        for (std::size_t place = size; place < pending_.size(); ++place) {
            if (pending_[place].bin >= limit) continue;
            for (const std::int32_t region : graph_.borders[pending_[place].border].regions) {
                graph_.regions[region].waits_for = first_chunk + static_cast<int>(place / size);
            }
        }
        merge_bins_.clear();
        for (std::size_t start = 0; start < pending_.size(); start += size) {
            workers_.poll();
            for (const std::int32_t border : waiting_) file(bin_of(border), border, limit);
            waiting_.clear();
            for (std::size_t place = start; place < std::min(start + size, pending_.size());
                 ++place) {
                file(pending_[place].bin, pending_[place].border, limit);
            }
            sweep_chunk(++graph_.chunks_swept, limit);
        }
        if (size < pending_.size()) order_by_bin(made, limit);
    }

    void file(int bin, std::int32_t border, int limit) {
        if (bin < limit) table_.file(bin, border);
    }

    /// Most of a full bin has ended or become dearer since it was filed. Sorting that out first, in
    /// loops with no unpredictable branch, is quicker than doing so in turn.
    void weed(int bin, int limit) {
        std::vector<std::int32_t>& due = table_[bin];
        outdated_.resize(due.size());
        std::size_t current = 0, outdated = 0;
        for (const std::int32_t index : due) {
            const auto& border = graph_.borders[index];
            const bool is_live = !border.ended(), is_outdated = graph_.outdated(border);
            due[current] = outdated_[outdated] = index;
            current += is_live & !is_outdated;
            outdated += is_live & is_outdated;
        }
        due.resize(current);
        outdated_.resize(outdated);
        for (const std::int32_t index : outdated_) price(graph_, effort_, index);
        for (const std::int32_t index : outdated_) file(std::max(bin, bin_of(index)), index, limit);
    }

    void sweep_chunk(int chunk, int limit) {
        for (int bin = 0; bin < limit; ++bin) {
            std::vector<std::int32_t>& due = table_[bin];
            if (due.size() > 16) weed(bin, limit);
            for (std::size_t place = 0; place < due.size(); ++place) {
                graph_.prefetch_ahead(due.data() + place, due.size() - place);
                const std::int32_t index = due[place];
                const auto& border = graph_.borders[index];
                if (border.ended()) continue;
                if (graph_.outdated(border)) {
                    price(graph_, effort_, index);
                    if (const int later = table_.bin_of(border.cost); later > bin) {
                        file(later, index, limit);
                        continue;
                    }
                }
                int& first = graph_.regions[border.regions[0]].waits_for;
                int& second = graph_.regions[border.regions[1]].waits_for;
                if (std::max(first, second) > chunk) {
                    first = std::max(first, chunk + 1);
                    second = std::max(second, chunk + 1);
                    waiting_.push_back(index);
                    continue;
                }
                merge_bins_.push_back(bin);
                commit(graph_, effort_, index, merges_);
            }
            due.clear();
        }
    }

    /// Interleaves the chunks' merges, which start at `first`.
    void order_by_bin(std::size_t first, int limit) {
        std::vector<std::size_t> places(limit + 1);
        for (const int bin : merge_bins_) ++places[bin + 1];
        std::partial_sum(places.begin(), places.end(), places.begin());
        const std::vector<Merge> made(merges_.begin() + first, merges_.end());
        for (std::size_t step = 0; step < made.size(); ++step) {
            merges_[first + places[merge_bins_[step]]++] = made[step];
        }
    }

    GraphFor<Effort>& graph_;
    Effort& effort_;
    const Workers& workers_;
    AccessTable table_;
    int end_bin_;
    std::size_t chunk_;
    std::vector<Pending> pending_;
    std::vector<std::int32_t> waiting_;
    std::vector<std::int32_t> outdated_;
    std::vector<Merge> merges_;
    std::vector<int> merge_bins_;  ///< Of this round's merges.
};

/// The monotonic merger, which may be run again on what it leaves.
///
/// An `Effort` provides the types `Region` and `Border`, which hold all that its cost needs, and
/// - `float cost(a, b, border)`: 0 or more. Threads may call it at once;
/// - `unite(kept, gone, border)`: makes `kept` describe the union of two regions;
/// - `join(kept, gone)`: makes `kept` describe two borders that now part the same two regions.
/// build_graph.hpp lists what it needs besides to be measured from pixels.
///
/// A merge rarely makes a border cheaper, so a border is priced again only
/// when the sweep reaches its old price. Leaves the merges' levels at 0.
template <class Effort>
[[nodiscard]] std::vector<Merge> merge_regions(GraphFor<Effort>& graph, Effort& effort,
                                               const Workers& workers, Sweep sweep = {}) {
    return Merger<Effort>(graph, effort, workers, sweep).run();
}

}  // namespace leffort
