#pragma once

#include "leffort/hierarchy.hpp"
#include "support/checks.hpp"

namespace leffort {

inline void require_valid(bool holds, const char* otherwise) {
    if (!holds) refuse("the file is not a valid hierarchy: ", otherwise);
}

/// Checks all that `Hierarchy` relies on, given runs that fill the image's rows.
void validate(const RunImage& atoms, const std::vector<Merge>& merges);

}  // namespace leffort
