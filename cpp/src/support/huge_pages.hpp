#pragma once

#include <vector>

#include "leffort/image.hpp"

namespace leffort {

template <class Value>
void reserve_in_huge_pages(std::vector<Value>& values, std::size_t count) {
    values.reserve(count);
    detail::prefer_huge_pages(values.data(), count * sizeof(Value));
}

}  // namespace leffort
