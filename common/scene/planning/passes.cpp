#include "common/scene/planning/passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/assets/texture/texture.hpp"
#include "common/base/limits.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::planning {
namespace {

Scalar scalar_of(Format format) {
    return format == Format::rgba32i    ? Scalar::integer
           : format == Format::rgba32ui ? Scalar::unsigned_integer
                                        : Scalar::real;
}

std::size_t bytes_of(const Target& target) {
    const TextureShape& shape = target.shape;
    return texel_bytes(shape.format) * shape.width * shape.height * shape.layers * target.samples;
}

bool draws_into(const scene::DrawEntry& draw, std::size_t target) {
    return draw.depth == target || std::ranges::count(draw.colors, target) > 0;
}

/// Why a sampler cannot read a target, or nothing.
std::string sampling_fault(const scene::TargetEntry& target, const Sampler& sampler) {
    const Format format = target.shape.format;
    if (sampler.kind != target.shape.kind) {
        const TextureKind kind = target.shape.kind;
        return fmt::format("it takes a {}", kind == TextureKind::cube ? "samplerCube"
                                            : kind == TextureKind::d2 ? "sampler2D"
                                                                      : "sampler2DArray");
    }
    if (sampler.scalar != scalar_of(format))
        return fmt::format("its format is {}, and the sampler reads {}",
                           scene::word_for(format, scene::words::format), name_of({sampler.scalar}));
    if (sampler.shadow && !is_depth(format)) return "a shadow sampler needs format = \"depth\"";
    if (sampler.multisampled && target.samples == 1) return "it is not multisampled";
    if (!sampler.multisampled && target.samples > 1 && is_depth(format))
        return "multisampled depth takes a sampler2DMS";
    return {};
}

}  // namespace

Passes::Passes(PlanBuilder& builder) : builder_(builder), targets_(builder.scene.targets) {
    for (const scene::TargetEntry& entry : targets_) {
        const bool resolves = entry.samples > 1 && !is_depth(entry.shape.format);
        const int samples = resolves ? 1 : entry.samples;
        // The screen is a picture: what lies behind it counts only as far as it shows.
        const bool holds_data = entry.compared && !images_.empty();
        Images images;
        images.resolved = add_target({entry.name, entry.shape, samples, entry.compared}, entry.where);
        images.drawn =
            resolves
                ? add_target({entry.name + " samples", entry.shape, entry.samples, holds_data}, entry.where)
                : images.resolved;
        images_.push_back(images);
    }
    for (const scene::DrawEntry& draw : builder.scene.draws) {
        for (const std::size_t color : draw.colors) images_[color].ever_drawn = true;
        if (draw.depth) images_[*draw.depth].ever_drawn = true;
    }
    add_depth_targets();
    builder.plan.screen = images_[0].resolved;
    builder.plan.clear = targets_[0].clear.value_or(builder.plan.clear);
}

std::size_t Passes::add_target(Target target, const Location& where) {
    bytes_ += bytes_of(target);
    if (bytes_ > limits::texture_bytes)
        refuse(
            "past-limit", where,
            fmt::format("the scene's targets take more than the limit of {} bytes", limits::texture_bytes));
    builder_.plan.targets.push_back(std::move(target));
    return builder_.plan.targets.size() - 1;
}

void Passes::add_depth_targets() {
    std::map<std::size_t, bool> needs_stencil;
    for (const scene::DrawEntry& draw : builder_.scene.draws) {
        const bool stencil = draw.state.stencil || draw.clears.stencil;
        if (!draw.depth && (stencil || draw.state.depth_test || draw.clears.depth))
            needs_stencil[draw.colors.front()] |= stencil;
    }
    for (const auto& [color, stencil] : needs_stencil) {
        const scene::TargetEntry& entry = targets_[color];
        Target depth{entry.name + " depth", entry.shape, entry.samples, entry.compared && color != 0};
        depth.shape.format = stencil ? Format::depth32f_stencil8 : Format::depth32f;
        images_[color].depth = add_target(std::move(depth), entry.where);
    }
}

std::size_t Passes::sampled(const scene::DrawEntry& draw, const scene::TextureSetting& texture,
                            const Sampler& sampler) {
    const Location& where = texture.where;
    const std::size_t index = scene::index_named(texture.target, targets_, "target", where);
    const scene::TargetEntry& entry = targets_[index];
    Images& images = images_[index];
    if (const std::string fault = sampling_fault(entry, sampler); !fault.empty())
        refuse(
            "wrong-sampler", where,
            fmt::format("the sampler '{}' cannot read the target '{}': {}", sampler.name, entry.name, fault));
    if (!images.ever_drawn)
        refuse("never-drawn", where,
               fmt::format("the sampler '{}' reads the target '{}', which no draw goes into", sampler.name,
                           entry.name),
               fmt::format("Give a draw target = \"{}\".", entry.name));
    const std::string last_frame = index == 0 ? "\"@previous\"" : fmt::format("\"@previous.{}\"", entry.name);

    if (texture.kind == scene::TextureSetting::Kind::previous) {
        if (sampler.multisampled)
            refuse("wrong-sampler", where, "the previous frame keeps no samples: read it with a sampler2D");
        builder_.plan.has_history = true;
        if (!images.previous) images.previous = add_target({"previous " + entry.name, entry.shape}, where);
        return *images.previous;
    }
    if (draws_into(draw, index))
        refuse("samples-own-target", where,
               fmt::format("{} draws into '{}' while its sampler '{}' reads it", draw.name, entry.name,
                           sampler.name),
               fmt::format("Draw into another target, or read the last frame with {}.", last_frame));
    if (!images.begun) {
        builder_.plan.has_history = true;
        if (entry.clear)
            builder_.warn(
                "read-before-drawn", where,
                fmt::format("{} reads '{}' before any draw goes into it, and so gets the last frame's",
                            draw.name, entry.name),
                fmt::format("Move the draws into it up, or say {}.", last_frame));
    }
    return sampler.multisampled ? images.drawn : images.resolved;
}

void Passes::clear_at_first_use(const scene::DrawEntry& entry, Pass& pass) {
    // A pass has one clear colour, so a target that needs another is cleared by a pass of its own.
    std::vector<std::optional<std::array<float, 4>>> colors;
    for (const std::size_t color : entry.colors) {
        const bool first = !std::exchange(images_[color].begun, true);
        colors.push_back(entry.clears.color ? entry.clears.color
                         : first            ? targets_[color].clear
                                            : std::nullopt);
        if (first && !colors.back()) builder_.plan.has_history = true;
        if (color == 0 && entry.clears.color) builder_.plan.clear = *entry.clears.color;
    }
    if (!colors.empty() && std::ranges::count(colors, colors.front()) == std::ssize(colors)) {
        pass.clear_color = colors.front();
    } else {
        for (std::size_t i = 0; i < colors.size(); ++i)
            if (colors[i])
                builder_.plan.steps.emplace_back(Pass{.name = targets_[entry.colors[i]].name,
                                                      .colors = {pass.colors[i]},
                                                      .clear_color = colors[i]});
    }
    if (!pass.depth) return;

    bool& begun = entry.depth ? images_[*entry.depth].begun : images_[entry.colors.front()].depth_begun;
    const std::optional<std::array<float, 4>> own =
        entry.depth ? targets_[*entry.depth].clear : std::array<float, 4>{1};
    if (!std::exchange(begun, true)) {
        if (own) pass.clear_depth = own->front();
        if (own && builder_.plan.targets[*pass.depth].shape.format == Format::depth32f_stencil8)
            pass.clear_stencil = 0;
        if (!own) builder_.plan.has_history = true;
    }
    if (entry.clears.depth) pass.clear_depth = entry.clears.depth;
    if (entry.clears.stencil) pass.clear_stencil = entry.clears.stencil;
}

void Passes::begin(const scene::DrawEntry& entry) {
    const bool clears = entry.clears.color || entry.clears.depth || entry.clears.stencil;
    if (open_ != nullptr && !clears && open_->colors == entry.colors && open_->depth == entry.depth) return;
    end_pass();
    Pass pass;
    for (const std::size_t color : entry.colors) pass.colors.push_back(images_[color].drawn);
    pass.name = targets_[entry.first_target()].name;
    pass.depth = entry.depth ? images_[*entry.depth].drawn : images_[entry.colors.front()].depth;
    clear_at_first_use(entry, pass);
    builder_.plan.steps.emplace_back(std::move(pass));
    open_ = &entry;
}

void Passes::add(std::size_t draw) {
    std::get<Pass>(builder_.plan.steps.back()).draws.push_back(draw);
}

void Passes::end_pass() {
    if (open_ == nullptr) return;
    for (const std::size_t color : std::exchange(open_, nullptr)->colors)
        if (const Images& images = images_[color]; images.drawn != images.resolved)
            builder_.plan.steps.emplace_back(Copy{images.drawn, images.resolved});
}

void Passes::finish() {
    end_pass();
    std::vector<Step>& steps = builder_.plan.steps;
    if (!images_[0].ever_drawn)
        steps.emplace_back(Pass{
            .name = targets_[0].name, .colors = {images_[0].resolved}, .clear_color = builder_.plan.clear});
    for (std::size_t i = 0; i < images_.size(); ++i) {
        if (const std::optional<std::size_t> previous = images_[i].previous)
            steps.emplace_back(Copy{images_[i].resolved, *previous});
        if (i > 0 && !images_[i].ever_drawn)
            builder_.warn("never-drawn", targets_[i].where,
                          fmt::format("no draw goes into the target '{}'", targets_[i].name));
    }
    for (Probe probe : builder_.scene.probes) {
        probe.target = images_[probe.target].resolved;
        builder_.plan.probes.push_back(std::move(probe));
    }
}

void check_outputs(const scene::Description& scene, const scene::DrawEntry& draw,
                   const ProgramInterface& program) {
    const StageInterface* fragment = program.find(Stage::fragment);
    if (fragment == nullptr || draw.state.discard) return;
    const std::vector<int> locations = locations_of(fragment->outputs);
    for (std::size_t i = 0; i < locations.size(); ++i) {
        const Varying& output = fragment->outputs[i];
        const int end = std::min(locations[i] + output.type.elements(), static_cast<int>(draw.colors.size()));
        for (int location = locations[i]; output.used && output.type.rows > 0 && location < end; ++location) {
            const scene::TargetEntry& target = scene.targets[draw.colors[location]];
            if (output.type.scalar != scalar_of(target.shape.format))
                refuse(
                    "wrong-output", output.where,
                    fmt::format("the output '{}' is of type {}, but {} sends it to '{}', whose format is {}",
                                output.name, name_of(output.type), draw.name, target.name,
                                scene::word_for(target.shape.format, scene::words::format)));
        }
    }
}

}  // namespace gsplay::planning
