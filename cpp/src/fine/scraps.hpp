#pragma once

#include <algorithm>
#include <vector>

#include "fine/patches.hpp"

namespace leffort {

/// At full size an object can leave scraps inside its neighbours. Were they as firm as its main
/// piece, a pixel could outlast the sky.
class Scraps {
public:
    Scraps(PatchGraph& graph, std::size_t object_limit, float cell_area)
        : main_areas_(object_limit, least_main_cells * cell_area),
          half_firm_area_(half_firm_cells * cell_area) {
        for (const std::int32_t index : graph.live_borders()) {
            const auto& border = graph.borders[index];
            for (const std::int32_t region : border.regions) {
                const Patch& piece = graph.regions[region].data;
                float& main_area = main_areas_[piece.vote.object];
                main_area = std::max(main_area, piece.area);
            }
        }
    }

    /// The share of its object's level that a region keeps.
    [[nodiscard]] float firmness(const Patch& piece) const {
        const bool is_scrap = piece.area < main_areas_[piece.vote.object];
        return is_scrap ? piece.area / (piece.area + half_firm_area_) : 1;
    }

private:
    static constexpr float half_firm_cells = 10;
    static constexpr float least_main_cells = 5;  ///< Less is all that is left of a lost object.

    std::vector<float> main_areas_;  ///< By object.
    float half_firm_area_;
};

}  // namespace leffort
