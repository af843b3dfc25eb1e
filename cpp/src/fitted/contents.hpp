#pragma once

#include <optional>

#include "cues/boundary.hpp"
#include "effort/gated_effort.hpp"
#include "effort/paper_effort.hpp"
#include "leffort/model.hpp"
#include "merge/levels.hpp"

namespace leffort {
namespace fitted {

template <class Effort>
struct Constants {
    typename Effort::Weights weights;
    Calibration calibration;
};

/// What objects are merged from, and so what the gated cost was fitted on.
enum class Atoms : std::uint8_t {
    watershed,  ///< The boundary map's own basins.
    fine,       ///< Fragments of the photo's basins. The tree is then grown afresh from small ones.
    coarse,     ///< The same, but the tree keeps to large basins, which saves most of the time.
};

// The two modes with no network, and so no file. `python -m training` writes their definitions.
[[nodiscard]] const Model& callers_map();
[[nodiscard]] const Model& no_detector();

}  // namespace fitted

struct Model::Contents {
    std::string name;
    DetectorLayout layout;
    fitted::Constants<GatedEffort> gated;
    std::optional<fitted::Constants<PaperEffort>> paper;
    fitted::Atoms atoms;

    /// Throws std::invalid_argument if the preset names another model.
    void check_serves(Preset preset) const;
    /// The model's own, or else those for any boundary map.
    [[nodiscard]] const fitted::Constants<PaperEffort>& paper_constants() const;
};

}  // namespace leffort
