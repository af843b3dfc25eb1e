#pragma once

#include "cues/cues.hpp"
#include "fitted/contents.hpp"
#include "leffort/segment.hpp"
#include "merge/merger.hpp"

// The stages of `segment`, for the code that fits, tests and times them one by one.
namespace leffort {

/// Where boundaries come from: at most one of the two is set.
struct BoundarySource {
    const BoundaryDetector* detector = nullptr;
    GridView<float> map;
    const Model* model = nullptr;  ///< Set if the detector is a model's own network.

    [[nodiscard]] bool is_set() const { return detector != nullptr || map.data != nullptr; }
    /// What was fitted for this source.
    [[nodiscard]] const Model::Contents& fitted() const {
        if (model != nullptr) return model->contents();
        return (is_set() ? fitted::callers_map() : fitted::no_detector()).contents();
    }
};

/// The caller's image, checked and exposed, with its working-size copy.
struct Photo {
    Photo(RgbView image, const Options& options, const Workers& workers);

    RgbImage brightened;  ///< Empty unless the image was dark.
    RgbView full;
    RgbImage working;
};

[[nodiscard]] Cues gather_cues(const RgbImage& working, const BoundarySource& source,
                               const Workers& workers);

template <class Effort>
[[nodiscard]] Hierarchy grow_hierarchy(const Cues& cues, RunImage atoms,
                                       const fitted::Constants<Effort>& constants,
                                       const Workers& workers,
                                       int precision_bits = default_precision_bits) {
    Effort effort(cues, atoms.label_count, constants.weights);
    GraphFor<Effort> graph = build_graph(atoms, effort, workers);
    std::vector<Merge> merges = merge_regions(graph, effort, workers, precision_bits);
    assign_levels(merges, constants.calibration);
    return {std::move(atoms), std::move(merges), constants.calibration.default_level};
}

}  // namespace leffort
