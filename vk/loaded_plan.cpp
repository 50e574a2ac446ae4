// OpenGL's renderer sets state and draws, frame after frame. Here all pipelines and descriptors are made when
// a plan is loaded, and a frame only records commands that bind them, with barriers where OpenGL would have
// waited.

#include "vk/loaded_plan.hpp"

#include <algorithm>

#include "vk/support.hpp"

namespace gsplay::vulkan {

void Caches::sweep() {
    pipelines.sweep(program_idle_loads);
    lowered->sweep(program_idle_loads);
    textures.sweep();
    buffers.sweep();
}

LoadedPlan::LoadedPlan(std::shared_ptr<const Plan> plan, Conventions conventions, const LoadContext& context,
                       const LoadedPlan* previous)
    : plan_(std::move(plan)),
      route_buffers_(context.device),
      passes_(plan_->steps.size()),
      draws_(plan_->draws.size()),
      descriptors_(context.device, context.frames_in_flight),
      recorded_(context.frames_in_flight) {
    for (const gsplay::Target& target : plan_->targets) {
        const std::size_t index = targets.size();
        const bool fits = previous != nullptr && index < previous->targets.size() &&
                          previous->targets[index]->description.is_like(target);
        targets.push_back(fits ? previous->targets[index] : for_place(target.where, [&] {
            return std::make_shared<Target>(context.device, target);
        }));
    }
    for (const FeedbackBuffer& buffer : plan_->buffers) feedback.emplace_back(context.device, buffer);

    Router router(*plan_, conventions, context.device.features, context.compiler, context.rotation,
                  context.caches.lowered);
    for (std::size_t step = 0; step < plan_->steps.size(); ++step) {
        const auto* const pass = std::get_if<Pass>(&plan_->steps[step]);
        if (const auto* copy = std::get_if<Copy>(&plan_->steps[step]))
            for_place(copy->where, [&] { targets[copy->to]->prepare_copy(targets[copy->from], copy->part); });
        if (pass == nullptr) continue;
        RenderPass& render_pass = passes_[step].emplace(context.device, *pass, targets);
        const LoadedDraw* before = nullptr;
        for (const std::size_t index : pass->draws) {
            LoadedDraw& draw = draws_[index].emplace(for_place(plan_->draws[index].where, [&] {
                return load_draw(plan_->draws[index], *pass, render_pass,
                                 router.route(plan_->draws[index], *pass), context);
            }));
            // A barrier, which a capture needs on both sides, cannot stand inside a render pass. Nor can a
            // change of row order, or on some devices of the provoking vertex.
            draw.continues = before != nullptr && !before->capture && !draw.capture && before->views == 0 &&
                             !descriptors_.gathers(draw.descriptors) && !draw.computes &&
                             before->conventions == draw.conventions;
            draw.same_viewports =
                draw.continues && before->viewports == draw.viewports && !before->one_viewport_at_a_time;
            const auto* const input = std::get_if<VertexInput>(&draw.input);
            const auto* const input_before =
                draw.continues ? std::get_if<VertexInput>(&before->input) : nullptr;
            draw.same_buffers =
                input != nullptr && input_before != nullptr && input->binds_like(*input_before);
            before = &draw;
            repeats_ = repeats_ && draw.conventions.has(Convention::row_order);
        }
    }
    vertices_.upload_shared(context.device);
    route_buffers_.build();
    for (const std::optional<LoadedDraw>& draw : draws_)
        if (const auto* lowered = draw ? std::get_if<LoweredDraw>(&draw->input) : nullptr)
            lowered->check_ranges(context.device.limits);
    descriptors_.build();
    repeats_ = repeats_ && feedback.empty() && !descriptors_.has_push_constants();
}

LoadedPlan::LoadedDraw LoadedPlan::load_draw(const Draw& draw, const Pass& pass, RenderPass& render_pass,
                                             const Route& route, const LoadContext& context) {
    Device& device = context.device;
    const Bindings& bindings = draw.vulkan_bindings();
    const PipelineDescription description = describe_pipeline(*plan_, pass, draw, route, device.features);
    check_support(device.features, device.limits, draw, route, description);
    const vk::RenderPass handle =
        description.views > 0 ? render_pass.with_views(device, description.views) : render_pass.handle();
    const auto make_pipeline = [&] { return std::make_shared<Pipeline>(device, description, handle); };

    const std::shared_ptr<Pipeline> pipeline = context.caches.pipelines.get(description, make_pipeline);
    BufferCache& buffers = context.caches.buffers;
    LoadedDraw loaded = route.lowered
                            ? LoadedDraw{pipeline, LoweredDraw(device, route, !draw.state.discard, *pipeline,
                                                               vertices_, buffers, route_buffers_, feedback)}
                            : LoadedDraw{pipeline, VertexInput(device, route, vertices_, buffers)};
    if (route.lowered && route.lowered->one_layer_at_a_time) render_pass.add_layer_framebuffers(device);
    if (route.via == Via::vertex || route.via == Via::mesh) counts_primitives_ = false;
    loaded.descriptors =
        descriptors_.add(bindings, *route.program, *loaded.pipeline, targets, context.caches.textures);
    descriptors_.add_storage(bindings, *route.program, *plan_, buffers);
    if (const auto& log = route.program->log)
        descriptors_.add_log(*log, logs.add(device, &draw - plan_->draws.data(), log));
    loaded.views = description.views;
    if (!pipeline->kernels.empty()) loaded.computes = route.call.workgroups;
    if (pipeline->stages & vk::ShaderStageFlagBits::eMeshEXT) loaded.meshes = route.call.workgroups;
    if (loaded.meshes) counts_primitives_ = false;
    loaded.conventions = route.conventions;
    loaded.viewports = describe_viewports(draw, route, render_pass.extent);
    loaded.one_viewport_at_a_time = route.lowered && route.lowered->one_viewport_at_a_time;
    check_viewports(device.limits, draw, loaded.viewports);
    loaded.capture = draw.capture;
    for (const TextureBinding& texture : bindings.textures)
        if (const auto* target = std::get_if<std::size_t>(&texture.source))
            loaded.sampled.push_back(targets[*target].get());
    return loaded;
}

void LoadedPlan::rewind(const vk::raii::CommandBuffer& commands) {
    for (const auto& target : targets) target->clear(commands);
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
    DrawOptions counted = options;
    counted.count_primitives &= counts_primitives_;
    queries.begin_frame(commands, counted, draws_.size());
    for (const std::size_t step : steps_to_run(*plan_, options.last_draw)) {
        // A render pass has dependencies of its own on both sides, which cover its targets.
        if (const auto* copy = std::get_if<Copy>(&plan_->steps[step])) {
            full_barrier(commands);
            targets[copy->to]->copy_from(commands, *targets[copy->from], copy->part);
            full_barrier(commands);
        } else {
            record_pass({commands, slot, frame, options.last_draw.value_or(draws_.size()), queries},
                        std::get<Pass>(plan_->steps[step]), *passes_[step]);
            if (!feedback.empty()) full_barrier(commands);
        }
    }

    if (!logs.empty()) full_barrier(commands);
    queries.end_frame(commands);
    recorded_[slot] = {frame.culled, options};
}

void LoadedPlan::record_pass(const Recording& recording, const Pass& pass, const RenderPass& render_pass) {
    const vk::raii::CommandBuffer& commands = recording.commands;
    bool cleared = false;
    bool open = false;
    bool continues = false;
    bool buffers_are_bound = false;
    bool viewports_are_set = false;
    const Pipeline* bound = nullptr;
    for (const std::size_t index : pass.draws) {
        const LoadedDraw& draw = *draws_[index];
        continues = continues && draw.continues;
        buffers_are_bound = buffers_are_bound && draw.same_buffers;
        viewports_are_set = viewports_are_set && draw.same_viewports;
        const std::vector<bool>& culled = recording.frame.culled;
        if (index > recording.last_draw || (index < culled.size() && culled[index])) continue;

        // Every target that a draw touches has the row order that it would have in that draw's own engine.
        // No engine would turn over a cube map that it samples, since a direction finds the same texel in
        // both.
        const bool top_first = !draw.conventions.has(Convention::row_order);
        const auto in_other_order = [&](const Target* target) {
            return target->top_first != top_first && !(top_first && target->shape.kind == TextureKind::cube);
        };
        const auto* const lowered = std::get_if<LoweredDraw>(&draw.input);
        const bool apart =
            draw.views > 0 || (lowered != nullptr && (lowered->computes() || lowered->one_layer_at_a_time));
        if (apart || !continues || std::ranges::any_of(draw.sampled, in_other_order)) {
            if (open) commands.endRenderPass();
            if (cleared) full_barrier(commands);
            for (Target* target : render_pass.attachments) target->set_row_order(commands, top_first);
            for (Target* target : draw.sampled)
                if (in_other_order(target)) target->set_row_order(commands, top_first);
            descriptors_.gather(commands, draw.descriptors, feedback);
            if (draw.computes) {
                full_barrier(commands);
                commands.bindPipeline(vk::PipelineBindPoint::eCompute, *draw.pipeline->kernels[0]);
                descriptors_.bind(commands, draw.descriptors, recording.slot,
                                  vk::PipelineBindPoint::eCompute);
                commands.dispatch((*draw.computes)[0], (*draw.computes)[1], 1);
                full_barrier(commands);
            }
            continues = open = !apart;
            if (open) render_pass.begin(commands, !cleared);
            bound = nullptr;
            viewports_are_set = false;
        }
        if (!std::exchange(viewports_are_set, true) && !draw.one_viewport_at_a_time)
            set_viewports(commands, draw.viewports);
        if (std::exchange(bound, draw.pipeline.get()) != draw.pipeline.get())
            commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *draw.pipeline->handle);
        descriptors_.bind(commands, draw.descriptors, recording.slot);
        recording.queries.begin_draw(commands, index);
        if (draw.views > 0) {
            record_views(recording, draw, render_pass, !cleared);
        } else if (apart) {
            record_apart(recording, draw, render_pass, !cleared);
        } else if (draw.meshes) {
            commands.drawMeshTasksEXT((*draw.meshes)[0], (*draw.meshes)[1], 1);
        } else if (lowered != nullptr) {
            for (std::uint32_t batch = 0; batch < lowered->batches(); ++batch)
                record_batch(commands, draw, batch, 0);
        } else {
            const auto& input = std::get<VertexInput>(draw.input);
            if (!std::exchange(buffers_are_bound, true)) input.bind(commands, feedback);
            input.draw(commands, feedback);
        }
        recording.queries.end_draw(commands, index);
        cleared = true;
    }
    if (!cleared) render_pass.begin(commands, true);
    if (open || !cleared) commands.endRenderPass();
}

void LoadedPlan::record_batch(const vk::raii::CommandBuffer& commands, const LoadedDraw& draw,
                              std::uint32_t batch, std::uint32_t layer) {
    const auto& lowered = std::get<LoweredDraw>(draw.input);
    if (!draw.one_viewport_at_a_time) return lowered.draw(commands, batch, layer);
    for (std::uint32_t index = 0; index < draw.viewports.viewports.size(); ++index) {
        set_viewports(commands, {{draw.viewports.viewports[index]}, {draw.viewports.scissors[index]}});
        lowered.draw(commands, batch, layer | index << 16);
    }
}

/// A render pass with multiview would clear only its views' layers, and give each view a query of its own. It
/// starts with nothing bound.
void LoadedPlan::record_views(const Recording& recording, const LoadedDraw& draw,
                              const RenderPass& render_pass, bool clear) {
    const vk::raii::CommandBuffer& commands = recording.commands;
    if (clear) {
        render_pass.begin(commands, true);
        commands.endRenderPass();
    }
    render_pass.resume_with_views(commands, draw.views);
    set_viewports(commands, draw.viewports);
    commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *draw.pipeline->handle);
    descriptors_.bind(commands, draw.descriptors, recording.slot);
    std::get<VertexInput>(draw.input).bind(commands, feedback);
    std::get<VertexInput>(draw.input).draw(commands, feedback);
    commands.endRenderPass();
}

/// A draw with render passes of its own: a compute shader cannot run inside one, and each layer is another.
void LoadedPlan::record_apart(const Recording& recording, const LoadedDraw& draw,
                              const RenderPass& render_pass, bool clear) {
    const vk::raii::CommandBuffer& commands = recording.commands;
    const auto& lowered = std::get<LoweredDraw>(draw.input);
    const auto layers = u32(lowered.one_layer_at_a_time ? render_pass.attachments.front()->shape.layers : 1);
    if (clear && (lowered.one_layer_at_a_time || lowered.batches() == 0 || !lowered.rasterises)) {
        render_pass.begin(commands, std::exchange(clear, false));
        commands.endRenderPass();
    }
    if (draw.capture) feedback[*draw.capture].empty_back(commands);
    if (lowered.computes())
        descriptors_.bind(commands, draw.descriptors, recording.slot, vk::PipelineBindPoint::eCompute);
    for (std::uint32_t batch = 0; batch < lowered.batches(); ++batch) {
        if (lowered.computes()) lowered.compute(commands, batch);
        for (std::uint32_t layer = 0; lowered.rasterises && layer < layers; ++layer) {
            if (lowered.one_layer_at_a_time)
                render_pass.resume_in_layer(commands, layer);
            else
                render_pass.begin(commands, std::exchange(clear, false));
            record_batch(commands, draw, batch, layer);
            commands.endRenderPass();
        }
    }
    if (draw.capture) feedback[*draw.capture].swap();
}

}  // namespace gsplay::vulkan
