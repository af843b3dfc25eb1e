#include "leffort/polygons.hpp"

#include <cmath>

#include "graph/chains.hpp"
#include "support/checks.hpp"
#include "support/runs.hpp"
#include "tree/simplify.hpp"

namespace leffort {
namespace {

/// An arc walked with one of its two regions on the right.
struct Side {
    std::int64_t departure;  ///< Its first corner and step.
    std::int32_t label;
    std::int32_t arc;
    bool backward;
    Step arrival;
    bool used = false;
};

std::int64_t departure(Point corner, Step step) {
    return (std::int64_t{corner.y} << 30 | corner.x) << 2 | step;
}

Arc turning_points(const Chain& chain) {
    Arc arc{chain.start};
    Point corner = chain.start;
    for (int index = 0; index < chain.length; ++index) {
        corner = moved(corner, chain.steps[index]);
        if (index + 1 == chain.length || chain.steps[index + 1] != chain.steps[index]) {
            arc.push_back(corner);
        }
    }
    return arc;
}

/// Where a region touches itself at a corner, turning away from it keeps every ring simple.
Side& next_side(std::vector<Side>& sides, const Side& side, Point corner) {
    for (Step step = (side.arrival + 3) & 3;; step = (step + 1) & 3) {
        const std::int64_t wanted = departure(corner, step);
        const auto found = std::partition_point(
            sides.begin(), sides.end(), [&](const Side& one) { return one.departure < wanted; });
        if (found != sides.end() && found->departure == wanted && found->label == side.label) {
            return *found;
        }
    }
}

bool is_outline(const Ring& ring) {
    std::int64_t area = 0;
    for (std::size_t index = 1; index < ring.size(); ++index) {
        area += cross(ring[0], ring[index - 1], ring[index]);
    }
    return area > 0;
}

/// Each label is 4-connected. Entry i is the label i + 1.
std::vector<Polygon> traced(LabelView labels, int label_count, double tolerance) {
    std::vector<Polygon> shapes(label_count);
    std::vector<Arc> arcs;
    std::vector<Side> sides;
    const Workers workers;
    ChainTracer(labels, workers).for_each([&](const Chain& chain) {
        const auto arc = static_cast<std::int32_t>(arcs.size());
        const Step first = chain.steps[0], last = chain.steps[chain.length - 1];
        if (chain.right != 0) {
            sides.push_back({departure(chain.start, first), chain.right, arc, false, last});
        }
        if (chain.left != 0) {
            sides.push_back(
                {departure(chain.end, reversed(last)), chain.left, arc, true, reversed(first)});
        }
        arcs.push_back(turning_points(chain));
    });
    std::sort(sides.begin(), sides.end(),
              [](const Side& a, const Side& b) { return a.departure < b.departure; });
    if (tolerance > 0) simplify(arcs, labels.width, labels.height, tolerance);

    for (Side& first : sides) {
        if (first.used) continue;
        Ring ring;
        for (Side* side = &first; !side->used; side = &next_side(sides, *side, ring.back())) {
            side->used = true;
            if (!ring.empty()) ring.pop_back();
            const Arc& arc = arcs[side->arc];
            side->backward ? ring.insert(ring.end(), arc.rbegin(), arc.rend())
                           : ring.insert(ring.end(), arc.begin(), arc.end());
        }
        std::vector<Ring>& rings = shapes[first.label - 1].rings;
        const auto place = is_outline(ring) ? rings.begin() : rings.end();
        rings.insert(place, std::move(ring));
    }
    return shapes;
}

}  // namespace

std::vector<Polygon> polygons(LabelView labels, double tolerance) {
    if (!(tolerance >= 0) || std::isinf(tolerance)) {
        refuse("the tolerance must be 0 or more pixels, not ", tolerance);
    }
    RunImage pieces = checked_runs(labels);
    const std::vector<std::int32_t> former = separate_pieces(pieces);
    bool is_a_cut = true;
    for (int piece = 1; piece <= pieces.label_count; ++piece) is_a_cut &= former[piece] == piece;
    std::vector<Polygon> shapes =
        traced(is_a_cut ? labels : paint(pieces).view(), pieces.label_count, tolerance);
    for (int piece = 1; piece <= pieces.label_count; ++piece)
        shapes[piece - 1].label = former[piece];
    std::stable_sort(shapes.begin(), shapes.end(),
                     [](const Polygon& a, const Polygon& b) { return a.label < b.label; });
    return shapes;
}

}  // namespace leffort
