// What python/training needs to fit the constants: merging one photo again and again.
#include <cstring>

#include "graph/atoms.hpp"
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
        return GatedEffort::cost(a, b, border);
    }

    std::vector<std::array<std::int32_t, 2>> pairs;
    std::vector<Evidence> rows;

private:
    std::int32_t next_node_;
};

struct Scene {
    Cues cues;
    RunImage basins;
};

template <class Effort>
fitted::Constants<Effort> to_constants(const Packed<float>& values) {
    fitted::Constants<Effort> constants{};
    if (values.nbytes() != sizeof(constants)) throw py::value_error("wrong number of constants");
    std::memcpy(&constants, values.data(), sizeof(constants));
    return constants;
}

py::tuple record(const Scene& scene, const Packed<float>& values) {
    const auto constants = to_constants<GatedEffort>(values);
    RecordingEffort effort(scene.cues, scene.basins.label_count, constants.weights);
    auto graph = build_graph(scene.basins, effort, Workers());
    std::int32_t node = -1;
    for (auto& region : graph.regions) region.data.node = node++;
    Hierarchy tree(scene.basins, merge_regions(graph, effort, Workers()), 0);
    return py::make_tuple(std::move(tree), to_rows<std::int32_t>(std::move(effort.pairs)),
                          to_rows<float>(std::move(effort.rows)));
}

}  // namespace

void bind_fitting(py::module_& module) {
    py::class_<Scene>(module, "Scene")
        .def(py::init([](const Strided<std::uint8_t>& image, const py::object& detector,
                         const std::optional<Packed<float>>& boundaries) {
            const Workers workers;
            const BoundaryDetector wrapped = python_detector(detector);
            const BoundarySource source{detector.is_none() ? nullptr : &wrapped,
                                        boundaries ? grid_view(*boundaries) : GridView<float>()};
            Cues cues = gather_cues(Photo(rgb_view(image), {}, workers).working, source,
                                    Preset::fast, workers);
            RunImage basins = basin_atoms(cues, workers);
            return Scene{std::move(cues), std::move(basins)};
        }))
        .def("record", &record)
        .def("merge_gated",
             [](const Scene& self, const Packed<float>& constants) {
                 return grow_hierarchy(self.cues, self.basins, to_constants<GatedEffort>(constants),
                                       Workers());
             })
        .def(
            "merge_paper",
            [](const Scene& self, const Packed<float>& constants, int precision_bits) {
                return grow_hierarchy(self.cues, pixel_atoms(self.cues.width(), self.cues.height()),
                                      to_constants<PaperEffort>(constants), Workers(),
                                      std::clamp(precision_bits, 0, 16));
            },
            py::arg("constants"), py::arg("precision_bits") = default_precision_bits);
}

}  // namespace leffort::bindings
