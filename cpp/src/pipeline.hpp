#pragma once

#include "cues/cues.hpp"
#include "fitted/contents.hpp"
#include "leffort/segment.hpp"
#include "merge/merger.hpp"

// The stages at the working size, for `segment` and for the code that fits, tests and times them
// one by one.
namespace leffort {

/// Where boundaries come from: at most one of the two is set.
struct BoundarySource {
    const BoundaryDetector* detector = nullptr;
    GridView<float> map;
    const Model* model = nullptr;  ///< Set if the detector is a model's own network.

    /// Throws std::invalid_argument if the network is empty, or the preset names another model.
    [[nodiscard]] static BoundarySource of(const BoundaryDetector& network, const Model& model,
                                           Preset preset);

    [[nodiscard]] bool is_set() const { return detector != nullptr || map.data != nullptr; }
    /// What was fitted for this source.
    [[nodiscard]] const Model::Contents& fitted() const {
        if (model != nullptr) return model->contents();
        return (is_set() ? fitted::callers_map() : fitted::no_detector()).contents();
    }
};

/// The boundary map alone, from a detector or else from the colours.
[[nodiscard]] Grid<float> find_boundaries(const RgbImage& working, const BoundarySource& source,
                                          const Workers& workers);

/// `stride` is that of the `Looks`, and must be 1 unless there is a detector.
[[nodiscard]] Cues gather_cues(const RgbImage& working, const BoundarySource& source, int stride,
                               const Workers& workers);

template <class Effort>
[[nodiscard]] Merged merge_atoms(const Cues& cues, RunImage atoms,
                                 const fitted::Constants<Effort>& constants, const Workers& workers,
                                 Sweep sweep = {}) {
    Effort effort(cues, atoms.label_count, constants.weights);
    GraphFor<Effort> graph = build_graph(atoms, effort, workers);
    std::vector<Merge> merges = merge_regions(graph, effort, workers, sweep);
    assign_levels(merges, constants.calibration);
    return {std::move(atoms), std::move(merges)};
}

}  // namespace leffort
