#include "scale/transfer.hpp"

#include <algorithm>

#include "support/runs.hpp"
#include "support/union_find.hpp"
#include "tree/merge_times.hpp"

namespace leffort {
namespace {

struct TimedContact {
    std::int32_t step;
    std::int32_t first;
    std::int32_t second;
};

/// The touching pieces, in the order in which their atoms merge.
std::vector<TimedContact> timed_contacts(const RunImage& pieces,
                                         const std::vector<std::int32_t>& atom_of,
                                         const MergeTimes& times) {
    std::vector<TimedContact> timed;
    for (const Contact& contact : label_contacts(pieces)) {
        timed.push_back({times.step(atom_of[contact.first], atom_of[contact.second]), contact.first,
                         contact.second});
    }
    std::stable_sort(timed.begin(), timed.end(),
                     [](const auto& a, const auto& b) { return a.step < b.step; });
    return timed;
}

/// Leaves each atom its largest piece and gives the others to the neighbours that they would join
/// first. Returns the atom of each piece that is left.
std::vector<std::int32_t> absorb_strays(RunImage& image, const MergeTimes& times,
                                        const Workers& workers) {
    std::vector<std::int32_t> largest(image.label_count + 1, 0);
    std::vector<std::int32_t> atom_of = separate_pieces(image);
    std::vector<std::int64_t> areas = label_areas(image);
    areas[0] = 0;
    for (std::int32_t piece = 1; piece <= image.label_count; ++piece) {
        if (areas[piece] > areas[largest[atom_of[piece]]]) largest[atom_of[piece]] = piece;
    }
    std::vector<bool> anchored(atom_of.size());
    for (const std::int32_t piece : largest) anchored[piece] = true;
    workers.poll();
    UnionFind groups(atom_of.size());
    for (const TimedContact& contact : timed_contacts(image, atom_of, times)) {
        const std::int32_t first = groups.find(contact.first), second = groups.find(contact.second);
        if (anchored[first] && anchored[second]) continue;
        const auto [kept, gone] = groups.unite(first, second);
        if (anchored[gone]) {
            anchored[kept] = true;
            atom_of[kept] = atom_of[gone];
        }
    }
    workers.poll();
    const std::vector<std::int32_t> numbers = groups.numbered();
    image = relabel(image, numbers);
    std::vector<std::int32_t> remaining(image.label_count + 1);
    for (auto piece = static_cast<std::int32_t>(numbers.size()) - 1; piece > 0; --piece) {
        remaining[numbers[piece]] = atom_of[piece];
    }
    return remaining;
}

}  // namespace

Hierarchy transfer(const Hierarchy& source, RunImage redrawn, MaskView mask,
                   const Workers& workers) {
    const MergeTimes times(source);
    std::vector<std::int32_t> atom_of = absorb_strays(redrawn, times, workers);
    workers.poll();
    if (mask.data != nullptr) {
        redrawn = masked(redrawn, mask);
        std::vector<std::int32_t> former = separate_pieces(redrawn);
        for (std::int32_t& piece : former) piece = atom_of[piece];
        atom_of = std::move(former);
        workers.poll();
    }
    // Pieces of one atom merge first; pieces whose atoms touch only now merge last.
    std::vector<Merge> prices{{0, 0, 0, 1.0F / (1 << 16)}};
    prices.insert(prices.end(), source.merges().begin(), source.merges().end());
    prices.push_back(prices.back());
    UnionFind regions(atom_of.size());
    std::vector<Merge> merges;
    for (const TimedContact& contact : timed_contacts(redrawn, atom_of, times)) {
        const auto [kept, gone] = regions.unite(contact.first, contact.second);
        const Merge& price = prices[contact.step + 1];
        if (kept != gone) {
            merges.push_back({contact.first, contact.second, price.cost, price.level});
        }
    }
    return {std::move(redrawn), std::move(merges), source.default_level()};
}

}  // namespace leffort
