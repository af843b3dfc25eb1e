#include "tree/merge_times.hpp"

#include <utility>

namespace leffort {

MergeTimes::MergeTimes(int atom_count, const std::vector<Merge>& merges)
    : parents_(atom_count + 1), levels_{0}, never_(static_cast<std::int32_t>(merges.size())) {
    steps_.assign(parents_.size(), never_);
    std::vector<std::int32_t> sizes(parents_.size(), 1);
    const auto root = [&](std::int32_t atom) {
        while (steps_[atom] != never_) atom = parents_[atom];
        return atom;
    };
    for (std::int32_t step = 0; step < never_; ++step) {
        const Merge& merge = merges[step];
        std::int32_t large = root(merge.first_atom), small = root(merge.second_atom);
        if (sizes[large] < sizes[small]) std::swap(large, small);
        sizes[large] += sizes[small];
        parents_[small] = large;
        steps_[small] = step;
        levels_.push_back(merge.level);
    }
    levels_.push_back(1);
}

std::int32_t MergeTimes::step(std::int32_t a, std::int32_t b) const {
    std::int32_t latest = -1;
    while (a != b && latest != never_) {
        if (steps_[b] < steps_[a]) std::swap(a, b);
        latest = steps_[a];
        a = parents_[a];
    }
    return latest;
}

}  // namespace leffort
