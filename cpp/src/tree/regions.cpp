#include "leffort/regions.hpp"

#include <unordered_map>

#include "support/checks.hpp"
#include "support/runs.hpp"
#include "tree/merge_times.hpp"

namespace leffort {

std::vector<Region> measure_regions(LabelView labels, RgbView image) {
    const RunImage runs = checked_runs(labels);
    if (image.data != nullptr) check_same_size("the labels", labels, image.width, image.height);
    std::vector<Region> regions(runs.label_count);
    for_each_run(runs, [&](int y, int x, int end_x, std::int32_t label) {
        if (label == 0) return;
        Region& region = regions[label - 1];
        if (region.area == 0) region.box = {x, y, end_x, y};
        region.box = {std::min(region.box[0], x), region.box[1], std::max(region.box[2], end_x),
                      y + 1};
        const double length = end_x - x;
        region.area += end_x - x;
        region.centroid[0] += length * (x + end_x - 1) / 2;
        region.centroid[1] += length * y;
        if (image.data == nullptr) return;
        std::array<std::int64_t, 3> sums{};
        for (; x < end_x; ++x) {
            for (int channel = 0; channel < 3; ++channel) {
                sums[channel] += image.at(x, y)[channel * image.channel_stride];
            }
        }
        for (int channel = 0; channel < 3; ++channel) {
            region.mean_color[channel] += static_cast<double>(sums[channel]);
        }
    });
    for (Region& region : regions) {
        const auto area = static_cast<double>(std::max<std::int64_t>(region.area, 1));
        for (double& sum : region.centroid) sum /= area;
        for (double& sum : region.mean_color) sum /= area;
    }
    return regions;
}

std::vector<Border> measure_borders(const Hierarchy& hierarchy, LabelView labels) {
    check_same_size("the labels", labels, hierarchy.width(), hierarchy.height());
    // Split the labels' runs where the atom changes, so that each contact has one level.
    RunImage pieces{labels.width, labels.height, 0, {}};
    std::vector<std::int32_t> atom_of;
    const Run* atom = hierarchy.atoms().runs.data();
    for (const Run& run : checked_runs(labels).runs) {
        do {
            pieces.runs.push_back({std::min(run.end, atom->end), run.label});
            atom_of.push_back(atom->label);
            atom += atom->end <= run.end;
        } while (pieces.runs.back().end < run.end);
    }
    const MergeTimes times(hierarchy);
    std::vector<Border> borders;
    std::unordered_map<std::int64_t, std::size_t> places;
    for_each_contact(pieces, [&](std::int32_t a, std::int32_t b, std::uint32_t cracks) {
        const auto [first, second] = std::minmax(pieces.runs[a].label, pieces.runs[b].label);
        if (first == second || first == 0) return;
        const auto [place, is_new] =
            places.try_emplace(std::int64_t{first} << 32 | second, borders.size());
        if (is_new) borders.push_back({first, second, 0, 0});
        borders[place->second].length += cracks;
        borders[place->second].strength +=
            static_cast<double>(cracks) * times.level(atom_of[a], atom_of[b]);
    });
    for (Border& border : borders) border.strength /= static_cast<double>(border.length);
    std::sort(borders.begin(), borders.end(), [](const Border& a, const Border& b) {
        return std::pair(a.first, a.second) < std::pair(b.first, b.second);
    });
    return borders;
}

}  // namespace leffort
