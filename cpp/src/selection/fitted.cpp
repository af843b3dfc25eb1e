#include "selection/answer.hpp"

namespace leffort {

const SelectionWeights& fitted_selection() {
    static constexpr FittedTable<SelectionWeights> table{
#include "selection/weights.inc"
    };
    static const auto weights = unpacked<SelectionWeights>(table);
    return *weights;
}

}  // namespace leffort
