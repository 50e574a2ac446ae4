#pragma once

#include "common/scene/planning/usual_names.hpp"

/// GLSL for the stages that bare shader files leave out. `given` is what the others declare.
namespace gsplay::scene {

/// Writes every input of the next stage. With `uses_camera` it applies those of the model, view and
/// projection that later stages do not.
std::string supplied_vertex_shader(const ProgramInterface& given, bool uses_camera);

/// Shows the colour, normal or texture coordinates that the last stage puts out, or else plain green.
std::string supplied_fragment_shader(const ProgramInterface& given);

/// The stream that a varying's name stands for, as "fColor" does for the colour.
std::optional<planning::Stream> stream_of_varying(const Varying& varying);

}  // namespace gsplay::scene
