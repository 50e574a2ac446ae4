#include "tools/port/description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "tools/port/images.hpp"
#include "tools/port/pipeline_state.hpp"
#include "tools/port/program_layout.hpp"
#include "vk/support.hpp"

namespace gsplay::port {
namespace {

/// A list of numbers stays on one line. So does a draw with the program and the state of an earlier one.
std::string readable_json(const Json& value, std::set<std::string>& pipelines) {
    if (!value.is_structured()) return compact_json(value);
    if (value.contains("pipeline") && value.contains("program") &&
        !pipelines.insert(compact_json({value["program"], value["pipeline"]})).second)
        return compact_json(value);
    std::vector<std::string> items;
    for (const auto& item : value.items())
        items.push_back((value.is_object() ? compact_json(item.key()) + ": " : "") +
                        readable_json(item.value(), pipelines));
    const bool is_numbers = value.is_array() && std::ranges::all_of(value, &Json::is_number);
    return bracketed(items, value.is_object() ? "{}" : "[]", is_numbers ? SIZE_MAX : 160);
}

/// A port's shaders run as they are, on a device that has what they need.
vulkan::Features features_for_ports(const Session& session) {
    vulkan::Features features = session.vk()->features();
    features.best_route = Via::geometry;
    features.transform_feedback = features.transform_feedback_draw = true;
    return features;
}

bool computes(const Bindings& bindings) {
    return bindings.program->interface.find(Stage::compute) != nullptr;
}

std::vector<std::size_t> attachments_of(const Pass& pass) {
    std::vector<std::size_t> targets = pass.colors;
    if (pass.depth) targets.push_back(*pass.depth);
    return targets;
}

/// How a pass begins with one of its targets.
Json load_json(const Pass& pass, Format format) {
    const auto load_op = [](bool clears) {
        return clears ? "VK_ATTACHMENT_LOAD_OP_CLEAR" : "VK_ATTACHMENT_LOAD_OP_LOAD";
    };
    Json json{
        {"loadOp", load_op(is_depth(format) ? pass.clear_depth.has_value() : pass.clear_color.has_value())}};
    if (has_stencil(format)) json["stencilLoadOp"] = load_op(pass.clear_stencil.has_value());
    if (is_depth(format) && (pass.clear_depth || pass.clear_stencil))
        json["clearValue"]["depthStencil"] = {
            {"depth", number_json(Scalar::real, pass.clear_depth.value_or(1))},
            {"stencil", pass.clear_stencil.value_or(0)}};
    if (is_depth(format) || !pass.clear_color) return json;
    Json& color = json["clearValue"]["color"];
    const std::array<float, 4> exact = exact_clear(*pass.clear_color, format);
    if (scalar_of(format) == Scalar::unsigned_integer)
        color["uint32"] = integer_clear(exact);
    else if (scalar_of(format) == Scalar::integer)
        color["int32"] = std::bit_cast<std::array<std::int32_t, 4>>(integer_clear(exact));
    else
        for (const float channel : exact) color["float32"].push_back(number_json(Scalar::real, channel));
    return json;
}

class Describer {
public:
    explicit Describer(const inspection::InspectedFrame& port)
        : plan_(*port.plan),
          compiler_(port.session.compiler()),
          frame_(inspection::Experiment(port).frame_at(port.input.index)),
          features_(features_for_ports(port.session)),
          router_(plan_, port.conventions, features_, compiler_),
          resources_(plan_, features_, result_.files) {}

    Description run() {
        for (std::size_t target = 0; target < plan_.targets.size(); ++target) resources_.target(target);
        for (std::size_t draw = 0; draw < plan_.draws.size(); ++draw) add_pipeline(draw);
        Json draws = Json::array();
        for (std::size_t draw = 0; draw < plan_.draws.size(); ++draw) draws.push_back(draw_json(draw));
        choose_first_rows();
        for (const Step& step : plan_.steps) std::visit([this](const auto& each) { add_step(each); }, step);
        result_.json = {
            {"vulkan", "1.2"},
            {"extensions", extensions_},
            {"features", feature_names_},
            {"picture", {{"image", resources_.target(plan_.screen)}, {"first_row", first_row(plan_.screen)}}},
            {"images", std::move(resources_.images)},
            {"buffers", std::move(resources_.buffers)},
            {"programs", std::move(programs_)},
            {"passes", std::move(passes_)},
            {"draws", std::move(draws)}};
        std::set<std::string> pipelines;
        result_.files["pipeline.json"] = readable_json(result_.json, pipelines) + '\n';
        return std::move(result_);
    }

private:
    void add_pipeline(std::size_t index) {
        const Draw& draw = plan_.draws[index];
        const Pass& pass = inspection::pass_of(plan_, index);
        const vulkan::Route& route = result_.routes.emplace_back(router_.route(draw, pass));
        pipelines_.push_back(describe_pipeline(plan_, pass, draw, route, features_));
        for (const vulkan::Need& need : needs_of(features_, draw, route, pipelines_.back())) {
            if (!need.feature.empty()) feature_names_.insert(need.feature);
            if (need.extension.empty()) continue;
            extensions_.insert(need.extension);
            result_.extension_features.emplace(need.feature);
        }
        // Even with no flat varying, it decides where interpolation starts, and so the last bit of a colour.
        if (pipelines_.back().provoking_vertex == vk::ProvokingVertexModeEXT::eLastVertex) {
            feature_names_.insert("provokingVertexLast");
            extensions_.insert("VK_EXT_provoking_vertex");
        }
    }

    Json draw_json(std::size_t index) {
        const Draw& draw = plan_.draws[index];
        const vulkan::Route& route = result_.routes[index];
        const vulkan::DrawCall& call = route.call;
        const Bindings& bindings = draw.vulkan_bindings();
        const std::string program = program_name(draw, *route.program);
        Json json{{"name", draw.name},           {"program", program},
                  {"first", call.first},         {"count", call.count_from ? Json() : Json(call.count)},
                  {"instances", call.instances}, {"indexed", call.indices != nullptr}};
        if (call.indices)
            json.update({{"indices", resources_.buffer(call.indices, program + " indices")},
                         {"indexType", "VK_INDEX_TYPE_UINT32"}});
        if (call.workgroups) json["workgroups"] = *call.workgroups;
        if (call.count_from) json["count_from"] = resources_.captured(*call.count_from);
        if (call.capture) json["capture"] = resources_.captured(*call.capture);

        const Pass& pass = inspection::pass_of(plan_, index);
        for (const std::size_t attachment : attachments_of(pass)) {
            const Target& target = plan_.targets[attachment];
            json["attachments"].push_back(
                {{"name", resources_.target(attachment)},
                 {"format", format_json(target.shape.format, features_)},
                 {"size", {target.shape.width, target.shape.height, target.shape.layers}},
                 {"samples", target.samples}});
        }
        const TextureShape& shape = first_attachment(plan_, pass).shape;
        const vk::Extent2D extent{.width = vulkan::u32(shape.width), .height = vulkan::u32(shape.height)};
        json["pipeline"] = pipeline_json(pipelines_[index], vulkan::describe_viewports(draw, route, extent));

        json.update(
            {{"uniforms", Json::object()}, {"attributes", Json::object()}, {"textures", Json::object()}});
        for (const UniformSlot& slot : bindings.uniforms)
            json["uniforms"][slot.name] =
                value_json(slot.name, slot.type, &frame_.words[slot.offset], resources_);
        for (std::size_t binding = 0; binding < route.attributes.size(); ++binding)
            json["attributes"][route.attributes[binding].name] =
                attribute_json(route.attributes[binding], pipelines_[index].vertex_buffers[binding], program);
        for (const TextureBinding& texture : bindings.textures)
            json["textures"][texture.name] = texture_json(texture);
        for (const StorageBinding& block : bindings.storage)
            json["storage"][block.name] = {{"source", block.note},
                                           {"set", block.set},
                                           {"binding", block.binding},
                                           {"buffer", storage_buffer(block, bindings)}};
        const Program& port = *bindings.program;
        for (const SpecialisationConstant& constant : port.interface.constants)
            if (const auto given = port.source.constants.find(constant.name);
                given != port.source.constants.end())
                json["constants"][constant.name] = {{"constantID", constant.id},
                                                    {"type", name_of({constant.scalar})},
                                                    {"value", number_json(constant.scalar, given->second)}};
        return json;
    }

    std::string storage_buffer(const StorageBinding& block, const Bindings& bindings) {
        return block.feedback || computes(bindings) ? resources_.written_buffer(block.words, block.name)
                                                    : resources_.buffer(block.words, block.name);
    }

    Json attribute_json(const AttributeBinding& input, const vk::VertexInputBindingDescription& binding,
                        const std::string& program) {
        const std::string wish =
            program + ' ' + (input.stride > input.type.words() ? "vertices" : input.name);
        return {{"source", input.note},
                {"format", constant("VK_FORMAT", vulkan::attribute_format(input.type))},
                {"binding", binding.binding},
                {"stride", binding.stride},
                {"inputRate", constant("VK_VERTEX_INPUT_RATE", binding.inputRate)},
                {"buffer", input.feedback ? resources_.captured(*input.feedback)
                                          : resources_.buffer(input.words, wish)},
                {"offset", (input.offset - vulkan::offset_in_vertex(input)) * sizeof(std::uint32_t)}};
    }

    Json texture_json(const TextureBinding& texture) {
        const std::size_t* const target = std::get_if<std::size_t>(&texture.source);
        const TextureShape& shape = shape_of(plan_, texture);
        const std::string name = target != nullptr
                                     ? resources_.target(*target)
                                     : resources_.texture(std::get<0>(texture.source), texture.name);
        Json json{{"source", texture.note},
                  {shape.kind == TextureKind::buffer ? "buffer" : "image", name},
                  {"format", format_json(shape.format, features_)},
                  {"size", {shape.width, shape.height, shape.layers}}};
        if (shape.kind != TextureKind::buffer) json["viewType"] = resources_.images[name]["viewType"];
        const int levels =
            shape.kind == TextureKind::buffer ? 1 : resources_.images[name]["mipLevels"].get<int>();
        json.update(sampling_json(fitted_sampling(texture.sampling, shape), shape, levels, features_));
        return json;
    }

    /// Adds the program, unless one of the same files is there. It is called after the file of its last
    /// vertex stage.
    std::string program_name(const Draw& draw, const glsl::Compiled& compiled) {
        const Program& program = *draw.vulkan_bindings().program;
        // Draws that set its specialisation constants differently share its SPIR-V.
        std::shared_ptr<const glsl::Compiled> general;
        if (!program.source.constants.empty()) {
            ProgramSource source = program.source;
            source.constants.clear();
            Diagnostics diagnostics;
            general = compiler_.compile(source, {}, diagnostics);
            if (!general) throw Refusal(diagnostics.all().back());
        }
        Json stages = Json::array();
        std::string stem;
        for (const glsl::Module& module : (general ? *general : compiled).modules) {
            const auto shader = std::ranges::find(program.source.shaders, module.stage, &ShaderSource::stage);
            std::filesystem::path file = shader->file.filename();
            if (draw.built_in)
                file = "built_in_" + file.string().substr(0, file.string().find('(')) +
                       file.extension().string();
            const bool is_text = shader->spirv.empty();
            const std::string spirv = file.generic_string() + (is_text ? ".spv" : "");
            if (is_text) result_.files[spirv] = bytes_of(module.spirv);
            if (module.stage != Stage::fragment) stem = (is_text ? file : file.stem()).stem().string();
            stages.push_back({{"stage", stage_flags_json(vulkan::to_vulkan(module.stage)).at(0)},
                              {"glsl", is_text && !draw.built_in ? Json(file.generic_string()) : Json()},
                              {"spirv", spirv},
                              {"entry_point", module.entry_point}});
        }
        for (const Json& known : programs_)
            if (known["stages"] == stages) return known["name"];
        Json json{{"name", stem}, {"stages", std::move(stages)}};
        json.update(layout_json(compiled, draw.bindings.program->interface, resources_));
        if (!program.source.captured.empty()) json["captured"] = program.source.captured;
        programs_.push_back(std::move(json));
        return stem;
    }

    /// One render pass, or several where a draw cannot share one with the draw before it.
    void add_step(const Pass& pass) {
        const auto begin = [&](const Pass& clears) {
            Json attachments = Json::array();
            for (const std::size_t target : attachments_of(pass)) {
                attachments.push_back({{"image", resources_.target(target)}});
                attachments.back().update(load_json(clears, plan_.targets[target].shape.format));
            }
            passes_.push_back(
                {{"name", pass.name}, {"attachments", std::move(attachments)}, {"draws", Json::array()}});
        };
        // With multiview, a pass would clear only the layers of its views.
        const std::uint32_t first_views = pass.draws.empty() ? 0 : pipelines_[pass.draws.front()].views;
        const bool clears_apart =
            pass.draws.empty() ||
            (first_views > 0 && std::cmp_less(first_views, first_attachment(plan_, pass).shape.layers));
        if (clears_apart) begin(pass);
        for (const std::size_t draw : pass.draws) {
            const bool is_first = draw == pass.draws.front();
            if (add_preparation(draw) || is_first || !shares_pass(draw - 1, draw))
                begin(is_first && !clears_apart ? pass : Pass());
            if (const std::uint32_t views = pipelines_[draw].views; views > 0)
                passes_.back()["viewMask"] = (std::uint64_t{1} << views) - 1;
            const bool bottom_first = result_.routes[draw].conventions.has(Convention::row_order);
            for (const std::size_t target : ordered_by(pass, draw)) need_rows(target, bottom_first);
            passes_.back()["first_row"] = bottom_first ? "bottom" : "top";
            passes_.back()["draws"].push_back(draw);
        }
    }

    /// The copies and the compute shader that fill a draw's storage blocks. Returns whether there are any.
    bool add_preparation(std::size_t draw) {
        constexpr std::size_t word = sizeof(std::uint32_t);
        const std::size_t before = passes_.size();
        const Bindings& bindings = plan_.draws[draw].vulkan_bindings();
        for (const StorageBinding& block : bindings.storage) {
            if (!block.feedback) continue;
            Json json{{"gather", resources_.captured(*block.feedback)},
                      {"to", storage_buffer(block, bindings)},
                      {"stride", block.stride * word}};
            for (const StorageBinding::Move& move : block.moves)
                json["regions"].push_back({{"srcOffset", move.from * word},
                                           {"dstOffset", move.to * word},
                                           {"size", move.words * word}});
            passes_.push_back(std::move(json));
        }
        if (computes(bindings)) passes_.push_back({{"dispatch", draw}});
        return passes_.size() > before;
    }

    /// The targets that must have a draw's row order. A direction finds the same texel of a cube map in both
    /// orders.
    [[nodiscard]] std::vector<std::size_t> ordered_by(const Pass& pass, std::size_t draw) const {
        std::vector<std::size_t> targets = attachments_of(pass);
        for (const TextureBinding& texture : plan_.draws[draw].vulkan_bindings().textures)
            if (const auto* const target = std::get_if<std::size_t>(&texture.source);
                target != nullptr && (result_.routes[draw].conventions.has(Convention::row_order) ||
                                      plan_.targets[*target].shape.kind != TextureKind::cube))
                targets.push_back(*target);
        return targets;
    }

    /// A copy of a part must know both its targets' orders, also before a draw has asked for one.
    void choose_first_rows() {
        std::vector<const Copy*> copies;
        for (const Step& step : plan_.steps) {
            const auto* const pass = std::get_if<Pass>(&step);
            if (pass == nullptr) copies.push_back(&std::get<Copy>(step));
            for (const std::size_t draw : pass != nullptr ? pass->draws : std::vector<std::size_t>())
                for (const std::size_t target : ordered_by(*pass, draw))
                    bottom_first_.try_emplace(target,
                                              result_.routes[draw].conventions.has(Convention::row_order));
        }
        for (std::size_t known = SIZE_MAX;
             std::exchange(known, bottom_first_.size()) != bottom_first_.size();)
            for (const Copy* copy : copies)
                for (const auto& [one, other] :
                     {std::pair{copy->from, copy->to}, std::pair{copy->to, copy->from}})
                    if (!copy->part && bottom_first_.contains(one))
                        bottom_first_.try_emplace(other, bottom_first_[one]);
    }

    void add_step(const Copy& copy) {
        if (copy.part) {
            const auto stored = [&](std::size_t target) {
                return vulkan::StoredImage{plan_.targets[target].shape,
                                           !bottom_first_.try_emplace(target, true).first->second};
            };
            const bool blits = copy.part->way != CopiedPart::Way::bits;
            passes_.push_back({{blits ? "blit" : "copy", resources_.target(copy.from)},
                               {"to", resources_.target(copy.to)}});
            passes_.back().update(copied_part_json(*copy.part, stored(copy.from), stored(copy.to)));
            return;
        }
        const bool resolves = plan_.targets[copy.from].samples > plan_.targets[copy.to].samples;
        passes_.push_back({{resolves ? "resolve" : "copy", resources_.target(copy.from)},
                           {"to", resources_.target(copy.to)}});
        if (bottom_first_.contains(copy.from)) need_rows(copy.to, bottom_first_[copy.from]);
    }

    /// Captured vertices take a barrier before they are read, and a device may keep one provoking vertex for
    /// a pass.
    [[nodiscard]] bool shares_pass(std::size_t before, std::size_t draw) const {
        const auto row_order = [&](std::size_t index) {
            return result_.routes[index].conventions.has(Convention::row_order);
        };
        return !plan_.draws[before].capture && row_order(before) == row_order(draw) &&
               pipelines_[before].views == pipelines_[draw].views &&
               pipelines_[before].provoking_vertex == pipelines_[draw].provoking_vertex;
    }

    void need_rows(std::size_t target, bool bottom_first) {
        const auto known = bottom_first_.try_emplace(target, bottom_first).first;
        if (std::exchange(known->second, bottom_first) != bottom_first) result_.turned_target = target;
    }

    [[nodiscard]] const char* first_row(std::size_t target) const {
        return bottom_first_.contains(target) && bottom_first_.at(target) ? "bottom" : "top";
    }

    const Plan& plan_;
    glsl::Compiler& compiler_;
    Frame frame_;
    vulkan::Features features_;
    vulkan::Router router_;
    Description result_;
    Resources resources_;
    std::vector<vulkan::PipelineDescription> pipelines_;
    std::set<std::string_view> extensions_;
    std::set<std::string_view> feature_names_;
    Json programs_ = Json::array();
    Json passes_ = Json::array();
    std::map<std::size_t, bool> bottom_first_;  ///< By target, as the steps so far leave it.
};

}  // namespace

Description describe(const inspection::InspectedFrame& port) {
    return Describer(port).run();
}

}  // namespace gsplay::port
