#include "tree/subdivide.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <vector>

#include "support/runs.hpp"
#include "support/union_find.hpp"

namespace leffort {
namespace {

struct Stroke {
    int y;
    int x;
    int end_x;
};
using Shape = std::vector<Stroke>;  // In raster order.

std::int64_t area_of(const Shape& shape) {
    std::int64_t area = 0;
    for (const Stroke& stroke : shape) area += stroke.end_x - stroke.x;
    return area;
}

/// Moves all but the largest connected piece of `from` over to `to`.
void keep_largest_piece(Shape& from, Shape& to) {
    const auto count = static_cast<std::int32_t>(from.size());
    UnionFind pieces(count);
    for (std::int32_t upper = 0, lower = 0; lower < count;) {
        const Stroke &a = from[upper], &b = from[lower];
        if (a.y + 1 == b.y && a.x < b.end_x && b.x < a.end_x) pieces.unite(upper, lower);
        ++(std::tuple(a.y + 1, a.end_x) < std::tie(b.y, b.end_x) ? upper : lower);
    }
    std::vector<std::int64_t> areas(count);
    for (std::int32_t index = 0; index < count; ++index) {
        areas[pieces.find(index)] += from[index].end_x - from[index].x;
    }
    const auto largest = std::max_element(areas.begin(), areas.end()) - areas.begin();
    Shape kept, given;
    for (std::int32_t index = 0; index < count; ++index) {
        (pieces.find(index) == largest ? kept : given).push_back(from[index]);
    }
    from = std::move(kept);
    if (given.empty()) return;

    given.insert(given.end(), to.begin(), to.end());
    std::sort(given.begin(), given.end(), [](const Stroke& a, const Stroke& b) {
        return std::tie(a.y, a.x) < std::tie(b.y, b.x);
    });
    to.clear();
    for (const Stroke& stroke : given) {
        if (!to.empty() && to.back().y == stroke.y && to.back().end_x == stroke.x) {
            to.back().end_x = stroke.end_x;
        } else {
            to.push_back(stroke);
        }
    }
}

/// Cuts across the longer side of the shape's box. What the cut leaves adrift changes sides.
std::pair<Shape, Shape> halves(const Shape& shape) {
    int left = shape.front().x, right = shape.front().end_x;
    for (const Stroke& stroke : shape) {
        left = std::min(left, stroke.x);
        right = std::max(right, stroke.end_x);
    }
    const int top = shape.front().y, bottom = shape.back().y + 1;
    Shape first, second;
    for (const Stroke& stroke : shape) {
        const int divide = right - left > bottom - top     ? (left + right) / 2
                           : stroke.y < (top + bottom) / 2 ? right
                                                           : left;
        if (stroke.x < divide) {
            first.push_back({stroke.y, stroke.x, std::min(stroke.end_x, divide)});
        }
        if (stroke.end_x > divide) {
            second.push_back({stroke.y, std::max(stroke.x, divide), stroke.end_x});
        }
    }
    keep_largest_piece(first, second);
    keep_largest_piece(second, first);
    return {std::move(first), std::move(second)};
}

}  // namespace

Labels subdivide(const RunImage& atoms, int count) {
    std::vector<Shape> shapes(atoms.label_count);
    for_each_run(atoms, [&](int y, int x, int end_x, std::int32_t label) {
        if (label != 0) shapes[label - 1].push_back({y, x, end_x});
    });
    std::priority_queue<std::pair<std::int64_t, int>> by_area;
    for (int index = 0; index < atoms.label_count; ++index) {
        by_area.emplace(area_of(shapes[index]), index);
    }
    for (int added = atoms.label_count; added < count; ++added) {
        const int largest = by_area.top().second;
        by_area.pop();
        auto [first, second] = halves(shapes[largest]);
        by_area.emplace(area_of(first), largest);
        by_area.emplace(area_of(second), added);
        shapes[largest] = std::move(first);
        shapes.push_back(std::move(second));
    }
    std::sort(shapes.begin(), shapes.end(), [](const Shape& a, const Shape& b) {
        return std::tie(a[0].y, a[0].x) < std::tie(b[0].y, b[0].x);
    });
    Labels labels = paint(atoms);
    for (int index = 0; index < count; ++index) {
        for (const Stroke& stroke : shapes[index]) {
            std::fill(labels.row(stroke.y) + stroke.x, labels.row(stroke.y) + stroke.end_x,
                      index + 1);
        }
    }
    return labels;
}

}  // namespace leffort
