// What python/training needs to fit a cost: merging one photo again and again. Not in the wheel.
#include "atoms/watershed.hpp"
#include "fine/refine.hpp"
#include "photo.hpp"
#include "pipeline.hpp"
#include "topics.hpp"

namespace leffort::bindings {
namespace {

/// Notes the evidence on every pair that the merger prices. Regions are named as the nodes of
/// `Hierarchy::parents`.
class RecordingEffort : public GatedEffort {
public:
    struct Region : GatedEffort::Region {
        std::int32_t node = 0;
    };

    RecordingEffort(const Cues& cues, int atom_count, const Weights& weights)
        : GatedEffort(cues, atom_count, weights), next_node_(atom_count) {}

    void unite(Region& kept, const Region& gone, const Border& between) {
        GatedEffort::unite(kept, gone, between);
        kept.node = next_node_++;
    }
    float cost(const Region& a, const Region& b, const Border& border) {
        pairs.push_back({a.node, b.node});
        rows.push_back(evidence(a, b, border));
        return costs.emplace_back(GatedEffort::cost(a, b, border));
    }

    std::vector<std::array<std::int32_t, 2>> pairs;
    std::vector<Evidence> rows;
    std::vector<float> costs;

private:
    std::int32_t next_node_;
};

struct Scene {
    Cues cues;
    RunImage basins;
};

py::tuple record(const Scene& scene, const Model& model) {
    RecordingEffort effort(scene.cues, scene.basins.label_count, model.contents().gated.weights);
    auto graph = build_graph(scene.basins, effort, Workers());
    std::int32_t node = -1;
    for (auto& region : graph.regions) region.data.node = node++;
    Hierarchy tree(scene.basins, merge_regions(graph, effort, Workers()), 0);
    return py::make_tuple(
        std::move(tree), to_rows<std::int32_t>(std::move(effort.pairs)),
        to_rows<float>(std::move(effort.rows)),
        py::array_t<float>(py::ssize_t_cast(effort.costs.size()), effort.costs.data()));
}

using Constants = std::map<std::string, float>;

Constants fine_constants(std::int64_t pixels) {
    Constants constants;
    FineWeights weights = fine_weights(pixels);
    for_each_constant(
        weights, [&](const char* name, float& value, float, float) { constants[name] = value; });
    return constants;
}

Hierarchy refine_with(const Strided<std::uint8_t>& image, const Hierarchy& objects,
                      const Packed<float>& boundary, const Model& model,
                      const Constants& constants) {
    FineWeights weights{};
    for_each_constant(
        weights, [&](const char* name, float& value, float, float) { value = constants.at(name); });
    const Sketch sketch{objects, model.contents().gated.calibration, grid_view(boundary), false};
    return refine({rgb_view(image), {}, {}}, sketch, weights, Workers());
}

}  // namespace

void bind_fitting(py::module_& module) {
    module.def("fine_constants", &fine_constants);
    module.def("refine", &refine_with);
    module.attr("FEATURES") = GatedEffort::feature_names;
    module.attr("TERMS") = GatedEffort::term_names;
    module.attr("HIDDEN_COUNT") = GatedEffort::hidden_count;
    module.attr("KNOT_COUNT") = Calibration::knot_count;
    py::class_<Scene>(module, "Scene")
        .def(py::init([](const Strided<std::uint8_t>& image, const py::object& detector,
                         const std::optional<Packed<float>>& boundaries, const Model* model) {
                 const Workers workers;
                 const BoundaryDetector wrapped = python_detector(detector);
                 const BoundarySource source{
                     detector.is_none() ? nullptr : &wrapped,
                     boundaries ? grid_view(*boundaries) : GridView<float>(), model};
                 const Photo photo(rgb_view(image), {});
                 Cues cues =
                     gather_cues(shrink_photo(photo.canvas().photo, photo.object_size(), workers),
                                 source, workers);
                 RunImage basins = basin_atoms(cues, workers);
                 return Scene{std::move(cues), std::move(basins)};
             }),
             py::arg("image"), py::arg("detector"), py::arg("boundaries"),
             py::arg("model") = nullptr)
        .def("record", &record)
        .def("merge_gated",
             [](const Scene& self, const Model& model) {
                 return grow_hierarchy(self.cues, self.basins, model.contents().gated, Workers());
             })
        .def(
            "merge_paper",
            [](const Scene& self, const Model& model, int precision_bits) {
                return grow_hierarchy(self.cues, pixel_atoms(self.cues.width(), self.cues.height()),
                                      model.contents().paper_constants(), Workers(),
                                      {std::clamp(precision_bits, 0, 16), {}});
            },
            py::arg("model"), py::arg("precision_bits") = Sweep().precision_bits);
}

}  // namespace leffort::bindings
