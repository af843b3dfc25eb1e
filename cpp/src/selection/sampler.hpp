#pragma once

#include <algorithm>
#include <vector>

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
        const auto column = static_cast<int>((x - static_cast<float>(window_.left)) * across_);
        const auto row = static_cast<int>((y - static_cast<float>(window_.top)) * down_);
        return map_.row(std::clamp(row, 0, map_.height() - 1)) +
               std::ptrdiff_t{std::clamp(column, 0, map_.width() - 1)} * map_.channels();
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

    /// Calls `visit(label, values)` for each cell, with the label under its middle.
    template <class Visit>
    void for_each_cell(const RunImage& image, Visit visit) const {
        const auto middle = [](int cell, float scale, int first, int end) {
            return std::min(first + static_cast<int>((static_cast<float>(cell) + 0.5F) / scale),
                            end - 1);
        };
        std::vector<int> columns(map_.width());
        for (int column = 0; column < map_.width(); ++column) {
            columns[column] = middle(column, across_, window_.left, window_.right);
        }
        for (int row = 0; row < map_.height(); ++row) {
            sample_row(image, middle(row, down_, window_.top, window_.bottom), columns,
                       [&](int column, std::int32_t label) {
                           visit(label, map_.row(row) + column * map_.channels());
                       });
        }
    }

private:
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
