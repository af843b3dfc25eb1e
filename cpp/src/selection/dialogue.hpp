#pragma once

#include <functional>

#include "selection/turn.hpp"

// Every pixel belongs to one turn, or to the background. A stroke that lies on the other kind's
// pixels takes a part of what their owner still has, and then owns it. That turn knows the strokes
// of its own kind up to itself, and those of the other kind up to the owner. A stroke added at the
// end of either list is thus unknown to all the turns that there were, and cannot change them.
namespace leffort {

/// The part of what is open that a turn takes: all its askers, and no known mark of the other kind.
using Answerer = std::function<RunImage(const Turn&)>;

/// The turns of the last prompt, which a prompt that adds to it need not answer again.
struct Transcript {
    struct Entry {
        std::array<std::size_t, 2> known;  ///< How many strokes of each kind.
        Kind wish;
        Point first_asker;
        RunImage taken;
    };

    std::optional<Box> box;
    std::array<std::vector<Stroke>, 2> strokes;
    std::vector<Entry> entries;
};

/// The object, as labels 0 and 1. The transcript is replaced, and never changes the result.
[[nodiscard]] RunImage answer_in_turns(const Hierarchy& hierarchy, const Marks& marks,
                                       const Answerer& answer, Transcript& transcript);

/// The label 1 in the box, and 0 round it.
[[nodiscard]] RunImage filled(const Hierarchy& hierarchy, const std::optional<Box>& box);

}  // namespace leffort
