#pragma once

#include <map>
#include <string>

// How ONNX Runtime is set up, for Python and leffort::onnx alike.
namespace leffort::runtime {

/// The official builds write a device id and upload it, unless this is 1 when they start.
inline constexpr const char* telemetry_switch = "ORT_DISABLE_TELEMETRY";

/// A session's configuration entries, for the runtime's version 1.`minor`.
[[nodiscard]] inline std::map<std::string, std::string> session_settings(int minor) {
    // A brief spin between layers beats sleeping, but a long one starves busy machines.
    const bool can_limit_spin = minor >= 26;
    return {{"session.intra_op.allow_spinning", can_limit_spin ? "1" : "0"},
            {"session.intra_op.spin_duration_us", "150"},
            {"session.force_spinning_stop", "1"}};
}

}  // namespace leffort::runtime
