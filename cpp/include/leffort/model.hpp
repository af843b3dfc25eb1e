#pragma once

#include <map>
#include <memory>
#include <string>

namespace leffort {

/// All that was fitted together with one network: its cost weights, levels, strides and tile size.
/// Cheap to copy, and threads may share it. docs/training.md lists the entries.
class Model {
public:
    /// The custom metadata of the network's ONNX file.
    using Metadata = std::map<std::string, std::string>;
    struct Contents;

    /// Throws std::invalid_argument, naming the entry, if one is missing, unknown or out of range.
    explicit Model(const Metadata& metadata);

    /// Such as "fast" or "best".
    [[nodiscard]] const std::string& name() const;
    /// For the library's own use.
    [[nodiscard]] const Contents& contents() const { return *contents_; }

private:
    std::shared_ptr<const Contents> contents_;
};

}  // namespace leffort
