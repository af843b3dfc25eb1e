#include "selection/marks.hpp"

#include <algorithm>
#include <tuple>

#include "support/checks.hpp"
#include "support/runs.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

constexpr std::size_t most_strokes = 32;

bool is_before(const Mark& a, const Mark& b) {
    return std::tie(a.pixel.y, a.pixel.x) < std::tie(b.pixel.y, b.pixel.x);
}

std::vector<Mark> placed(const RunImage& atoms, const std::vector<Point>& pixels) {
    std::vector<Mark> marks;
    for (const Point pixel : pixels) {
        if (pixel.x < 0 || pixel.y < 0 || pixel.x >= atoms.width || pixel.y >= atoms.height) {
            refuse("the point x=", pixel.x, ", y=", pixel.y, " is outside the image, which is ",
                   atoms.width, " wide and ", atoms.height, " high");
        }
        marks.push_back({pixel, 0, marks.size()});
    }
    if (!std::is_sorted(marks.begin(), marks.end(), is_before))
        std::stable_sort(marks.begin(), marks.end(), is_before);
    marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
    auto run = atoms.runs.begin();
    for (Mark& mark : marks) {
        const std::uint32_t index = mark.pixel.y * atoms.width + mark.pixel.x;
        const auto is_past = [&](const Run& one) { return one.end <= index; };
        if (is_past(*run)) run = std::partition_point(run, atoms.runs.end(), is_past);
        mark.atom = run->label;
    }
    return marks;
}

/// For each mark, the number of the patch of touching marks that it is in.
std::vector<std::int32_t> patches_of(const std::vector<Mark>& marks) {
    UnionFind patches(marks.size());
    for (std::int32_t index = 0, above = 0; index < static_cast<std::int32_t>(marks.size());
         ++index) {
        const auto [x, y] = marks[index].pixel;
        if (index > 0 && marks[index - 1].pixel == Point{x - 1, y}) patches.unite(index - 1, index);
        const Mark first{{x - 1, y - 1}, 0, 0}, end{{x + 2, y - 1}, 0, 0};
        while (is_before(marks[above], first)) ++above;
        for (std::int32_t other = above; is_before(marks[other], end); ++other)
            patches.unite(other, index);
    }
    return patches.numbered();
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

Marks checked_marks(const Hierarchy& hierarchy, const Prompt& prompt) {
    if (prompt.positive.empty() && !prompt.box) {
        refuse("selecting needs a box or at least one positive mark");
    }
    const RunImage& atoms = hierarchy.atoms();
    Marks marks{{placed(atoms, prompt.positive), placed(atoms, prompt.negative)}, {}};
    const std::vector<Mark>& positives = marks.all[positive];
    for (const Mark& mark : marks.all[negative]) {
        if (std::binary_search(positives.begin(), positives.end(), mark, is_before)) {
            refuse("the point x=", mark.pixel.x, ", y=", mark.pixel.y,
                   " is marked both positive and negative");
        }
    }
    for (std::vector<Mark>& own : marks.all) {
        const auto is_masked = [](const Mark& mark) { return mark.atom == 0; };
        own.erase(std::remove_if(own.begin(), own.end(), is_masked), own.end());
    }
    if (prompt.box) marks.box = within_image(*prompt.box, atoms);
    return marks;
}

std::vector<Stroke> strokes_of(const std::vector<Mark>& marks) {
    const std::vector<std::int32_t> patches =
        marks.size() > most_strokes ? patches_of(marks) : UnionFind(marks.size()).numbered();
    std::vector<Stroke> strokes;
    for (std::size_t index = 0; index < marks.size(); ++index) {
        if (patches[index] == static_cast<std::int32_t>(strokes.size())) strokes.emplace_back();
        strokes[patches[index]].push_back(marks[index]);
    }
    std::sort(strokes.begin(), strokes.end(),
              [](const Stroke& a, const Stroke& b) { return a[0].place < b[0].place; });
    for (std::size_t index = most_strokes; index < strokes.size(); ++index) {
        Stroke& last = strokes[most_strokes - 1];
        last.insert(last.end(), strokes[index].begin(), strokes[index].end());
    }
    strokes.resize(std::min(strokes.size(), most_strokes));
    return strokes;
}

}  // namespace leffort
