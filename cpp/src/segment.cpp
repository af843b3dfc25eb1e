#include "leffort/segment.hpp"

#include "atoms/watershed.hpp"
#include "cues/boundary.hpp"
#include "fine/refine.hpp"
#include "photo.hpp"
#include "pipeline.hpp"
#include "selection/remember.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

RunImage make_atoms(const Cues& cues, MaskView mask, Preset preset, const Workers& workers) {
    RunImage atoms = preset == Preset::paper ? pixel_atoms(cues.width(), cues.height())
                                             : basin_atoms(cues, workers);
    if (mask.data == nullptr) return atoms;
    atoms = masked(atoms, shrink_by_maximum(mask, {cues.width(), cues.height()}, workers).view());
    separate_pieces(atoms);
    return atoms;
}

Hierarchy segment_window(const Photo& photo, const BoundarySource& source, Preset preset,
                         const Workers& workers) {
    const Canvas& canvas = photo.canvas();
    const Cues cues =
        gather_cues(shrink_photo(canvas.photo, photo.object_size(), workers), source, workers);
    RunImage atoms = make_atoms(cues, canvas.mask, preset, workers);
    const Model::Contents& fitted = source.fitted();
    const bool by_paper = preset == Preset::paper;
    const Hierarchy objects =
        by_paper ? grow_hierarchy(cues, std::move(atoms), fitted.paper_constants(), workers)
                 : grow_hierarchy(cues, std::move(atoms), fitted.gated, workers);

    Sketch sketch{objects,
                  by_paper ? fitted.paper_constants().calibration : fitted.gated.calibration,
                  cues.detected.boundary.view(), source.is_set() && source.model == nullptr};
    Grid<float> finer;
    if (source.map.data != nullptr) {
        sketch.boundary = source.map;
    } else if (photo.boundary_size() != photo.object_size()) {
        finer = find_boundaries(shrink_photo(canvas.photo, photo.boundary_size(), workers), source,
                                workers);
        sketch.boundary = finer.view();
    }
    Hierarchy tree = refine(canvas, sketch, fine_weights(photo.window().inside), workers);
    if (photo.is_cropped())
        tree = {photo.uncropped(tree.atoms()), tree.merges(), tree.default_level()};
    const Window& window = photo.window();
    return std::move(tree).with(
        remembered(cues, {window.x, window.y, window.x + window.width, window.y + window.height}));
}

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
    return segment_window(photo, source, options.preset, workers);
}

}  // namespace

Hierarchy segment(RgbView image, const BoundaryDetector& detector, const Options& options) {
    if (!detector) refuse("the detector is empty");
    return run(image, {&detector, {}}, options);
}

Hierarchy segment(RgbView image, const BoundaryDetector& network, const Model& model,
                  const Options& options) {
    if (!network) refuse("the detector is empty");
    model.contents().check_serves(options.preset);
    return run(image, {&network, {}, &model}, options);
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
