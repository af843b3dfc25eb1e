#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "leffort/image.hpp"
#include "leffort/selection.hpp"

// Conversions that borrow or hand over a buffer.
namespace leffort::bindings {

namespace py = pybind11;

template <class Value>
using Packed = py::array_t<Value, py::array::c_style>;
template <class Value>
using Strided = py::array_t<Value, 0>;

inline constexpr char capsule_name[] = "leffort";

template <class Work>
auto without_gil(Work&& work) {
    const py::gil_scoped_release released;
    return work();
}

template <class Value>
GridView<Value> grid_view(const Packed<Value>& array) {
    if (array.ndim() != 2) throw py::value_error("expected an array with two dimensions");
    check_size(array.shape(1), array.shape(0));
    return {array.data(), static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0)),
            array.shape(1)};
}

template <class Value>
std::vector<GridView<Value>> grid_views(const std::vector<Packed<Value>>& arrays) {
    std::vector<GridView<Value>> views(arrays.size());
    std::transform(arrays.begin(), arrays.end(), views.begin(), grid_view<Value>);
    return views;
}

template <class Sample>
BasicRgbView<Sample> rgb_view(const Strided<Sample>& array) {
    if (array.ndim() != 3 || array.shape(2) != 3) {
        throw py::value_error("expected an array of shape (height, width, 3)");
    }
    check_size(array.shape(1), array.shape(0));
    const auto stride = [&](int axis) {
        return array.strides(axis) / static_cast<py::ssize_t>(sizeof(Sample));
    };
    return {array.data(),
            static_cast<int>(array.shape(1)),
            static_cast<int>(array.shape(0)),
            stride(0),
            stride(1),
            stride(2)};
}

template <class Value, class Owner>
py::array_t<Value> hand_over(Owner owner, const std::vector<py::ssize_t>& shape) {
    auto held = std::make_unique<Owner>(std::move(owner));
    const py::capsule capsule(held.get(), capsule_name,
                              [](void* pointer) { delete static_cast<Owner*>(pointer); });
    return py::array_t<Value>(shape, reinterpret_cast<Value*>(held.release()->data()), capsule);
}

/// Whether the array, or the one that it is a view of, came from `hand_over`.
inline bool made_here(const py::array& array) {
    py::object owner = array;
    while (owner && py::isinstance<py::array>(owner)) owner = owner.cast<py::array>().base();
    return owner && PyCapsule_IsValid(owner.ptr(), capsule_name) != 0;
}

template <class Value>
py::array_t<Value> to_numpy(Grid<Value> grid) {
    std::vector<py::ssize_t> shape{grid.height(), grid.width()};
    if (grid.channels() > 1) shape.push_back(grid.channels());
    return hand_over<Value>(std::move(grid), shape);
}

template <class Value>
py::array_t<Value> to_numpy(std::vector<Value> values) {
    const std::vector<py::ssize_t> shape{static_cast<py::ssize_t>(values.size())};
    return hand_over<Value>(std::move(values), shape);
}

/// For records made of nothing but values of one type.
template <class Value, class Record>
py::array_t<Value> to_rows(std::vector<Record> records) {
    const std::vector<py::ssize_t> shape{static_cast<py::ssize_t>(records.size()),
                                         sizeof(Record) / sizeof(Value)};
    return hand_over<Value>(std::move(records), shape);
}

inline std::vector<Point> to_points(const Packed<std::int32_t>& array) {
    if (array.ndim() != 2 || array.shape(1) != 2) {
        throw py::value_error("expected points of shape (n, 2)");
    }
    std::vector<Point> points(array.shape(0));
    for (py::ssize_t index = 0; index < array.shape(0); ++index) {
        points[index] = {array.at(index, 0), array.at(index, 1)};
    }
    return points;
}

inline Prompt to_prompt(const Packed<std::int32_t>& positive, const Packed<std::int32_t>& negative,
                        std::optional<std::array<int, 4>> box) {
    Prompt prompt{to_points(positive), to_points(negative), std::nullopt};
    if (box) prompt.box = Box{(*box)[0], (*box)[1], (*box)[2], (*box)[3]};
    return prompt;
}

}  // namespace leffort::bindings
