#pragma once

#include "common/scene/planning/usual_names.hpp"

/// GLSL for the stages that a program leaves out. `given` is what the others declare.
namespace gsplay::planning {

/// Writes every input of the next stage. With `uses_camera` it applies those of the model, view and
/// projection that later stages do not.
std::string supplied_vertex_shader(const ProgramInterface& given, bool uses_camera);

/// Shows the colour, normal or texture coordinates that the last stage puts out, or else plain green.
std::string supplied_fragment_shader(const ProgramInterface& given);

/// The program with a geometry shader that emits each primitive as it came in. It applies the matrices that
/// were left to the geometry stage, and gives each input of the fragment shader the varying of a like name.
ProgramSource with_pass_through(const Program& whole, const Inspect& inspect);

/// One of those as a shader, named after `neighbour`, a file of the same program.
ShaderSource supplied_shader(Stage stage, const std::filesystem::path& neighbour, std::string text);
/// Whether a shader is one of ours, which has no file.
bool is_supplied(const ShaderSource& shader);

/// The stream that a varying's name stands for, as "fColor" does for the colour.
std::optional<Stream> stream_of_varying(const Varying& varying);

}  // namespace gsplay::planning
