#include "difficulty/histograms.hpp"
#include "topics.hpp"

namespace leffort::bindings {

void bind_difficulty(py::module_& module) {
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
