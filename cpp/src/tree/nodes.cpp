#include "tree/nodes.hpp"

#include <algorithm>

#include "support/runs.hpp"

namespace leffort {

Nodes::Nodes(const Hierarchy& hierarchy)
    : all(2 * hierarchy.atom_count() - 1),
      atom_starts(hierarchy.atom_count()),
      real_count(2 * hierarchy.atom_count() - hierarchy.island_count()) {
    const std::int32_t atom_count = hierarchy.atom_count();
    for_each_run(hierarchy.atoms(), [&](int y, int x, int end_x, std::int32_t label) {
        if (label == 0) return;
        Node& atom = all[label - 1];
        const Box run{x, y, end_x, y + 1};
        atom.box = atom.area == 0 ? run : joined(atom.box, run);
        atom.area += end_x - x;
    });

    std::vector<std::int32_t> roots;
    const std::vector<std::int32_t> parents = hierarchy.parents();
    for (std::int32_t node = 0; node < real_count; ++node) {
        Node& parent = all[parents[node]];
        if (parents[node] == node) {
            roots.push_back(node);
        } else {
            (parent.first_child < 0 ? parent.first_child : parent.second_child) = node;
        }
    }
    // Pairing the islands in turn keeps each of them near the top.
    for (std::size_t next = 0; next + 1 < roots.size(); next += 2) {
        roots.push_back(real_count + static_cast<std::int32_t>(next / 2));
        all[roots.back()].first_child = roots[next];
        all[roots.back()].second_child = roots[next + 1];
    }

    const auto count = static_cast<std::int32_t>(all.size());
    for (std::int32_t index = atom_count; index < count; ++index) {
        Node& node = all[index];
        const Node &first = all[node.first_child], &second = all[node.second_child];
        node.atoms = first.atoms + second.atoms;
        node.area = first.area + second.area;
        node.box = joined(first.box, second.box);
        node.level = index < real_count ? hierarchy.merges()[index - atom_count].level : 1;
    }
    for (std::int32_t index = count - 1; index >= atom_count; --index) {
        const Node& node = all[index];
        all[node.first_child].start = node.start;
        all[node.second_child].start = node.start + all[node.first_child].atoms;
    }
    for (std::int32_t atom = 0; atom < atom_count; ++atom) atom_starts[atom] = all[atom].start;
}

}  // namespace leffort
