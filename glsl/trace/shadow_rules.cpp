#include "glsl/trace/shadow_rules.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace gsplay::glsl::checks {
namespace {

/// Whether one component of the result may depend on other components of an operand.
bool mixes_components(const Instruction& each) {
    if (each.op == spv::OpMatrixTimesVector || each.op == spv::OpVectorTimesMatrix ||
        (each.op >= spv::OpSampledImage && each.op <= spv::OpImageQuerySamples))
        return true;
    constexpr std::array geometric{GLSLstd450Cross, GLSLstd450Normalize, GLSLstd450FaceForward,
                                   GLSLstd450Reflect, GLSLstd450Refract};
    return std::ranges::any_of(geometric, [&](GLSLstd450 which) { return calls_standard(each, which); });
}

/// Another operand, and the value at which it makes this one count for nothing.
struct Weight {
    Id operand = 0;
    bool at_one = false;
};

Weight weight_of(const Instruction& each, std::size_t operand) {
    switch (each.op) {
        case spv::OpFMul:
        case spv::OpIMul:
        case spv::OpBitwiseAnd:
        case spv::OpLogicalAnd: return {each[1 - operand]};
        case spv::OpLogicalOr: return {each[1 - operand], true};
        case spv::OpVectorTimesScalar:
        case spv::OpMatrixTimesScalar: return {operand == 0 ? each[1] : 0};
        default: break;
    }
    return calls_standard(each, GLSLstd450FMix) && operand < 4 ? Weight{each[4], operand == 2} : Weight{};
}

}  // namespace

bool may_wash(const Instruction& instruction) {
    return instruction.op == spv::OpExtInst || !risky_operation(instruction).empty();
}

Id ValueShadows::of(Id value) const {
    const auto found = shadows_.find(value);
    return found == shadows_.end() ? 0 : found->second;
}

Id ValueShadows::inherited(ShadowCode& code, const Instruction& each) const {
    bool any = false;
    for (std::size_t i = 0; i < each.operands.size(); ++i)
        any = any || (!is_literal_operand(each, i) && of(each[i]) != 0);
    if (!any) return 0;
    switch (each.op) {
        case spv::OpCopyObject:
        case spv::OpCopyLogical: return of(each[0]);
        case spv::OpCompositeConstruct:
        case spv::OpCompositeExtract:
        case spv::OpCompositeInsert:
        case spv::OpVectorShuffle: return rearranged(code, each);
        case spv::OpSelect: return selected(code, each);
        default: return computed(code, each);
    }
}

Id ValueShadows::rearranged(ShadowCode& code, const Instruction& each) const {
    Operands operands = each.operands;
    for (std::size_t i = 0; i < operands.size(); ++i)
        if (!is_literal_operand(each, i)) operands[i] = code.or_sound(of(each[i]), type_of(each[i]));
    return code.value(each.op, code.shadow_type(each.type), operands);
}

Id ValueShadows::selected(ShadowCode& code, const Instruction& select) const {
    const bool one_condition = code.module.length_of(type_of(select[0])) == 0;
    return code.assembled(code.shadow_type(select.type), select.type, [&](const Piece& piece) {
        const std::uint32_t copies = one_condition ? piece.size : 1;
        const Id conditions = code.spread(select[0], code.bools_type(), copies);
        const Id if_so = code.shadow_of_piece(of(select[1]), piece);
        const Id chosen =
            code.choose(conditions, if_so, code.shadow_of_piece(of(select[2]), piece), piece.size);
        return code.worse(chosen, code.spread(of(select[0]), code.words_type(), copies), piece.size);
    });
}

Id ValueShadows::computed(ShadowCode& code, const Instruction& each) const {
    const std::vector<Piece> pieces = pieces_of(code.module, each.type);
    const bool is_one_piece = pieces.size() == 1 && pieces[0].indices.empty();
    const std::uint32_t size = is_one_piece ? pieces[0].size : 1;
    const bool holds_floats = is_made_of_floats(code.module, each.type);
    Id shadow = 0;
    for (std::size_t i = 0; i < each.operands.size(); ++i) {
        if (is_literal_operand(each, i) || of(each[i]) == 0 || facts_.pointers.contains(each[i])) continue;
        if (!holds_floats && !taint_.has(each[i], Taint::undefined)) continue;
        const Id type = type_of(each[i]);
        const bool in_step = size > 1 && !mixes_components(each) && code.module.length_of(type) == size &&
                             code.module.definition(type).op == spv::OpTypeVector;
        Id given =
            in_step ? of(each[i]) : code.spread(code.worst(of(each[i]), type), code.words_type(), size);
        if (!holds_floats && taint_.has(each[i], Taint::non_finite))
            given = code.choose(code.is_undefined(given, size), given, 0, size);
        if (taint_.has(each[i], Taint::undefined)) given = unless_weightless(code, each, i, given);
        shadow = code.worse(shadow, given, size);
    }
    return is_one_piece ? shadow : code.filled(each.type, shadow);
}

Id ValueShadows::unless_weightless(ShadowCode& code, const Instruction& each, std::size_t operand,
                                   Id shadow) const {
    const Weight weight = weight_of(each, operand);
    if (weight.operand == 0) return shadow;
    const Piece piece = pieces_of(code.module, type_of(weight.operand)).at(0);
    Id nothing = 0;
    if (piece.scalar == code.bools_type()) {
        nothing = weight.at_one ? weight.operand : code.is_not(weight.operand, piece.size);
    } else if (weight.at_one) {
        if (piece.scalar != code.module.float_type()) return shadow;
        const Operands one = code.module.definition(code.module.float_constant(1)).operands;
        nothing = code.test(spv::OpFOrdEqual, weight.operand, code.constant(piece, one), piece.size);
    } else {
        nothing = code.test(is_made_of_floats(code.module, piece.scalar) ? spv::OpFOrdEqual : spv::OpIEqual,
                            weight.operand, code.module.zero(piece.type), piece.size);
    }
    if (const Id doubt = of(weight.operand))
        nothing = code.both(nothing, code.test(spv::OpIEqual, doubt, code.word(0, piece.size), piece.size),
                            piece.size);
    const std::uint32_t size =
        each.op == spv::OpVectorTimesScalar ? code.module.length_of(each.type) : piece.size;
    if (size != piece.size) nothing = code.spread(nothing, code.bools_type(), size);
    return code.choose(code.both(nothing, code.is_undefined(shadow, size), size), 0, shadow, size);
}

}  // namespace gsplay::glsl::checks
