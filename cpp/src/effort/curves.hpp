#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "effort/corners.hpp"
#include "graph/chains.hpp"

namespace leffort {

/// The parts of a border's tracing load.
struct Tracing {
    std::int32_t length = 0;
    std::int32_t curves = 0;
    std::int32_t ends = 0;
    float corners = 0;  ///< Already gated by each curve's length.

    /// With both shares at 1 this is the paper's formula.
    [[nodiscard]] float load(float end_share, float corner_share) const {
        return static_cast<float>(length) + corner_share * corners +
               end_share * (static_cast<float>(end_weight) * static_cast<float>(ends) +
                            static_cast<float>(curve_weight) * static_cast<float>(curves));
    }
};

/// The curves of all borders, kept up as borders join.
///
/// Between 4-connected regions a border never branches or crosses itself, so two of its curves
/// that end at one corner are one curve, whatever else meets there. A curve remembers only the 32
/// cracks at each end. Joining two adds what a straight-segment scan across the joint finds beyond
/// scans of the two sides alone. Up to 64 cracks corners are not counted, as the gate is under
/// 0.0002; the ends then hold the whole curve, and are scanned once it outgrows them.
class CurveStore {
public:
    /// Stands for all the curves of one border. A lone crack is packed into the handle itself.
    using Handle = std::uint32_t;

    CurveStore(int image_width, std::size_t expected_curves);

    [[nodiscard]] Handle add(const Chain& chain);
    /// Both handles are spent.
    [[nodiscard]] Handle join(Handle first, Handle second);

    [[nodiscard]] Tracing tracing(Handle border) const {
        if (is_lone_crack(border)) return {1, 1, 2, 0};
        Tracing total;
        for (Handle index = border; index != no_curve; index = curves_[index].next) {
            const Curve& curve = curves_[index];
            total.length += curve.length;
            total.curves += 1;
            total.ends += curve.ends[0] == curve.ends[1] ? 0 : 2;
            if (curve.is_long()) {
                total.corners +=
                    std::max(curve.corners, 0.0F) * corner_gate(static_cast<float>(curve.length));
            }
        }
        return total;
    }

private:
    static constexpr Handle no_curve = 0x7fffffff;
    static constexpr Handle lone_crack = 0x80000000;
    static constexpr int memory = 32;

    struct Curve {
        std::array<std::uint64_t, 2> inward;  ///< Steps from each end, two bits each, lowest first.
        std::array<std::int32_t, 2> ends;     ///< Raster indices of pixel corners.
        std::int32_t length;
        float corners;  ///< Zero unless it is long.
        Handle next;

        [[nodiscard]] bool is_long() const { return length > 2 * memory; }
        void flip() {
            std::swap(inward[0], inward[1]);
            std::swap(ends[0], ends[1]);
        }
    };

    static bool is_lone_crack(Handle handle) { return (handle & lone_crack) != 0; }
    static float full_corners(const Curve& curve);
    static float joint_corners(const Curve& arriving, const Curve& leaving);
    static void append(Curve& curve, const Curve& tail);

    Handle store(const Curve& curve);
    /// Removes the first curve from a border's list.
    Curve take(Handle& border);
    Handle insert(Handle border, Curve curve);

    std::int32_t corners_per_row_;
    std::vector<Curve> curves_;
    Handle free_ = no_curve;
};

}  // namespace leffort
