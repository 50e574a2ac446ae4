#pragma once

#include "common/scene/copy.hpp"
#include "glsl/edit/edit.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::port {

using glsl::edit::Flip;

/// How one draw's differences between the APIs are shared out: what its shaders do, and what the engine does.
struct Division {
    glsl::edit::Wishes shaders{};
    PortEntry engine{};
};

/// With `Flip::none` the engine follows gsplay's conventions, and otherwise it has plain Vulkan state. A draw
/// that has a port already keeps what the scene says of it.
Division divide(const inspection::InspectedFrame& inspected, std::size_t draw, Flip flip, Via via);

}  // namespace gsplay::port
