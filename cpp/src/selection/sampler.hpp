#pragma once

#include <algorithm>

#include "selection/overlay.hpp"
#include "tree/appearance.hpp"

namespace leffort {

/// Looks up one map of an appearance by the image's pixels.
class Sampler {
public:
    /// Two neighbouring cells, and how far a place is from the first one's middle to the second's.
    struct Between {
        int first;
        int second;
        float share;
    };

    [[nodiscard]] static bool exists(const Appearance* appearance, Appearance::Name name) {
        return appearance != nullptr && !appearance->maps[name].empty();
    }

    Sampler(const Appearance& appearance, Appearance::Name name)
        : map_(appearance.maps[name]),
          window_(appearance.window),
          across_(cells_per_pixel(appearance.width, window_.width(), name)),
          down_(cells_per_pixel(appearance.height, window_.height(), name)) {}

    [[nodiscard]] const std::uint8_t* at(float x, float y) const {
        return map_.row(row_at(y)) + std::ptrdiff_t{column_at(x)} * map_.channels();
    }
    [[nodiscard]] int column_at(float x) const {
        const auto column = static_cast<int>((x - static_cast<float>(window_.left)) * across_);
        return std::clamp(column, 0, map_.width() - 1);
    }
    [[nodiscard]] int row_at(float y) const {
        const auto row = static_cast<int>((y - static_cast<float>(window_.top)) * down_);
        return std::clamp(row, 0, map_.height() - 1);
    }

    [[nodiscard]] const Grid<std::uint8_t>& map() const { return map_; }
    [[nodiscard]] Between columns_at(float x) const {
        return between((x - static_cast<float>(window_.left)) * across_, map_.width());
    }
    [[nodiscard]] Between rows_at(float y) const {
        return between((y - static_cast<float>(window_.top)) * down_, map_.height());
    }
    [[nodiscard]] static Between between(float place, int cells) {
        const float held = std::clamp(place - 0.5F, 0.0F, static_cast<float>(cells - 1));
        const auto first = static_cast<int>(held);
        return {first, std::min(first + 1, cells - 1), held - static_cast<float>(first)};
    }

    /// The pixel under a cell's middle.
    [[nodiscard]] int x_of(int column) const {
        return middle(column, across_, window_.left, window_.right);
    }
    [[nodiscard]] int y_of(int row) const {
        return middle(row, down_, window_.top, window_.bottom);
    }

private:
    static int middle(int cell, float scale, int first, int end) {
        return std::min(first + static_cast<int>((static_cast<float>(cell) + 0.5F) / scale),
                        end - 1);
    }
    static float cells_per_pixel(int working, int full, Appearance::Name name) {
        return static_cast<float>(working) /
               static_cast<float>(full * Appearance::layers[name].stride);
    }

    const Grid<std::uint8_t>& map_;
    Box window_;
    float across_;
    float down_;
};

}  // namespace leffort
