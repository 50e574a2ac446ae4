#include "tools/port/port_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/base/letter_case.hpp"
#include "glsl/decompile.hpp"
#include "tools/compare/vertices.hpp"
#include "tools/port/pipeline_state.hpp"

namespace gsplay::inspection {
namespace {

/// One number, or a flat list, column by column.
Json numbers_json(const ValueType& type, const std::uint32_t* words) {
    Json list = Json::array();
    for (const double value : from_words(type, words))
        list.push_back(std::isfinite(value) ? Json::parse(number_text(type.scalar, value)) : Json());
    return list.size() == 1 && type.array_size == 0 ? list[0] : list;
}

Json default_of(const glsl::BlockLayout& block, const glsl::MemberLayout& member) {
    const ValueType& type = member.type;
    const std::size_t scalar_words = ValueType{type.scalar}.words();
    const std::size_t size = scalar_words * sizeof(std::uint32_t);
    std::vector<std::uint32_t> words(type.words());
    for (int i = 0; i < type.components(); ++i) {
        const int row = i % type.rows;
        const int column = i / type.rows % type.columns;
        const std::size_t offset =
            member.offset + i / (type.rows * type.columns) * member.array_stride +
            (member.row_major && type.columns > 1 ? row * member.matrix_stride + column * size
                                                  : column * member.matrix_stride + row * size);
        std::memcpy(&words[i * scalar_words], &block.defaults.at(offset), size);
    }
    return numbers_json(type, words.data());
}

Json block_json(const glsl::BlockLayout& block) {
    Json members = Json::array();
    for (const glsl::MemberLayout& member : block.members) {
        Json json{{"name", member.name}, {"type", name_of(member.type)}, {"offset", member.offset}};
        if (member.type.array_size > 0) json["array_stride"] = member.array_stride;
        if (member.type.columns > 1)
            json.update({{"matrix_stride", member.matrix_stride}, {"row_major", member.row_major}});
        json["default"] = default_of(block, member);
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
    constexpr std::array types{"COMBINED_IMAGE_SAMPLER", "SAMPLED_IMAGE", "SAMPLER", "UNIFORM_TEXEL_BUFFER"};
    return {{"name", sampler.name},
            {"set", sampler.set},
            {"binding", sampler.binding},
            {"element", sampler.element},
            {"type",
             fmt::format("VK_DESCRIPTOR_TYPE_{}", types.at(static_cast<std::size_t>(sampler.descriptor)))}};
}

/// The format of one location of a vertex input.
std::string vertex_format(const ValueType& type) {
    std::string format = "VK_FORMAT_";
    for (int row = 0; row < type.rows; ++row)
        format += fmt::format("{}{}", "RGBA"[row], type.scalar == Scalar::real64 ? 64 : 32);
    return format + (type.scalar == Scalar::integer            ? "_SINT"
                     : type.scalar == Scalar::unsigned_integer ? "_UINT"
                                                               : "_SFLOAT");
}

Json location_json(const glsl::LocationLayout& variable) {
    return {{"name", variable.name}, {"type", name_of(variable.type)}, {"location", variable.location}};
}

Json interface_json(const glsl::Compiled& compiled) {
    Json json{{"descriptor_bindings", Json::array()},
              {"push_constants", Json::array()},
              {"vertex_inputs", Json::array()},
              {"fragment_outputs", Json::array()}};
    for (const glsl::BlockLayout& block : compiled.blocks)
        json[block.push_constant ? "push_constants" : "descriptor_bindings"].push_back(block_json(block));
    for (const glsl::SamplerLayout& sampler : compiled.samplers)
        json["descriptor_bindings"].push_back(sampler_binding_json(sampler));
    for (const glsl::LocationLayout& input : compiled.inputs) {
        json["vertex_inputs"].push_back(location_json(input));
        json["vertex_inputs"].back()["format"] = vertex_format(input.type);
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
        json["attributes"][input.name] = {{"source", input.note},
                                          {"format", vertex_format(input.type)},
                                          {"inputRate", input.per_instance ? "VK_VERTEX_INPUT_RATE_INSTANCE"
                                                                           : "VK_VERTEX_INPUT_RATE_VERTEX"}};
    for (const TextureBinding& texture : bindings.textures) {
        const std::size_t* const target = std::get_if<std::size_t>(&texture.source);
        const TextureShape& shape =
            target != nullptr ? plan.targets[*target].shape : std::get<0>(texture.source)->shape;
        json["textures"][texture.name] = {{"source", texture.note},
                                          {"format", vulkan_name(shape.format)},
                                          {"size", {shape.width, shape.height, shape.layers}},
                                          {"sampler", sampler_state(texture.sampling)}};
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
                        {"format", vulkan_name(target.shape.format)},
                        {"size", {target.shape.width, target.shape.height, target.shape.layers}},
                        {"samples", target.samples}});
    }
    return list;
}

/// "kite" for kite.geom, kite.geom.glsl and kite_geom.glsl alike: the file of the stage that makes the shape.
std::string stem_of(const Program& program) {
    const Stage last = program.interface.last_vertex_stage()->stage;
    const auto shader = std::ranges::find(program.source.shaders, last, &ShaderSource::stage);
    std::string stem = shader->file.filename().string();
    stem.erase(std::min({stem.find('.'), stem.find("(supplied)"), stem.size()}));
    for (const std::string_view ending : {"_vert", "_geom", "_tese"})
        if (stem.ends_with(ending)) stem.erase(stem.size() - ending.size());
    return stem.empty() || shader->file.string().starts_with('<') ? "program" : stem;
}

class PortWriter {
public:
    explicit PortWriter(const InspectedFrame& subject)
        : subject_(subject),
          plan_(*subject.plan),
          frame_(Experiment(subject).frame_at(subject.input.index)) {}

    PortFiles run() {
        Json draws = Json::array();
        for (std::size_t draw = 0; draw < plan_.draws.size(); ++draw) draws.push_back(add_draw(draw));
        const Json description{{"vulkan", "1.2"},
                               {"extensions", needs_.extensions},
                               {"features", needs_.features},
                               {"programs", std::move(programs_json_)},
                               {"draws", std::move(draws)}};
        files_.contents["pipeline.json"] = json_text(description);
        return std::move(files_);
    }

private:
    struct Written {
        const Program* program;
        glsl::Options options;
        std::string name;
        std::shared_ptr<const glsl::Compiled> compiled;
        std::vector<std::filesystem::path> shaders{};
    };

    Json add_draw(std::size_t index) {
        const Draw& draw = plan_.draws[index];
        const Pass& pass = pass_of(plan_, index);
        const Conventions conventions = conventions_of(draw, subject_.conventions);
        const vulkan::Renderer* const vk = subject_.session.vk();
        glsl::Options options = vulkan::compile_options(plan_, draw, pass, conventions,
                                                        vk != nullptr ? vk->features() : vulkan::Features{});
        options.workarounds.tables_as_uniforms = false;  // A port would have to fill them.
        const Written& program = written(*draw.vulkan_bindings().program, options);
        Json json{
            {"name", draw.name},
            {"program", program.name},
            {"count", draw.count_from ? Json() : Json(draw.count)},
            {"instances", draw.instances},
            {"indexed", draw.indices != nullptr},
            {"attachments", attachments_json(plan_, pass)},
            {"pipeline", pipeline_state(plan_, index, *program.compiled, subject_.conventions, needs_)}};
        json.update(bound_values_json(plan_, draw.vulkan_bindings(), frame_));
        files_.entries.emplace_back(
            PortEntry{program.shaders, conventions, json["pipeline"]["viewport"]["height"] < 0});
        return json;
    }

    const Written& written(const Program& program, const glsl::Options& options) {
        for (const Written& known : programs_)
            if (known.options == options &&
                (known.program == &program || known.program->source == program.source))
                return known;
        Diagnostics refusals;
        Written made{&program, options, free_name(stem_of(program)),
                     subject_.session.compiler().compile(program.source, options, refusals)};
        if (!made.compiled) throw Refusal(refusals.all().back());

        Json json{{"name", made.name}, {"stages", Json::array()}};
        for (const glsl::Module& module : made.compiled->modules)
            json["stages"].push_back(add_stage(module, made));
        json.update(interface_json(*made.compiled));
        if (!program.source.captured.empty()) json["captured"] = program.source.captured;
        programs_json_.push_back(std::move(json));
        return programs_.emplace_back(std::move(made));
    }

    Json add_stage(const glsl::Module& module, Written& program) {
        constexpr std::array endings{".vert", ".tesc", ".tese", ".geom", ".frag"};
        constexpr std::array bits{"VERTEX", "TESSELLATION_CONTROL", "TESSELLATION_EVALUATION", "GEOMETRY",
                                  "FRAGMENT"};
        const auto stage = static_cast<std::size_t>(module.stage);
        const std::string file = program.name + endings.at(stage);
        files_.contents[file] = glsl::to_vulkan_glsl(module);
        files_.contents[file + ".spv"].assign(reinterpret_cast<const char*>(module.spirv.data()),
                                              module.spirv.size() * sizeof(std::uint32_t));
        program.shaders.emplace_back(file);
        return {{"stage", fmt::format("VK_SHADER_STAGE_{}_BIT", bits.at(stage))},
                {"glsl", file},
                {"spirv", file + ".spv"},
                {"entry_point", module.entry_point}};
    }

    /// Some file systems take no notice of letter case.
    [[nodiscard]] std::string free_name(const std::string& stem) const {
        std::string name = stem;
        const auto taken = [&](const Written& other) { return lower_case(other.name) == lower_case(name); };
        for (int number = 2; std::ranges::any_of(programs_, taken); ++number)
            name = fmt::format("{}-{}", stem, number);
        return name;
    }

    const InspectedFrame& subject_;
    const Plan& plan_;
    Frame frame_;
    PortFiles files_;
    DeviceNeeds needs_;
    std::vector<Written> programs_;
    Json programs_json_ = Json::array();
};

}  // namespace

PortFiles port_files_of(const InspectedFrame& subject) {
    return PortWriter(subject).run();
}

}  // namespace gsplay::inspection
