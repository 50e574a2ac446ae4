#pragma once

#include <cstddef>

/// What input may ask for. Past one of these it is refused with the id "past-limit". docs/limits.md lists
/// them.
namespace gsplay::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t scene_file_bytes = 64 * mebibyte;
inline constexpr std::size_t shader_file_bytes = 4 * mebibyte;
inline constexpr std::size_t image_file_bytes = 512 * mebibyte;
inline constexpr std::size_t mesh_file_bytes = 1024 * mebibyte;
/// Of a scene's raw vertex, index and block files together, and again of what is made of them.
inline constexpr std::size_t raw_vertex_bytes = 2048 * mebibyte;

/// Width or height of a picture, a target or a texture.
inline constexpr int picture_side = 16384;
inline constexpr int texture_layers = 2048;
/// Of one texture, and of all of a scene's targets together.
inline constexpr std::size_t texture_bytes = 2048 * mebibyte;
inline constexpr int samples = 16;
inline constexpr std::size_t color_targets = 8;
inline constexpr std::size_t targets = 4096;
inline constexpr std::size_t buffer_texels = 134'217'728;
/// Buffers, lights or lists of objects, each counted apart.
inline constexpr std::size_t named_things = 256;

/// Vertices or indices of one draw or mesh.
inline constexpr std::size_t vertices = 100'000'000;
inline constexpr std::size_t instances = 16'000'000;
/// Vertices times instances, over all draws.
inline constexpr std::size_t vertices_per_frame = 1'000'000'000;
inline constexpr std::size_t draws = 100'000;
inline constexpr std::size_t programs = 2048;
/// Distinct shaders of one scene.
inline constexpr std::size_t shaders = 4096;
inline constexpr std::size_t feedback_bytes = 1024 * mebibyte;
/// Of all draws together.
inline constexpr std::size_t uniform_bytes = 256 * mebibyte;

inline constexpr int include_depth = 32;
/// A shader's text with its includes in place, and again with its macros expanded.
inline constexpr std::size_t expanded_shader_bytes = 16 * mebibyte;
/// Of lists and tables in a scene file, and of brackets and uniforms in an expression.
inline constexpr int nesting = 32;
inline constexpr std::size_t expression_bytes = 4096;
/// Distinct steps in the expressions of all draws.
inline constexpr std::size_t formulas = 2'000'000;

}  // namespace gsplay::limits
