#pragma once

#include "common/base/files.hpp"
#include "common/shader/program.hpp"

namespace gsplay {

/// One entry of a draw's `shaders`.
struct ShaderEntry {
    std::filesystem::path file{};
    std::optional<Stage> stage{};        ///< From the file's name, unless given.
    std::string version{};               ///< "330 core". It replaces the file's own.
    std::string prelude{};               ///< Text that goes after `#version` and the defines.
    std::vector<std::string> defines{};  ///< NAME or NAME=VALUE
    bool ported = false;                 ///< An entry of `vk_shaders`, which may be a `.spv` file.
    Location where{};                    ///< Where the scene names it.
};

/// What a run adds to every shader.
struct ShaderOptions {
    std::vector<std::string> defines{};  ///< NAME or NAME=VALUE. They replace an entry's of the same name.
    std::vector<std::filesystem::path> include_folders{};
};

/// The stage that a file's name stands for.
std::optional<Stage> stage_of(const std::filesystem::path& file);

/// "a.vertex" for "a.vertexshader", and "vertex" for "vertex_shader".
std::string_view without_shader_word(std::string_view name);

/// Whether a file that a scene's shaders read has no shader's ending, and lies neither in the scene's folder
/// nor in an include folder of `given`. Only the scene's own word says that it is a shader.
bool is_foreign_file(const std::filesystem::path& file, const std::filesystem::path& scene,
                     const ShaderOptions& given);

/// Reads a shader and puts version, defines, prelude and includes in place. Throws `Refusal`.
ShaderSource read_shader(const ShaderEntry& entry, const ShaderOptions& options, FileSet& files,
                         Diagnostics& warnings);

}  // namespace gsplay
