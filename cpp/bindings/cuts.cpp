#include "leffort/cut_out.hpp"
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

/// A list for each label from 1, of what `convert` makes of each of its pieces.
template <class Convert>
py::list by_label(const Packed<std::int32_t>& labels, double tolerance, Convert convert) {
    const LabelView view = grid_view(labels);
    py::list shapes, pieces;
    for (Polygon& polygon : without_gil([&] { return polygons(view, tolerance); })) {
        while (static_cast<std::int32_t>(shapes.size()) < polygon.label)
            shapes.append(pieces = py::list());
        pieces.append(convert(polygon));
    }
    return shapes;
}

template <class Id>
py::tuple renumbered_array(const Packed<Id>& ids, std::optional<std::int64_t> background) {
    const GridView<Id> view = grid_view(ids);
    Renumbered result = without_gil([&] { return renumbered(view, background); });
    py::object labels = py::none();
    if (!result.labels.empty()) labels = to_numpy(std::move(result.labels));
    return py::make_tuple(labels, to_numpy(std::move(result.ids)), result.has_background);
}

}  // namespace

void bind_cuts(py::module_& module) {
    module.def("made_here", made_here);
    module.def("renumbered", renumbered_array<std::int32_t>);
    module.def("renumbered", renumbered_array<std::int64_t>);
    module.def("cut_out", [](const Packed<std::uint8_t>& mask, const Strided<std::uint8_t>& image) {
        const MaskView inside = grid_view(mask);
        const RgbView pixels = rgb_view(image);
        return to_numpy(without_gil([&] { return cut_out(inside, pixels); }));
    });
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
        return by_label(labels, tolerance, [](Polygon& polygon) {
            py::list rings;
            for (Ring& ring : polygon.rings) rings.append(to_rows<std::int32_t>(std::move(ring)));
            return rings;
        });
    });
    module.def("keyhole_polygons", [](const Packed<std::int32_t>& labels, double tolerance) {
        return by_label(labels, tolerance, [](const Polygon& polygon) {
            return to_rows<std::int32_t>(with_keyholes(polygon));
        });
    });
    module.def("coco_counts", [](const Packed<std::int32_t>& labels) {
        const LabelView view = grid_view(labels);
        return without_gil([&] { return coco_counts(view); });
    });
}

}  // namespace leffort::bindings
