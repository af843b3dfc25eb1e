#pragma once

#include <cstdint>

#include "graph/chains.hpp"

namespace leffort {

/// A digital straight segment, grown one crack at a time in constant time (Kovalevsky, 1990).
/// Cracks are straight while they use at most two neighbouring directions and their corners fit
/// in a strip of arithmetic width |a| + |b|, for some slope a/b.
class StraightSegment {
public:
    explicit StraightSegment(Step first)
        : main_(first),
          end_(moved({}, first)),
          direction_(end_),
          left_last_(end_),
          right_last_(end_) {}

    /// Adds a crack if the segment stays straight; otherwise changes nothing.
    bool extend(Step step) {
        if (step != main_ && step != other_) {
            if (other_ != unused || step == reversed(main_)) return false;
            other_ = step;  // Any one turn is straight: it tilts the strip, below.
        }
        const Point next = moved(end_, step);
        const std::int64_t left = offset(next, left_first_);
        const std::int64_t right = offset(next, right_first_);
        if (left < -1 || right > 1) return false;
        if (left <= 0) left_last_ = next;
        if (right >= 0) right_last_ = next;
        if (left == -1) {
            right_first_ = right_last_;
            direction_ = {next.x - left_first_.x, next.y - left_first_.y};
        } else if (right == 1) {
            left_first_ = left_last_;
            direction_ = {next.x - right_first_.x, next.y - right_first_.y};
        }
        end_ = next;
        return true;
    }

    /// From the segment's first corner to its last.
    [[nodiscard]] Point chord() const { return end_; }

private:
    static constexpr Step unused = 4;

    /// How far `point` lies to the right of the line through `anchor`, in the lattice's own steps.
    [[nodiscard]] std::int64_t offset(Point point, Point anchor) const {
        return std::int64_t{direction_.x} * (point.y - anchor.y) -
               std::int64_t{direction_.y} * (point.x - anchor.x);
    }

    Step main_;
    Step other_ = unused;
    Point end_;
    Point direction_;
    // The first and last corners on each edge of the strip.
    Point left_first_;
    Point left_last_;
    Point right_first_;
    Point right_last_;
};

}  // namespace leffort
