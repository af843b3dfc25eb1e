#pragma once

#include "effort/gated_effort.hpp"
#include "effort/paper_effort.hpp"
#include "merge/levels.hpp"

// Each is defined in a file that `python -m training` writes.
namespace leffort::fitted {

template <class Effort>
struct Constants {
    typename Effort::Weights weights;
    Calibration calibration;
};

extern const Constants<GatedEffort> fast;
extern const Constants<GatedEffort> best;
extern const Constants<GatedEffort> callers_map;
extern const Constants<GatedEffort> no_detector;
extern const Constants<PaperEffort> paper;

}  // namespace leffort::fitted
