#pragma once

#include "fine/drainage.hpp"
#include "fine/patches.hpp"
#include "support/workers.hpp"

namespace leffort {

/// The atoms of the full-size photo, and what was seen of its pixels on the way.
struct Basins {
    RunImage atoms;
    std::vector<Patch> patches;  ///< By label.
    Grid<std::uint8_t> slopes;
};

/// The rows that one thread takes at a time.
[[nodiscard]] int band_rows(int width, int height);

/// Follows the drainage in bands of rows, in time and memory linear in the pixels.
[[nodiscard]] Basins find_basins(const Canvas& canvas, const Guide& guide, const Grain& grain,
                                 const Workers& workers);

}  // namespace leffort
