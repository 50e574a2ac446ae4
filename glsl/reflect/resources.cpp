#include "glsl/reflect/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "glsl/reflect/storage.hpp"
#include "glsl/spirv/code.hpp"
#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

constexpr std::string_view member_mark = "_DOT_";
constexpr std::string_view elements_mark = "_OF";

/// Undoes `with_member` and `with_elements` for one element. Nothing if the name is not of their making.
std::optional<std::string> original_name(std::string name, std::uint32_t element, std::uint32_t elements) {
    const std::string given = name;
    for (std::size_t at = 0; (at = name.find(member_mark, at)) != std::string::npos;)
        name.replace(at, member_mark.size(), ".");
    std::uint32_t product = 1;
    for (std::size_t at = name.size();
         at > 0 && (at = name.rfind(elements_mark, at - 1)) != std::string::npos;) {
        std::uint32_t length = 0;
        const char* end =
            std::from_chars(&name[at + elements_mark.size()], name.data() + name.size(), length).ptr;
        if (length == 0) continue;
        name.replace(at, end - &name[at], fmt::format("[{}]", element % length));
        element /= length;
        product *= length;
    }
    if (name == given || product != elements) return std::nullopt;
    return name;
}

std::string made_up_name(const Resource& resource) {
    return resource.push_constant ? "push_constants"
                                  : fmt::format("set{}_binding{}", resource.set, resource.binding);
}

void add_loose_resources(const Spirv& module, const Type& type, Resource resource,
                         std::vector<Resource>& list) {
    std::string name = module.name(resource.variable);
    if (name.empty()) name = made_up_name(resource);
    resource.declared_as = name;
    for (Leaf& leaf : leaves_of(type, name)) {
        if (leaf.opaque != 0 && type.innermost().kind == Type::Kind::opaque)
            leaf.name = original_name(name, leaf.element, std::max(type.length, 1U)).value_or(leaf.name);
        resource.element = leaf.element;
        resource.leaf = std::move(leaf);
        list.push_back(resource);
    }
}

void add_block_resources(const Spirv& module, const Type& type, Resource resource,
                         std::vector<Resource>& list) {
    const Type& block = type.innermost();
    const std::string name = block.name.empty() ? made_up_name(resource) : block.name;
    resource.instance = block.name.empty() ? name : module.name(resource.variable);
    resource.declared_as = name;

    Type elements = type;
    Type* inner = &elements;
    while (inner->kind == Type::Kind::array) inner = inner->parts.data();
    *inner = {Type::Kind::opaque};
    for (const Leaf& element : leaves_of(elements, name)) {
        resource.block = element.name;
        resource.element = element.element;
        for (Leaf& leaf : leaves_of(block, resource.instance.empty() ? "" : element.name)) {
            leaf.indices.insert(leaf.indices.begin(), element.indices.begin(), element.indices.end());
            resource.leaf = std::move(leaf);
            list.push_back(resource);
        }
        if (list.size() > limits::members) return;
    }
}

const Instruction& image_type_in(const Spirv& module, Id type) {
    const Instruction& found = module.definition(type);
    return found.op == spv::OpTypeSampledImage ? module.definition(found[0]) : found;
}

TextureKind texture_kind_of(const Instruction& image) {
    const bool arrayed = image[3] != 0;
    switch (image[1]) {
        case spv::Dim1D: return arrayed ? TextureKind::d1_array : TextureKind::d1;
        case spv::Dim3D: return TextureKind::d3;
        case spv::DimCube: return arrayed ? TextureKind::cube_array : TextureKind::cube;
        case spv::DimRect: return TextureKind::rectangle;
        case spv::DimBuffer: return TextureKind::buffer;
        default: return arrayed ? TextureKind::d2_array : TextureKind::d2;
    }
}

/// A port's `sampler2D(texture, sampler)`.
struct Pairing {
    Id texture = 0;
    Id sampler = 0;
    bool shadow = false;
};

std::vector<Pairing> pairings_of(const Spirv& module) {
    const Pointers pointers = trace_pointers(module);
    std::map<Id, Id> loaded_from;
    std::vector<Pairing> pairings;
    for (const Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (each.op == spv::OpLoad && pointers.contains(each[0]))
                loaded_from[each.id] = pointers.at(each[0]).variable;
            if (each.op == spv::OpSampledImage)
                pairings.push_back(
                    {loaded_from[each[0]], loaded_from[each[1]], image_type_in(module, each.type)[2] == 1});
        }
    }
    return pairings;
}

void append_constant(const Spirv& module, const Instruction& constant, std::vector<double>& values) {
    if (constant.op == spv::OpConstantComposite) {
        for (const Id part : constant.operands) append_constant(module, module.definition(part), values);
        return;
    }
    const Instruction& type = module.definition(constant.type);
    if (type.op == spv::OpTypeBool) return values.push_back(constant.op == spv::OpConstantTrue ? 1 : 0);
    if (type.op == spv::OpTypeInt && type[1] != 0)
        return values.push_back(static_cast<std::int32_t>(constant[0]));
    if (type.op == spv::OpTypeInt) return values.push_back(constant[0]);
    if (type[0] == 32) return values.push_back(std::bit_cast<float>(constant[0]));
    values.push_back(std::bit_cast<double>(std::uint64_t{constant[1]} << 32 | constant[0]));
}

}  // namespace

std::vector<Resource> resources_of(const Spirv& module) {
    std::vector<Resource> list;
    for (const auto& variable : module.variables) {
        const Id id = variable.first;
        if (is_storage_block(module, id)) continue;
        const spv::StorageClass storage = module.storage_of(id);
        const Resource start{.variable = id,
                             .set = module.decoration(id, spv::DecorationDescriptorSet).value_or(0),
                             .binding = module.decoration(id, spv::DecorationBinding).value_or(0),
                             .push_constant = storage == spv::StorageClassPushConstant};
        if (storage == spv::StorageClassUniformConstant)
            add_loose_resources(module, describe(module, module.type_in(id)), start, list);
        if (storage == spv::StorageClassUniform || start.push_constant)
            add_block_resources(module, describe(module, module.type_in(id)), start, list);
        if (list.size() > limits::members)
            refuse("past-limit", {}, fmt::format("the shader has more than {} uniforms", limits::members));
    }
    const Usage usage(module);
    for (Resource& resource : list) {
        resource.read = usage.reads(resource.variable, resource.leaf.indices);
        resource.variable_read = usage.reads(resource.variable);
    }
    return list;
}

std::optional<Sampler> sampler_of(const Spirv& module, const Resource& resource) {
    const Instruction& image = image_type_in(module, resource.leaf.opaque);
    if (image.op != spv::OpTypeImage) return std::nullopt;
    Sampler sampler{.name = resource.leaf.name,
                    .kind = texture_kind_of(image),
                    .scalar = describe(module, image[0]).value.scalar,
                    .shadow = image[2] == 1,
                    .multisampled = image[4] != 0,
                    .read = resource.read};
    if (image.id == resource.leaf.opaque)
        for (const Pairing& pairing : pairings_of(module))
            sampler.shadow |= pairing.texture == resource.variable && pairing.shadow;
    return sampler;
}

std::vector<Id> textures_sampled_with(const Spirv& module, Id sampler) {
    std::vector<Id> textures;
    for (const Pairing& pairing : pairings_of(module))
        if (pairing.sampler == sampler) textures.push_back(pairing.texture);
    return textures;
}

std::vector<double> initialiser_of(const Spirv& module, const Resource& resource) {
    const Instruction& variable = module.variables.at(resource.variable);
    if (variable.operands.size() < 2) return {};
    Id constant = variable[1];
    for (const std::uint32_t index : resource.leaf.indices) constant = module.definition(constant)[index];
    std::vector<double> values;
    append_constant(module, module.definition(constant), values);
    return values;
}

std::string with_member(const std::string& name, const std::string& member) {
    return fmt::format("{}{}{}", name, member_mark, member);
}

std::string with_elements(const std::string& name, std::uint32_t length) {
    return fmt::format("{}{}{}", name, elements_mark, length);
}

}  // namespace gsplay::glsl
