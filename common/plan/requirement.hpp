#pragma once

#include "common/plan/renderer.hpp"

namespace gsplay {

/// What a scene needs of the OpenGL device, known before anything is compiled.
struct Requirement {
    enum class Kind { gl_version, glsl_version, extension, limit };
    Kind kind = Kind::gl_version;
    std::string name{};  ///< Of the extension or limit.
    /// How the device's value must stand to `value`. An extension's value is 1 where it is offered, else 0.
    Comparison comparison = Comparison::greater_equal;
    std::int64_t value = 0;  ///< Versions as in `DeviceInfo`.
    Location where{};
};

/// Adds an error where the device falls short.
void check_requirement(const Requirement& need, const DeviceInfo& device, Diagnostics& diagnostics);

}  // namespace gsplay
