#include <cstring>

#include "matte/clues.hpp"
#include "selection/question.hpp"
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
    const Box box = question.marks.box.value_or(Box{0, 0, truth.width, truth.height});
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
        return std::array{shape.area, shape.in_box};
    });
    result["colors"] = to_numpy(question.measures.colors);
    result["embeddings"] = to_numpy(question.measures.embeddings);
    result["overlaps"] = to_numpy(std::move(overlaps));
    return result;
}

}  // namespace

void bind_selector_fitting(py::module_& module) {
    module.def("ask_selector", [](const Hierarchy& tree, const Packed<std::int32_t>& positive,
                                  const Packed<std::int32_t>& negative,
                                  std::optional<std::array<int, 4>> box,
                                  const Packed<std::uint8_t>& truth,
                                  const std::optional<Packed<float>>& values) {
        const Marks marks(tree, to_prompt(positive, negative, box));
        if (marks.empty() || truth.size() != std::int64_t{tree.width()} * tree.height() ||
            (values && values->size() != selector_weight_count)) {
            throw py::value_error("the marks, the truth or the weights do not fit");
        }
        SelectorWeights weights = fitted_selector();
        if (values) std::memcpy(&weights, values->data(), sizeof weights);
        const Question question(tree, marks);
        py::dict result = described(question, grid_view(truth));
        result["belief"] =
            to_numpy(judge(weights, question.pieces, question.measures, question.features).belief);
        return py::make_tuple(to_numpy(question.answer(weights)), result);
    });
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
