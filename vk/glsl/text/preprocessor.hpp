#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vk/glsl/text/tokens.hpp"

namespace gsplay::vulkan::glsl {

struct Preprocessed {
    Tokens tokens{};  ///< `#version` is left out. `#extension` and `#pragma` stay, as directives.
    int version = 110;
    int version_line = 1;
    std::string profile{};
    bool enables_extensions = false;
};

/// glslang's own preprocessor will not do: it defines the macros of its extensions where the OpenGL driver's
/// are wanted, and nothing bounds what it expands. `predefined` are macros with the value 1.
Preprocessed preprocess(std::string_view text, const std::vector<std::string>& predefined);

}  // namespace gsplay::vulkan::glsl
