#include "glsl/trace/shadow_code.hpp"

#include <algorithm>

namespace gsplay::glsl::checks {
namespace {

constexpr std::uint64_t most_shadow_words = 1024;

bool is_piece(const Spirv& module, Id type) {
    return module.definition(type).op == spv::OpTypeVector || module.length_of(type) == 0;
}

Id scalar_in(const Spirv& module, Id type) {
    const spv::Op op = module.definition(type).op;
    return op == spv::OpTypeVector || op == spv::OpTypeMatrix ? scalar_in(module, module.part_of(type, 0))
                                                              : type;
}

void collect_pieces(const Spirv& module, Id type, std::vector<std::uint32_t>& way, std::vector<Piece>& all) {
    if (is_piece(module, type))
        return all.push_back({way, type, scalar_in(module, type), std::max(module.length_of(type), 1U)});
    for (std::uint32_t i = 0; i < module.length_of(type); ++i) {
        way.push_back(i);
        collect_pieces(module, module.part_of(type, i), way, all);
        way.pop_back();
    }
}

/// More than the most, for a type that can have no shadow.
std::uint64_t shadow_words(const Spirv& module, Id type) {
    const Instruction& found = module.definition(type);
    std::uint64_t words = 0;
    switch (found.op) {
        case spv::OpTypeVoid:
        case spv::OpTypePointer:
        case spv::OpTypeRuntimeArray: return most_shadow_words + 1;
        case spv::OpTypeStruct:
            for (const Id member : found.operands) words += shadow_words(module, member);
            break;
        case spv::OpTypeArray:
            if (!module.constant(found[1])) return most_shadow_words + 1;
            [[fallthrough]];
        case spv::OpTypeVector:
        case spv::OpTypeMatrix: words = module.length_of(type) * shadow_words(module, found[0]); break;
        default: words = 1;
    }
    return std::min(words, most_shadow_words + 1);
}

Id assemble_pieces(Code& code, Id type, const Id*& next) {
    if (is_piece(code.module, type)) return *next++;
    Operands parts;
    for (std::uint32_t i = 0; i < code.module.length_of(type); ++i)
        parts.push_back(assemble_pieces(code, code.module.part_of(type, i), next));
    return code.value(spv::OpCompositeConstruct, type, parts);
}

Operands extraction(Id whole, const Piece& piece) {
    Operands operands{whole};
    for (const std::uint32_t index : piece.indices) operands.push_back(index);
    return operands;
}

}  // namespace

std::vector<Piece> pieces_of(const Spirv& module, Id type) {
    std::vector<Piece> all;
    std::vector<std::uint32_t> way;
    collect_pieces(module, type, way, all);
    return all;
}

bool can_have_shadow(const Spirv& module, Id type) {
    return type != 0 && shadow_words(module, type) <= most_shadow_words;
}

bool is_aggregate(const Spirv& module, Id type) {
    const spv::Op op = module.definition(type).op;
    return op == spv::OpTypeStruct || op == spv::OpTypeArray;
}

bool is_made_of_floats(const Spirv& module, Id type) {
    return type != 0 && module.definition(scalar_in(module, type)).op == spv::OpTypeFloat;
}

std::optional<ValueType> evidence_type(const Spirv& module, Id type) {
    const Instruction& scalar = module.definition(scalar_in(module, type));
    const bool fits = (scalar.op == spv::OpTypeInt && scalar[0] == 32) ||
                      (scalar.op == spv::OpTypeFloat && scalar[0] >= 32);
    return fits ? std::optional(describe(module, type).value) : std::nullopt;
}

Id ShadowCode::words_type(std::uint32_t size) {
    return module.vector_type(module.intern(spv::OpTypeInt, 0, {32, 0}), size);
}

Id ShadowCode::bools_type(std::uint32_t size) {
    return module.vector_type(module.intern(spv::OpTypeBool, 0, {}), size);
}

Id ShadowCode::shadow_type(Id type) {
    const std::uint32_t length = module.length_of(type);
    if (is_piece(module, type)) return words_type(std::max(length, 1U));
    if (module.definition(type).op != spv::OpTypeStruct)
        return module.array_type(shadow_type(module.part_of(type, 0)), length);
    Operands members;
    for (std::uint32_t i = 0; i < length; ++i) members.push_back(shadow_type(module.part_of(type, i)));
    return module.intern(spv::OpTypeStruct, 0, members);
}

Id ShadowCode::word(std::uint32_t number, std::uint32_t size) {
    return constant({.type = words_type(size), .scalar = words_type(), .size = size}, {number});
}

Id ShadowCode::truth(bool holds) {
    return module.intern(holds ? spv::OpConstantTrue : spv::OpConstantFalse, bools_type(), {});
}

Id ShadowCode::constant(const Piece& piece, const Operands& scalar) {
    const Id one = module.intern(spv::OpConstant, piece.scalar, scalar);
    return piece.size == 1 ? one
                           : module.intern(spv::OpConstantComposite, piece.type, Operands(piece.size, one));
}

Id ShadowCode::constant_shadow(Id type, std::uint32_t number) {
    if (is_piece(module, type)) return word(number, std::max(module.length_of(type), 1U));
    Operands parts;
    for (std::uint32_t i = 0; i < module.length_of(type); ++i)
        parts.push_back(constant_shadow(module.part_of(type, i), number));
    return module.intern(spv::OpConstantComposite, shadow_type(type), parts);
}

Id ShadowCode::test(spv::Op op, Id a, Id b, std::uint32_t size) {
    return value(op, bools_type(size), {a, b});
}

Id ShadowCode::is_not(Id condition, std::uint32_t size) {
    return value(spv::OpLogicalNot, bools_type(size), {condition});
}

Id ShadowCode::any(Id conditions, std::uint32_t size) {
    return size == 1 ? conditions : value(spv::OpAny, bools_type(), {conditions});
}

Id ShadowCode::bits_of(Id conditions, std::uint32_t size) {
    Id bits = word(0);
    for (std::uint32_t i = 0; i < size; ++i) {
        const Id holds =
            size == 1 ? conditions : value(spv::OpCompositeExtract, bools_type(), {conditions, i});
        bits = value(spv::OpBitwiseOr, words_type(), {bits, choose(holds, word(1U << i), 0)});
    }
    return bits;
}

Id ShadowCode::spread(Id scalar, Id type, std::uint32_t size) {
    if (size == 1 || scalar == 0) return scalar;
    return value(spv::OpCompositeConstruct, module.vector_type(type, size), Operands(size, scalar));
}

Id ShadowCode::is_non_finite(Id floats, std::uint32_t size) {
    const Id nan = value(spv::OpIsNan, bools_type(size), {floats});
    return either(nan, value(spv::OpIsInf, bools_type(size), {floats}), size);
}

Id ShadowCode::is_undefined(Id shadow, std::uint32_t size) {
    return test(spv::OpUGreaterThanEqual, shadow, word(undefined_bit, size), size);
}

Id ShadowCode::plus_one(Id counter) {
    const Id more = value(spv::OpIAdd, words_type(), {load({counter}), word(1)});
    store({counter}, more);
    return more;
}

Id ShadowCode::choose(Id conditions, Id if_so, Id if_not, std::uint32_t size) {
    if (if_so == if_not) return if_so;
    return value(spv::OpSelect, words_type(size),
                 {conditions, if_so != 0 ? if_so : word(0, size), if_not != 0 ? if_not : word(0, size)});
}

Id ShadowCode::worse(Id a, Id b, std::uint32_t size) {
    if (a == 0 || b == 0 || a == b) return std::max(a, b);
    return choose(test(spv::OpUGreaterThan, a, b, size), a, b, size);
}

Id ShadowCode::worst(Id shadow, Id type) {
    if (shadow == 0) return 0;
    Id found = 0;
    for (const Piece& piece : pieces_of(module, type)) {
        const Id words = shadow_of_piece(shadow, piece);
        for (std::uint32_t i = 0; i < piece.size; ++i)
            found = worse(found,
                          piece.size == 1 ? words : value(spv::OpCompositeExtract, words_type(), {words, i}));
    }
    return found;
}

Id ShadowCode::filled(Id type, Id with) {
    if (with == 0) return 0;
    return assembled(shadow_type(type), type,
                     [&](const Piece& piece) { return spread(with, words_type(), piece.size); });
}

Id ShadowCode::or_sound(Id shadow, Id type) {
    return shadow != 0 ? shadow : module.zero(shadow_type(type));
}

Id ShadowCode::piece_of(Id whole, const Piece& piece) {
    return piece.indices.empty() ? whole
                                 : value(spv::OpCompositeExtract, piece.type, extraction(whole, piece));
}

Id ShadowCode::shadow_of_piece(Id shadow, const Piece& piece) {
    if (shadow == 0 || piece.indices.empty()) return shadow;
    return value(spv::OpCompositeExtract, words_type(piece.size), extraction(shadow, piece));
}

Id ShadowCode::assembled(Id type, Id shape, const std::function<Id(const Piece&)>& make) {
    std::vector<Id> made;
    for (const Piece& piece : pieces_of(module, shape)) {
        const Id one = make(piece);
        made.push_back(one != 0 ? one : word(0, piece.size));
    }
    const Id* next = made.data();
    return assemble_pieces(*this, type, next);
}

}  // namespace gsplay::glsl::checks
