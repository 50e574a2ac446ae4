#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/shader/program.hpp"

/// The names that shaders usually give to things. docs/scenes.md lists them.
namespace gsplay::planning {

enum class Supplied {
    time,
    time_step,
    frame,
    resolution,
    viewport,
    aspect,
    mouse,
    model,
    view,
    projection,
    model_view,
    view_projection,
    model_view_projection,
    normal_matrix,
    eye,
    near_plane,
    far_plane,
    mesh_radius,
};

struct SuppliedName {
    Supplied value;
    /// The name could as well mean something else, so a shader's initialiser wins over it.
    bool ambiguous = false;
};

std::optional<SuppliedName> supplied_named(std::string_view name);
/// The same for a uniform, which may be a block's member.
std::optional<SuppliedName> supplied_for(const Uniform& uniform);
/// Whether the program reads a uniform that stands for the value.
bool takes(const ProgramInterface& program, Supplied value);
/// Its main name, and those of all.
std::string_view supplied_name(Supplied value);
std::vector<std::string_view> supplied_names();

/// In the order of `scene::words::stream`.
enum class Stream { position, normal, texcoord, tangent, bitangent, color };

std::optional<Stream> stream_named(std::string_view input);
/// The stream that a vertex shader's input asks for: by its name, or for the position also by its place.
std::optional<Stream> stream_for(const Varying& input, const StageInterface& stage);

/// A name in lower case, with only its letters and digits.
std::string plain_name(std::string_view name);
/// A plain name without the words that say where it is declared: "aPos", "out_pos" and "u_pos" give "pos".
std::string root_name(std::string_view name);
/// A uniform's name within its block.
std::string_view member_name(const Uniform& uniform);

}  // namespace gsplay::planning
