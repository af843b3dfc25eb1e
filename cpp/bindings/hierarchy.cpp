#include "leffort/archive.hpp"
#include "leffort/selection.hpp"
#include "leffort/ucm.hpp"
#include "topics.hpp"

namespace leffort::bindings {
namespace {

template <float Merge::*field>
py::array_t<float> merge_values(const Hierarchy& self) {
    std::vector<float> values(self.merges().size());
    std::transform(self.merges().begin(), self.merges().end(), values.begin(),
                   [](const Merge& merge) { return merge.*field; });
    return to_numpy(std::move(values));
}

}  // namespace

void bind_hierarchy(py::module_& module) {
    py::class_<Hierarchy>(module, "Hierarchy")
        .def_property_readonly("width", &Hierarchy::width)
        .def_property_readonly("height", &Hierarchy::height)
        .def_property_readonly("atom_count", &Hierarchy::atom_count)
        .def_property_readonly("island_count", &Hierarchy::island_count)
        .def_property_readonly("default_level", &Hierarchy::default_level)
        .def("costs", &merge_values<&Merge::cost>)
        .def("levels", &merge_values<&Merge::level>)
        .def("parents",
             [](const Hierarchy& self) {
                 return to_numpy(without_gil([&] { return self.parents(); }));
             })
        .def("cut_at_level",
             [](const Hierarchy& self, double level, std::int64_t min_area) {
                 return to_numpy(without_gil([&] { return self.cut_at_level(level, min_area); }));
             })
        .def("cut_at_cost",
             [](const Hierarchy& self, double cost, std::int64_t min_area) {
                 return to_numpy(without_gil([&] { return self.cut_at_cost(cost, min_area); }));
             })
        .def("cut_to_count",
             [](const Hierarchy& self, std::int64_t count) {
                 return to_numpy(without_gil([&] { return self.cut_to_count(count); }));
             })
        .def("ucm",
             [](const Hierarchy& self) { return to_numpy(without_gil([&] { return ucm(self); })); })
        .def("regions_at",
             [](const Hierarchy& self, int x, int y, int count) {
                 py::list masks;
                 for (Mask& mask : without_gil([&] { return regions_at(self, {x, y}, count); })) {
                     masks.append(to_numpy(std::move(mask)));
                 }
                 return masks;
             })
        .def(
            "select",
            [](const Hierarchy& self, const Packed<std::int32_t>& positive,
               const Packed<std::int32_t>& negative, double level) {
                const std::vector<Point> wanted = to_points(positive),
                                         unwanted = to_points(negative);
                return to_numpy(without_gil([&] { return select(self, wanted, unwanted, level); }));
            })
        .def("select_object",
             [](const Hierarchy& self, const Packed<std::int32_t>& positive,
                const Packed<std::int32_t>& negative, std::optional<std::array<int, 4>> box) {
                 const Prompt prompt = to_prompt(positive, negative, box);
                 return to_numpy(without_gil([&] { return select_object(self, prompt); }));
             })
        .def("to_bytes", [](const Hierarchy& self) {
            return py::bytes(without_gil([&] { return to_bytes(self); }));
        });
    module.def("from_bytes", [](std::string_view bytes) {
        return without_gil([&] { return from_bytes(bytes); });
    });
}

}  // namespace leffort::bindings
