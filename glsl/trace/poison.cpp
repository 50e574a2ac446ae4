#include "glsl/trace/poison.hpp"

#include <bit>

namespace gsplay::glsl::checks {
namespace {

constexpr std::uint32_t integer_poison = 0x5eadbeef;
/// Shaders use 1e20, 1e30 and more as "very far", so those stay outside.
constexpr double float_poison = 1e28;
constexpr double least_poison = 1e22;
constexpr double most_poison = 2e28;

Id real_constant(ShadowCode& code, const Piece& piece, double number) {
    if (code.module.definition(piece.scalar)[0] == 32)
        return code.constant(piece, {std::bit_cast<std::uint32_t>(static_cast<float>(number))});
    const auto bits = std::bit_cast<std::uint64_t>(number);
    return code.constant(piece, {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)});
}

}  // namespace

Id poison_for(ShadowCode& code, const Piece& piece) {
    if (!evidence_type(code.module, piece.scalar)) return 0;
    return is_made_of_floats(code.module, piece.scalar) ? real_constant(code, piece, float_poison)
                                                        : code.constant(piece, {integer_poison});
}

Id poisoned(ShadowCode& code, Id value, Id shadow, const Piece& piece) {
    const Id poison = shadow != 0 ? poison_for(code, piece) : 0;
    if (poison == 0) return value;
    return code.value(spv::OpSelect, piece.type, {code.is_undefined(shadow, piece.size), poison, value});
}

Id is_poison(ShadowCode& code, Id value, const Piece& piece) {
    if (!is_made_of_floats(code.module, piece.scalar))
        return code.test(spv::OpIEqual, value, poison_for(code, piece), piece.size);
    const Id above =
        code.test(spv::OpFOrdGreaterThan, value, real_constant(code, piece, least_poison), piece.size);
    const Id below =
        code.test(spv::OpFOrdLessThan, value, real_constant(code, piece, most_poison), piece.size);
    return code.both(above, below, piece.size);
}

}  // namespace gsplay::glsl::checks
