#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "leffort/selection.hpp"

namespace leffort {

enum Kind : std::uint8_t { positive, negative };

/// A prompt, checked and placed in a hierarchy. Marks outside the hierarchy's mask are left out.
struct Marks {
    struct Mark {
        Point pixel;
        std::int32_t atom;  ///< Its label.
    };

    /// Throws std::invalid_argument.
    Marks(const Hierarchy& hierarchy, const Prompt& prompt);

    /// Whether there is nothing to select.
    [[nodiscard]] bool empty() const { return !box && all[positive].empty(); }

    std::array<std::vector<Mark>, 2> all;  ///< By kind, in raster order.
    /// A few that stand for all, as a scribble has thousands.
    std::array<std::vector<Point>, 2> few;
    std::optional<Box> box;  ///< Within the image.
};

}  // namespace leffort
