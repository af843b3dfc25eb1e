#include "selection/dialogue.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "selection/overlay.hpp"

namespace leffort {
namespace {

using Counts = std::array<std::size_t, 2>;

bool adds_to(const Transcript& before, const Transcript& now) {
    const auto sides = [](const std::optional<Box>& box) {
        const auto [left, top, right, bottom] = box.value_or(Box{});
        return std::tuple(left, top, right, bottom);
    };
    const auto starts_alike = [&](Kind kind) {
        const std::vector<Stroke>&old = before.strokes[kind], &all = now.strokes[kind];
        return old.size() <= all.size() && std::equal(old.begin(), old.end(), all.begin());
    };
    return sides(before.box) == sides(now.box) && starts_alike(positive) &&
           starts_alike(negative) && before.strokes != now.strokes;
}

class Dialogue {
public:
    Dialogue(const Answerer& answer, Transcript& transcript, std::vector<Transcript::Entry> earlier,
             const RunImage& everywhere)
        : answer_(answer),
          transcript_(transcript),
          earlier_(std::move(earlier)),
          object_(relabel(everywhere, {0, 0})) {}

    /// Answers one turn, and then the strokes that object to it. `open` loses what was taken.
    void take(Kind wish, Counts known, Stroke askers, RunImage& open, int nesting) {
        RunImage taken = answer(wish, known, std::move(askers), open, nesting);
        open = overlay(open, taken, 1, [](int was, int gone) { return gone != 0 ? 0 : was; });
        object_ = overlay(object_, taken, 1,
                          [&](int was, int now) { return now != 0 ? wish == positive : was; });
        correct(opposite(wish), known, std::move(taken), nesting + 1);
    }

    /// Lets the strokes of one kind that an owner did not know take from what it owns.
    void correct(Kind wish, Counts known, RunImage owned, int nesting) {
        const std::vector<Stroke>& strokes = transcript_.strokes[wish];
        while (known[wish] < strokes.size()) {
            const Stroke& stroke = strokes[known[wish]++];
            Stroke askers;
            std::copy_if(stroke.begin(), stroke.end(), std::back_inserter(askers),
                         [&](const Mark& mark) { return label_at(owned, mark.pixel) != 0; });
            if (!askers.empty()) take(wish, known, std::move(askers), owned, std::min(nesting, 2));
        }
    }

    [[nodiscard]] RunImage object() && { return std::move(object_); }

private:
    RunImage answer(Kind wish, Counts known, Stroke askers, const RunImage& open, int nesting) {
        const Point first = askers.empty() ? Point{} : askers[0].pixel;
        const auto same = std::find_if(earlier_.begin(), earlier_.end(), [&](const auto& entry) {
            return entry.known == known && entry.wish == wish && entry.first_asker == first;
        });
        if (same != earlier_.end()) return transcript_.entries.emplace_back(std::move(*same)).taken;
        Marks marks{{}, transcript_.box};
        for (const Kind kind : {positive, negative}) {
            for (std::size_t index = 0; index < known[kind]; ++index) {
                const Stroke& stroke = transcript_.strokes[kind][index];
                marks.all[kind].insert(marks.all[kind].end(), stroke.begin(), stroke.end());
            }
        }
        transcript_.entries.push_back(
            {known, wish, first, answer_(Turn(marks, wish, std::move(askers), open, nesting))});
        return transcript_.entries.back().taken;
    }

    const Answerer& answer_;
    Transcript& transcript_;
    std::vector<Transcript::Entry> earlier_;
    RunImage object_;
};

}  // namespace

RunImage answer_in_turns(const Hierarchy& hierarchy, const Marks& marks, const Answerer& answer,
                         Transcript& transcript) {
    Transcript before = std::exchange(
        transcript,
        {marks.box, {strokes_of(marks.all[positive]), strokes_of(marks.all[negative])}, {}});
    if (!adds_to(before, transcript)) before.entries.clear();
    RunImage background = filled(hierarchy, marks.box);
    Dialogue dialogue(answer, transcript, std::move(before.entries), background);
    if (!marks.empty()) {
        const Counts known{marks.box ? 0U : 1U, 0};
        dialogue.take(positive, known, marks.box ? Stroke{} : transcript.strokes[positive][0],
                      background, 0);
        dialogue.correct(positive, known, std::move(background), 1);
    }
    return std::move(dialogue).object();
}

RunImage filled(const Hierarchy& hierarchy, const std::optional<Box>& box) {
    RunImage image{hierarchy.width(), hierarchy.height(), 1, {}};
    const auto [left, top, right, bottom] = box.value_or(Box{0, 0, image.width, image.height});
    for (int y = 0; y < image.height; ++y) {
        const std::uint32_t start = y * image.width;
        if (left > 0) append_run(image.runs, start, start + left, 0);
        append_run(image.runs, start, start + right, y >= top && y < bottom);
        if (right < image.width) append_run(image.runs, start, start + image.width, 0);
    }
    return image;
}

}  // namespace leffort
