#include "leffort/superpixels.hpp"

#include "fine/even.hpp"
#include "photo.hpp"
#include "pipeline.hpp"
#include "support/checks.hpp"

namespace leffort {
namespace {

Labels run(RgbView image, int count, const BoundarySource& source,
           const SuperpixelOptions& options) {
    if (count < 1) refuse("the number of regions must be at least 1, not ", count);
    if (!(options.compactness >= 0 && options.compactness <= 100)) {
        refuse("compactness must lie in 0..100, not ", options.compactness);
    }
    const Workers workers(thread_count(options.threads), options.poll);
    const Photo photo(image, options);
    const Grid<float> boundary = find_boundaries(
        shrink_photo(photo.canvas().photo, photo.boundary_size(), workers), source, workers);
    Labels labels = even_regions(photo.canvas(), photo.window().inside, boundary.view(), count,
                                 static_cast<float>(options.compactness), workers);
    if (photo.is_cropped()) return paint(photo.uncropped(to_runs(labels.view())));
    return labels;
}

}  // namespace

Labels superpixels(RgbView image, int count, const BoundaryDetector& network, const Model& model,
                   const SuperpixelOptions& options) {
    return run(image, count, BoundarySource::of(network, model, options.preset), options);
}

Labels superpixels(RgbView image, int count, const SuperpixelOptions& options) {
    return run(image, count, {}, options);
}

}  // namespace leffort
