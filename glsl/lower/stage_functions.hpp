#pragma once

#include <map>
#include <utility>
#include <vector>

#include "glsl/spirv/module.hpp"

namespace gsplay::glsl {

// Turns stages into libraries of functions, which a route's own GLSL calls. They pass vertices as arrays of
// `uvec4`, so that this GLSL need know nothing of the user's types.

/// One 32-bit word of a stage's inputs or outputs, as Vulkan matches it with the next stage's.
struct Word {
    spv::BuiltIn built_in = spv::BuiltInMax;  ///< That for any other variable.
    std::uint32_t number = 0;                 ///< Within the built-in, or four for each location.
    bool operator<(const Word& other) const {
        return std::pair(built_in, number) < std::pair(other.built_in, other.number);
    }
};

/// The words of a vertex, with no gaps between them. `gl_Position` comes first.
struct VertexWords {
    std::map<Word, std::uint32_t> places{};
    std::vector<std::uint32_t> captured{};  ///< The place of each word that transform feedback would record.

    [[nodiscard]] std::uint32_t vectors() const { return static_cast<std::uint32_t>(places.size() + 3) / 4; }
};

/// What a stage writes.
VertexWords words_written_by(const Spirv& stage);

/// `vertex_shader()`: from `attributes`, `vertex_index` and `instance_index` to `shaded`.
Spirv vertex_function(Spirv vertex, std::uint32_t attribute_locations);

/// `geometry_shader()`: from `corners`, `primitive_index` and `invocation_index` to `vertex`, with calls of
/// `emit_vertex()` and `end_primitive()`. With `stops_early` it returns soon after `found` is set.
Spirv geometry_function(Spirv geometry, const VertexWords& inputs, bool stops_early);

/// `write_outputs()`: from `vertex` to the stage's own outputs, but for those that belong to a primitive. A
/// mesh shader has arrays of `mesh_vertices` outputs, and this writes those at `output_index`.
Spirv output_function(Spirv stage, std::uint32_t mesh_vertices, const VertexWords& words);

/// Only a geometry stage can give the fragment shader `gl_PrimitiveID`, `gl_Layer` or `gl_ViewportIndex`.
/// This has it read flat varyings in their place, from `first_location` on, and lists those.
std::vector<spv::BuiltIn> read_primitive_values_as_varyings(Spirv& fragment, std::uint32_t first_location);

}  // namespace gsplay::glsl
