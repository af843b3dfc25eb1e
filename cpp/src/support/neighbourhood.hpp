#pragma once

#include <algorithm>

#include "leffort/image.hpp"

namespace leffort {

/// A row and its two neighbours, each readable from x = -1 to x = width; edges repeat.
template <class Value>
class RowWindow {
public:
    explicit RowWindow(const Grid<Value>& grid) : grid_(grid), rows_(grid.width() + 2, 3) {}

    /// Cheapest when `y` follows the last one.
    void move_to(int y) {
        if (y != y_ + 1) {
            load(y - 1);
            load(y);
        }
        load(y + 1);
        y_ = y;
    }
    [[nodiscard]] const Value* above() const { return rows_.row((y_ + 2) % 3) + 1; }
    [[nodiscard]] const Value* middle() const { return rows_.row(y_ % 3) + 1; }
    [[nodiscard]] const Value* below() const { return rows_.row((y_ + 1) % 3) + 1; }

private:
    void load(int y) {
        const Value* source = grid_.row(std::clamp(y, 0, grid_.height() - 1));
        Value* target = rows_.row((y + 3) % 3);
        std::copy_n(source, grid_.width(), target + 1);
        target[0] = source[0];
        target[grid_.width() + 1] = source[grid_.width() - 1];
    }

    const Grid<Value>& grid_;
    Grid<Value> rows_;
    int y_ = -2;
};

}  // namespace leffort
