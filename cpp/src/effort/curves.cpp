#include "effort/curves.hpp"

#include <algorithm>

#include "support/huge_pages.hpp"

namespace leffort {
namespace {

Step step_at(std::uint64_t packed, int index) { return packed >> 2 * index & 3U; }

/// Writes the steps that lead up to an end, from those that lead away from it.
Step* unpack_arriving(std::uint64_t inward, int count, Step* steps) {
    for (int index = count - 1; index >= 0; --index) *steps++ = reversed(step_at(inward, index));
    return steps;
}

Step* unpack_leaving(std::uint64_t inward, int count, Step* steps) {
    for (int index = 0; index < count; ++index) *steps++ = step_at(inward, index);
    return steps;
}

float scan(const Step* first, const Step* last) {
    return static_cast<float>(corner_weight(first, last - first, false));
}

}  // namespace

CurveStore::CurveStore(int image_width, std::size_t expected_curves)
    : corners_per_row_(image_width + 1) {
    reserve_in_huge_pages(curves_, expected_curves);
}

CurveStore::Handle CurveStore::add(const Chain& chain) {
    const std::int32_t start = chain.start.y * corners_per_row_ + chain.start.x;
    if (chain.length == 1) return lone_crack | static_cast<Handle>(start) << 2U | chain.steps[0];
    Curve curve{
        {0, 0}, {start, chain.end.y * corners_per_row_ + chain.end.x}, chain.length, 0, no_curve};
    for (int index = 0; index < std::min(chain.length, memory); ++index) {
        curve.inward[0] |= std::uint64_t{chain.steps[index]} << 2 * index;
        curve.inward[1] |= std::uint64_t{reversed(chain.steps[chain.length - 1 - index])}
                           << 2 * index;
    }
    if (curve.is_long()) {
        curve.corners =
            static_cast<float>(corner_weight(chain.steps, chain.length, chain.start == chain.end));
    }
    return store(curve);
}

CurveStore::Handle CurveStore::join(Handle first, Handle second) {
    const auto is_single = [&](Handle border) {
        return is_lone_crack(border) || curves_[border].next == no_curve;
    };
    if (is_single(first)) std::swap(first, second);
    if (is_lone_crack(first)) {
        const Curve crack = take(first);
        first = store(crack);
    }
    while (second != no_curve) first = insert(first, take(second));
    return first;
}

float CurveStore::full_corners(const Curve& curve) {
    if (curve.is_long()) return curve.corners;
    Step steps[2 * memory];
    const int head = std::min(curve.length, memory);
    return scan(steps, unpack_arriving(curve.inward[1], curve.length - head,
                                       unpack_leaving(curve.inward[0], head, steps)));
}

float CurveStore::joint_corners(const Curve& arriving, const Curve& leaving) {
    Step steps[2 * memory];
    Step* const joint =
        unpack_arriving(arriving.inward[1], std::min(arriving.length, memory), steps);
    Step* const end = unpack_leaving(leaving.inward[0], std::min(leaving.length, memory), joint);
    return scan(steps, end) - scan(steps, joint) - scan(joint, end);
}

void CurveStore::append(Curve& curve, const Curve& tail) {
    if (curve.length + tail.length > 2 * memory) {
        curve.corners = full_corners(curve) + full_corners(tail) + joint_corners(curve, tail);
    }
    const std::uint64_t from_far_end =
        tail.inward[1] | (tail.length < memory ? curve.inward[1] << 2 * tail.length : 0);
    if (curve.length < memory) curve.inward[0] |= tail.inward[0] << 2 * curve.length;
    curve.inward[1] = from_far_end;
    curve.ends[1] = tail.ends[1];
    curve.length += tail.length;
    if (curve.ends[0] == curve.ends[1] && curve.is_long()) {
        curve.corners += joint_corners(curve, curve);
    }
}

CurveStore::Handle CurveStore::store(const Curve& curve) {
    if (free_ == no_curve) {
        curves_.push_back(curve);
        return static_cast<Handle>(curves_.size()) - 1;
    }
    const Handle index = std::exchange(free_, curves_[free_].next);
    curves_[index] = curve;
    return index;
}

CurveStore::Curve CurveStore::take(Handle& border) {
    if (is_lone_crack(border)) {
        const Step step = border & 3U;
        const auto start =
            static_cast<std::int32_t>((std::exchange(border, no_curve) & ~lone_crack) >> 2U);
        return {{step, reversed(step)},
                {start, start + step_y[step] * corners_per_row_ + step_x[step]},
                1,
                0,
                no_curve};
    }
    const Handle index = border;
    const Curve curve = curves_[index];
    curves_[index].next = std::exchange(free_, index);
    border = curve.next;
    return curve;
}

CurveStore::Handle CurveStore::insert(Handle border, Curve curve) {
    for (Handle* slot = &border; *slot != no_curve;) {
        const auto meets = [&](std::int32_t corner) {
            return curves_[*slot].ends[0] == corner || curves_[*slot].ends[1] == corner;
        };
        if (!meets(curve.ends[0]) && !meets(curve.ends[1])) {
            slot = &curves_[*slot].next;
            continue;
        }
        if (!meets(curve.ends[1])) curve.flip();
        Curve tail = take(*slot);
        if (tail.ends[0] != curve.ends[1]) tail.flip();
        append(curve, tail);
    }
    curve.next = border;
    return store(curve);
}

}  // namespace leffort
