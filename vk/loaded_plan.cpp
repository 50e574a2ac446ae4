// OpenGL's renderer sets state and draws, frame after frame. Here all pipelines and descriptors are made when
// a plan is loaded, and a frame only records commands that bind them, with barriers where OpenGL would have
// waited.

#include "vk/loaded_plan.hpp"

#include <algorithm>

#include "vk/support.hpp"

namespace gsplay::vulkan {

void Caches::sweep() {
    pipelines.sweep(program_idle_loads);
    textures.sweep();
    buffers.sweep();
}

LoadedPlan::LoadedPlan(std::shared_ptr<const Plan> plan, Conventions conventions, const LoadContext& context,
                       const LoadedPlan* previous)
    : plan_(std::move(plan)),
      passes_(plan_->steps.size()),
      draws_(plan_->draws.size()),
      descriptors_(context.device, context.frames_in_flight),
      recorded_(context.frames_in_flight) {
    for (const gsplay::Target& target : plan_->targets) {
        const std::size_t index = targets.size();
        const bool fits = previous != nullptr && index < previous->targets.size() &&
                          previous->targets[index]->shape == target.shape &&
                          previous->targets[index]->samples == target.samples;
        targets.push_back(fits ? previous->targets[index] : std::make_shared<Target>(context.device, target));
    }
    for (const FeedbackBuffer& buffer : plan_->buffers) feedback.emplace_back(context.device, buffer);

    Router router(*plan_, conventions, context.device.features, context.compiler, context.rotation);
    for (std::size_t step = 0; step < plan_->steps.size(); ++step) {
        const auto* const pass = std::get_if<Pass>(&plan_->steps[step]);
        if (pass == nullptr) continue;
        const RenderPass& render_pass = passes_[step].emplace(context.device, *pass, targets);
        const LoadedDraw* before = nullptr;
        for (const std::size_t index : pass->draws) {
            LoadedDraw& draw = draws_[index].emplace(load_draw(
                plan_->draws[index], *pass, render_pass, router.route(plan_->draws[index], *pass), context));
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
    vertices_.upload_shared(context.device);
    descriptors_.build();
    repeats_ = repeats_ && feedback.empty() && !descriptors_.has_push_constants();
}

LoadedPlan::LoadedDraw LoadedPlan::load_draw(const Draw& draw, const Pass& pass,
                                             const RenderPass& render_pass, const Route& route,
                                             const LoadContext& context) {
    Device& device = context.device;
    const Bindings& bindings = draw.vulkan_bindings();
    const PipelineDescription description = describe_pipeline(*plan_, pass, draw, route, device.features);
    check_support(device.features, device.limits, draw, route, description);
    const auto make_pipeline = [&] {
        return std::make_shared<Pipeline>(device, description, render_pass.handle());
    };

    LoadedDraw loaded{context.caches.pipelines.get(description, make_pipeline),
                      VertexInput(device, route, vertices_, context.caches.buffers)};
    loaded.descriptors =
        descriptors_.add(bindings, *route.program, *loaded.pipeline, targets, context.caches.textures);
    loaded.conventions = route.conventions;
    loaded.flipped_viewport = route.flipped_viewport;
    loaded.captures = draw.capture.has_value();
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
        const auto in_other_order = [&](const Target* target) { return target->top_first != top_first; };
        if (!std::exchange(continues, true) || std::ranges::any_of(draw.sampled, in_other_order)) {
            if (begun) {
                commands.endRenderPass();
                full_barrier(commands);
            }
            for (Target* target : render_pass.attachments) target->set_row_order(commands, top_first);
            for (Target* target : draw.sampled) target->set_row_order(commands, top_first);
            render_pass.begin(commands, !std::exchange(begun, true));
            set_viewport_and_scissor(commands, render_pass.extent, draw.flipped_viewport);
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
