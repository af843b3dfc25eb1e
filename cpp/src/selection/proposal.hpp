#pragma once

#include "selection/question.hpp"

namespace leffort {

/// The labels of a turn's answer while it is being made.
enum Side : std::uint8_t { closed, kept, taken };

/// The pieces that a turn takes, by the selector's verdict.
struct Proposal {
    Proposal(const Question& question, const SelectorWeights& weights);

    std::vector<float> odds;       ///< For each piece, the log-odds that it is of the askers' kind.
    float object_area = 0;         ///< As the selector expects it.
    RunImage sides;                ///< Every known mark is on its own side.
    std::optional<RunImage> sure;  ///< 1 where it must stay taken.
    /// It is all of a region that stands out, as flat shapes do, so its outline is beyond doubt.
    bool is_exact = false;
};

/// Whether every asker is taken, and no known mark of the other kind.
[[nodiscard]] bool honours(const Turn& turn, const RunImage& sides);

/// Takes only what touches an asker, since a look-alike elsewhere is another thing, but with the
/// crumbs that this cuts off. A box has no asker, and drops only specks.
[[nodiscard]] RunImage joined_up(const Turn& turn, RunImage sides);

}  // namespace leffort
