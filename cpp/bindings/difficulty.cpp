#include "difficulty/filters.hpp"
#include "difficulty/histograms.hpp"
#include "difficulty/rehearsal.hpp"
#include "topics.hpp"

namespace leffort::bindings {

void bind_difficulty(py::module_& module) {
    module.def("resized_photo", [](const Strided<std::uint8_t>& rgb, int width, int height) {
        const auto view = rgb_view(rgb);
        return to_numpy(without_gil([&] { return resized_photo(view, width, height); }));
    });
    module.def("resized_map", [](const Packed<float>& map, int width, int height) {
        const auto view = grid_view(map);
        return to_numpy(without_gil([&] {
            return filtered(view, linear_taps(view.width, width), linear_taps(view.height, height));
        }));
    });
    module.def("blurred_map", [](const Packed<float>& map, double deviation) {
        const auto view = grid_view(map);
        return to_numpy(without_gil([&] {
            return filtered(view, gaussian_taps(view.width, deviation),
                            gaussian_taps(view.height, deviation));
        }));
    });
    module.def("histogram_gradient", [](const Strided<std::uint8_t>& rgb, int width, int height) {
        const auto view = rgb_view(rgb);
        return to_numpy(without_gil([&] { return histogram_gradient(view, width, height); }));
    });
    module.def("pattern_counts", [](const Packed<std::uint8_t>& gray) {
        const auto view = grid_view(gray);
        return without_gil([&] { return pattern_counts(view); });
    });
    module.def("log_gradient", [](const Packed<std::uint8_t>& gray) {
        const auto view = grid_view(gray);
        const LogGradient gradient = without_gil([&] { return log_gradient(view); });
        return py::make_tuple(gradient.counts, gradient.mean, gradient.variance);
    });
}

}  // namespace leffort::bindings
