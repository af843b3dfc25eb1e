#include "tree/simplify.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace leffort {
namespace {

double squared_distance(Point point, Point a, Point b) {
    const double x = point.x - a.x, y = point.y - a.y, across = b.x - a.x, down = b.y - a.y;
    const double square = across * across + down * down, along = x * across + y * down;
    if (along <= 0) return x * x + y * y;
    if (along >= square) return squared_distance(point, b, b);
    const auto area = static_cast<double>(cross(a, b, point));
    return area * area / square;
}

/// Douglas and Peucker's splits, undone from the leaves up. Each step flattens one triangle, which
/// is safe if no other vertex lies in it and its base is not already a border.
class Simplifier {
public:
    Simplifier(const std::vector<Arc>& arcs, int width, int height, double tolerance)
        : vertices_(width + 1, height + 1), limit_(tolerance * tolerance) {
        std::fill_n(vertices_.data(), vertices_.size(), 0);
        for (const Arc& arc : arcs) {
            for (const Point point : arc) is_vertex(point) = 1;
            if (arc.size() == 2) claim_chord(arc[0], arc[1]);
        }
    }

    void simplify(Arc& arc) {
        points_left_ = arc.size();
        flatten(arc, 0, static_cast<int>(arc.size()) - 1, 0);
        arc.erase(std::remove_if(arc.begin(), arc.end(),
                                 [&](Point point) { return is_vertex(point) == 0; }),
                  arc.end());
    }

private:
    /// Returns whether nothing is left between the two.
    bool flatten(const Arc& arc, int first, int last, int depth) {
        if (last - first < 2) return true;
        const int middle = (first + last) / 2;
        int split = middle;
        double farthest = 0;
        for (int index = first + 1; index < last; ++index) {
            const double distance = squared_distance(arc[index], arc[first], arc[last]);
            if (distance > farthest ||
                (distance == farthest && std::abs(index - middle) < std::abs(split - middle))) {
                split = index;
            }
            farthest = std::max(farthest, distance);
        }
        if (depth > 32) split = middle;  // A spiral would otherwise take quadratic time.
        const bool before = flatten(arc, first, split, depth + 1),
                   after = flatten(arc, split, last, depth + 1);
        const bool closed = arc.front() == arc.back();
        if (!before || !after || farthest > limit_ || (closed && points_left_ <= 4)) return false;
        if (holds_vertex({arc[first], arc[split], arc[last]})) return false;
        if (depth == 0 && !claim_chord(arc[first], arc[last])) return false;
        is_vertex(arc[split]) = 0;
        --points_left_;
        return true;
    }

    bool holds_vertex(const std::array<Point, 3>& corners) {
        const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
        for (int y = top; y <= bottom; ++y) {
            double left = vertices_.width(), right = 0;
            for (int side = 0; side < 3; ++side) {
                const Point a = corners[side], b = corners[(side + 1) % 3];
                if (y < std::min(a.y, b.y) || y > std::max(a.y, b.y)) continue;
                const double x =
                    a.y == b.y ? a.x
                               : a.x + static_cast<double>(b.x - a.x) * (y - a.y) / (b.y - a.y);
                left = std::min(left, x);
                right = std::max(right, x);
            }
            for (Point point{static_cast<int>(std::ceil(left)), y}; point.x <= right; ++point.x) {
                if (is_vertex(point) != 0 &&
                    std::find(corners.begin(), corners.end(), point) == corners.end()) {
                    return true;
                }
            }
        }
        return false;
    }

    bool claim_chord(Point a, Point b) {
        return chords_
            .insert(std::min(std::array{a.x, a.y, b.x, b.y}, std::array{b.x, b.y, a.x, a.y}))
            .second;
    }
    std::uint8_t& is_vertex(Point point) { return vertices_.row(point.y)[point.x]; }

    Grid<std::uint8_t> vertices_;
    std::set<std::array<int, 4>> chords_;  ///< Arcs that are one straight line.
    double limit_;
    std::size_t points_left_ = 0;
};

}  // namespace

void simplify(std::vector<Arc>& arcs, int width, int height, double tolerance) {
    Simplifier simplifier(arcs, width, height, tolerance);
    for (Arc& arc : arcs) simplifier.simplify(arc);
}

}  // namespace leffort
