#include "cues/exposure.hpp"

#include <optional>

#include "topics.hpp"

namespace leffort::bindings {
namespace {

using OptionalMask = std::optional<Packed<std::uint8_t>>;

template <class Sample>
void bind_reduce_depth(py::module_& module) {
    module.def("reduce_depth", [](const Strided<Sample>& image, const OptionalMask& mask) {
        const BasicRgbView<Sample> view = rgb_view(image);
        const MaskView inside = mask ? grid_view(*mask) : MaskView();
        return to_numpy(without_gil([&] { return reduce_depth(view, inside); }));
    });
}

}  // namespace

void bind_exposure(py::module_& module) {
    bind_reduce_depth<std::uint16_t>(module);
    bind_reduce_depth<float>(module);
    bind_reduce_depth<double>(module);
    module.def("exposed", [](const Strided<std::uint8_t>& image) -> py::array {
        const RgbView view = rgb_view(image);
        RgbImage stretched = without_gil([&] { return stretched_if_narrow(view); });
        return stretched.empty() ? py::array(image) : py::array(to_numpy(std::move(stretched)));
    });
}

}  // namespace leffort::bindings
