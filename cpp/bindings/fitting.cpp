// What python/training needs to fit a cost: merging one photo again and again. Not in the wheel.
#include "atoms/watershed.hpp"
#include "fine/fragments.hpp"
#include "fine/refine.hpp"
#include "photo.hpp"
#include "pipeline.hpp"
#include "topics.hpp"

namespace leffort::bindings {
namespace {

/// Notes the evidence on every pair that the merger prices. Regions are named as the nodes of
/// `Hierarchy::parents`.
template <class Effort>
class Recording : public Effort {
public:
    using Border = typename Effort::Border;
    struct Region : Effort::Region {
        std::int32_t node = 0;
    };

    Recording(Effort effort, int atom_count) : Effort(std::move(effort)), next_node_(atom_count) {}

    void unite(Region& kept, const Region& gone, const Border& between) {
        Effort::unite(kept, gone, between);
        kept.node = next_node_++;
    }
    float cost(const Region& a, const Region& b, const Border& border) {
        pairs_.push_back({a.node, b.node});
        rows_.push_back(Effort::evidence(a, b, border));
        return costs_.emplace_back(Effort::cost(a, b, border));
    }

    py::tuple merge(GraphFor<Recording> graph, const RunImage& atoms) {
        std::int32_t node = -1;
        for (auto& region : graph.regions) region.data.node = node++;
        Hierarchy tree(atoms, merge_regions(graph, *this, Workers()), 0);
        return py::make_tuple(std::move(tree), to_rows<std::int32_t>(std::move(pairs_)),
                              to_rows<float>(std::move(rows_)),
                              py::array_t<float>(py::ssize_t_cast(costs_.size()), costs_.data()));
    }

private:
    std::int32_t next_node_;
    std::vector<std::array<std::int32_t, 2>> pairs_;
    std::vector<GatedCost::Evidence> rows_;
    std::vector<float> costs_;
};

struct Scene {
    Cues cues;
    RunImage atoms;  ///< The boundary map's basins, or the fragments.
    std::optional<Fragments> fragments;
};

Scene make_scene(const Strided<std::uint8_t>& image, const py::object& detector,
                 const std::optional<Packed<float>>& boundaries, const Model* model) {
    const Workers workers;
    const BoundaryDetector wrapped = python_detector(detector);
    const BoundarySource source{detector.is_none() ? nullptr : &wrapped,
                                boundaries ? grid_view(*boundaries) : GridView<float>(), model};
    const Photo photo(rgb_view(image), {});
    const RgbImage working = shrink_photo(photo.canvas().photo, photo.object_size(), workers);
    Scene scene{gather_cues(working, source, 1, workers), {}, {}};
    if (source.fitted().atoms != fitted::Atoms::watershed) {
        Growth growth = grow_fragments({rgb_view(working), {}, {}}, scene.cues.detected,
                                       fragment_weights(), workers);
        scene.fragments.emplace(growth, find_looks(working, Looks::sparse_stride, workers),
                                scene.cues.detected);
        scene.atoms = relabel(growth.atoms(), scene.fragments->by_atom);
    } else {
        scene.atoms = basin_atoms(scene.cues, workers);
    }
    return scene;
}

py::tuple record(const Scene& scene, const Model& model) {
    const int count = scene.atoms.label_count;
    if (!scene.fragments) {
        Recording effort(GatedEffort(scene.cues, count, model.contents().gated.weights), count);
        return effort.merge(build_graph(scene.atoms, effort, Workers()), scene.atoms);
    }
    GraphFor<Recording<FragmentEffort>> graph(count + 1);
    for (int fragment = 1; fragment <= count; ++fragment) {
        graph.regions[fragment].data = {scene.fragments->graph.regions[fragment].data};
    }
    for (const auto& border : scene.fragments->graph.borders) {
        graph.add_border(border.regions[0], border.regions[1], border.data);
    }
    const FragmentEffort effort(model.contents().gated.weights, scene.fragments->pixels,
                                scene.fragments->histograms);
    return Recording(effort, count).merge(std::move(graph), scene.atoms);
}

Hierarchy as_tree(Merged merged, const Calibration& calibration) {
    return {std::move(merged.atoms), std::move(merged.merges), calibration.default_level};
}

Hierarchy merge_gated(const Scene& scene, const Model& model) {
    const auto& gated = model.contents().gated;
    if (!scene.fragments)
        return as_tree(merge_atoms(scene.cues, scene.atoms, gated, Workers()), gated.calibration);
    Fragments fragments = *scene.fragments;
    return as_tree({scene.atoms, fragments.merge(gated.weights, gated.calibration, Workers())},
                   gated.calibration);
}

Hierarchy merge_paper(const Scene& scene, const Model& model, int precision_bits) {
    const auto& paper = model.contents().paper_constants();
    return as_tree(merge_atoms(scene.cues, pixel_atoms(scene.cues.width(), scene.cues.height()),
                               paper, Workers(), {std::clamp(precision_bits, 0, 16)}),
                   paper.calibration);
}

using Constants = std::map<std::string, float>;

Constants fine_constants(std::int64_t pixels) {
    Constants constants;
    FineWeights weights = fine_weights(pixels);
    for_each_constant(weights,
                      [&](const char* name, float& value, Fitted) { constants[name] = value; });
    return constants;
}

Hierarchy refine_with(const Strided<std::uint8_t>& image, const Hierarchy& objects,
                      const Packed<float>& boundary, const Model& model,
                      const Constants& constants) {
    FineWeights weights{};
    for_each_constant(weights,
                      [&](const char* name, float& value, Fitted) { value = constants.at(name); });
    const Merged merged{objects.atoms(), objects.merges()};
    const Findings found{merged, model.contents().gated.calibration, grid_view(boundary), false};
    return refine({rgb_view(image), {}, {}}, found, weights, Workers());
}

}  // namespace

void bind_fitting(py::module_& module) {
    module.def("fine_constants", &fine_constants);
    module.def("refine", &refine_with);
    module.attr("FEATURES") = GatedCost::feature_names;
    module.attr("TERMS") = GatedCost::term_names;
    module.attr("HIDDEN_COUNT") = GatedCost::hidden_count;
    module.attr("KNOT_COUNT") = Calibration::knot_count;
    py::class_<Scene>(module, "Scene")
        .def(py::init(&make_scene), py::arg("image"), py::arg("detector"), py::arg("boundaries"),
             py::arg("model") = nullptr)
        .def("record", &record)
        .def("merge_gated", &merge_gated)
        .def("merge_paper", &merge_paper, py::arg("model"),
             py::arg("precision_bits") = PaperEffort::precision_bits);
}

}  // namespace leffort::bindings
