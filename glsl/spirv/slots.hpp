#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glsl/spirv/code.hpp"
#include "glsl/spirv/types.hpp"

namespace gsplay::glsl {

/// One input or output as GLSL declares it: a variable, or a member of an interface block.
struct Slot {
    Id variable = 0;
    int member = no_member;
    std::string name{};
    std::string block{};
    std::string instance{};
    Type type{};
    std::uint32_t vertices = 0;           ///< The length of the per-vertex array around it, or 0.
    std::vector<std::uint32_t> blocks{};  ///< The lengths of an array of blocks.
    std::optional<spv::BuiltIn> built_in{};
    std::optional<std::uint32_t> location{};
    std::uint32_t component = 0;
    std::vector<spv::Decoration> qualifiers{};  ///< Of interpolation, and `patch` and `invariant`.
    bool read = false;
    bool written = false;

    [[nodiscard]] bool has(spv::Decoration qualifier) const;
    [[nodiscard]] bool used() const { return read || written; }
    /// Also true of `gl_FragColor` and `gl_FragData`, which SPIR-V does not know.
    [[nodiscard]] bool predefined() const { return built_in || name.starts_with("gl_"); }
    /// Its type with the array of blocks around it: all that one vertex has.
    [[nodiscard]] Type vertex_type() const;
    /// Named as in `Varying::name`. Their indices go into `vertex_type`.
    [[nodiscard]] std::vector<Leaf> leaves() const;
    /// Whether a path leads into this slot.
    [[nodiscard]] bool holds(const Spirv& module, const Path& path) const;
    /// The path to a part of it. The indices are the vertex, if it has several, then those into
    /// `vertex_type`.
    [[nodiscard]] Path path(Code& code, std::vector<std::uint32_t> indices = {}) const;
};

/// GLSL's name for a built-in output of a vertex, which stripped SPIR-V lacks. Empty for any other.
std::string output_name(spv::BuiltIn which);

/// Every combination of indices into arrays of these lengths.
std::vector<std::vector<std::uint32_t>> all_indices(const std::vector<std::uint32_t>& lengths);

/// The entry point's inputs or outputs.
std::vector<Slot> slots_of(const Spirv& module, spv::StorageClass storage);
std::optional<Slot> find_built_in(const Spirv& module, spv::StorageClass storage, spv::BuiltIn which);

/// Has the shader's code use a new private variable in place of a slot, and returns that variable. It has the
/// slot's arrays around the slot's type, and starts as zero.
Id make_private(Spirv& module, const Slot& slot, const std::string& name);

/// Has the shader write a private variable, which is copied to the output whenever outputs are taken.
void write_through_copy(Spirv& module, const Slot& output);

/// One past the highest location in use.
std::uint32_t locations_used(const std::vector<Slot>& slots);

}  // namespace gsplay::glsl
