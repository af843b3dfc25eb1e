#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "fine/grain.hpp"
#include "fine/guide.hpp"

namespace leffort {

/// Tells each pixel of a band of rows which neighbour it drains to, one row at a time.
///
/// The terrain is the colour gradient, blurred widely so that noise and texture make few basins,
/// with a wall on each sharp edge that stands out. Of its lower neighbours a pixel takes the one
/// most like itself, so the blended pixels of an edge join the nearer side. If none is like it, it
/// starts a basin, and so thin lines and dots get their own.
class Drainage {
public:
    enum Outlet : std::uint8_t { stays, up, down, left, right };

    /// Valid until the next call. Each row is readable from -1 to the width.
    struct Row {
        const std::uint8_t* outlets;
        std::array<const std::uint8_t*, 3> color;  ///< Luma and two opponent colours.
        const std::uint8_t* roughness;             ///< The step to the most alike neighbour.
        const std::uint8_t* slope;                 ///< The colour gradient.
        const std::uint8_t* zones;                 ///< 0 outside the mask.
    };

    /// Starts at the row `first`. The outlets do not depend on where it starts.
    Drainage(const Canvas& canvas, const Guide& guide, const Grain& grain, int first);

    [[nodiscard]] Row next();

private:
    static constexpr int margin = 32;

    /// The latest rows of a plane, with room on both sides.
    template <class Value>
    class Ring {
    public:
        Ring(int width, int rows)
            : stride_((width + 3 * margin - 1) / margin * margin),
              last_(rows - 1),
              values_(stride_ * rows) {}
        Value* operator[](int y) { return values_.data() + (y & last_) * stride_ + margin; }

    private:
        std::size_t stride_;
        int last_;
        std::vector<Value> values_;
    };

    void advance();
    void load_colors(int y);
    void load_guide(int y);

    const Canvas& canvas_;
    const Guide& guide_;
    const Grain& grain_;
    int width_;
    int first_;
    int y_;  ///< The row whose outlets come next.
    std::array<Ring<std::uint8_t>, 3> colors_;
    Ring<std::uint8_t> slopes_;
    Ring<std::uint16_t> sharp_;
    Ring<std::uint16_t> spread_;  ///< `sharp_`, blurred along the rows.
    Ring<std::int16_t> terrain_;
    Ring<std::int16_t> heights_;  ///< `terrain_`, carved.
    Ring<std::uint8_t> tolerances_;
    Ring<std::uint8_t> zones_;
    Ring<std::uint8_t> steps_down_;
    Ring<std::uint8_t> steps_right_;
    Ring<std::uint8_t> strengths_;
    Ring<std::uint8_t> outlets_;
    Ring<std::uint8_t> roughness_;
    Ring<std::uint16_t> cones_;
    const std::uint8_t* strengths_source_ = nullptr;
};

}  // namespace leffort
