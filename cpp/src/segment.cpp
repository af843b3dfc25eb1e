#include "leffort/segment.hpp"

#include "atoms/watershed.hpp"
#include "cues/boundary.hpp"
#include "fine/fragments.hpp"
#include "fine/refine.hpp"
#include "photo.hpp"
#include "pipeline.hpp"
#include "selection/remember.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

using fitted::Atoms;

/// One photo on its way from cues to a tree.
class Segmentation {
public:
    Segmentation(const Photo& photo, const BoundarySource& source, Preset preset,
                 const Workers& workers)
        : photo_(photo),
          source_(source),
          workers_(workers),
          fitted_(source.fitted()),
          by_paper_(preset == Preset::paper),
          atoms_(by_paper_ ? Atoms::watershed : fitted_.atoms),
          calibration_(by_paper_ ? fitted_.paper_constants().calibration
                                 : fitted_.gated.calibration),
          working_(shrink_photo(photo.canvas().photo, photo.object_size(), workers)),
          cues_(gather_cues(working_, source, atoms_ == Atoms::watershed ? 1 : Looks::sparse_stride,
                            workers)) {}

    [[nodiscard]] Hierarchy tree() const {
        Hierarchy tree = is_coarse() && !photo_.is_shrunk() ? at_once() : refined(objects());
        if (photo_.is_cropped()) {
            tree = {photo_.uncropped(tree.atoms()), tree.merges(), tree.default_level()};
        }
        const Window& window = photo_.window();
        return std::move(tree).with(remembered(
            cues_, {window.x, window.y, window.x + window.width, window.y + window.height}));
    }

private:
    /// A thumbnail would have too few large basins, and its small ones take little time.
    [[nodiscard]] bool is_coarse() const {
        constexpr int fewest_pixels = 40'000;
        return atoms_ == Atoms::coarse && photo_.window().inside >= fewest_pixels;
    }

    [[nodiscard]] Hierarchy at_once() const {
        return whole_tree(
            grow_fragments(photo_.canvas(), cues_.detected, fragment_weights(), workers_), cues_,
            fitted_.gated.weights, calibration_, workers_);
    }

    [[nodiscard]] Merged objects() const {
        const MaskView whole_mask = photo_.canvas().mask;
        const Grid<std::uint8_t> mask =
            whole_mask.data == nullptr
                ? Grid<std::uint8_t>()
                : shrink_by_maximum(whole_mask, photo_.object_size(), workers_);
        if (atoms_ != Atoms::watershed) {
            Growth growth = grow_fragments({rgb_view(working_), mask.view(), {}}, cues_.detected,
                                           fragment_weights(), workers_);
            return sketch_tree(std::move(growth), cues_, fitted_.gated.weights, calibration_,
                               workers_);
        }
        RunImage atoms =
            by_paper_ ? pixel_atoms(cues_.width(), cues_.height()) : basin_atoms(cues_, workers_);
        if (!mask.empty()) {
            atoms = masked(atoms, mask.view());
            separate_pieces(atoms);
        }
        return by_paper_ ? merge_atoms(cues_, std::move(atoms), fitted_.paper_constants(), workers_,
                                       {PaperEffort::precision_bits})
                         : merge_atoms(cues_, std::move(atoms), fitted_.gated, workers_);
    }

    [[nodiscard]] Hierarchy refined(const Merged& objects) const {
        const Canvas& canvas = photo_.canvas();
        Findings found{objects, calibration_, cues_.detected.boundary.view(),
                       source_.is_set() && source_.model == nullptr};
        Grid<float> finer;
        if (source_.map.data != nullptr) {
            found.boundary = source_.map;
        } else if (photo_.boundary_size() != photo_.object_size()) {
            finer = find_boundaries(shrink_photo(canvas.photo, photo_.boundary_size(), workers_),
                                    source_, workers_);
            found.boundary = finer.view();
        }
        const std::int64_t pixels = photo_.window().inside;
        return refine(canvas, found, is_coarse() ? coarse_weights(pixels) : fine_weights(pixels),
                      workers_);
    }

    const Photo& photo_;
    const BoundarySource& source_;
    const Workers& workers_;
    const Model::Contents& fitted_;
    bool by_paper_;
    Atoms atoms_;
    const Calibration& calibration_;
    RgbImage working_;
    Cues cues_;
};

Hierarchy run(RgbView image, BoundarySource source, const Options& options) {
    const Workers workers(thread_count(options.threads), options.poll);
    const Photo photo(image, options);
    Grid<float> masked_map;
    if (source.map.data != nullptr) {
        check_same_size("the boundary map", source.map, image.width, image.height);
        if (options.mask.data != nullptr) {
            masked_map = zeroed_outside(photo.window().of(source.map), photo.canvas().mask);
            source.map = masked_map.view();
        }
        check_strengths("the boundary map", source.map);
    }
    return Segmentation(photo, source, options.preset, workers).tree();
}

}  // namespace

Hierarchy segment(RgbView image, const BoundaryDetector& detector, const Options& options) {
    if (!detector) refuse("the detector is empty");
    return run(image, {&detector, {}}, options);
}

Hierarchy segment(RgbView image, const BoundaryDetector& network, const Model& model,
                  const Options& options) {
    return run(image, BoundarySource::of(network, model, options.preset), options);
}

Hierarchy segment(RgbView image, GridView<float> boundaries, const Options& options) {
    if (boundaries.data == nullptr) refuse("the boundary map's data pointer is null");
    return run(image, {nullptr, boundaries}, options);
}

Hierarchy segment(RgbView image, const Options& options) {
    if (options.preset != Preset::fast) refuse("every preset but fast needs a detector");
    return run(image, {}, options);
}

}  // namespace leffort
