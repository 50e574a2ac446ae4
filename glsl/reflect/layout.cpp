#include "glsl/reflect/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "glsl/reflect/resources.hpp"
#include "glsl/spirv/slots.hpp"
#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

/// Where a component stands in its block. They are counted column by column.
std::size_t byte_of(const MemberLayout& member, std::size_t component) {
    const std::size_t size = member.type.scalar == Scalar::real64 ? 8 : 4;
    const std::size_t row = component % member.type.rows;
    const std::size_t column = component / member.type.rows % member.type.columns;
    const std::size_t element = component / member.type.rows / member.type.columns;
    return member.offset + element * member.array_stride +
           (member.row_major ? row * member.matrix_stride + column * size
                             : column * member.matrix_stride + row * size);
}

void write_default(std::uint8_t* at, Scalar scalar, double value) {
    if (scalar == Scalar::real64) {
        std::memcpy(at, &value, sizeof value);
        return;
    }
    const auto word = scalar == Scalar::real ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                             : static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
    std::memcpy(at, &word, sizeof word);
}

class DescriptorCollector {
public:
    DescriptorCollector(const ProgramInterface& interface, Compiled& compiled) : compiled_(compiled) {
        for (const Uniform& uniform : interface.uniforms) uniforms_[uniform.name] = &uniform;
        for (const Sampler& sampler : interface.samplers)
            if (sampler.read) read_samplers_.insert(sampler.name);
    }

    void add(const Spirv& module) {
        const std::vector<Resource> resources = resources_of(module);
        for (const Resource& resource : resources) {
            if (!resource.variable_read) continue;
            if (resource.leaf.opaque == 0) {
                add_member(resource);
            } else {
                add_sampler(module, resource, resources);
            }
        }
    }

    /// After all modules.
    void add(const StorageBlock& block) {
        if (kinds_.contains({block.set, block.binding}))
            refuse("shader-link", block.where,
                   fmt::format("'{}' shares binding {} of set {} with something of another kind", block.name,
                               block.binding, block.set));
        if (std::ranges::none_of(compiled_.storage, [&](const StorageLayout& other) {
                return other.set == block.set && other.binding == block.binding;
            }))
            compiled_.storage.push_back({block.name, block.set, block.binding});
    }

private:
    /// Stages of a port may put anything at a binding, but Vulkan takes one kind of descriptor for each.
    /// A block has no `kind`.
    void claim(const Resource& resource, std::optional<SamplerLayout::Descriptor> kind) {
        if (!resource.push_constant &&
            kinds_.emplace(std::pair(resource.set, resource.binding), kind).first->second != kind)
            refuse("shader-link", {},
                   fmt::format("'{}' shares binding {} of set {} with something of another kind",
                               resource.leaf.name, resource.binding, resource.set));
    }

    BlockLayout& block_of(const Resource& resource) {
        for (BlockLayout& block : compiled_.blocks)
            if (block.push_constant == resource.push_constant && block.set == resource.set &&
                block.binding == resource.binding && block.element == resource.element)
                return block;
        claim(resource, std::nullopt);
        return compiled_.blocks.emplace_back(BlockLayout{resource.block, resource.set, resource.binding,
                                                         resource.element, resource.push_constant});
    }

    void add_member(const Resource& resource) {
        const Leaf& leaf = resource.leaf;
        const Uniform& uniform = *uniforms_.at(leaf.name);
        BlockLayout& block = block_of(resource);
        if (!listed_.emplace(&block - compiled_.blocks.data(), leaf.offset, leaf.name).second) return;
        const bool matrix = leaf.value.columns > 1;
        const MemberLayout& member = block.members.emplace_back(
            MemberLayout{leaf.name, uniform.type, leaf.offset, leaf.array_stride,
                         matrix ? leaf.matrix_stride : 0, matrix && leaf.row_major});

        const std::size_t unit = block.push_constant ? 4 : 16;
        const std::size_t end =
            byte_of(member, member.type.components() - 1) + (member.type.scalar == Scalar::real64 ? 8 : 4);
        if (end > std::size_t{1} << 26)
            refuse("past-limit", {}, fmt::format("block '{}' is over 64 MiB", block.name));
        block.defaults.resize(std::max(block.defaults.size(), (end + unit - 1) / unit * unit));
        for (std::size_t i = 0; i < uniform.initialiser.size(); ++i)
            write_default(&block.defaults.at(byte_of(member, i)), member.type.scalar, uniform.initialiser[i]);
    }

    static SamplerLayout::Descriptor descriptor_of(const Spirv& module, const Resource& resource) {
        using Descriptor = SamplerLayout::Descriptor;
        const std::optional<Sampler> sampler = sampler_of(module, resource);
        if (!sampler) return Descriptor::sampler;
        if (sampler->kind == TextureKind::buffer) return Descriptor::texel_buffer;
        return module.definition(resource.leaf.opaque).op == spv::OpTypeImage ? Descriptor::image
                                                                              : Descriptor::combined;
    }

    /// Every descriptor of an array must be valid, so one that is never read takes the name of one that is. A
    /// separate sampler takes its texture's.
    [[nodiscard]] std::string texture_for(const Spirv& module, const Resource& resource,
                                          const std::vector<Resource>& all) const {
        if (read_samplers_.contains(resource.leaf.name)) return resource.leaf.name;
        std::vector<Id> variables = textures_sampled_with(module, resource.variable);
        variables.push_back(resource.variable);
        std::string any;
        for (const Resource& other : all) {
            if (!read_samplers_.contains(other.leaf.name)) continue;
            if (std::ranges::count(variables, other.variable) > 0) return other.leaf.name;
            if (any.empty()) any = other.leaf.name;
        }
        if (any.empty())
            refuse("shader-link", {},
                   fmt::format("sampler '{}' is used with no texture", resource.leaf.name));
        return any;
    }

    void add_sampler(const Spirv& module, const Resource& resource, const std::vector<Resource>& all) {
        const SamplerLayout layout{texture_for(module, resource, all), resource.set, resource.binding,
                                   resource.element, descriptor_of(module, resource)};
        claim(resource, layout.descriptor);
        if (std::ranges::none_of(compiled_.samplers, [&](const SamplerLayout& other) {
                return other.set == layout.set && other.binding == layout.binding &&
                       other.element == layout.element;
            }))
            compiled_.samplers.push_back(layout);
    }

    Compiled& compiled_;
    std::map<std::string, const Uniform*> uniforms_;
    std::set<std::string> read_samplers_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::optional<SamplerLayout::Descriptor>> kinds_;
    std::set<std::tuple<std::ptrdiff_t, std::uint32_t, std::string>> listed_;
};

int components_of(const std::vector<Slot>& slots) {
    std::uint32_t sum = 0;
    for (const Slot& slot : slots) sum += slot.vertex_type().words();
    // Locations have a limit too, a quarter of that on components.
    const std::uint32_t locations = locations_used(slots);
    return static_cast<int>(locations > limits::sure_components / 4 ? std::max(sum, locations * 4) : sum);
}

std::vector<LocationLayout> locations_of(const std::vector<Slot>& slots) {
    std::vector<LocationLayout> list;
    for (const Slot& slot : slots) {
        if (!slot.location || !slot.used()) continue;
        std::uint32_t location = *slot.location;
        for (const Leaf& leaf : slot.leaves()) {
            list.push_back({leaf.name, leaf.value, location});
            location += Type{.value = leaf.value}.locations() * leaf.value.elements();
        }
    }
    std::ranges::stable_sort(list, {}, &LocationLayout::location);
    return list;
}

}  // namespace

Compiled layout_of(const Units& units, const ProgramInterface& interface) {
    Compiled compiled;
    DescriptorCollector descriptors(interface, compiled);
    std::set<spv::Capability> capabilities;
    for (const Unit& unit : units) {
        in_file(unit.text->files[0], [&] {
            const std::vector<Slot> inputs = slots_of(unit.module, spv::StorageClassInput);
            const std::vector<Slot> outputs = slots_of(unit.module, spv::StorageClassOutput);
            compiled.modules.push_back({unit.stage, unit.module.words(), unit.module.entry.name,
                                        components_of(inputs), components_of(outputs),
                                        unit.module.mode_number(spv::ExecutionModeOutputVertices)});
            descriptors.add(unit.module);
            capabilities.insert(unit.module.capabilities.begin(), unit.module.capabilities.end());
            if (unit.stage == Stage::vertex) compiled.inputs = locations_of(inputs);
            if (unit.stage != Stage::fragment) return;
            compiled.outputs = locations_of(outputs);
            compiled.has_flat_varyings = std::ranges::any_of(inputs, [](const Slot& slot) {
                return slot.read && !slot.built_in && slot.has(spv::DecorationFlat);
            });
        });
    }
    for (const StorageBlock& block : interface.storage)
        if (block.read) descriptors.add(block);
    compiled.capabilities.assign(capabilities.begin(), capabilities.end());
    return compiled;
}

}  // namespace gsplay::glsl
