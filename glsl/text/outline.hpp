#pragma once

#include <map>
#include <set>
#include <string>

#include "glsl/text/tokens.hpp"

namespace gsplay::glsl {

/// What SPIR-V does not keep of a global declaration.
struct Declaration {
    std::size_t file = 0;
    int line = 0;
    std::size_t position = 0;  ///< Of its token, which gives the order within a file.
    bool boolean = false;      ///< In a block, SPIR-V has an unsigned integer in its place.
    bool has_binding = false;
    bool unsized = false;  ///< An array that the indices in use give its length.
};

/// The global declarations of a stage's files.
struct Outline {
    /// By "name" for variables, structs and blocks, and by "Lamp.hue" for members.
    std::map<std::string, Declaration> declarations{};
    std::map<std::string, std::vector<Declaration>> functions{};
    /// The first declarations such as `layout(points) in;`.
    Declaration input_layout{};
    Declaration output_layout{};
    /// A layout that one file declares for the whole stage, and the files that do: a geometry shader's input,
    /// or a tessellation control shader's vertices.
    std::string stage_layout{};
    std::set<std::size_t> files_with_stage_layout{};
    /// The layout of `gl_FragCoord`.
    bool origin_upper_left = false;
    bool pixel_center_integer = false;

    /// Takes any tokens, valid GLSL or not. Refuses a struct that is past the limits.
    void add_file(const Tokens& tokens, std::size_t file);
    /// One on line 0 where there is none.
    [[nodiscard]] Declaration find(const std::string& name) const;
};

/// Refuses nesting and expressions that would overflow a compiler's stack.
void check_nesting(const Tokens& tokens);

}  // namespace gsplay::glsl
