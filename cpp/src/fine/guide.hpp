#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scale/working_size.hpp"

namespace leffort {

/// The full-size pixels, and the outlines that no region may straddle. Either mask may be unset.
struct Canvas {
    RgbView photo;
    MaskView mask;
    MaskView opaque;
};

/// A small grid read at the positions of a larger one, by the nearest cell.
template <class Value>
class Enlarged {
public:
    Enlarged() = default;
    Enlarged(Grid<Value> grid, int width, int height)
        : grid_(std::move(grid)), columns_(width), height_(height) {
        for (int x = 0; x < width; ++x) columns_[x] = cell_of(x, width, grid_.width());
    }

    [[nodiscard]] bool is_full_size() const {
        return !empty() && grid_.width() == static_cast<int>(columns_.size());
    }
    [[nodiscard]] bool empty() const { return grid_.empty(); }
    /// The pixels under one cell.
    [[nodiscard]] float cell_area() const {
        return static_cast<float>(columns_.size()) * static_cast<float>(height_) /
               static_cast<float>(grid_.size());
    }
    /// Index it by `column(x)`.
    [[nodiscard]] const Value* row(int y) const {
        return grid_.row(cell_of(y, height_, grid_.height()));
    }
    [[nodiscard]] int column(int x) const { return columns_[x]; }
    [[nodiscard]] const int* columns() const { return columns_.data(); }

private:
    Grid<Value> grid_;
    std::vector<int> columns_;
    int height_ = 0;
};

/// A say in which object some of the photo's pixels belong to.
struct Vote {
    std::int32_t object;
    float weight;
};

/// A working pixel's vote, in half the memory.
struct Ballot {
    std::int32_t code;  ///< Twice its object, plus 1 if it touches no other.

    [[nodiscard]] std::int32_t object() const { return code >> 1; }
    [[nodiscard]] Vote vote(float pixels) const {
        // The true edge may lie anywhere in a pixel beside another object.
        static constexpr std::array<float, 2> weights{0.3F, 1};
        return {object(), weights[code & 1] * pixels};
    }
};

/// What the working size knows about each pixel of the photo.
struct Guide {
    Enlarged<std::uint8_t> strength;  ///< Of a boundary, from 0 to 255.
    Enlarged<Ballot> votes;           ///< Empty if objects do not matter.
    Grid<std::uint8_t> support{};     ///< Set only if it is the network's for this very photo.
};

/// From 0..1 to 0..255.
[[nodiscard]] Grid<std::uint8_t> as_bytes(GridView<float> map);
/// `boundary` runs from 0 to 1.
[[nodiscard]] Enlarged<std::uint8_t> strengths_for(RgbView photo, GridView<float> boundary);
[[nodiscard]] Enlarged<Ballot> votes_for(RgbView photo, const Labels& objects);

}  // namespace leffort
