#include "selection/spread.hpp"

#include <algorithm>

#include "support/runs.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

constexpr std::uint8_t outside = 0, inside = 1, open = 2;

/// Floods the open pixels from the marks among them.
void share_out(const Marks& marks, Mask& mask) {
    std::vector<std::int32_t> queue;
    const std::int32_t width = mask.width();
    std::uint8_t* const states = mask.data();
    for (const Kind kind : {positive, negative}) {
        for (const auto& [pixel, atom, place] : marks.all[kind]) {
            const std::int32_t index = pixel.y * width + pixel.x;
            if (states[index] != open) continue;
            states[index] = kind == positive ? inside : outside;
            queue.push_back(index);
        }
    }
    for (std::size_t head = 0; head < queue.size(); ++head) {
        const std::int32_t pixel = queue[head];
        const auto reach = [&](bool exists, std::int32_t other) {
            if (!exists || states[other] != open) return;
            states[other] = states[pixel];
            queue.push_back(other);
        };
        reach(pixel >= width, pixel - width);
        reach(pixel % width > 0, pixel - 1);
        reach(pixel % width + 1 < width, pixel + 1);
        reach(pixel / width + 1 < mask.height(), pixel + width);
    }
}

}  // namespace

Mask paint_mask(const RunImage& image, const std::vector<std::uint8_t>& table) {
    Mask mask(image.width, image.height);
    std::uint32_t start = 0, end = 0;
    std::uint8_t value = 0;
    for (const Run& run : image.runs) {
        if (table[run.label] != value) {
            std::fill(mask.data() + start, mask.data() + end, value);
            start = end;
            value = table[run.label];
        }
        end = run.end;
    }
    std::fill(mask.data() + start, mask.data() + end, value);
    return mask;
}

Mask spread(const Hierarchy& hierarchy, const Marks& marks, double level,
            const std::vector<std::uint8_t>& fixed) {
    constexpr std::uint8_t only_positive = 1U << positive, both = only_positive | 1U << negative;
    std::vector<std::uint8_t> kinds(hierarchy.atom_count() + 1);
    for (const Kind kind : {positive, negative}) {
        for (const Mark& mark : marks.all[kind]) kinds[mark.atom] |= 1U << kind;
    }
    const auto is_fixed = [&](std::int32_t atom) {
        return !fixed.empty() && fixed[atom] <= inside;
    };
    UnionFind regions(kinds.size());
    for (const Merge& merge : hierarchy.merges()) {
        if (merge.level > level) break;
        if (is_fixed(merge.first_atom) || is_fixed(merge.second_atom)) continue;
        const std::uint8_t joint =
            kinds[regions.find(merge.first_atom)] | kinds[regions.find(merge.second_atom)];
        if (joint != both) kinds[regions.unite(merge.first_atom, merge.second_atom).first] = joint;
    }
    std::vector<std::uint8_t> states(kinds.size(), outside);
    for (std::int32_t atom = 1; atom <= hierarchy.atom_count(); ++atom) {
        const std::uint8_t kind = kinds[regions.find(atom)];
        states[atom] = kind == both ? open : kind == only_positive ? inside : outside;
        if (is_fixed(atom)) states[atom] = fixed[atom];
    }
    Mask mask = paint_mask(hierarchy.atoms(), states);
    share_out(marks, mask);
    return mask;
}

}  // namespace leffort
