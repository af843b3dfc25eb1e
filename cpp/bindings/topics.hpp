#pragma once

#include "arrays.hpp"
#include "leffort/segment.hpp"

namespace leffort::bindings {

void bind_hierarchy(py::module_& module);
void bind_model(py::module_& module);
void bind_segment(py::module_& module);
void bind_cuts(py::module_& module);
void bind_pool(py::module_& module);
void bind_exposure(py::module_& module);
void bind_evaluation(py::module_& module);
void bind_difficulty(py::module_& module);
void bind_fitting(py::module_& module);
void bind_selector_fitting(py::module_& module);

/// Wraps a function from an RGB array to (boundary, support, embedding). Borrows it.
BoundaryDetector python_detector(py::handle function);

}  // namespace leffort::bindings
