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
    /// The level up to which details merge into `Fragments`.
    float fragment_level;
};

/// The values of one constant.
struct Fitted {
    float small;      ///< For a photo of the working size whose objects are known,
    float large;      ///< and for one of several megapixels.
    float fragments;  ///< For growing `Fragments`, which are yet to show the objects.
};
using ConstantVisitor = std::function<void(const char* name, float& value, Fitted fitted)>;

/// Lists the constants, which `python -m training.fitting.fine` can search for afresh.
void for_each_constant(FineWeights& weights, const ConstantVisitor& visit);

/// Small photos need small atoms, and large ones cannot afford them. Between the two sizes that
/// were fitted, the constants blend.
[[nodiscard]] FineWeights fine_weights(std::int64_t pixels);
/// The same, but with no more basins than a large photo has for its pixels.
[[nodiscard]] FineWeights coarse_weights(std::int64_t pixels);
/// For a photo of the working size whose objects are to be found among its `Fragments`.
[[nodiscard]] FineWeights fragment_weights();

}  // namespace leffort
