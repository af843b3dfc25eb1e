#include "pipeline.hpp"

#include "cues/boundary.hpp"
#include "cues/gradient.hpp"
#include "scale/working_size.hpp"
#include "support/checks.hpp"

namespace leffort {

BoundarySource BoundarySource::of(const BoundaryDetector& network, const Model& model,
                                  Preset preset) {
    if (!network) refuse("the detector is empty");
    model.contents().check_serves(preset);
    return {&network, {}, &model};
}

Grid<float> find_boundaries(const RgbImage& working, const BoundarySource& source,
                            const Workers& workers) {
    if (source.detector == nullptr) return color_gradient(to_lab(working, workers), workers);
    return detect_boundaries(working, *source.detector, source.fitted().layout, workers).boundary;
}

Cues gather_cues(const RgbImage& working, const BoundarySource& source, int stride,
                 const Workers& workers) {
    Cues cues;
    workers.both(
        [&](const Workers& own) {
            if (source.detector != nullptr) {
                cues.detected =
                    detect_boundaries(working, *source.detector, source.fitted().layout, own);
            }
        },
        [&](const Workers& own) { static_cast<Looks&>(cues) = find_looks(working, stride, own); });
    if (source.map.data != nullptr) {
        cues.detected.boundary =
            shrink_by_maximum(source.map, {working.width(), working.height()}, workers);
    } else if (source.detector == nullptr) {
        cues.detected.boundary = color_gradient(cues.lab, workers);
    }
    return cues;
}

}  // namespace leffort
