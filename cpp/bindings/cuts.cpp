#include "leffort/polygons.hpp"
#include "leffort/regions.hpp"
#include "topics.hpp"

namespace leffort::bindings {
namespace {

template <class Record, class Field>
std::vector<Field> column(const std::vector<Record>& records, Field Record::*field) {
    std::vector<Field> values(records.size());
    std::transform(records.begin(), records.end(), values.begin(),
                   [&](const Record& record) { return record.*field; });
    return values;
}

}  // namespace

void bind_cuts(py::module_& module) {
    module.def("measure_regions", [](const Packed<std::int32_t>& labels,
                                     const std::optional<Strided<std::uint8_t>>& image) {
        const LabelView view = grid_view(labels);
        const RgbView pixels = image ? rgb_view(*image) : RgbView();
        const std::vector<Region> regions =
            without_gil([&] { return measure_regions(view, pixels); });
        return py::make_tuple(to_numpy(column(regions, &Region::area)),
                              to_rows<std::int32_t>(column(regions, &Region::box)),
                              to_rows<double>(column(regions, &Region::centroid)),
                              to_rows<double>(column(regions, &Region::mean_color)));
    });
    module.def("measure_borders",
               [](const Hierarchy& hierarchy, const Packed<std::int32_t>& labels) {
                   const LabelView view = grid_view(labels);
                   const std::vector<Border> borders =
                       without_gil([&] { return measure_borders(hierarchy, view); });
                   return py::make_tuple(to_numpy(column(borders, &Border::first)),
                                         to_numpy(column(borders, &Border::second)),
                                         to_numpy(column(borders, &Border::length)),
                                         to_numpy(column(borders, &Border::strength)));
               });
    module.def("polygons", [](const Packed<std::int32_t>& labels, double tolerance) {
        const LabelView view = grid_view(labels);
        py::dict shapes;
        for (Polygon& polygon : without_gil([&] { return polygons(view, tolerance); })) {
            py::list rings;
            for (Ring& ring : polygon.rings) rings.append(to_rows<std::int32_t>(std::move(ring)));
            shapes[py::int_(polygon.label)] = rings;
        }
        return shapes;
    });
    module.def("coco_counts", [](const Packed<std::int32_t>& labels) {
        const LabelView view = grid_view(labels);
        return without_gil([&] { return coco_counts(view); });
    });
}

}  // namespace leffort::bindings
