#pragma once

#include <cstdint>
#include <functional>

#include "fine/detail_effort.hpp"
#include "fine/grain.hpp"

namespace leffort {

/// The constants of the full-size stage. They serve every source of boundaries.
struct FineWeights {
    Grain grain;
    DetailEffort::Weights detail;
    /// The cost, for each pixel of the photo, at which a merge is halfway up the fine levels.
    float halfway;
    /// The lead in votes, in working pixels, from which a region keeps to its object.
    float settled;
};

using ConstantVisitor =
    std::function<void(const char* name, float& value, float for_small, float for_large)>;

/// Lists the constants, which `python -m training.fitting.fine` can search for afresh.
void for_each_constant(FineWeights& weights, const ConstantVisitor& visit);

/// Small photos need small atoms, and large ones cannot afford them. Between the two sizes that
/// were fitted, the constants blend.
[[nodiscard]] FineWeights fine_weights(std::int64_t pixels);

}  // namespace leffort
