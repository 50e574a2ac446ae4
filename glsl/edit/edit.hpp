#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/plan/via.hpp"
#include "glsl/compiler.hpp"

/// Turns the user's OpenGL GLSL into Vulkan GLSL by editing its text, as a person would.
namespace gsplay::glsl::edit {

/// How an engine with plain Vulkan state gets its pictures the right way up. `none` keeps OpenGL's row order.
enum class Flip : std::uint8_t { none, viewport, shader };

/// All of a draw that its edited shaders depend on.
struct Wishes {
    /// Its conventions are those that the engine follows, and it has no arithmetic or workarounds.
    Options options{};
    /// The shaders make up for the conventions that the engine lacks.
    bool plain = false;
    Flip flip = Flip::none;                    ///< Of this draw's target.
    std::set<std::string> flipped_samplers{};  ///< Those that read a target with its top row first.
    bool last_vertex_provokes = true;
    bool rasterises = true;
    bool z_is_from_zero = false;  ///< The original clips z as Vulkan does.
    /// Whether the target's size can come from a uniform. Otherwise it is `Options::target_height`.
    bool size_is_supplied = true;
    std::map<Stage, std::string> decompiled{};  ///< Stages whose text is not to be used, and why.

    // For a geometry shader that is to run with no geometry stage.
    Via via = Via::geometry;
    bool layered = false;
    std::set<std::string> instance_inputs{};
    std::map<std::string, std::string> constant_inputs{};  ///< As the arguments of a constructor.

    bool operator==(const Wishes&) const = default;
};

struct EditedFile {
    std::filesystem::path original{};
    std::string before{};  ///< As it was saved.
    std::string text{};
    std::map<std::string, std::size_t> includes{};  ///< The stage's file for each name in an `#include`.
};

/// How shaders that stand in for a geometry stage are drawn. Primitives are those that the original takes.
struct DrawCall {
    Primitive primitive = Primitive::triangles;  ///< What comes out.
    std::uint32_t vertices_per_primitive = 0;
    std::uint32_t primitives_per_workgroup = 0;
    std::map<std::string, std::string> storage{};  ///< What fills each storage block, as a scene says it.
    std::map<std::string, std::uint32_t>
        room{};  ///< The elements for each primitive of those that are written.
};

struct EditedStage {
    Stage stage = Stage::vertex;
    std::vector<EditedFile> files{};  ///< The main one first.
    std::string decompiled{};         ///< Why, where it is.
    std::optional<DrawCall> call{};
};

/// The bytes of one of the user's files. None for a shader that is no file of its own.
using ReadFile = std::function<std::optional<std::string>(const std::filesystem::path&)>;

/// Each stage compiles. A program that is a port already stays as it is. Throws `Refusal`.
std::vector<EditedStage> edit_program(const ProgramSource& source, Wishes wishes, const ReadFile& read);

/// The file's text with other names in its `#include`s. `name` gets the index of each included file.
std::string with_includes_named(const EditedFile& file, const std::function<std::string(std::size_t)>& name);

/// The stage as one text, with its includes in place.
std::string whole_text(const EditedStage& stage);

}  // namespace gsplay::glsl::edit
