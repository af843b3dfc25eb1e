#pragma once

#include "selection/tracer.hpp"

namespace leffort {

struct SelectionWeights {
    SelectorWeights selector;
    TracerWeights tracer;
};

/// What training wrote.
[[nodiscard]] const SelectionWeights& fitted_selection();

/// What a turn takes, as labels 0 and 1: its proposal, with the outline redrawn.
[[nodiscard]] RunImage traced(const Turn& turn, const Proposal& proposal, const Sketch& sketch,
                              const TracerWeights& weights);

}  // namespace leffort
