#pragma once

#include <sstream>
#include <stdexcept>

#include "leffort/image.hpp"

namespace leffort {

/// Throws std::invalid_argument with the parts as its message.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    std::ostringstream message;
    message.imbue(std::locale::classic());
    (message << ... << parts);
    throw std::invalid_argument(message.str());
}

inline void check_level(double level) {
    if (!(level >= 0 && level <= 1)) refuse("level must lie in 0..1, not ", level);
}

template <class Value>
void check_same_size(const char* name, GridView<Value> grid, int width, int height) {
    if (grid.data == nullptr || grid.width != width || grid.height != height) {
        refuse(name, " must have the size ", height, "x", width, " (rows x columns), not ",
               grid.height, "x", grid.width);
    }
}

}  // namespace leffort
