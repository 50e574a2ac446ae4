#include "tools/port/scene_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tools/port/block_source.hpp"
#include "tools/port/named_values.hpp"

namespace gsplay::port {
namespace {

constexpr std::string_view scene_outline =
    R"({heading}
//
// All that is particular to this scene: its images, passes, meshes and pipelines, and what a frame does with them.
// description.hpp explains the types.
{includes}

namespace scene {{

{values}{blocks}{cameras}const Output output{output};

Needs needs() {{
    Needs needs;
{needs}    return needs;
}}

void draw(Renderer& renderer, [[maybe_unused]] const Moment& now) {{
{frame}}}

}}  // namespace scene
)";

std::string indented_lines(const std::vector<std::string>& statements) {
    std::string text;
    for (const std::string& statement : statements)
        text += (statement.empty() ? "" : "    ") + statement + '\n';
    return text;
}

std::string slot_text(std::uint32_t set, std::uint32_t binding, std::uint32_t element) {
    std::string text = fmt::format(".binding = {}", binding);
    if (set != 0) text.insert(0, fmt::format(".set = {}, ", set));
    if (element != 0) text += fmt::format(", .element = {}", element);
    return '{' + text + '}';
}

const Json& storage_of(const Json& draw, const glsl::StorageLayout& block) {
    const Json& all = draw.at("storage");
    return *std::ranges::find_if(
        all, [&](const Json& each) { return each["set"] == block.set && each["binding"] == block.binding; });
}

/// Whether the draw has more to say than that it covers all of its target.
bool sets_viewports(const Draw& draw) {
    return !draw.state.viewports.empty();
}

std::string viewports_statement(const Json& pipeline) {
    std::vector<std::string> viewports;
    std::vector<std::string> scissors;
    for (const Json& each : pipeline.value("viewports", Json::array({pipeline["viewport"]})))
        viewports.push_back(fmt::format("{{{}, {}, {}, {}, {}, {}}}", each["x"].dump(), each["y"].dump(),
                                        each["width"].dump(), each["height"].dump(),
                                        float_literal(each["minDepth"]), float_literal(each["maxDepth"])));
    for (const Json& each : pipeline.value("scissors", Json::array({pipeline["scissor"]})))
        scissors.push_back(fmt::format("{{{{{}, {}}}, {{{}, {}}}}}", each["x"].dump(), each["y"].dump(),
                                       each["width"].dump(), each["height"].dump()));
    return fmt::format("renderer.set_viewports({}, {});", bracketed(viewports), bracketed(scissors));
}

/// Whether the targets of the picture's size can all take another. A piglit file has its size in its shaders,
/// and a viewport is for one size.
bool is_resizable(const Plan& plan) {
    const TextureShape& picture = plan.targets[plan.screen].shape;
    const auto has_boxes = [](const Step& step) {
        return std::holds_alternative<Copy>(step) && std::get<Copy>(step).part;
    };
    return plan.rules && std::ranges::none_of(plan.steps, has_boxes) &&
           std::ranges::none_of(plan.draws, sets_viewports) &&
           std::ranges::none_of(plan.targets, [&](const Target& target) {
               const TextureShape& shape = target.shape;
               return shape.width == picture.width && shape.height == picture.height &&
                      (target.levels > 1 ||
                       (shape.kind != TextureKind::d2 && shape.kind != TextureKind::d2_array));
           });
}

/// A program's uniform blocks, and then all its stages' push constants as one.
std::vector<glsl::BlockLayout> blocks_of(const glsl::Compiled& program) {
    std::vector<glsl::BlockLayout> blocks;
    glsl::BlockLayout pushed{.name = "constants", .push_constant = true};
    for (const glsl::BlockLayout& block : program.blocks) {
        if (!block.push_constant) {
            blocks.push_back(block);
            continue;
        }
        pushed.name = block.name;
        pushed.defaults.resize(std::max(pushed.defaults.size(), block.defaults.size()));
        pushed.members.insert(pushed.members.end(), block.members.begin(), block.members.end());
    }
    if (!pushed.defaults.empty()) blocks.push_back(pushed);
    return blocks;
}

class SceneWriter {
public:
    SceneWriter(const Plan& plan, const Description& description)
        : plan_(plan),
          description_(description),
          values_(description.json, is_resizable(plan), names_),
          animation_(plan, names_, frame_) {}

    std::string run(std::string_view title) {
        const Json& json = description_.json;
        for (const Json& step : json["passes"]) add_step(step);
        const TextureShape& picture = plan_.targets[plan_.screen].shape;
        const std::string output =
            bracketed({".title = " + string_literal(title),
                       fmt::format(".size = {{{}, {}}}", picture.width, picture.height),
                       ".picture = &" + values_.image(json["picture"]["image"]),
                       fmt::format(".bottom_row_first = {}", json["picture"]["first_row"] == "bottom")},
                      "{}", 80);
        std::string cameras;
        for (const std::string& camera : animation_.cameras) cameras += camera + "\n\n";
        return fmt::format(scene_outline, fmt::arg("heading", comment(title)),
                           fmt::arg("includes", "#include \"scene.hpp\"\n#include \"transforms.hpp\""),
                           fmt::arg("values", values_.text()), fmt::arg("blocks", structs_),
                           fmt::arg("cameras", cameras), fmt::arg("output", output),
                           fmt::arg("needs", indented_lines(needs_statements(description_))),
                           fmt::arg("frame", indented_lines(frame_)));
    }

private:
    struct Block {
        BlockSource source;
        std::string binding;  ///< The statement that binds it.
    };

    void add_step(const Json& step) {
        if (step.contains("gather")) {
            std::vector<std::string> regions;
            for (const Json& region : step["regions"])
                regions.push_back(bracketed(
                    {region["srcOffset"].dump(), region["dstOffset"].dump(), region["size"].dump()}));
            frame_.push_back(fmt::format("renderer.gather({}, {}, {}, {{{}}});",
                                         values_.buffer(step["gather"]), values_.buffer(step["to"]),
                                         step["stride"].dump(), fmt::join(regions, ", ")));
            return;
        }
        if (step.contains("to")) {
            frame_.push_back(fmt::format("renderer.{}({});", step.contains("blit") ? "blit" : "copy",
                                         values_.copy_arguments(step)));
            return;
        }
        if (!frame_.empty()) frame_.emplace_back();
        pipeline_.clear();
        if (step.contains("dispatch")) {
            set_up(step["dispatch"]);
            const Json& workgroups =
                description_.json["draws"][step["dispatch"].get<std::size_t>()]["workgroups"];
            frame_.push_back(
                fmt::format("renderer.dispatch({}, {});", workgroups[0].dump(), workgroups[1].dump()));
            return;
        }
        frame_.push_back(fmt::format("renderer.begin_pass({});", values_.pass(step)));
        for (const std::size_t draw : step["draws"]) add_draw(draw);
        frame_.emplace_back("renderer.end_pass();");
    }

    /// Binds a draw's pipeline and resources, and gives its uniforms their values.
    void set_up(std::size_t index) {
        const Json& draw = description_.json["draws"][index];
        const glsl::Compiled& program = *description_.routes[index].program;
        const std::string pipeline = values_.pipeline(draw, inspection::pass_of(plan_, index).colors.size());
        if (std::exchange(pipeline_, pipeline) != pipeline) {
            if (!frame_.empty() && frame_.back().find("renderer.draw(") != std::string::npos)
                frame_.emplace_back();
            frame_.push_back(comment(plan_.draws[index].name));
            frame_.push_back(fmt::format("renderer.use({});", pipeline));
            bound_.clear();
        }
        for (const glsl::SamplerLayout& sampler : program.samplers) {
            const Json& texture = draw["textures"].at(sampler.name);
            const std::string slot = slot_text(sampler.set, sampler.binding, sampler.element);
            bind(slot,
                 texture.contains("buffer")
                     ? fmt::format("renderer.bind_buffer({}, {});", slot, values_.buffer(texture["buffer"]))
                     : fmt::format("renderer.bind_texture({}, {}, {});", slot,
                                   values_.image(texture["image"]), values_.sampler(texture)));
        }
        for (const glsl::StorageLayout& block : program.storage) {
            const std::string slot = slot_text(block.set, block.binding, 0);
            bind(slot, fmt::format("renderer.bind_buffer({}, {});", slot,
                                   values_.buffer(storage_of(draw, block)["buffer"])));
        }
        for (Block& block : blocks_for(draw["program"], program)) {
            bind(block.source.variable, block.binding);
            block.source.fill(plan_, plan_.draws[index].vulkan_bindings(), animation_, frame_);
        }
    }

    void add_draw(std::size_t index) {
        set_up(index);
        const Json& draw = description_.json["draws"][index];
        if (sets_viewports(plan_.draws[index]) || bound_.contains("viewports"))
            bind("viewports", viewports_statement(draw["pipeline"]));
        const std::string mesh = values_.mesh(draw);
        const std::string call = draw.contains("capture") ? fmt::format("renderer.capture({}, {});", mesh,
                                                                        values_.buffer(draw["capture"]))
                                                          : fmt::format("renderer.draw({});", mesh);
        const std::string condition = animation_.visible(index);
        frame_.push_back(condition.empty() ? call : fmt::format("if ({}) {}", condition, call));
    }

    void bind(const std::string& place, const std::string& statement) {
        if (std::exchange(bound_[place], statement) != statement) frame_.push_back(statement);
    }

    /// Declares them at the program's first draw.
    std::vector<Block>& blocks_for(const std::string& name, const glsl::Compiled& program) {
        const auto [known, is_new] = blocks_.try_emplace(name);
        if (!is_new) return known->second;
        const std::vector<glsl::BlockLayout> layouts = blocks_of(program);
        for (const glsl::BlockLayout& layout : layouts) {
            BlockSource source(layout, names_.take(layouts.size() > 1 ? layout.name : name));
            structs_ += source.definition + "\n\n";
            frame_.push_back(fmt::format("{} {}{{}};", source.type, source.variable));
            std::string binding =
                layout.push_constant
                    ? fmt::format("renderer.bind_push_constants({});", source.variable)
                    : fmt::format("renderer.bind_uniforms({}, {});",
                                  slot_text(layout.set, layout.binding, layout.element), source.variable);
            known->second.push_back({std::move(source), std::move(binding)});
        }
        return known->second;
    }

    const Plan& plan_;
    const Description& description_;
    Identifiers names_;
    std::vector<std::string> frame_;  ///< The statements of `draw`.
    std::string structs_;
    NamedValues values_;
    Animation animation_;
    std::map<std::string, std::vector<Block>> blocks_;  ///< By program.
    std::string pipeline_;
    std::map<std::string, std::string> bound_;
};

}  // namespace

std::string scene_source(const Plan& plan, const Description& description, std::string_view title) {
    if (description.turned_target)
        refuse("unsupported", {},
               fmt::format(
                   "--cpp cannot write a program that uses the target '{}' both with and without row-order",
                   plan.targets[*description.turned_target].name),
               "Export with --flip, or give all the draws that touch it the same conventions.");
    return SceneWriter(plan, description).run(title);
}

}  // namespace gsplay::port
