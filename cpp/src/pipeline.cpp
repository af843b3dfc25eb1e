#include "pipeline.hpp"

#include "cues/boundary.hpp"
#include "cues/gradient.hpp"
#include "cues/texture.hpp"
#include "scale/working_size.hpp"

namespace leffort {

Grid<float> find_boundaries(const RgbImage& working, const BoundarySource& source,
                            const Workers& workers) {
    if (source.detector == nullptr) return color_gradient(to_lab(working, workers), workers);
    return detect_boundaries(working, *source.detector, source.fitted().layout, workers).boundary;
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
        });
    if (source.map.data != nullptr) {
        cues.detected.boundary =
            shrink_by_maximum(source.map, {working.width(), working.height()}, workers);
    } else if (source.detector == nullptr) {
        cues.detected.boundary = color_gradient(cues.lab, workers);
    }
    return cues;
}

}  // namespace leffort
