#include "leffort/ucm.hpp"

#include <algorithm>

#include "support/runs.hpp"
#include "tree/merge_times.hpp"

namespace leffort {

Grid<float> ucm(const Hierarchy& hierarchy) {
    const RunImage& atoms = hierarchy.atoms();
    const MergeTimes times(hierarchy);
    Grid<float> map(2 * atoms.width + 1, 2 * atoms.height + 1);
    std::fill_n(map.data(), map.size(), 0.0F);
    const std::ptrdiff_t stride = map.row_stride();
    const auto width = static_cast<std::uint32_t>(atoms.width);
    for_each_contact(atoms, [&](std::int32_t a, std::int32_t b, std::uint32_t cracks) {
        const Run &first = atoms.runs[a], &second = atoms.runs[b];
        if (first.label == second.label) return;
        const float level = times.level(first.label, second.label);
        const std::uint32_t start = atoms.runs[b - 1].end;
        const bool side_by_side = a + 1 == b && start % width != 0;
        const std::uint32_t pixel =
            side_by_side ? start : std::min(first.end + width, second.end) - cracks;
        float* corner =
            map.row(static_cast<int>(2 * (pixel / width))) + std::ptrdiff_t{2} * (pixel % width);
        for (std::ptrdiff_t cell = 0; cell <= std::ptrdiff_t{2} * cracks; ++cell) {
            float& value = corner[side_by_side ? cell * stride : cell];
            value = std::max(value, level);
        }
    });
    std::copy_n(map.row(1), stride, map.row(0));
    std::copy_n(map.row(map.height() - 2), stride, map.row(map.height() - 1));
    for (int y = 0; y < map.height(); ++y) {
        map.row(y)[0] = map.row(y)[1];
        map.row(y)[stride - 1] = map.row(y)[stride - 2];
    }
    return map;
}

}  // namespace leffort
