#pragma once

#include "common/scene/file/description.hpp"
#include "common/scene/planning/usual_names.hpp"

/// Shader files with no scene. The readers throw `Refusal`.
namespace gsplay::scene {

/// The shaders beside `file` that share its stem. Of several for one stage, the one with the likest name.
std::map<Stage, std::filesystem::path> siblings_of(const std::filesystem::path& file);

/// Reads the files, and the siblings of the same stem that complete them.
std::vector<ShaderSource> read_bare_shaders(const std::vector<std::filesystem::path>& named,
                                            const SceneOptions& options, FileSet& files,
                                            Diagnostics& warnings);

/// Supplies the stages that are still missing, and geometry that fits. Null where the shaders do not compile.
std::unique_ptr<Description> describe_bare_shaders(std::vector<ShaderSource> shaders,
                                                   const SceneOptions& options, const Inspect& inspect,
                                                   Diagnostics& diagnostics);

/// Whether a shader of such a description is one of ours, which has no file.
bool is_supplied(const ShaderSource& shader);

// GLSL for the stages that the files leave out. `given` is what the others declare.

/// Writes every input of the next stage. With `uses_camera` it applies those of the model, view and
/// projection that later stages do not.
std::string supplied_vertex_shader(const ProgramInterface& given, bool uses_camera);

/// Shows the colour, normal or texture coordinates that the last stage puts out, or else plain green.
std::string supplied_fragment_shader(const ProgramInterface& given);

/// The stream that a varying's name stands for, as "fColor" does for the colour.
std::optional<planning::Stream> stream_of_varying(const Varying& varying);

}  // namespace gsplay::scene
