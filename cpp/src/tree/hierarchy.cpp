#include "leffort/hierarchy.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>

#include "support/checks.hpp"
#include "support/runs.hpp"
#include "support/union_find.hpp"
#include "tree/nodes.hpp"
#include "tree/subdivide.hpp"

namespace leffort {

/// Threads that race each make their own, and all but one throw it away. No lock is held, so a
/// fork at any moment is safe.
struct Hierarchy::LazyNodes {
    std::atomic<const Nodes*> made{nullptr};

    LazyNodes() = default;
    LazyNodes(const LazyNodes&) = delete;
    LazyNodes& operator=(const LazyNodes&) = delete;
    ~LazyNodes() { delete made.load(); }
};

Hierarchy::Hierarchy(RunImage atoms, std::vector<Merge> merges, double default_level)
    : atoms_(std::move(atoms)),
      merges_(std::move(merges)),
      absorptions_(atoms_.label_count + 1, {std::numeric_limits<std::int32_t>::max(), 0}),
      default_level_(default_level),
      nodes_(std::make_shared<LazyNodes>()) {
    UnionFind regions(absorptions_.size());
    std::int32_t step = 0;
    for (const Merge& merge : merges_) {
        const auto [kept, gone] = regions.unite(merge.first_atom, merge.second_atom);
        absorptions_[gone] = {step++, kept};
    }
}

Hierarchy Hierarchy::with(std::shared_ptr<const Appearance> appearance) && {
    appearance_ = std::move(appearance);
    return std::move(*this);
}

const Nodes& Hierarchy::nodes() const {
    if (const Nodes* made = nodes_->made.load()) return *made;
    auto own = std::make_unique<const Nodes>(*this);
    const Nodes* other = nullptr;
    return nodes_->made.compare_exchange_strong(other, own.get()) ? *own.release() : *other;
}

Labels Hierarchy::cut_at_level(double level, std::int64_t min_area) const {
    check_level(level);
    const auto end = std::partition_point(merges_.begin(), merges_.end(),
                                          [&](const Merge& merge) { return merge.level <= level; });
    return cut_after(end - merges_.begin(), min_area);
}

Labels Hierarchy::cut_at_cost(double cost, std::int64_t min_area) const {
    if (!(cost >= 0)) refuse("cost must be 0 or more, not ", cost);
    const auto end = std::partition_point(merges_.begin(), merges_.end(),
                                          [&](const Merge& merge) { return merge.cost <= cost; });
    return cut_after(end - merges_.begin(), min_area);
}

Labels Hierarchy::cut_to_count(std::int64_t count) const {
    if (count < island_count()) {
        refuse("the number of regions must be at least ", island_count(),
               island_count() > 1 ? ", one for each island of the mask," : ",", " not ", count);
    }
    if (count <= atom_count()) return cut_after(atom_count() - count, 0);
    const std::int64_t pixels = std::int64_t{width()} * height() - atom_areas()[0];
    if (count > pixels) {
        refuse("the number of regions must be at most ", pixels, ", one for each pixel, not ",
               count);
    }
    return subdivide(atoms_, static_cast<int>(count));
}

Labels Hierarchy::cut_after(std::size_t steps, std::int64_t min_area) const {
    if (min_area < 0) refuse("min_area must be 0 or more, not ", min_area);
    if (min_area <= 1) {
        std::vector<std::int32_t> labels(absorptions_.size());
        std::int32_t count = 0;
        for (std::size_t atom = 1; atom < labels.size(); ++atom) {
            const Absorption absorption = absorptions_[atom];
            const bool leads = static_cast<std::size_t>(absorption.step) >= steps;
            const std::int32_t inherited = labels[absorption.into];
            count += leads;
            labels[atom] = leads ? count : inherited;
        }
        return paint(atoms_, labels);
    }
    // The merges span each island, so a small region always meets one that takes it in.
    std::vector<std::int64_t> areas = atom_areas();
    UnionFind regions(areas.size());
    for (std::size_t step = 0; step < merges_.size(); ++step) {
        const std::int32_t first = regions.find(merges_[step].first_atom),
                           second = regions.find(merges_[step].second_atom);
        if (step < steps || std::min(areas[first], areas[second]) < min_area) {
            const auto [kept, gone] = regions.unite(first, second);
            areas[kept] += areas[gone];
        }
    }
    return paint(atoms_, regions.numbered());
}

std::vector<std::int32_t> Hierarchy::parents() const {
    std::vector<std::int32_t> parents(atom_count() + merges_.size());
    std::iota(parents.begin(), parents.end(), 0);
    std::vector<std::int32_t> node_of(absorptions_.size());  // By a region's first atom.
    std::iota(node_of.begin(), node_of.end(), -1);
    UnionFind regions(node_of.size());
    std::int32_t node = atom_count();
    for (const Merge& merge : merges_) {
        const auto [kept, gone] = regions.unite(merge.first_atom, merge.second_atom);
        parents[node_of[kept]] = parents[node_of[gone]] = node;
        node_of[kept] = node++;
    }
    return parents;
}

std::vector<std::int64_t> Hierarchy::atom_areas() const { return label_areas(atoms_); }

}  // namespace leffort
