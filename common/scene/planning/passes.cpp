#include "common/scene/planning/passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <utility>

#include "common/assets/texture/texture.hpp"
#include "common/scene/file/sections.hpp"

namespace gsplay::planning {
namespace {

/// The fragment output that goes to a colour, if the shader writes one.
const Varying* output_at(const ProgramInterface& program, std::size_t color) {
    const StageInterface* fragment = program.find(Stage::fragment);
    if (fragment == nullptr) return nullptr;
    const std::vector<int> locations = locations_of(fragment->outputs);
    for (std::size_t i = 0; i < locations.size(); ++i) {
        const Varying& output = fragment->outputs[i];
        const int element = static_cast<int>(color) - locations[i];
        if (output.used && output.type.rows > 0 && element >= 0 && element < output.type.elements())
            return &output;
    }
    return nullptr;
}

std::string_view sampler_for_kind(TextureKind kind) {
    switch (kind) {
        case TextureKind::cube: return "samplerCube";
        case TextureKind::d2_array: return "sampler2DArray";
        case TextureKind::d3: return "sampler3D";
        case TextureKind::rectangle: return "sampler2DRect";
        case TextureKind::d1: return "sampler1D";
        case TextureKind::d1_array: return "sampler1DArray";
        default: return "sampler2D";
    }
}

/// Why a sampler cannot read a target, or nothing.
std::string sampling_fault(const scene::TargetEntry& target, const Sampler& sampler, bool is_ported) {
    const Format format = target.shape.format;
    // Vulkan GLSL has no rectangles.
    if (sampler.kind !=
        (is_ported && target.shape.kind == TextureKind::rectangle ? TextureKind::d2 : target.shape.kind))
        return fmt::format("it takes a {}", sampler_for_kind(target.shape.kind));
    if (sampler.scalar != scalar_of(format))
        return fmt::format("its format is {}, and the sampler reads {}", name_of(format),
                           name_of(ValueType{sampler.scalar}));
    if (sampler.shadow && !is_depth(format)) return "a shadow sampler needs format = \"depth\"";
    if (sampler.multisampled && target.samples == 1) return "it is not multisampled";
    if (!sampler.multisampled && target.samples > 1 && is_depth(format))
        return "multisampled depth takes a sampler2DMS";
    return {};
}

}  // namespace

Passes::Passes(PlanBuilder& builder, const Inspect& inspect) : builder_(builder), steps_(builder, inspect) {
    const scene::Description& scene = builder.scene;
    for (const scene::TargetEntry& entry : scene.targets) add_images(entry);
    images_[0].depth = scene.screen_depth;
    add_depth_targets();
    const auto note_written = [&](const scene::Attachments& into) {
        for (const scene::Surface& surface : with_depth(into).all())
            images_[surface.target].ever_written = true;
    };
    for (const scene::DrawEntry& draw : scene.draws) note_written(draw.into);
    for (const scene::StepEntry& step : scene.steps) note_written(step.into);

    Plan& plan = builder.plan;
    plan.screen = images_[0].resolved;
    if (TextureShape shown = images_[0].shape; shown.format != Format::rgba8) {
        shown.format = Format::rgba8;
        plan.targets[plan.screen].name += " colours";
        plan.targets[plan.screen].compared = false;
        plan.screen = steps_.add_target({images_[0].name, shown, 1, true});
        steps_.keep_up({images_[0].resolved, plan.screen});
    }
    if (images_[0].clear) note_background({{scene::Surface{}}}, *images_[0].clear);
}

void Passes::add_images(const scene::TargetEntry& entry) {
    steps_.work_for(entry.name, entry.where);
    const bool resolves = entry.samples > 1 && !is_depth(entry.shape.format);
    // The screen is a picture: what lies behind it counts only as far as it shows.
    const bool holds_data = entry.compared && !images_.empty();
    Images images{entry};
    images.ever_written = !entry.initial.empty();
    images.drawn = images.resolved = steps_.add_target(
        {entry.name, entry.shape, resolves ? 1 : entry.samples, entry.compared, entry.levels});
    if (resolves) {
        images.drawn = steps_.add_target({entry.name + " samples", entry.shape, entry.samples, holds_data});
        steps_.keep_up({images.drawn, images.resolved});
    }
    images_.push_back(std::move(images));
}

void Passes::add_depth_targets() {
    std::map<std::size_t, bool> needs_stencil;
    const auto note = [&](const scene::Attachments& into, bool depth, bool stencil) {
        if (!with_depth(into).depth && (depth || stencil))
            needs_stencil[into.all().front().target] |= stencil;
    };
    for (const scene::DrawEntry& draw : builder_.scene.draws)
        note(draw.into, draw.state.depth_test || draw.clears.depth,
             draw.state.stencil || draw.clears.stencil);
    for (const scene::StepEntry& step : builder_.scene.steps)
        if (const auto* clears = std::get_if<scene::Clears>(&step.work))
            note(step.into, clears->depth.has_value(), clears->stencil.has_value());
    for (const auto& [color, stencil] : needs_stencil) {
        const scene::TargetEntry& entry = images_[color];
        scene::TargetEntry depth{
            entry.name + " depth",        entry.where,          entry.shape, entry.samples,
            entry.compared && color != 0, scene::ClearColor{1}, entry.levels};
        depth.shape.format = stencil ? Format::depth32f_stencil8 : Format::depth32f;
        if (depth.shape.kind == TextureKind::d3) depth.shape.kind = TextureKind::d2_array;
        depth.levels = std::min(depth.levels, depth.shape.most_levels());
        images_[color].depth = images_.size();
        add_images(depth);
    }
}

scene::Attachments Passes::with_depth(scene::Attachments into) const {
    const scene::Surface first = into.all().front();
    if (const std::optional<std::size_t> depth = images_[first.target].depth; depth && !into.depth)
        into.depth = {*depth, std::min(first.level, images_[*depth].levels - 1), first.layer};
    return into;
}

scene::Surface Passes::planned(const scene::Surface& surface) const {
    return {images_[surface.target].drawn, surface.level, surface.layer};
}

/// A gap gets a target of its own that nothing reads.
scene::Attachments Passes::planned(const scene::Attachments& into, const ProgramInterface* program) {
    scene::Attachments result = into;
    bool has_srgb = false;
    for (std::optional<scene::Surface>& color : result.colors) {
        has_srgb = has_srgb || (color && is_srgb(images_[color->target].shape.format));
        if (color) color = planned(*color);
    }
    if (result.depth) result.depth = planned(*result.depth);
    result.srgb_write = into.srgb_write || !has_srgb;
    TextureShape area = steps_.area_of(result);
    for (std::size_t slot = 0; slot < result.colors.size(); ++slot) {
        if (result.colors[slot]) continue;
        const Varying* output = program != nullptr ? output_at(*program, slot) : nullptr;
        const Scalar scalar = output != nullptr ? output->type.scalar : Scalar::real;
        area.format = scalar == Scalar::real      ? Format::r8
                      : scalar == Scalar::integer ? Format::r8i
                                                  : Format::r8ui;
        result.colors[slot] = {steps_.working_copy(fmt::format("dropped colour {}", slot), area,
                                                   images_[into.all().front().target].samples)};
    }
    return result;
}

scene::Clears Passes::own_clears(std::size_t target) const {
    const Images& images = images_[target];
    if (!images.clear) return {};
    if (!is_depth(images.shape.format)) return {images.clear};
    return {{},
            static_cast<float>(images.clear->front()),
            has_stencil(images.shape.format) ? std::optional(0U) : std::nullopt};
}

/// Clears all of a target that is about to be written, unless the frame has written it already.
void Passes::begin_target(std::size_t target) {
    Images& images = images_[target];
    if (std::exchange(images.begun, true)) return;
    if (!images.clear) builder_.plan.has_history = true;
    for (int level = 0; images.clear && level < images.levels; ++level) {
        const scene::Surface surface{images.drawn, level};
        scene::Attachments alone;
        (is_depth(images.shape.format) ? alone.depth : alone.colors.emplace_back()) = surface;
        steps_.begin(alone, own_clears(target));
    }
}

/// The pass itself clears the targets that it is the first to write, where it can: it has one clear colour.
void Passes::begin_pass(const scene::Attachments& into, const scene::Attachments& planned_into,
                        scene::Clears clears) {
    const auto is_new_and_whole = [&](const scene::Surface& surface) {
        return !images_[surface.target].begun && steps_.attaches_itself(planned_into, planned(surface));
    };
    const std::optional<scene::ClearColor> first = own_clears(into.all().front().target).color;
    const auto clears_alike = [&](const std::optional<scene::Surface>& color) {
        return !color || (is_new_and_whole(*color) && own_clears(color->target).color == first);
    };
    if (clears.color) note_background(into, *clears.color);
    if (!clears.color && std::ranges::all_of(into.colors, clears_alike)) clears.color = first;
    for (const std::optional<scene::Surface>& color : into.colors)
        if (color && clears.color && is_new_and_whole(*color)) images_[color->target].begun = true;
    if (into.depth && is_new_and_whole(*into.depth) && images_[into.depth->target].clear) {
        const scene::Clears own = own_clears(into.depth->target);
        if (!clears.depth) clears.depth = own.depth;
        if (!clears.stencil) clears.stencil = own.stencil;
        images_[into.depth->target].begun = true;
    }
    for (const scene::Surface& surface : into.all()) {
        begin_target(surface.target);
        if (clears.any()) images_[surface.target].snapshots.clear();
    }
    steps_.begin(planned_into, clears);
}

void Passes::note_background(const scene::Attachments& into, const scene::ClearColor& color) {
    if (std::ranges::none_of(into.all(), [](const scene::Surface& surface) { return surface.target == 0; }))
        return;
    glm::vec4 shown(color[0], color[1], color[2],
                    info(images_[0].shape.format).channels() == 4 ? color[3] : 1);
    if (is_srgb(images_[0].shape.format) && into.srgb_write) shown = glm::convertLinearToSRGB(shown, 2.4F);
    builder_.plan.clear = {shown.x, shown.y, shown.z, shown.w};
}

void Passes::begin(std::size_t entry, const ProgramInterface& program) {
    plan_steps_before(entry);
    const scene::DrawEntry& draw = builder_.scene.draws[entry];
    steps_.work_for(draw.name, draw.where());
    const scene::Attachments into = with_depth(draw.into);
    begin_pass(into, planned(into, &program), draw.clears);

    written_.clear();
    const bool feeds_all = output_at(program, 0) != nullptr && output_at(program, 0)->name == "gl_FragColor";
    for (std::size_t slot = 0; slot < into.colors.size(); ++slot)
        if (into.colors[slot] && (feeds_all || output_at(program, slot) != nullptr) &&
            draw.state.color(slot).mask != std::array<bool, 4>{})
            written_.push_back(*into.colors[slot]);
    if (into.depth && draw.state.depth_test && draw.state.depth_write) written_.push_back(*into.depth);
    for (const scene::Surface& surface : written_) images_[surface.target].snapshots.clear();
}

void Passes::add(std::size_t draw) {
    steps_.add(draw);
    for (const scene::Surface& surface : written_) images_[surface.target].snapshots.clear();
}

void Passes::check_readable(const DrawItem& item, const scene::TextureSetting& texture,
                            const Sampler& sampler, std::size_t target) {
    const scene::DrawEntry& draw = item.entry;
    const Location& where = texture.where;
    const Images& images = images_[target];
    if (const std::string fault = sampling_fault(images, sampler, item.is_port && !draw.vk_shaders.empty());
        !fault.empty())
        refuse("wrong-sampler", where,
               fmt::format("the sampler '{}' cannot read the target '{}': {}", sampler.name, images.name,
                           fault));
    if (!images.ever_written)
        refuse("never-drawn", where,
               fmt::format("the sampler '{}' reads the target '{}', which no draw goes into", sampler.name,
                           images.name),
               fmt::format("Give a draw target = \"{}\".", images.name));
    if (texture.kind == scene::TextureSetting::Kind::previous) {
        if (sampler.multisampled)
            refuse("wrong-sampler", where, "the previous frame keeps no samples: read it with a sampler2D");
        return;
    }
    const std::string last_frame =
        target == 0 ? "\"@previous\"" : fmt::format("\"@previous.{}\"", images.name);
    const TextureView& view = texture.sampling.view;
    const int last_level = texture.sampling.mip_filter ? view.max_level : view.base_level;
    for (const scene::Surface& surface : written_)
        if (surface.target == target && surface.level >= view.base_level && surface.level <= last_level &&
            !(surface.layer && images.shape.layers > 1))
            refuse("samples-own-target", where,
                   fmt::format("{} draws into '{}' while its sampler '{}' reads it", draw.name, images.name,
                               sampler.name),
                   fmt::format("Draw into another target, or read the last frame with {}.", last_frame));
    if (images.begun) return;
    builder_.plan.has_history = true;
    if (images.clear)
        builder_.warn("read-before-drawn", where,
                      fmt::format("{} reads '{}' before any draw goes into it, and so gets the last frame's",
                                  draw.name, images.name),
                      fmt::format("Move the draws into it up, or say {}.", last_frame));
}

std::size_t Passes::snapshot(Images& images, std::size_t of, Format format) {
    Target copy = steps_.target(of);
    copy.shape.format = format;
    const std::size_t index =
        steps_.working_copy("copy of " + copy.name, copy.shape, copy.samples, copy.levels);
    if (images.snapshots.insert(index).second) steps_.copy({of, index});
    return index;
}

std::size_t Passes::sampled(const DrawItem& item, const scene::TextureSetting& texture,
                            const Sampler& sampler) {
    const std::size_t index =
        scene::index_named(texture.target, builder_.scene.targets, "target", texture.where);
    check_readable(item, texture, sampler, index);
    Images& images = images_[index];
    const scene::Attachments open = steps_.open().value();
    std::size_t read = sampler.multisampled ? images.drawn : images.resolved;
    if (texture.kind == scene::TextureSetting::Kind::previous) {
        builder_.plan.has_history = true;
        if (!images.previous)
            images.previous =
                steps_.add_target({"previous " + images.name, images.shape, 1, false, images.levels});
        read = *images.previous;
    }

    bool needs_copy = !texture.srgb_decode && is_srgb(images.shape.format);
    for (const scene::Surface& surface : open.all()) {
        if (surface.target != images.drawn || read == images.previous) continue;
        if (read == images.drawn && steps_.attaches_itself(open, surface))
            needs_copy = true;
        else if (steps_.pass_has_written())
            steps_.end();
    }
    if (needs_copy)
        read = snapshot(images, read,
                        texture.srgb_decode ? images.shape.format : without_srgb(images.shape.format));
    steps_.begin(open);
    return read;
}

void Passes::finish() {
    plan_steps_before(builder_.scene.draws.size());
    if (!images_[0].ever_written) {
        if (!images_[0].clear) images_[0].clear = {0, 0, 0, 1};
        begin_target(0);
    }
    for (std::size_t i = 0; i < images_.size(); ++i) {
        if (const std::optional<std::size_t> previous = images_[i].previous)
            steps_.copy({images_[i].resolved, *previous});
        if (i > 0 && !images_[i].ever_written && i != builder_.scene.screen_depth)
            builder_.warn("never-drawn", images_[i].where,
                          fmt::format("no draw goes into the target '{}'", images_[i].name));
    }
    steps_.finish();
    for (Probe probe : builder_.scene.probes) {
        probe.target = probe.target == 0 ? builder_.plan.screen : images_[probe.target].resolved;
        builder_.plan.probes.push_back(std::move(probe));
    }
}

void check_outputs(const scene::Description& scene, const scene::DrawEntry& draw,
                   const ProgramInterface& program) {
    if (draw.state.blend && draw.state.blend->reads_second_source() && !draw.state.discard &&
        std::ranges::count(program.stages.back().outputs, 1, &Varying::index) == 0)
        refuse("wrong-output", draw.where("blend"),
               fmt::format("{} blends with a second source, and no fragment output has index 1", draw.name),
               "Declare one with layout(location = 0, index = 1), or give outputs.NAME = { index = 1 }.");
    for (std::size_t slot = 0; slot < draw.into.colors.size() && !draw.state.discard; ++slot) {
        const Varying* output = output_at(program, slot);
        if (output == nullptr || !draw.into.colors[slot]) continue;
        const scene::TargetEntry& target = scene.targets[draw.into.colors[slot]->target];
        if (output->type.scalar != scalar_of(target.shape.format))
            refuse("wrong-output", output->where,
                   fmt::format("the output '{}' is of type {}, but {} sends it to '{}', whose format is {}",
                               output->name, name_of(output->type), draw.name, target.name,
                               name_of(target.shape.format)));
    }
}

}  // namespace gsplay::planning
