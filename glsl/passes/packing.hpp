#pragma once

#include <map>
#include <vector>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl {

/// An output, and the input that reads it if there is one.
struct Connection {
    Slot output;
    std::optional<Slot> input{};
    bool captured = false;
};

/// OpenGL limits the components between two stages, and Vulkan the locations, of which even a `float` takes a
/// whole one. So this replaces the varyings by scalars, four to a location, and leaves out those that nothing
/// reads.
PackedOutputs pack_varyings(Spirv& producer, Spirv* consumer, const std::vector<Connection>& connections);

}  // namespace gsplay::glsl
