#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "leffort/hierarchy.hpp"

namespace leffort {

/// The contents of a `.leffort` file: versioned, checksummed, and the same on every platform.
[[nodiscard]] std::string to_bytes(const Hierarchy& hierarchy);

/// Throws std::invalid_argument, with the reason, if the bytes are truncated, altered, of a newer
/// version or not a valid hierarchy. Allocates in proportion to their length, whatever they claim.
[[nodiscard]] Hierarchy from_bytes(std::string_view bytes);

/// The file appears whole or not at all. Throws std::filesystem::filesystem_error.
void save(const Hierarchy& hierarchy, const std::filesystem::path& path);

/// Throws std::filesystem::filesystem_error if the file cannot be read, or as `from_bytes` does.
[[nodiscard]] Hierarchy load(const std::filesystem::path& path);

}  // namespace leffort
