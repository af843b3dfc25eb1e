#pragma once

#include "selection/marks.hpp"

namespace leffort {

/// One thing to answer: a box, a first click or a correction. It takes a part of what is open.
struct Turn {
    Turn(const Marks& earlier, Kind kind, Stroke own, RunImage region, int corrected);

    [[nodiscard]] const std::vector<Mark>& marks(Kind kind) const {
        return kind == asking ? askers : known.all[kind];
    }
    [[nodiscard]] bool is_correction() const { return nesting > 0; }
    /// 1 to add, -1 to remove, and 0 for the first answer.
    [[nodiscard]] float direction() const {
        return !is_correction() ? 0 : wish == positive ? 1 : -1;
    }

    const Marks& known;  ///< Borrowed. The askers are among them.
    Kind wish;           ///< The askers' kind.
    Stroke askers;       ///< All lie in what is open. None for a box.
    RunImage open;       ///< 1 where the answer may change, and 0 elsewhere.
    int nesting;  ///< 0 for the first answer, 1 to correct that, and 2 to correct a correction.
    /// A few marks that stand for all, as a scribble has thousands.
    std::array<std::vector<Point>, 3> few;
    /// From a correction to the edge of what is open. People click in the middle of an error, so
    /// this tells its size.
    float depth = 1;
};

}  // namespace leffort
