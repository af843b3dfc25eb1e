#pragma once

#include "fine/fragment_effort.hpp"
#include "fine/growth.hpp"
#include "merge/build_graph.hpp"

namespace leffort {

/// A few hundred regions into which a photo's basins have merged by their details, with all that
/// the gated cost needs. Objects are found among them.
struct Fragments {
    /// The looks are sparse. They and the network's output are of the very pixels that have grown.
    Fragments(Growth& growth, const Looks& looks, const BoundaryCues& detected);

    /// Uses up the graph and the histograms.
    [[nodiscard]] std::vector<Merge> merge(const GatedCost::Weights& weights,
                                           const Calibration& calibration, const Workers& workers);

    std::vector<std::int32_t> by_atom;  ///< They are numbered from 1 in raster order.
    std::size_t pixels;
    GraphFor<FragmentEffort> graph;
    WordHistograms histograms;
};

/// Merges large basins of a photo of the working size as far as its fragments. They lie between the
/// network's boundaries, since small ones would give objects ragged borders.
[[nodiscard]] Growth grow_fragments(const Canvas& canvas, const BoundaryCues& detected,
                                    const FineWeights& weights, const Workers& workers);

/// The tree of the fragments alone, which can guide a larger copy of the photo.
[[nodiscard]] Merged sketch_tree(Growth growth, const Cues& cues, const GatedCost::Weights& weights,
                                 const Calibration& calibration, const Workers& workers);

/// The photo's whole tree.
[[nodiscard]] Hierarchy whole_tree(Growth growth, const Cues& cues,
                                   const GatedCost::Weights& weights,
                                   const Calibration& calibration, const Workers& workers);

}  // namespace leffort
