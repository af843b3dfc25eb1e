#include "selection/selector.hpp"

namespace leffort {

const SelectorWeights& fitted_selector() {
    static const auto weights = unpacked<SelectorWeights>({
#include "selection/weights.inc"
    });
    return weights;
}

}  // namespace leffort
