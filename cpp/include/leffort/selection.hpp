#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "leffort/hierarchy.hpp"

namespace leffort {

/// 1 inside and 0 outside.
using Mask = Grid<std::uint8_t>;

/// What a user gave to point at one object. Each list is in the order of marking.
struct Prompt {
    std::vector<Point> positive;
    std::vector<Point> negative;
    /// Round the object, tight or a little loose. It may reach past the image.
    std::optional<Box> box;
};

/// The object that holds the positive marks and none of the negative ones. A fitted model chooses
/// its extent. It stays within the box, but for what positive marks outside it select by
/// themselves. Throws std::invalid_argument if there is neither a box nor a positive mark, the box
/// or a mark is outside the image, or a pixel has both kinds.
///
/// A mark added at the end of its list changes only the part that it points at, and nothing if it
/// was right already. The hierarchy remembers its last prompt, so only that part is worked out.
[[nodiscard]] Mask select_object(const Hierarchy& hierarchy, const Prompt& prompt);

/// The same, with no box.
[[nodiscard]] inline Mask select(const Hierarchy& hierarchy, const std::vector<Point>& positive,
                                 const std::vector<Point>& negative = {}) {
    return select_object(hierarchy, Prompt{positive, negative, std::nullopt});
}

/// The same, with no model: marks spread along the merges until they meet the other kind, positive
/// ones only up to `level`, from 0 to 1.
[[nodiscard]] Mask select(const Hierarchy& hierarchy, const std::vector<Point>& positive,
                          const std::vector<Point>& negative, double level);

/// Up to `count` regions that hold a pixel, from small to large: those that the same model finds
/// most likely to be meant, no two of nearly one size. None if the pixel is outside the hierarchy's
/// mask. Throws std::invalid_argument if it is outside the image or `count` is under 1.
[[nodiscard]] std::vector<Mask> regions_at(const Hierarchy& hierarchy, Point pixel, int count = 5);

}  // namespace leffort
