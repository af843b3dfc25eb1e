#include "tree/pool.hpp"

#include "topics.hpp"

namespace leffort::bindings {
namespace {

void check_pixels(const py::array& values, LabelView labels, py::ssize_t channels) {
    if (values.size() != channels * labels.width * labels.height) {
        throw py::value_error("expected values for each pixel of the labels");
    }
}

template <class Value>
void bind_means(py::module_& module) {
    module.def("region_means", [](const Packed<std::int32_t>& labels, const Packed<Value>& values,
                                  int channels, bool planar) {
        const LabelView view = grid_view(labels);
        check_pixels(values, view, channels);
        const PixelValues<Value> pixels{values.data(), channels, planar};
        return to_numpy(without_gil([&] { return region_means(checked_runs(view), pixels); }));
    });
}

template <class Class>
void bind_majorities(py::module_& module) {
    module.def("region_majorities", [](const Packed<std::int32_t>& labels,
                                       const Packed<Class>& classes, std::size_t class_count) {
        const LabelView view = grid_view(labels);
        check_pixels(classes, view, 1);
        return to_numpy(without_gil(
            [&] { return region_majorities(checked_runs(view), classes.data(), class_count); }));
    });
}

}  // namespace

void bind_pool(py::module_& module) {
    bind_means<std::uint8_t>(module);
    bind_means<std::int16_t>(module);
    bind_means<std::uint16_t>(module);
    bind_means<std::int32_t>(module);
    bind_means<std::int64_t>(module);
    bind_means<float>(module);
    bind_means<double>(module);
    bind_majorities<std::uint8_t>(module);
    bind_majorities<std::uint16_t>(module);
    bind_majorities<std::int32_t>(module);
}

}  // namespace leffort::bindings
