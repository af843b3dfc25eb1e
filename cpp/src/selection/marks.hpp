#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "leffort/selection.hpp"

namespace leffort {

/// The last is no third kind, but the marks of either kind that are being answered.
enum Kind : std::uint8_t { positive, negative, asking };

[[nodiscard]] inline Kind opposite(Kind kind) { return kind == positive ? negative : positive; }

struct Mark {
    Point pixel;
    std::int32_t atom;  ///< Its label.
    std::size_t place;  ///< In the prompt's list.

    friend bool operator==(const Mark& a, const Mark& b) { return a.pixel == b.pixel; }
};
using Stroke = std::vector<Mark>;

/// A prompt, placed in a hierarchy.
struct Marks {
    /// Whether there is nothing to select.
    [[nodiscard]] bool empty() const { return !box && all[positive].empty(); }

    std::array<std::vector<Mark>, 2> all;  ///< By kind.
    std::optional<Box> box;                ///< Within the image.
};

/// In raster order, and without those outside the hierarchy's mask. Throws std::invalid_argument.
[[nodiscard]] Marks checked_marks(const Hierarchy& hierarchy, const Prompt& prompt);

/// What the user did, in order, from marks in raster order. In a short list each mark is a click.
/// In a long one touching marks are a stroke, and the last stroke holds all that are too many.
[[nodiscard]] std::vector<Stroke> strokes_of(const std::vector<Mark>& marks);

}  // namespace leffort
