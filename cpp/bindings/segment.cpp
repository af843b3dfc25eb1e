#include <chrono>
#include <optional>

#include "leffort/superpixels.hpp"
#include "leffort/tracing_load.hpp"
#include "topics.hpp"

namespace leffort::bindings {
namespace {

Grid<float> to_grid(py::handle object) {
    const auto array = py::cast<Packed<float>>(object);
    if (array.ndim() < 2 || array.ndim() > 3) {
        throw py::value_error("a detector's output needs two or three dimensions");
    }
    Grid<float> grid(static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0)),
                     array.ndim() == 3 ? static_cast<int>(array.shape(2)) : 1);
    std::copy_n(array.data(), grid.size(), grid.data());
    return grid;
}

/// Lets Ctrl-C through, while asking for the GIL too seldom to slow other threads.
std::function<void()> signal_poll() {
    using Clock = std::chrono::steady_clock;
    return [last = Clock::now()]() mutable {
        if (Clock::now() - last < std::chrono::milliseconds(100)) return;
        const py::gil_scoped_acquire acquired;
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        last = Clock::now();
    };
}

using OptionalMask = std::optional<Packed<std::uint8_t>>;

Options to_options(const OptionalMask& mask, const OptionalMask& opaque, int threads,
                   std::optional<double> working_megapixels) {
    Options options;
    options.threads = threads;
    options.working_megapixels = working_megapixels.value_or(options.working_megapixels);
    options.poll = signal_poll();
    if (mask) options.mask = grid_view(*mask);
    if (opaque) options.opaque = grid_view(*opaque);
    return options;
}

py::array superpixels_of(const Strided<std::uint8_t>& image, int count, const py::object& network,
                         const Model& model, const OptionalMask& mask, const OptionalMask& opaque,
                         int threads, std::optional<double> working_megapixels,
                         std::optional<double> compactness) {
    SuperpixelOptions options{to_options(mask, opaque, threads, working_megapixels)};
    options.compactness = compactness.value_or(options.compactness);
    const RgbView view = rgb_view(image);
    return to_numpy(without_gil(
        [&] { return superpixels(view, count, python_detector(network), model, options); }));
}

Hierarchy segment_array(const Strided<std::uint8_t>& image, const py::object& detector,
                        const std::optional<Packed<float>>& boundaries, const OptionalMask& mask,
                        Preset preset, int threads, std::optional<double> working_megapixels,
                        const Model* model, const OptionalMask& opaque) {
    Options options = to_options(mask, opaque, threads, working_megapixels);
    options.preset = preset;
    const RgbView view = rgb_view(image);
    const GridView<float> map = boundaries ? grid_view(*boundaries) : GridView<float>();
    return without_gil([&] {
        if (boundaries) return segment(view, map, options);
        if (model != nullptr) return segment(view, python_detector(detector), *model, options);
        return detector.is_none() ? segment(view, options)
                                  : segment(view, python_detector(detector), options);
    });
}

}  // namespace

BoundaryDetector python_detector(py::handle function) {
    return [function](RgbView tile) {
        const py::gil_scoped_acquire acquired;
        const py::array_t<std::uint8_t> pixels(
            {tile.height, tile.width, 3}, {tile.row_stride, tile.pixel_stride, tile.channel_stride},
            tile.data);
        const py::sequence outputs = function(pixels);
        BoundaryCues cues;
        cues.boundary = to_grid(outputs[0]);
        if (outputs.size() == 1) return cues;
        cues.support = to_grid(outputs[1]);
        cues.embedding = to_grid(outputs[2]);
        return cues;
    };
}

void bind_segment(py::module_& module) {
    py::enum_<Preset>(module, "Preset")
        .value("fast", Preset::fast)
        .value("best", Preset::best)
        .value("paper", Preset::paper);
    module.def("check_size", &check_size);
    module.def("thread_count", &thread_count);
    module.def("segment", &segment_array, py::arg("image"), py::arg("detector"),
               py::arg("boundaries"), py::arg("mask"), py::arg("preset"), py::arg("threads"),
               py::arg("working_megapixels"), py::arg("model") = nullptr,
               py::arg("opaque") = py::none());
    module.def("superpixels", &superpixels_of);
    module.def("tracing_load",
               [](const Packed<std::int32_t>& curve) { return tracing_load(to_points(curve)); });
}

}  // namespace leffort::bindings
