#pragma once

#include <string>
#include <vector>

#include "common/shader/program.hpp"
#include "glsl/spirv/module.hpp"

namespace gsplay::glsl {

/// A type as a tree, which can be compared between modules.
struct Type {
    /// A value is a scalar, vector or matrix. Opaque types are images and samplers, apart or combined.
    enum class Kind { value, opaque, array, structure } kind = Kind::value;
    Id id = 0;
    ValueType value{};
    std::uint32_t length = 0;   ///< Of an array.
    std::uint32_t stride = 0;   ///< Of an array in a block.
    std::string name{};         ///< Of a struct.
    std::vector<Type> parts{};  ///< A struct's members, or an array's one element.

    // As a member of a struct.
    std::string field{};
    std::uint32_t offset = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;

    /// What is left without the arrays around it.
    [[nodiscard]] const Type& innermost() const { return kind == Kind::array ? parts[0].innermost() : *this; }
    [[nodiscard]] bool contains(Kind wanted) const;
    [[nodiscard]] std::uint32_t words() const;
    /// How many locations it takes as an input or output.
    [[nodiscard]] std::uint32_t locations() const;
};

/// Throws `Refusal` for a type that is too large, or that OpenGL has no way to feed.
Type describe(const Spirv& module, Id type);
/// That of a global variable, without the arrays around it.
Type innermost_type(const Spirv& module, Id variable);
/// The same values in the same places, whatever the names.
bool same_shape(const Type& a, const Type& b);
/// As GLSL spells it.
std::string spelling(const Type& type);

/// What OpenGL's interface queries list: a value, an innermost array of values, or one sampler.
struct Leaf {
    std::string name;
    ValueType value{};
    Id opaque = 0;                         ///< The type, where it is no value.
    std::vector<std::uint32_t> indices{};  ///< The way to it from the variable.
    std::uint32_t element = 0;             ///< Its number among the elements of the arrays around it.
    std::string member_of{};               ///< "Lamp.hue" for the member `hue` of a struct or block `Lamp`.
    std::uint32_t offset = 0;
    std::uint32_t array_stride = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;
};

/// With an empty name, a struct's members go by their own names.
std::vector<Leaf> leaves_of(const Type& type, const std::string& name);

}  // namespace gsplay::glsl
