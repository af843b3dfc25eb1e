#include "leffort/segment.hpp"

#include "cues/boundary.hpp"
#include "cues/exposure.hpp"
#include "cues/gradient.hpp"
#include "cues/texture.hpp"
#include "graph/atoms.hpp"
#include "pipeline.hpp"
#include "scale/fit_borders.hpp"
#include "scale/transfer.hpp"
#include "scale/working_size.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

RunImage make_atoms(const Cues& cues, const Options& options, const Workers& workers) {
    RunImage atoms = options.preset == Preset::paper ? pixel_atoms(cues.width(), cues.height())
                                                     : basin_atoms(cues, workers);
    if (options.mask.data == nullptr) return atoms;
    atoms = masked(atoms,
                   shrink_by_maximum(options.mask, {cues.width(), cues.height()}, workers).view());
    separate_pieces(atoms);
    if (atoms.label_count == 0) {
        refuse("the mask is empty; it needs at least one pixel that is not 0");
    }
    return atoms;
}

Hierarchy run(RgbView image, const BoundarySource& source, const Options& options) {
    const Workers workers(thread_count(options.threads), options.poll);
    const Photo photo(image, options, workers);
    const Cues cues = gather_cues(photo.working, source, workers);
    RunImage atoms = make_atoms(cues, options, workers);
    Hierarchy tree =
        options.preset == Preset::paper
            ? grow_hierarchy(cues, std::move(atoms), source.fitted().paper_constants(), workers)
            : grow_hierarchy(cues, std::move(atoms), source.fitted().gated, workers);
    if (tree.width() == image.width && tree.height() == image.height) return tree;
    return transfer(tree, fit_borders(tree.atoms(), photo.working, photo.full, workers),
                    options.mask, workers);
}

}  // namespace

Photo::Photo(RgbView image, const Options& options, const Workers& workers) {
    check_size(image.width, image.height);
    if (image.data == nullptr) refuse("the image's data pointer is null");
    if (options.mask.data != nullptr) {
        check_same_size("the mask", options.mask, image.width, image.height);
    }
    const Size size = working_size({image.width, image.height}, options.working_megapixels);
    if (options.preset == Preset::paper &&
        std::int64_t{size.width} * size.height > max_paper_pixels) {
        refuse("the paper preset works on at most ", max_paper_pixels / 1'000'000,
               " megapixels, not ", size.height, "x", size.width,
               "; lower working_megapixels or use the fast preset");
    }
    brightened = stretched_if_narrow(image, options.mask);
    full = brightened.empty() ? image : rgb_view(brightened);
    working = shrink_photo(full, size, workers);
}

Cues gather_cues(const RgbImage& working, const BoundarySource& source, const Workers& workers) {
    Cues cues;
    workers.both(
        [&](const Workers& own) {
            if (source.detector != nullptr) {
                cues.detected =
                    detect_boundaries(working, *source.detector, source.fitted().layout, own);
            }
        },
        [&](const Workers& own) {
            cues.lab = to_lab(working, own);
            cues.color_words = color_words(cues.lab, own);
            cues.texture_words = texture_words(working, own);
            cues.step_zones = StepZones(cues.lab, own);
        });
    // A caller's own boundaries are taken at their word.
    if (source.is_set() && cues.detected.embedding.empty()) cues.step_zones = {};
    if (source.map.data != nullptr) {
        cues.detected.boundary =
            shrink_by_maximum(source.map, {working.width(), working.height()}, workers);
    } else if (source.detector == nullptr) {
        cues.detected.boundary = color_gradient(cues.lab, workers);
    }
    return cues;
}

Hierarchy segment(RgbView image, const BoundaryDetector& detector, const Options& options) {
    if (!detector) refuse("the detector is empty");
    return run(image, {&detector, {}}, options);
}

Hierarchy segment(RgbView image, const BoundaryDetector& network, const Model& model,
                  const Options& options) {
    if (!network) refuse("the detector is empty");
    if (options.preset == Preset::best && model.name() != "best") {
        refuse("the best preset needs the model from `leffort model best`, not ", model.name());
    }
    return run(image, {&network, {}, &model}, options);
}

Hierarchy segment(RgbView image, GridView<float> boundaries, const Options& options) {
    check_size(image.width, image.height);
    check_same_size("the boundary map", boundaries, image.width, image.height);
    check_strengths("the boundary map", boundaries);
    return run(image, {nullptr, boundaries}, options);
}

Hierarchy segment(RgbView image, const Options& options) {
    if (options.preset != Preset::fast) refuse("the paper and best presets need a detector");
    return run(image, {}, options);
}

}  // namespace leffort
