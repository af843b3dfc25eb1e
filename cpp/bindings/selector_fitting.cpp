#include <cstring>

#include "matte/clues.hpp"
#include "selection/answer.hpp"
#include "selection/dialogue.hpp"
#include "selection/overlay.hpp"
#include "selection/spread.hpp"
#include "support/checks.hpp"
#include "support/runs.hpp"
#include "topics.hpp"

// What python/training needs for the selector and the matte; not in the users' wheel.
namespace leffort::bindings {
namespace {

template <class Record, class Read>
py::array_t<float> table_of(const std::vector<Record>& records, Read read) {
    std::vector<decltype(read(records[0]))> rows(records.size());
    std::transform(records.begin(), records.end(), rows.begin(), read);
    return to_rows<float>(std::move(rows));
}

py::dict described(const Question& question, MaskView truth) {
    const Box box = question.turn.known.box.value_or(Box{0, 0, truth.width, truth.height});
    std::vector<float> overlaps(question.pieces.count);
    for_each_run(question.pieces.image, [&](int y, int x, int end_x, std::int32_t label) {
        const Box part = common(box, {x, y, end_x, y + 1});
        if (label == 0 || part.area() == 0) return;
        overlaps[label - 1] +=
            static_cast<float>(std::count(truth.row(y) + part.left, truth.row(y) + part.right, 1));
    });
    const auto real = [](int value) { return static_cast<float>(value); };
    py::dict result;
    result["groups"] = to_rows<float>(question.features.groups);
    result["pieces"] = to_rows<float>(question.features.pieces);
    result["links"] = table_of(question.features.links, [&](const Features::Link& link) {
        return std::array{real(link.to), real(link.from), link.share, link.open_share};
    });
    result["spans"] = table_of(question.pieces.groups, [&](const Pieces::Group& group) {
        return std::array{real(group.first_piece), real(group.end_piece)};
    });
    result["areas"] = table_of(question.measures.shapes, [](const Measures::Shape& shape) {
        return std::array{shape.area, shape.in_box, shape.open};
    });
    result["colors"] = to_numpy(question.measures.colors);
    result["embeddings"] = to_numpy(question.measures.embeddings);
    result["overlaps"] = to_numpy(std::move(overlaps));
    return result;
}

/// Adds the sketch, and at each of its points the proposal's side and whether the turn should take
/// it.
void describe(const Turn& turn, const Proposal& proposal, const Sketch& sketch, MaskView truth,
              py::dict& result) {
    Grid<std::uint8_t> points(Sketch::points, Sketch::points, 2);
    const std::array columns = sketch.columns(), rows = sketch.rows();
    for (int row = 0; row < Sketch::points; ++row) {
        sample_row(proposal.sides, rows[row], columns, [&](int column, std::int32_t side) {
            points.row(row)[2 * column] = static_cast<std::uint8_t>(side);
            points.row(row)[2 * column + 1] =
                (truth.row(rows[row])[columns[column]] != 0) == (turn.wish == positive);
        });
    }
    result["cells"] = to_rows<float>(sketch.cells);
    result["points"] = to_numpy(std::move(points));
    result["window_area"] = sketch.window.area();
    result["odds"] = to_numpy(proposal.odds);
}

/// Selects with weights that are being fitted, and tells what each new turn saw.
class Rehearsal {
public:
    explicit Rehearsal(const std::optional<Packed<float>>& values)
        : weights_(std::make_unique<SelectionWeights>(fitted_selection())) {
        if (!values) return;
        if (values->nbytes() != sizeof(SelectionWeights))
            throw py::value_error("the weights do not fit");
        std::memcpy(weights_.get(), values->data(), sizeof(SelectionWeights));
    }

    [[nodiscard]] py::array_t<float> weights() const {
        return py::array_t<float>(sizeof(SelectionWeights) / sizeof(float),
                                  reinterpret_cast<const float*>(weights_.get()));
    }

    void forget() { transcript_ = {}; }

    py::tuple select(const Hierarchy& tree, const Packed<std::int32_t>& positive,
                     const Packed<std::int32_t>& negative, std::optional<std::array<int, 4>> box,
                     const Packed<std::uint8_t>& wanted) {
        const MaskView truth = grid_view(wanted);
        check_same_size("the truth", truth, tree.width(), tree.height());
        py::list turns;
        const auto answer = [&](const Turn& turn) {
            const Question question(tree, turn);
            const Proposal proposal(question, weights_->selector);
            const Sketch sketch(question, proposal);
            py::dict seen = described(question, truth);
            describe(turn, proposal, sketch, truth, seen);
            seen["advice"] = to_rows<float>(advise(weights_->tracer, sketch));
            turns.append(seen);
            return traced(turn, proposal, sketch, weights_->tracer);
        };
        const Marks marks = checked_marks(tree, to_prompt(positive, negative, box));
        const RunImage object = answer_in_turns(tree, marks, answer, transcript_);
        return py::make_tuple(to_numpy(paint_mask(object, {0, 1})), turns);
    }

private:
    std::unique_ptr<SelectionWeights> weights_;
    Transcript transcript_;
};

}  // namespace

void bind_selector_fitting(py::module_& module) {
    py::class_<Rehearsal>(module, "SelectionRehearsal")
        .def(py::init<const std::optional<Packed<float>>&>())
        .def("weights", &Rehearsal::weights)
        .def("forget", &Rehearsal::forget)
        .def("select", &Rehearsal::select);
    module.def("matte_clues", [](const Packed<std::uint8_t>& inside,
                                 const Strided<std::uint8_t>& pixels) {
        const MaskView mask = grid_view(inside);
        const RgbView image = rgb_view(pixels);
        check_same_size("the mask", mask, image.width, image.height);
        std::vector<std::int32_t> places;
        std::vector<Clues> clues;
        if (const Cells cells(mask); cells.count() > 0) {
            for_each_in_band(
                cells, cell_clues(cells, mask, image), [&](int x, int y, const CellValues& cell) {
                    places.push_back(y * mask.width + x);
                    clues.push_back(pixel_clues(bit_cast<CellClues>(cell), mask, image, x, y));
                });
        }
        return py::make_tuple(to_numpy(std::move(places)), to_rows<float>(std::move(clues)));
    });
    module.def("without_appearance", [](const Hierarchy& tree) {
        return Hierarchy(tree.atoms(), tree.merges(), tree.default_level());
    });
}

}  // namespace leffort::bindings
