#include "tree/validate.hpp"

#include <cmath>
#include <tuple>

#include "support/runs.hpp"
#include "support/union_find.hpp"

namespace leffort {

void validate(const RunImage& atoms, const std::vector<Merge>& merges) {
    RunImage pieces = atoms;
    separate_pieces(pieces);
    const auto same_label = [](const Run& a, const Run& b) { return a.label == b.label; };
    require_valid(atoms.label_count > 0 && std::equal(atoms.runs.begin(), atoms.runs.end(),
                                                      pieces.runs.begin(), same_label),
                  "its atoms are not connected and in raster order");

    const std::vector<Contact> contacts = label_contacts(atoms);
    const auto before = [](const Contact& a, const Contact& b) {
        return std::tie(a.first, a.second) < std::tie(b.first, b.second);
    };
    UnionFind regions(atoms.label_count + 1);
    Merge last{};
    for (const Merge& merge : merges) {
        const auto [first, second] = std::minmax(merge.first_atom, merge.second_atom);
        require_valid(
            std::binary_search(contacts.begin(), contacts.end(), Contact{first, second, 0}, before),
            "a merge joins atoms that do not touch");
        const auto [kept, gone] = regions.unite(first, second);
        require_valid(kept != gone, "a merge joins a region to itself");
        require_valid(merge.cost >= last.cost && std::isfinite(merge.cost) &&
                          merge.level >= last.level && merge.level <= 1,
                      "its costs or levels do not rise");
        last = merge;
    }
    for (const Contact& contact : contacts) {
        require_valid(regions.find(contact.first) == regions.find(contact.second),
                      "merges are missing");
    }
}

}  // namespace leffort
