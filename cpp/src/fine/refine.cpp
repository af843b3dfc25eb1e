#include "fine/refine.hpp"

#include "fine/growth.hpp"
#include "support/runs.hpp"

namespace leffort {

Hierarchy refine(const Canvas& canvas, const Findings& found, FineWeights weights,
                 const Workers& workers) {
    const Objects objects(found.objects.atoms.label_count, found.objects.merges);
    const Guide guide{strengths_for(canvas.photo, found.boundary),
                      votes_for(canvas.photo, paint(found.objects.atoms, objects.by_atom()))};
    if (found.is_callers) {
        weights.grain.ridge = Grain::highest_ridge;
        weights.detail.certain = 1e5F;
    }
    return Growth(canvas, guide, weights, found.is_callers, workers)
        .finish(objects, found.calibration);
}

}  // namespace leffort
