#include "evaluation/boundary_scorer.hpp"
#include "evaluation/contour_map.hpp"
#include "evaluation/region_scorer.hpp"
#include "support/runs.hpp"
#include "topics.hpp"

namespace leffort::bindings {

void bind_evaluation(py::module_& module) {
    module.def("thin", [](const Packed<std::uint8_t>& map) {
        const MaskView view = grid_view(map);
        return to_numpy(without_gil([&] { return thinned(view); }));
    });
    module.def("cut_contour_map", [](const Packed<std::uint8_t>& open) {
        const MaskView view = grid_view(open);
        return to_numpy(without_gil([&] { return cut_contour_map(view); }));
    });
    module.def("separate_pieces", [](const Packed<std::int32_t>& labels) {
        RunImage runs = to_runs(grid_view(labels));
        std::vector<std::int32_t> former = separate_pieces(runs);
        return py::make_tuple(to_numpy(paint(runs)), to_numpy(std::move(former)));
    });
    py::class_<BoundaryScorer>(module, "BoundaryScorer")
        .def(py::init([](const std::vector<Packed<std::uint8_t>>& annotators, double radius) {
            const std::vector<MaskView> views = grid_views(annotators);
            return without_gil([&] { return BoundaryScorer(views, radius); });
        }))
        .def("score",
             [](BoundaryScorer& self, const Packed<std::uint8_t>& map) {
                 const MaskView view = grid_view(map);
                 const BoundaryCounts counts = without_gil([&] { return self.score(view); });
                 return py::make_tuple(counts.pairs, counts.human_pixels, counts.paired_pixels,
                                       counts.machine_pixels);
             })
        .def("total_cost", &BoundaryScorer::total_cost);
    py::class_<RegionScorer>(module, "RegionScorer")
        .def(py::init([](const Packed<std::int32_t>& atoms,
                         const std::vector<Packed<std::int32_t>>& annotators) {
            const LabelView view = grid_view(atoms);
            const std::vector<LabelView> views = grid_views(annotators);
            return without_gil([&] { return RegionScorer(view, views); });
        }))
        .def("score", [](const RegionScorer& self, const Packed<std::int32_t>& region_of) {
            const std::vector<std::int32_t> regions(region_of.data(),
                                                    region_of.data() + region_of.size());
            RegionScores scores = without_gil([&] { return self.score(regions); });
            return py::make_tuple(
                py::make_tuple(scores.covering, scores.reverse_covering, scores.rand_index,
                               scores.variation, scores.parts_precision, scores.parts_recall),
                to_numpy(std::move(scores.covered)));
        });
}

}  // namespace leffort::bindings
