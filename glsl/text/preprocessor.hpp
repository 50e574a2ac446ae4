#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "glsl/text/tokens.hpp"

namespace gsplay::glsl {

/// Values by name. A macro that is 0 here stays undefined, whatever `#version` implies.
using DriverMacros = std::map<std::string, int>;

struct Preprocessed {
    Tokens tokens{};  ///< `#version` is left out. `#extension` and `#pragma` stay, as directives.
    int version = 110;
    int version_line = 1;
    std::string profile{};
    std::set<std::string> extensions{};  ///< Those that it enables.
};

/// glslang's own preprocessor will not do: it defines the macros of its extensions where the OpenGL driver's
/// are wanted, and nothing bounds what it expands.
Preprocessed preprocess(std::string_view text, const DriverMacros& predefined);

}  // namespace gsplay::glsl
