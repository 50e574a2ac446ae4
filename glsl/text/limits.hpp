#pragma once

#include <cstddef>

/// Past these, a shader would exhaust the stack, the memory or the patience of a compiler, ours or a
/// driver's.
namespace gsplay::glsl::limits {

inline constexpr std::size_t tokens = 1'000'000;  ///< In one shader, with all that its macros expand to.
inline constexpr std::size_t name_length = 1024;
inline constexpr std::size_t nesting = 256;     ///< Of brackets, macro calls, types or function calls.
inline constexpr std::size_t operators = 4096;  ///< In one expression.
inline constexpr std::size_t members = 65'536;  ///< Of a struct, or of a stage's uniforms, once flattened.
inline constexpr std::size_t components = 1'048'576;    ///< In one variable.
inline constexpr std::size_t instructions = 2'000'000;  ///< In one stage, once its calls are inlined.

// What Vulkan promises on every device with geometry shaders.
inline constexpr std::size_t sure_components = 64;          ///< Between two stages.
inline constexpr std::size_t sure_total_components = 1024;  ///< From one geometry invocation.
inline constexpr std::size_t sure_invocations = 32;

}  // namespace gsplay::glsl::limits
