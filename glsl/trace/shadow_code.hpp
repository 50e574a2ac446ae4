#pragma once

#include <optional>

#include "glsl/spirv/code.hpp"
#include "glsl/spirv/types.hpp"

// A value's *shadow* has its shape, with a word for each component: 0 where that is sound, and otherwise the
// place of the site where it went wrong. Of two words the larger is the worse. The id 0 stands for a shadow
// that is all sound.
namespace gsplay::glsl::checks {

/// Set in the word of an undefined value, which taints all that is made from it. A NaN or an infinity is
/// followed only for as long as it stays one.
inline constexpr std::uint32_t undefined_bit = 1U << 30;
/// The word of what was never written, until a line reads it and so becomes its site.
inline constexpr std::uint32_t never_written = 0xffffffff;

/// A scalar or a vector within a value.
struct Piece {
    std::vector<std::uint32_t> indices{};
    Id type = 0;
    Id scalar = 0;
    std::uint32_t size = 1;
};
std::vector<Piece> pieces_of(const Spirv& module, Id type);

/// False for pointers, for nothing, and for what is too large to follow.
bool can_have_shadow(const Spirv& module, Id type);
bool is_aggregate(const Spirv& module, Id type);
/// A scalar, vector or matrix of floats or doubles.
bool is_made_of_floats(const Spirv& module, Id type);
/// None for a type that evidence cannot hold.
std::optional<ValueType> evidence_type(const Spirv& module, Id type);

/// Adds no block. `size` is the number of components of the operands.
struct ShadowCode : Code {
    Id words_type(std::uint32_t size = 1);
    Id bools_type(std::uint32_t size = 1);
    Id shadow_type(Id type);
    Id word(std::uint32_t number, std::uint32_t size = 1);
    Id truth(bool holds);
    /// A constant with the same scalar in all of a piece's components.
    Id constant(const Piece& piece, const Operands& scalar);
    Id constant_shadow(Id type, std::uint32_t number);

    Id test(spv::Op op, Id a, Id b, std::uint32_t size = 1);
    Id both(Id a, Id b, std::uint32_t size = 1) { return test(spv::OpLogicalAnd, a, b, size); }
    Id either(Id a, Id b, std::uint32_t size = 1) { return test(spv::OpLogicalOr, a, b, size); }
    Id is_not(Id condition, std::uint32_t size = 1);
    Id any(Id conditions, std::uint32_t size);
    /// A word with a bit for each condition that holds.
    Id bits_of(Id conditions, std::uint32_t size);
    Id spread(Id scalar, Id type, std::uint32_t size);
    Id is_non_finite(Id floats, std::uint32_t size);
    Id is_undefined(Id shadow, std::uint32_t size);
    Id plus_one(Id counter);

    Id choose(Id conditions, Id if_so, Id if_not, std::uint32_t size = 1);
    Id worse(Id a, Id b, std::uint32_t size = 1);
    /// The worst of all the words in the shadow of a value of this type.
    Id worst(Id shadow, Id type);
    Id filled(Id type, Id with);
    /// The shadow itself, or a constant where its id is 0.
    Id or_sound(Id shadow, Id type);

    Id piece_of(Id whole, const Piece& piece);
    Id shadow_of_piece(Id shadow, const Piece& piece);
    /// Puts together a value or a shadow of this type, from what `make` gives for each piece of `shape`.
    Id assembled(Id type, Id shape, const std::function<Id(const Piece&)>& make);
};

}  // namespace gsplay::glsl::checks
