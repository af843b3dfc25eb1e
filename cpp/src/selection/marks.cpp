#include "selection/marks.hpp"

#include <algorithm>

#include "support/checks.hpp"
#include "support/runs.hpp"

namespace leffort {
namespace {

constexpr std::size_t most_stand_ins = 24;

std::vector<std::uint32_t> raster_indices(const RunImage& atoms, const std::vector<Point>& pixels) {
    std::vector<std::uint32_t> indices;
    for (const Point pixel : pixels) {
        if (pixel.x < 0 || pixel.y < 0 || pixel.x >= atoms.width || pixel.y >= atoms.height) {
            refuse("the point x=", pixel.x, ", y=", pixel.y, " is outside the image, which is ",
                   atoms.width, " wide and ", atoms.height, " high");
        }
        indices.push_back(pixel.y * atoms.width + pixel.x);
    }
    if (!std::is_sorted(indices.begin(), indices.end())) std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    return indices;
}

Box within_image(Box box, const RunImage& atoms) {
    const Box part = common(box, {0, 0, atoms.width, atoms.height});
    if (part.area() == 0) {
        refuse("the box ", box.left, ", ", box.top, ", ", box.right, ", ", box.bottom,
               " holds no pixel of the image, which is ", atoms.width, " wide and ", atoms.height,
               " high; give x0, y0, x1, y1, with x1 and y1 exclusive");
    }
    return part;
}

}  // namespace

Marks::Marks(const Hierarchy& hierarchy, const Prompt& prompt) {
    if (prompt.positive.empty() && !prompt.box) {
        refuse("selecting needs a box or at least one positive mark");
    }
    const RunImage& atoms = hierarchy.atoms();
    const std::array indices{raster_indices(atoms, prompt.positive),
                             raster_indices(atoms, prompt.negative)};
    const auto pixel_at = [&](std::uint32_t index) {
        return Point{static_cast<int>(index % atoms.width), static_cast<int>(index / atoms.width)};
    };
    for (const std::uint32_t index : indices[negative]) {
        if (std::binary_search(indices[positive].begin(), indices[positive].end(), index)) {
            refuse("the point x=", pixel_at(index).x, ", y=", pixel_at(index).y,
                   " is marked both positive and negative");
        }
    }
    for (const Kind kind : {positive, negative}) {
        auto run = atoms.runs.begin();
        for (const std::uint32_t index : indices[kind]) {
            const auto is_before = [&](const Run& one) { return one.end <= index; };
            if (is_before(*run)) run = std::partition_point(run, atoms.runs.end(), is_before);
            if (run->label != 0) all[kind].push_back({pixel_at(index), run->label});
        }
        const std::size_t count = std::min(all[kind].size(), most_stand_ins);
        for (std::size_t place = 0; place < count; ++place) {
            few[kind].push_back(all[kind][(2 * place + 1) * all[kind].size() / (2 * count)].pixel);
        }
    }
    if (prompt.box) box = within_image(*prompt.box, atoms);
}

}  // namespace leffort
