#include "tools/port/program_layout.hpp"

#include <algorithm>

#include "common/plan/frame.hpp"
#include "tools/port/pipeline_state.hpp"

namespace gsplay::port {
namespace {

/// A block has no initialisers, so this is the original's.
std::vector<std::uint32_t> default_of(const ProgramInterface& original, const glsl::MemberLayout& member) {
    const auto uniform = std::ranges::find(original.uniforms, member.name, &Uniform::name);
    std::vector<double> values =
        uniform != original.uniforms.end() ? uniform->initialiser : std::vector<double>();
    values.resize(member.type.components());
    return to_words(member.type.scalar, values);
}

Json members_json(const glsl::BlockLayout& block, const ProgramInterface& original, Resources& resources) {
    Json members = Json::array();
    for (const glsl::MemberLayout& member : block.members) {
        Json json{{"name", member.name}, {"type", name_of(member.type)}, {"offset", member.offset}};
        if (member.type.array_size > 0) json["array_stride"] = member.array_stride;
        if (member.type.columns > 1)
            json.update({{"matrix_stride", member.matrix_stride}, {"row_major", member.row_major}});
        json["default"] =
            value_json(member.name + " default", member.type, default_of(original, member).data(), resources);
        members.push_back(std::move(json));
    }
    return {{"size", block.defaults.size()}, {"uniforms", std::move(members)}};
}

Json binding_json(const auto& resource, std::uint32_t element, const vulkan::SetBindings& sets) {
    const vk::DescriptorSetLayoutBinding& binding =
        *std::ranges::find(sets[resource.set], resource.binding, &vk::DescriptorSetLayoutBinding::binding);
    return {{"name", resource.name},
            {"set", resource.set},
            {"binding", resource.binding},
            {"element", element},
            {"type", constant("VK_DESCRIPTOR_TYPE", binding.descriptorType)},
            {"descriptorCount", binding.descriptorCount},
            {"stageFlags", stage_flags_json(binding.stageFlags)}};
}

Json location_json(const glsl::LocationLayout& variable) {
    return {{"name", variable.name}, {"type", name_of(variable.type)}, {"location", variable.location}};
}

}  // namespace

Json value_json(const std::string& name, const ValueType& type, const std::uint32_t* words,
                Resources& resources) {
    constexpr int most_listed = 256;
    if (type.components() > most_listed)
        return {{"file", resources.file(bytes_of({words, static_cast<std::size_t>(type.words())}), name)}};
    Json list = Json::array();
    for (const double value : from_words(type, words)) list.push_back(number_json(type.scalar, value));
    return list.size() == 1 && type.array_size == 0 ? list[0] : list;
}

Json layout_json(const glsl::Compiled& program, const ProgramInterface& original, Resources& resources) {
    Json json{{"descriptor_bindings", Json::array()},
              {"push_constants", Json::array()},
              {"vertex_inputs", Json::array()},
              {"fragment_outputs", Json::array()}};
    const vulkan::SetBindings sets = vulkan::describe_bindings(program);
    vk::ShaderStageFlags stages;
    for (const glsl::Module& module : program.modules) stages |= vulkan::to_vulkan(module.stage);
    for (const glsl::BlockLayout& block : program.blocks) {
        Json entry = block.push_constant
                         ? Json{{"name", block.name}, {"stageFlags", stage_flags_json(stages)}}
                         : binding_json(block, block.element, sets);
        entry.update(members_json(block, original, resources));
        json[block.push_constant ? "push_constants" : "descriptor_bindings"].push_back(std::move(entry));
    }
    for (const glsl::SamplerLayout& sampler : program.samplers)
        json["descriptor_bindings"].push_back(binding_json(sampler, sampler.element, sets));
    for (const glsl::StorageLayout& block : program.storage)
        json["descriptor_bindings"].push_back(binding_json(block, 0, sets));
    for (const glsl::LocationLayout& input : program.inputs) {
        json["vertex_inputs"].push_back(location_json(input));
        json["vertex_inputs"].back()["format"] = constant("VK_FORMAT", vulkan::attribute_format(input.type));
    }
    for (const glsl::LocationLayout& output : program.outputs)
        json["fragment_outputs"].push_back(location_json(output));
    return json;
}

}  // namespace gsplay::port
