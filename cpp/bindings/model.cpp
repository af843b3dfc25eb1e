#include "fitted/contents.hpp"
#include "fitted/runtime.hpp"
#include "topics.hpp"

namespace leffort::bindings {

void bind_model(py::module_& module) {
    py::class_<Model>(module, "Model")
        .def(py::init<const Model::Metadata&>())
        .def_property_readonly("has_embedding", [](const Model& self) {
            return self.contents().layout.has_embedding;
        });
    module.attr("TELEMETRY_SWITCH") = runtime::telemetry_switch;
    module.def("session_settings", &runtime::session_settings);
}

}  // namespace leffort::bindings
