#include "glsl/spirv/types.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

Scalar scalar_of(const Instruction& type) {
    if (type.op == spv::OpTypeBool) return Scalar::boolean;
    if (type.op == spv::OpTypeFloat && type[0] == 64) return Scalar::real64;
    if (type[0] != 32)
        refuse("shader-unsupported", {},
               fmt::format("{}-bit {} are not supported in uniforms, inputs and outputs", type[0],
                           type.op == spv::OpTypeInt ? "integers" : "floats"));
    if (type.op == spv::OpTypeFloat) return Scalar::real;
    return type[1] != 0 ? Scalar::integer : Scalar::unsigned_integer;
}

class TypeReader {
public:
    explicit TypeReader(const Spirv& module) : module_(module) {}

    Type read(Id id, std::size_t depth) {
        if (++nodes_ > limits::members || depth > limits::nesting)
            refuse("past-limit", {}, "a struct has too many members, or is nested too deeply");
        const Instruction& found = module_.definition(id);
        Type type{.id = id};
        switch (found.op) {
            case spv::OpTypeBool:
            case spv::OpTypeInt:
            case spv::OpTypeFloat: type.value.scalar = scalar_of(found); break;
            case spv::OpTypeVector:
            case spv::OpTypeMatrix:
                type.value = read(found[0], depth + 1).value;
                (found.op == spv::OpTypeVector ? type.value.rows : type.value.columns) =
                    static_cast<int>(found[1]);
                break;
            case spv::OpTypeImage:
            case spv::OpTypeSampler:
            case spv::OpTypeSampledImage: type.kind = Type::Kind::opaque; break;
            case spv::OpTypeArray: read_array(type, depth); break;
            case spv::OpTypeStruct: read_struct(type, depth); break;
            default: refuse("shader-unsupported", {}, "arrays with no size and pointers are not supported");
        }
        return type;
    }

private:
    static void check_size(std::uint64_t words) {
        if (words > limits::components)
            refuse("past-limit", {},
                   fmt::format("a variable has more than {} components", limits::components));
    }

    void read_array(Type& type, std::size_t depth) {
        type.kind = Type::Kind::array;
        type.length = module_.length_of(type.id);
        type.stride = module_.decoration(type.id, spv::DecorationArrayStride).value_or(0);
        type.parts.push_back(read(module_.part_of(type.id, 0), depth + 1));
        check_size(std::uint64_t{type.length} * std::max(type.parts[0].words(), 1U));
    }

    void read_struct(Type& type, std::size_t depth) {
        type.kind = Type::Kind::structure;
        type.name = module_.name(type.id);
        std::uint64_t words = 0;
        for (int i = 0; i < static_cast<int>(module_.length_of(type.id)); ++i) {
            Type member = read(module_.part_of(type.id, i), depth + 1);
            member.field = module_.name(type.id, i);
            const auto offset = module_.decoration(type.id, spv::DecorationOffset, i);
            // Stages may declare different parts of one block, so with no name it is the offset that tells.
            if (member.field.empty())
                member.field = offset ? fmt::format("offset{}", *offset) : fmt::format("member{}", i);
            member.offset = offset.value_or(0);
            member.matrix_stride = module_.decoration(type.id, spv::DecorationMatrixStride, i).value_or(0);
            member.row_major = module_.decoration(type.id, spv::DecorationRowMajor, i).has_value();
            check_size(words += member.words());
            type.parts.push_back(std::move(member));
        }
    }

    const Spirv& module_;
    std::size_t nodes_ = 0;
};

void collect_leaves(const Type& type, Leaf leaf, std::vector<Leaf>& leaves) {
    if (leaves.size() > limits::members)
        refuse("past-limit", {},
               fmt::format("'{}' is one of more than {} members", leaf.name, limits::members));
    if (type.kind == Type::Kind::structure) {
        for (std::uint32_t i = 0; i < type.parts.size(); ++i) {
            const Type& part = type.parts[i];
            Leaf member = leaf;
            member.name += (leaf.name.empty() ? "" : ".") + part.field;
            member.member_of = type.name + "." + part.field;
            member.indices.push_back(i);
            member.offset += part.offset;
            member.matrix_stride = part.matrix_stride;
            member.row_major = part.row_major;
            collect_leaves(part, std::move(member), leaves);
        }
    } else if (type.kind == Type::Kind::array && type.parts[0].kind != Type::Kind::value) {
        for (std::uint32_t i = 0; i < type.length; ++i) {
            Leaf element = leaf;
            element.name += fmt::format("[{}]", i);
            element.indices.push_back(i);
            element.element = leaf.element * type.length + i;
            element.offset += i * type.stride;
            collect_leaves(type.parts[0], std::move(element), leaves);
        }
    } else {
        leaf.value = type.innermost().value;
        leaf.value.array_size = static_cast<int>(type.length);
        leaf.array_stride = type.stride;
        if (type.kind == Type::Kind::opaque) leaf.opaque = type.id;
        leaves.push_back(std::move(leaf));
    }
}

}  // namespace

bool Type::contains(Kind wanted) const {
    return kind == wanted ||
           std::ranges::any_of(parts, [&](const Type& part) { return part.contains(wanted); });
}

std::uint32_t Type::words() const {
    if (kind == Kind::array) return length * parts[0].words();
    std::uint32_t sum = kind == Kind::structure ? 0 : value.words();
    for (const Type& part : parts) sum += part.words();
    return sum;
}

std::uint32_t Type::locations() const {
    if (kind == Kind::array) return length * parts[0].locations();
    if (kind != Kind::structure)
        return value.columns * (value.scalar == Scalar::real64 && value.rows > 2 ? 2 : 1);
    std::uint32_t sum = 0;
    for (const Type& part : parts) sum += part.locations();
    return sum;
}

Type describe(const Spirv& module, Id type) {
    return TypeReader(module).read(type, 0);
}

Type innermost_type(const Spirv& module, Id variable) {
    return describe(module, module.type_in(variable)).innermost();
}

bool same_shape(const Type& a, const Type& b) {
    return a.kind == b.kind && a.value == b.value && a.length == b.length &&
           std::ranges::equal(a.parts, b.parts, same_shape);
}

std::string spelling(const Type& type) {
    const Type& base = type.innermost();
    std::string text = base.kind == Type::Kind::value ? name_of(base.value) : base.name;
    if (base.kind == Type::Kind::opaque) text = "sampler";
    for (const Type* array = &type; array != &base; array = array->parts.data())
        text += fmt::format("[{}]", array->length);
    return text;
}

std::vector<Leaf> leaves_of(const Type& type, const std::string& name) {
    std::vector<Leaf> leaves;
    collect_leaves(type, {name}, leaves);
    return leaves;
}

}  // namespace gsplay::glsl
