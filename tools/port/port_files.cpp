#include "tools/port/port_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "tools/compare/vertices.hpp"
#include "tools/port/pipeline_state.hpp"
#include "vk/support.hpp"

namespace gsplay::inspection {
namespace {

/// One number, or a flat list, column by column.
Json numbers_json(const ValueType& type, const std::uint32_t* words) {
    Json list = Json::array();
    for (const double value : from_words(type, words))
        list.push_back(std::isfinite(value) ? Json::parse(number_text(type.scalar, value)) : Json());
    return list.size() == 1 && type.array_size == 0 ? list[0] : list;
}

/// A block has no initialisers, so this is the original's.
Json default_of(const ProgramInterface& original, const glsl::MemberLayout& member) {
    const auto uniform = std::ranges::find(original.uniforms, member.name, &Uniform::name);
    std::vector<double> values =
        uniform != original.uniforms.end() ? uniform->initialiser : std::vector<double>();
    values.resize(member.type.components());
    Json list = Json::array();
    for (const double value : values)
        list.push_back(std::isfinite(value) ? Json::parse(number_text(member.type.scalar, value)) : Json());
    return list.size() == 1 && member.type.array_size == 0 ? list[0] : list;
}

Json block_json(const glsl::BlockLayout& block, const ProgramInterface& original) {
    Json members = Json::array();
    for (const glsl::MemberLayout& member : block.members) {
        Json json{{"name", member.name}, {"type", name_of(member.type)}, {"offset", member.offset}};
        if (member.type.array_size > 0) json["array_stride"] = member.array_stride;
        if (member.type.columns > 1)
            json.update({{"matrix_stride", member.matrix_stride}, {"row_major", member.row_major}});
        json["default"] = default_of(original, member);
        members.push_back(std::move(json));
    }
    Json json{{"name", block.name}};
    if (!block.push_constant)
        json.update({{"set", block.set},
                     {"binding", block.binding},
                     {"element", block.element},
                     {"type", "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER"}});
    json.update({{"size", block.defaults.size()}, {"uniforms", std::move(members)}});
    return json;
}

Json sampler_binding_json(const glsl::SamplerLayout& sampler) {
    return {{"name", sampler.name},
            {"set", sampler.set},
            {"binding", sampler.binding},
            {"element", sampler.element},
            {"type", constant("VK_DESCRIPTOR_TYPE", vulkan::to_vulkan(sampler.descriptor))}};
}

Json location_json(const glsl::LocationLayout& variable) {
    return {{"name", variable.name}, {"type", name_of(variable.type)}, {"location", variable.location}};
}

Json interface_json(const glsl::Compiled& compiled, const ProgramInterface& original) {
    Json json{{"descriptor_bindings", Json::array()},
              {"push_constants", Json::array()},
              {"vertex_inputs", Json::array()},
              {"fragment_outputs", Json::array()}};
    for (const glsl::BlockLayout& block : compiled.blocks)
        json[block.push_constant ? "push_constants" : "descriptor_bindings"].push_back(
            block_json(block, original));
    for (const glsl::SamplerLayout& sampler : compiled.samplers)
        json["descriptor_bindings"].push_back(sampler_binding_json(sampler));
    for (const glsl::LocationLayout& input : compiled.inputs) {
        json["vertex_inputs"].push_back(location_json(input));
        json["vertex_inputs"].back()["format"] = constant("VK_FORMAT", vulkan::attribute_format(input.type));
    }
    for (const glsl::LocationLayout& output : compiled.outputs)
        json["fragment_outputs"].push_back(location_json(output));
    return json;
}

Json bound_values_json(const Plan& plan, const Bindings& bindings, const Frame& frame) {
    Json json{{"uniforms", Json::object()}, {"attributes", Json::object()}, {"textures", Json::object()}};
    for (const UniformSlot& slot : bindings.uniforms)
        json["uniforms"][slot.name] = numbers_json(slot.type, &frame.words[slot.offset]);
    for (const AttributeBinding& input : bindings.attributes)
        json["attributes"][input.name] = {
            {"source", input.note},
            {"format", constant("VK_FORMAT", vulkan::attribute_format(input.type))},
            {"inputRate",
             input.per_instance ? "VK_VERTEX_INPUT_RATE_INSTANCE" : "VK_VERTEX_INPUT_RATE_VERTEX"}};
    for (const TextureBinding& texture : bindings.textures) {
        const std::size_t* const target = std::get_if<std::size_t>(&texture.source);
        const TextureShape& shape =
            target != nullptr ? plan.targets[*target].shape : std::get<0>(texture.source)->shape;
        json["textures"][texture.name] = {
            {"source", texture.note},
            {"format", constant("VK_FORMAT", vulkan::to_vulkan(shape.format))},
            {"size", {shape.width, shape.height, shape.layers}},
            {"sampler",
             sampler_json(vulkan::describe_sampler(fitted_sampling(texture.sampling, shape), shape.format))}};
    }
    return json;
}

Json attachments_json(const Plan& plan, const Pass& pass) {
    std::vector<std::size_t> targets = pass.colors;
    if (pass.depth) targets.push_back(*pass.depth);
    Json list = Json::array();
    for (const std::size_t index : targets) {
        const Target& target = plan.targets[index];
        list.push_back({{"name", target.name},
                        {"format", constant("VK_FORMAT", vulkan::to_vulkan(target.shape.format))},
                        {"size", {target.shape.width, target.shape.height, target.shape.layers}},
                        {"samples", target.samples}});
    }
    return list;
}

/// A port is for any device that has the extensions which it lists, and keeps its tables in its shaders.
vulkan::Features features_for_ports(const Session& session) {
    vulkan::Features features = session.vk() != nullptr ? session.vk()->features() : vulkan::Features{};
    features.best_route = Via::geometry;
    features.transform_feedback = features.transform_feedback_draw = true;
    features.depth_clip_control = features.provoking_vertex_last = features.rectangular_lines = true;
    features.workarounds.tables_as_uniforms = false;
    return features;
}

std::string bytes_of(std::span<const std::uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

class PortWriter {
public:
    explicit PortWriter(const InspectedFrame& subject)
        : plan_(*subject.plan),
          frame_(Experiment(subject).frame_at(subject.input.index)),
          features_(features_for_ports(subject.session)),
          router_(plan_, subject.conventions, features_, subject.session.compiler()) {}

    FolderContents run() {
        Json draws = Json::array();
        for (std::size_t draw = 0; draw < plan_.draws.size(); ++draw) draws.push_back(add_draw(draw));
        const Json description{{"vulkan", "1.2"},
                               {"extensions", extensions_},
                               {"features", feature_names_},
                               {"programs", std::move(programs_json_)},
                               {"draws", std::move(draws)}};
        files_["pipeline.json"] = json_text(description);
        return std::move(files_);
    }

private:
    struct Written {
        std::string name;
        const ProgramSource* source;
        std::shared_ptr<const glsl::Compiled> compiled;
    };

    Json add_draw(std::size_t index) {
        const Draw& draw = plan_.draws[index];
        const Pass& pass = pass_of(plan_, index);
        const vulkan::Route route = router_.route(draw, pass);
        const Written& program = written(draw, route.program);
        const vulkan::DrawCall& call = route.call;
        Json json{{"name", draw.name},           {"program", program.name},
                  {"first", call.first},         {"count", call.count_from ? Json() : Json(call.count)},
                  {"instances", call.instances}, {"indexed", call.indices != nullptr}};
        if (call.workgroups) json["workgroups"] = *call.workgroups;
        if (call.indices) {
            const std::string file = fmt::format("draw-{}.indices", index + 1);
            files_[file] = bytes_of(std::span(*call.indices).first(call.count));
            json["indices"] = file;
        }
        json.update(
            {{"attachments", attachments_json(plan_, pass)}, {"pipeline", add_pipeline(draw, pass, route)}});
        json.update(bound_values_json(plan_, draw.vulkan_bindings(), frame_));
        return json;
    }

    Json add_pipeline(const Draw& draw, const Pass& pass, const vulkan::Route& route) {
        vulkan::PipelineDescription pipeline = describe_pipeline(plan_, pass, draw, route, features_);
        const std::vector<vulkan::Need> needs = needs_of(features_, draw, route, pipeline);
        for (const vulkan::Need& need : needs) {
            if (!need.feature.empty()) feature_names_.insert(need.feature);
            if (!need.extension.empty()) extensions_.insert(need.extension);
        }
        // The renderer takes the last vertex wherever it can. A port is asked to only where it must.
        if (std::ranges::count(needs, "provokingVertexLast", &vulkan::Need::feature) == 0)
            pipeline.provoking_vertex = vk::ProvokingVertexModeEXT::eFirstVertex;

        const TextureShape& shape = first_attachment(plan_, pass).shape;
        const vk::Extent2D extent{.width = vulkan::u32(shape.width), .height = vulkan::u32(shape.height)};
        Json json = pipeline_json(pipeline, vulkan::describe_viewport(extent, route.flipped_viewport));
        if (route.call.indices != draw.indices)
            json["inputAssembly"]["note"] = "The indices list the draw's primitives in OpenGL's order.";
        if (route.conventions.has(Convention::row_order))
            json["viewport"]["note"] = "Row 0 is the picture's bottom: flip when presenting or reading back.";
        return json;
    }

    const Written& written(const Draw& draw, const std::shared_ptr<const glsl::Compiled>& compiled) {
        const Program& program = *draw.vulkan_bindings().program;
        const auto same_code = [](const glsl::Module& a, const glsl::Module& b) {
            return a.spirv == b.spirv;
        };
        for (const Written& known : programs_)
            if (*known.source == program.source &&
                std::ranges::equal(known.compiled->modules, compiled->modules, same_code))
                return known;
        Written made{program.source.shaders[0].file.stem().string(), &program.source, compiled};

        Json json{{"name", made.name}, {"stages", Json::array()}};
        for (const glsl::Module& module : made.compiled->modules)
            json["stages"].push_back(add_stage(module, made));
        json.update(interface_json(*made.compiled, draw.bindings.program->interface));
        if (!program.source.captured.empty()) json["captured"] = program.source.captured;
        programs_json_.push_back(std::move(json));
        return programs_.emplace_back(std::move(made));
    }

    Json add_stage(const glsl::Module& module, const Written& program) {
        constexpr std::array endings{".vert", ".tesc", ".tese", ".geom", ".frag", ".mesh", ".comp"};
        const std::string file = program.name + endings.at(static_cast<std::size_t>(module.stage));
        files_[file + ".spv"] = bytes_of(module.spirv);
        return {{"stage", constant("VK_SHADER_STAGE", vulkan::to_vulkan(module.stage)) + "_BIT"},
                {"glsl", file},
                {"spirv", file + ".spv"},
                {"entry_point", module.entry_point}};
    }

    const Plan& plan_;
    Frame frame_;
    vulkan::Features features_;
    vulkan::Router router_;
    FolderContents files_;
    std::set<std::string_view> extensions_;
    std::set<std::string_view> feature_names_;
    std::vector<Written> programs_;
    Json programs_json_ = Json::array();
};

}  // namespace

FolderContents port_files_of(const InspectedFrame& subject) {
    return PortWriter(subject).run();
}

}  // namespace gsplay::inspection
