#pragma once

#include "common/scene/file/description.hpp"
#include "common/scene/planning/supplied_stages.hpp"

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

}  // namespace gsplay::scene
