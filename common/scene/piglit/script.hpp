#pragma once

#include <glm/vec2.hpp>
#include <string_view>

#include "common/plan/requirement.hpp"

namespace gsplay::piglit {

enum class Verb {
    clear_color,
    clear_depth,
    clear,
    draw_rect,
    draw_arrays,
    probe_pixel,
    probe_rect,
    probe_all,
    probe_depth,
    tolerance,
    uniform,
    block_index,
    vertex_attribute,
    enable,
    disable,
    depth_function,
    polygon_mode,
    provoking_vertex,
    patch_vertices,
    outer_levels,
    inner_levels,
    texture_rgbw,
    texture_checkerboard,
    texture_miptree,
    texture_shadow,
    texture_parameter,
    link_error,
    nothing,
};

/// One line of `[test]`.
struct Command {
    Verb verb = Verb::nothing;
    std::vector<std::string> keywords{};  ///< The fixed words: "draw", "rect", "ortho".
    std::vector<std::string> words{};     ///< Names, and values whose type a name gives.
    std::vector<double> numbers{};
    Location where{};

    [[nodiscard]] bool says(std::string_view keyword) const;
    /// A number with its fraction cut off. Throws `Refusal` where it is out of range.
    [[nodiscard]] int whole(std::size_t index, int least, int most) const;
};

/// One heading of `[vertex data]`, with the values under it.
struct VertexColumn {
    std::string name;
    int element = 0;
    int matrix_column = 0;
    int rows = 1;
    Scalar scalar = Scalar::real;
    std::vector<double> values{};
    Location where{};
};

/// A `shader_test` file as it is written.
struct Script {
    std::filesystem::path file{};
    std::vector<Requirement> requirements{};
    glm::ivec2 size{250, 250};
    ProgramSource program{};
    std::vector<VertexColumn> columns{};
    std::vector<Command> commands{};
};

/// Throws `Refusal`, with the id `device_lacks` for a file that needs another kind of context.
Script parse_script(std::string_view bytes, const std::filesystem::path& file);

/// Throws `Refusal` for a line that is no command that we know.
Command parse_command(const Location& line);

/// Splits at blanks and at `separators`, and leaves out a `#` comment.
std::vector<std::string> split_words(std::string_view line, std::string_view separators = {});

/// As shader_runner reads it: hexadecimal with no sign gives the bits of the value. Throws `Refusal`.
double parse_number(std::string_view word, Scalar scalar, const Location& where);

/// Follows the commands as piglit's shader_runner does, and records what it would draw and probe. A script
/// with no draw gets one of no vertices, so that both APIs link its program. Throws `Refusal`.
Plan run_script(const Script& script, const std::shared_ptr<const Program>& program);

}  // namespace gsplay::piglit
