#include "vk/loaded_plan.hpp"

#include <algorithm>

#include "common/plan/primitives.hpp"
#include "vk/renderer.hpp"
#include "vk/support.hpp"

namespace gsplay::vulkan {
namespace {

std::shared_ptr<const glsl::Compiled> compile_or_refuse(glsl::Compiler& compiler, const ProgramSource& source,
                                                        const glsl::Options& options) {
    Diagnostics diagnostics;
    if (auto compiled = compiler.compile(source, options, diagnostics)) return compiled;
    const auto error = std::ranges::find(diagnostics.all(), Severity::error, &Diagnostic::severity);
    if (error == diagnostics.all().end())
        throw std::logic_error("the shader compiler failed and gave no reason");
    throw Refusal(*error);
}

/// Vulkan has no line loops and no restart in lists. It also leaves the order of a strip's or a fan's
/// triangles to the driver, which matters where `order_matters`.
bool needs_list(const Draw& draw, bool order_matters, int rotation) {
    if (draw.topology == Topology::line_loop || rotation != 0) return true;
    if (draw.topology == list_topology(draw.topology)) return draw.restart && draw.indices;
    return order_matters && draw.topology != Topology::line_strip &&
           draw.topology != Topology::line_strip_adjacency;
}

/// The list that stands in for a draw's own topology and indices, or null where those will do.
Words list_for(const Draw& draw, Conventions conventions, const Rotation& rotation_of) {
    const Program& program = *draw.vulkan_bindings().program;
    const Primitive input = assembled_primitive(draw.topology);
    const bool follows = conventions.has(Convention::provoking_vertex);
    const bool sees_triangles = program.interface.geometry &&
                                (input == Primitive::triangles || input == Primitive::triangles_adjacency);
    const int rotation = follows && sees_triangles ? rotation_of(input) : 0;
    if (!needs_list(draw, follows && (sees_triangles || draw.capture), rotation)) return nullptr;
    if (draw.count_from)
        refuse(device_lacks, draw.where,
               "the device rotates gl_in, which cannot be undone for captured triangles");
    return std::make_shared<std::vector<std::uint32_t>>(list_indices(draw, rotation));
}

void set_viewport(const vk::raii::CommandBuffer& commands, vk::Extent2D extent, bool flipped) {
    const auto width = static_cast<float>(extent.width);
    const auto height = static_cast<float>(extent.height);
    commands.setViewport(0, vk::Viewport(0, flipped ? height : 0, width, flipped ? -height : height, 0, 1));
    commands.setScissor(0, vk::Rect2D({}, extent));
}

}  // namespace

glsl::Options compile_options(const Plan& plan, const Draw& draw, const Pass& pass, Conventions conventions,
                              const Features& features) {
    glsl::Workarounds workarounds;
    for (const Workaround& each : workarounds_for(features.driver)) workarounds.*each.pass = true;
    const bool points =
        rasterised_primitive(draw, draw.vulkan_bindings().program->interface) == Primitive::points;
    return {.conventions = conventions_of(draw, conventions),
            .draws_points = points,
            .point_size = points ? draw.state.point_size : 1,
            .program_point_size = draw.state.program_point_size,
            .clip_planes = draw.state.clip_planes,
            .color_count = static_cast<int>(pass.colors.size()),
            .target_height = first_attachment(plan, pass).shape.height,
            .patch_vertices = draw.patch_vertices,
            .default_levels = draw.default_levels,
            .arithmetic = features.arithmetic,
            .workarounds = workarounds};
}

void Caches::sweep() {
    pipelines.sweep(program_idle_loads);
    textures.sweep();
    buffers.sweep();
}

LoadedPlan::LoadedPlan(std::shared_ptr<const Plan> plan, Conventions conventions, const Workshop& workshop,
                       const LoadedPlan* previous)
    : plan_(std::move(plan)),
      passes_(plan_->steps.size()),
      draws_(plan_->draws.size()),
      descriptors_(workshop.device, workshop.frames_in_flight),
      recorded_(workshop.frames_in_flight) {
    for (const gsplay::Target& target : plan_->targets) {
        const std::size_t index = targets.size();
        const bool fits = previous != nullptr && index < previous->targets.size() &&
                          previous->targets[index]->shape == target.shape &&
                          previous->targets[index]->samples == target.samples;
        targets.push_back(fits ? previous->targets[index]
                               : std::make_shared<Target>(workshop.device, target));
    }
    for (const FeedbackBuffer& buffer : plan_->buffers) feedback.emplace_back(workshop.device, buffer);

    for (std::size_t step = 0; step < plan_->steps.size(); ++step) {
        const auto* const pass = std::get_if<Pass>(&plan_->steps[step]);
        if (pass == nullptr) continue;
        const RenderPass& render_pass = passes_[step].emplace(workshop.device, *pass, targets);
        const LoadedDraw* before = nullptr;
        for (const std::size_t index : pass->draws) {
            LoadedDraw& draw = draws_[index].emplace(
                load_draw(plan_->draws[index], *pass, render_pass, conventions, workshop));
            // A barrier, which a capture needs on both sides, cannot stand inside a render pass. Nor can a
            // change of row order, or on some devices of the provoking vertex.
            draw.continues = before != nullptr && !before->captures && !draw.captures &&
                             before->conventions == draw.conventions &&
                             before->flipped_viewport == draw.flipped_viewport;
            draw.same_buffers = draw.continues && draw.input.binds_like(before->input);
            before = &draw;
            repeats_ = repeats_ && draw.conventions.has(Convention::row_order);
        }
    }
    vertices_.upload_shared(workshop.device);
    descriptors_.build();
    repeats_ = repeats_ && feedback.empty() && !descriptors_.has_push_constants();
}

LoadedPlan::LoadedDraw LoadedPlan::load_draw(const Draw& draw, const Pass& pass,
                                             const RenderPass& render_pass, Conventions allowed,
                                             const Workshop& workshop) {
    Device& device = workshop.device;
    const Bindings& bindings = draw.vulkan_bindings();
    glsl::Options options = compile_options(*plan_, draw, pass, allowed, device.features);
    const Conventions conventions = options.conventions;
    options.remap_depth = conventions.has(Convention::depth_range) && !device.features.depth_clip_control;
    if (last_.program != bindings.program.get() || last_.options != options)
        last_ = {bindings.program.get(), options,
                 compile_or_refuse(workshop.compiler, bindings.program->source, options)};
    const std::shared_ptr<const glsl::Compiled>& program = last_.compiled;
    if (program->modules.front().stage != Stage::vertex)
        refuse("shader-link", draw.where, "the program has no vertex shader");

    VertexInput input(device, draw, list_for(draw, conventions, workshop.rotation), *program, vertices_,
                      workshop.caches.buffers);
    PipelineKey key{program, input.layout, draw.state, conventions,
                    rasterised_primitive(draw, bindings.program->interface)};
    for (const std::size_t color : pass.colors) key.colors.push_back(targets[color]->shape.format);
    if (pass.depth) key.depth = targets[*pass.depth]->shape.format;
    key.samples = render_pass.attachments.front()->samples;

    LoadedDraw loaded{workshop.caches.pipelines.get(
                          key,
                          [&] {
                              check_support(device.features, device.limits, draw, key);
                              return std::make_shared<Pipeline>(device, key, render_pass.handle());
                          }),
                      std::move(input)};
    loaded.descriptors =
        descriptors_.add(bindings, *program, *loaded.pipeline, targets, workshop.caches.textures);
    loaded.conventions = conventions;
    // Without `row-order`, our own draws take the textbook way. So does a port that relied on it.
    const bool flips =
        !draw.port || draw.port->flipped_viewport || draw.port->conventions.has(Convention::row_order);
    loaded.flipped_viewport = flips && !conventions.has(Convention::row_order);
    loaded.captures = draw.capture.has_value();
    for (const TextureBinding& texture : bindings.textures)
        if (const auto* target = std::get_if<std::size_t>(&texture.source))
            loaded.sampled.push_back(targets[*target].get());
    return loaded;
}

void LoadedPlan::rewind(const vk::raii::CommandBuffer& commands) {
    for (const auto& target : targets) target->wipe(commands);
    for (Feedback& buffer : feedback) buffer.rewind(commands);
}

bool LoadedPlan::has_recorded(std::size_t slot, const Frame& frame, const DrawOptions& options) const {
    const std::optional<Recorded>& last = recorded_[slot];
    return repeats_ && last && last->options == options && last->culled == frame.culled;
}

struct LoadedPlan::Recording {
    const vk::raii::CommandBuffer& commands;
    std::size_t slot;
    const Frame& frame;
    std::size_t last_draw;
    Queries& queries;
};

void LoadedPlan::record(const vk::raii::CommandBuffer& commands, std::size_t slot, const Frame& frame,
                        const DrawOptions& options, Queries& queries) {
    recorded_[slot].reset();
    queries.begin_frame(commands, options, draws_.size());
    for (const std::size_t step : steps_to_run(*plan_, options.last_draw)) {
        // A render pass has dependencies of its own on both sides, which cover its targets.
        if (const auto* copy = std::get_if<Copy>(&plan_->steps[step])) {
            full_barrier(commands);
            targets[copy->to]->copy_from(commands, *targets[copy->from]);
            full_barrier(commands);
        } else {
            record_pass({commands, slot, frame, options.last_draw.value_or(draws_.size()), queries},
                        std::get<Pass>(plan_->steps[step]), *passes_[step]);
            if (!feedback.empty()) full_barrier(commands);
        }
    }

    queries.end_frame(commands);
    recorded_[slot] = {frame.culled, options};
}

void LoadedPlan::record_pass(const Recording& recording, const Pass& pass, const RenderPass& render_pass) {
    const vk::raii::CommandBuffer& commands = recording.commands;
    bool begun = false;
    bool continues = false;
    bool buffers_are_bound = false;
    const Pipeline* bound = nullptr;
    for (const std::size_t index : pass.draws) {
        const LoadedDraw& draw = *draws_[index];
        continues = continues && draw.continues;
        buffers_are_bound = buffers_are_bound && draw.same_buffers;
        const std::vector<bool>& culled = recording.frame.culled;
        if (index > recording.last_draw || (index < culled.size() && culled[index])) continue;

        // Every target that a draw touches has the row order that it would have in that draw's own engine.
        const bool top_first = !draw.conventions.has(Convention::row_order);
        const auto misturned = [&](const Target* target) { return target->top_first != top_first; };
        if (!std::exchange(continues, true) || std::ranges::any_of(draw.sampled, misturned)) {
            if (begun) {
                commands.endRenderPass();
                full_barrier(commands);
            }
            for (Target* target : render_pass.attachments) target->turn(commands, top_first);
            for (Target* target : draw.sampled) target->turn(commands, top_first);
            render_pass.begin(commands, !std::exchange(begun, true));
            set_viewport(commands, render_pass.extent, draw.flipped_viewport);
            bound = nullptr;
        }
        if (std::exchange(bound, draw.pipeline.get()) != draw.pipeline.get())
            commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *draw.pipeline->handle);
        if (!std::exchange(buffers_are_bound, true)) draw.input.bind(commands, feedback);
        descriptors_.bind(commands, draw.descriptors, recording.slot);
        recording.queries.begin_draw(commands, index);
        draw.input.draw(commands, feedback);
        recording.queries.end_draw(commands, index);
    }
    if (!begun) render_pass.begin(commands, true);
    commands.endRenderPass();
}

}  // namespace gsplay::vulkan
