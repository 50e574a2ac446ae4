#pragma once

#include "common/shader/program.hpp"
#include "glsl/text/outline.hpp"
#include "glsl/text/preprocessor.hpp"

namespace gsplay::glsl {

/// Goes before a user's name that a compiler would take for a word of its own. It is taken off again once the
/// shader is SPIR-V.
inline constexpr std::string_view escape_prefix = "gsplay_";

/// Words of Vulkan GLSL 450 that OpenGL leaves free for names.
bool is_vulkan_word(std::string_view name);
/// Words that versions after 3.30 took.
bool is_later_keyword(std::string_view name);
/// Today's name for a texture function of GLSL 1.20, such as `texture2DProjLod`, or nothing.
std::string current_texture_call(std::string_view name);

/// Refuses, by name, GLSL ES and what the core profile or the playground does not have.
void refuse_unsupported(const Preprocessed& shader, const Outline& outline);

/// Rewords what OpenGL drivers accept and glslang does not, or cannot make SPIR-V of. Lines stay as they are.
/// `own_functions` are the user's, though GLSL has functions of those names too.
Tokens to_glslang_dialect(const Preprocessed& shader, std::size_t file, Stage stage, const Outline& outline,
                          const std::set<std::string>& own_functions);

}  // namespace gsplay::glsl
