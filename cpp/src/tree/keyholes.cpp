#include <algorithm>
#include <limits>
#include <tuple>

#include "leffort/polygons.hpp"

namespace leffort {
namespace {

struct Vertex {
    Point point;
    std::int32_t index;
};

bool comes_first(Point a, Point b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); }

/// The nearest of those above the point, among vertices in raster order; failing that, `otherwise`.
Vertex nearest_above(const std::vector<Vertex>& sorted, Point point, Vertex otherwise) {
    const auto from = [&](Point corner) {
        return std::partition_point(sorted.begin(), sorted.end(), [&](const Vertex& vertex) {
            return comes_first(vertex.point, corner);
        });
    };
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    for (auto end = from({0, point.y}); end != sorted.begin();) {
        const int y = std::prev(end)->point.y;
        const std::int64_t down = point.y - y;
        if (down * down >= least) break;
        const auto begin = from({0, y}), middle = from({point.x, y});
        for (auto one = middle - (middle != begin); one != end && one <= middle; ++one) {
            const std::int64_t across = point.x - one->point.x;
            if (down * down + across * across >= least) continue;
            least = down * down + across * across;
            otherwise = *one;
        }
        end = begin;
    }
    return otherwise;
}

}  // namespace

Ring with_keyholes(const Polygon& polygon) {
    if (polygon.rings.size() == 1) return polygon.rings[0];
    // The vertices as linked loops, one for each ring. Splicing a hole in takes two more.
    std::vector<Point> points;
    std::vector<std::int32_t> next;
    std::vector<Vertex> sorted;
    std::vector<std::int32_t> tops;
    for (const Ring& ring : polygon.rings) {
        const auto first = static_cast<std::int32_t>(points.size());
        const auto size = static_cast<std::int32_t>(ring.size()) - 1;
        for (std::int32_t i = 0; i < size; ++i) {
            sorted.push_back({ring[i], first + i});
            points.push_back(ring[i]);
            next.push_back(first + (i + 1) % size);
        }
        const auto top = std::min_element(points.begin() + first, points.end(), comes_first);
        tops.push_back(static_cast<std::int32_t>(top - points.begin()));
    }
    std::stable_sort(sorted.begin(), sorted.end(), [](const Vertex& a, const Vertex& b) {
        return comes_first(a.point, b.point);
    });
    // Every slit leads upwards, so each hole is joined to the outline in the end.
    for (auto top = tops.begin() + 1; top != tops.end(); ++top) {
        const std::int32_t mouth = nearest_above(sorted, points[*top], {points[0], 0}).index;
        const auto added = static_cast<std::int32_t>(points.size());
        points.insert(points.end(), {points[*top], points[mouth]});
        next.insert(next.end(), {next[*top], next[mouth]});
        next[mouth] = added;
        next[*top] = added + 1;
    }
    Ring joined{points[0]};
    for (std::int32_t at = next[0]; joined.size() <= points.size(); at = next[at]) {
        joined.push_back(points[at]);
    }
    return joined;
}

}  // namespace leffort
