#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gsplay::window {

/// `emit` is a call that puts out a vertex or ends a strip.
enum class Syntax : std::uint8_t {
    plain,
    comment,
    directive,
    keyword,
    type,
    built_in,
    call,
    emit,
    number,
    text
};

/// What each byte of a text is part of. Any text will do, since it may be half typed.
std::vector<Syntax> glsl_syntax(std::string_view text);
std::vector<Syntax> toml_syntax(std::string_view text);

}  // namespace gsplay::window
