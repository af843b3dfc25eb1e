#include "leffort/selection.hpp"

#include "support/checks.hpp"
#include "support/runs.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

constexpr std::uint8_t inside = 1, outside = 2, contested = inside | outside;

std::uint32_t raster_index(const RunImage& atoms, Point pixel) {
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= atoms.width || pixel.y >= atoms.height) {
        refuse("the point x=", pixel.x, ", y=", pixel.y, " is outside the image, which is ",
               atoms.width, " wide and ", atoms.height, " high");
    }
    return pixel.y * atoms.width + pixel.x;
}

Mask paint_mask(const RunImage& atoms, const std::vector<std::uint8_t>& table) {
    Mask mask(atoms.width, atoms.height);
    for_each_run(atoms, [&](int y, int x, int end_x, std::int32_t label) {
        std::fill(mask.row(y) + x, mask.row(y) + end_x, table[label]);
    });
    return mask;
}

/// Where an atom has both kinds of mark, each of its pixels follows the nearest. `marks` has 0 for
/// a pixel with no mark, and `queue` lists the marks in such atoms.
void share_out(const Labels& atoms, std::vector<std::int32_t> queue, Mask& marks) {
    const std::int32_t width = atoms.width();
    for (std::size_t head = 0; head < queue.size(); ++head) {
        const std::int32_t pixel = queue[head];
        const auto reach = [&](bool exists, std::int32_t other) {
            if (!exists || marks.data()[other] != 0 || atoms.data()[other] != atoms.data()[pixel]) {
                return;
            }
            marks.data()[other] = marks.data()[pixel];
            queue.push_back(other);
        };
        reach(pixel >= width, pixel - width);
        reach(pixel % width > 0, pixel - 1);
        reach(pixel % width + 1 < width, pixel + 1);
        reach(pixel / width + 1 < atoms.height(), pixel + width);
    }
}

}  // namespace

std::vector<Mask> regions_at(const Hierarchy& hierarchy, Point pixel, int count) {
    if (count < 1) refuse("count must be at least 1, not ", count);
    const RunImage& atoms = hierarchy.atoms();
    const std::uint32_t index = raster_index(atoms, pixel);
    const std::int32_t atom =
        std::partition_point(atoms.runs.begin(), atoms.runs.end(), [&](const Run& run) {
            return run.end <= index;
        })->label;
    if (atom == 0) return {};

    const std::vector<std::int32_t> parents = hierarchy.parents();
    std::vector<std::int64_t> areas = hierarchy.atom_areas();
    areas.erase(areas.begin());
    areas.resize(parents.size());
    for (std::int32_t node = 0; node < static_cast<std::int32_t>(parents.size()); ++node) {
        if (parents[node] != node) areas[parents[node]] += areas[node];
    }
    const auto level = [&](std::int32_t node) {
        return node < atoms.label_count ? 0 : hierarchy.merges()[node - atoms.label_count].level;
    };
    std::vector<std::int32_t> holders{atom - 1};
    while (parents[holders.back()] != holders.back()) holders.push_back(parents[holders.back()]);
    std::stable_sort(holders.begin(), holders.end(), [&](std::int32_t a, std::int32_t b) {
        return level(parents[a]) - level(a) > level(parents[b]) - level(b);
    });
    std::vector<std::int32_t> chosen;
    for (const std::int32_t node : holders) {
        const auto alike = [&](std::int32_t other) {
            return 4 * std::max(areas[node], areas[other]) <
                   5 * std::min(areas[node], areas[other]);
        };
        if (static_cast<int>(chosen.size()) < count &&
            std::none_of(chosen.begin(), chosen.end(), alike)) {
            chosen.push_back(node);
        }
    }
    std::sort(chosen.begin(), chosen.end());

    std::vector<Mask> masks;
    for (const std::int32_t top : chosen) {
        std::vector<std::uint8_t> below(parents.size() +
                                        1);  // By node + 1, and so by an atom's label.
        below[top + 1] = 1;
        for (std::int32_t node = top - 1; node >= 0; --node) {
            below[node + 1] = below[parents[node] + 1];
        }
        masks.push_back(paint_mask(atoms, below));
    }
    return masks;
}

Mask select(const Hierarchy& hierarchy, const std::vector<Point>& positive,
            const std::vector<Point>& negative, double level) {
    if (positive.empty()) refuse("selecting needs at least one positive mark");
    check_level(level);
    const Labels atoms = paint(hierarchy.atoms());
    Mask marks(atoms.width(), atoms.height());
    std::fill_n(marks.data(), marks.size(), 0);
    std::vector<std::uint8_t> kinds(hierarchy.atom_count() + 1);
    std::vector<std::int32_t> marked;
    for (const std::uint8_t kind : {inside, outside}) {
        for (const Point pixel : kind == inside ? positive : negative) {
            const auto index = static_cast<std::int32_t>(raster_index(hierarchy.atoms(), pixel));
            if ((marks.data()[index] |= kind) == contested) {
                refuse("the point x=", pixel.x, ", y=", pixel.y,
                       " is marked both positive and negative");
            }
            kinds[atoms.data()[index]] |= kind;
            marked.push_back(index);
        }
    }
    const auto settled = [&](std::int32_t index) {
        return atoms.data()[index] == 0 || kinds[atoms.data()[index]] != contested;
    };
    marked.erase(std::remove_if(marked.begin(), marked.end(), settled), marked.end());
    share_out(atoms, std::move(marked), marks);

    UnionFind regions(kinds.size());
    for (const Merge& merge : hierarchy.merges()) {
        if (merge.level > level) break;
        const std::uint8_t joint =
            kinds[regions.find(merge.first_atom)] | kinds[regions.find(merge.second_atom)];
        if (joint != contested) {
            kinds[regions.unite(merge.first_atom, merge.second_atom).first] = joint;
        }
    }
    for (std::int32_t atom = 1; atom <= hierarchy.atom_count(); ++atom) {
        kinds[atom] = kinds[regions.find(atom)];
    }
    kinds[0] = outside;
    for (std::size_t index = 0; index < marks.size(); ++index) {
        const std::uint8_t kind = kinds[atoms.data()[index]];
        marks.data()[index] =
            static_cast<std::uint8_t>((kind == contested ? marks.data()[index] : kind) == inside);
    }
    return marks;
}

}  // namespace leffort
