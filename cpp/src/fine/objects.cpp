#include "fine/objects.hpp"

#include <algorithm>

#include "support/union_find.hpp"

namespace leffort {
namespace {

auto first_of_objects(const std::vector<Merge>& merges) {
    return std::partition_point(merges.begin(), merges.end(),
                                [](const Merge& merge) { return merge.level <= Objects::level; });
}

std::vector<std::int32_t> objects_by_atom(int atom_count, const std::vector<Merge>& merges) {
    UnionFind objects(atom_count + 1);
    std::for_each(merges.begin(), first_of_objects(merges),
                  [&](const Merge& merge) { objects.unite(merge.first_atom, merge.second_atom); });
    return objects.numbered();
}

std::vector<Merge> merges_of_objects(const std::vector<Merge>& merges,
                                     const std::vector<std::int32_t>& by_atom) {
    std::vector<Merge> later(first_of_objects(merges), merges.end());
    for (Merge& merge : later) {
        merge.first_atom = by_atom[merge.first_atom];
        merge.second_atom = by_atom[merge.second_atom];
    }
    return later;
}

}  // namespace

Objects::Objects(int atom_count, const std::vector<Merge>& merges)
    : by_atom_(objects_by_atom(atom_count, merges)),
      count_(atom_count - static_cast<int>(first_of_objects(merges) - merges.begin())),
      times_(count_, merges_of_objects(merges, by_atom_)) {}

void Objects::write_levels(PatchGraph& graph) const {
    for (const std::int32_t index : graph.live_borders()) {
        auto& border = graph.borders[index];
        const auto object = [&](int side) {
            return graph.regions[border.regions[side]].data.vote.object;
        };
        border.data.strength = border.data.length * times_.level(object(0), object(1));
    }
}

}  // namespace leffort
