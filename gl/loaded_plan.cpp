#include "gl/loaded_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "common/plan/uniform_blocks.hpp"
#include "common/shader/readings.hpp"
#include "gl/state.hpp"
#include "gl/surplus_strips.hpp"
#include "gl/window_order.hpp"

namespace gsplay::gl {
namespace {

std::vector<GLenum> all_colors(const Pass& pass) {
    std::vector<GLenum> buffers(pass.colors.size());
    std::iota(buffers.begin(), buffers.end(), GL_COLOR_ATTACHMENT0);
    return buffers;
}

void set_draw_buffers(const std::vector<GLenum>& buffers) {
    if (buffers.empty())
        glDrawBuffer(GL_NONE);
    else
        glDrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
}

/// Routes each of the driver's outputs to its colour: a driver numbers those with no location as it likes.
std::vector<GLenum> route_outputs(const Program& program, const LinkedProgram& linked, const Pass& pass) {
    std::vector<GLenum> buffers;
    for (const Varying& output : linked.outputs) {
        if (output.name == "gl_FragColor" || output.name == "gl_FragData") return all_colors(pass);
        const std::vector<Varying>& declared = program.interface.stages.back().outputs;
        const auto found = std::ranges::find(declared, output.name, &Varying::name);
        if (found == declared.end()) continue;
        const int first = locations_of(declared)[found - declared.begin()];
        for (int element = 0; element < output.type.elements() && first + element < std::ssize(pass.colors);
             ++element) {
            const std::size_t slot = output.location.value() + element;
            buffers.resize(std::max(buffers.size(), slot + 1), GL_NONE);
            buffers[slot] = GL_COLOR_ATTACHMENT0 + first + element;
        }
    }
    return buffers;
}

void check_output_vertices(const ProgramInterface& interface) {
    const GLint limit = integer(GL_MAX_GEOMETRY_OUTPUT_VERTICES);
    if (interface.geometry && interface.geometry->max_vertices > limit)
        refuse(device_lacks, interface.geometry->output_where,
               fmt::format("max_vertices is {}, and the device's GL_MAX_GEOMETRY_OUTPUT_VERTICES is {}",
                           interface.geometry->max_vertices, limit));
}

}  // namespace

std::shared_ptr<LinkedProgram> Caches::link(const ProgramSource& source) {
    return programs.get(source, [&] { return std::make_shared<LinkedProgram>(source); });
}

void Caches::sweep() {
    programs.sweep(program_idle_loads);
    textures.sweep();
    buffers.sweep();
}

LoadedPlan::LoadedPlan(std::shared_ptr<const Plan> plan, Caches& caches, const LoadedPlan* previous)
    : plan_(std::move(plan)), draws_(plan_->draws.size()), framebuffers_(plan_->steps.size()) {
    for (const gsplay::Target& target : plan_->targets) {
        const std::size_t index = targets.size();
        const bool fits = previous != nullptr && index < previous->targets.size() &&
                          previous->targets[index]->description.is_like(target);
        targets.push_back(fits ? previous->targets[index]
                               : for_place(target.where, [&] { return std::make_shared<Target>(target); }));
    }
    for (const FeedbackBuffer& buffer : plan_->buffers) feedback.emplace_back(buffer);
    for (std::size_t step = 0; step < plan_->steps.size(); ++step)
        if (const auto* pass = std::get_if<Pass>(&plan_->steps[step]))
            load_pass(*pass, framebuffers_[step], caches);
    order_rows();
}

void LoadedPlan::order_rows() {
    const std::vector<bool> as_window = targets_in_window_order(*plan_);
    for (std::size_t step = 0; step < plan_->steps.size() && as_window.front(); ++step)
        if (const auto* pass = std::get_if<Pass>(&plan_->steps[step])) {
            glBindFramebuffer(GL_FRAMEBUFFER, *framebuffers_[step]);
            set_window_order(as_window[pass->depth ? *pass->depth : pass->colors.front()]);
        }
    for (std::size_t target = 0; target < targets.size(); ++target)
        targets[target]->keep_in_window_order(as_window[target]);
}

void LoadedPlan::load_pass(const Pass& pass, FramebufferObject& framebuffer, Caches& caches) {
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    int slot = 0;
    for (const std::size_t color : pass.colors) targets[color]->attach(slot++);
    if (pass.depth) targets[*pass.depth]->attach(0);
    set_draw_buffers(all_colors(pass));
    glReadBuffer(GL_NONE);
    const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        refuse(device_lacks, {},
               fmt::format("the OpenGL device cannot draw into the targets of pass '{}' (status {:#x})",
                           pass.name, status));

    const Draw* before = nullptr;
    for (const std::size_t index : pass.draws) {
        const Draw& draw = plan_->draws[index];
        const bool shares = before != nullptr && before->bindings.program == draw.bindings.program &&
                            before->state == draw.state &&
                            before->bindings.textures == draw.bindings.textures &&
                            setups_.back().block_offsets.empty() && setups_.back().input.serves(draw);
        if (!shares) for_place(draw.where, [&] { add_setup(draw, pass, before, caches); });
        const auto first_uniform = static_cast<std::uint32_t>(uniforms_.size());
        locate_uniforms(draw.bindings, setups_.back());
        draws_[index].emplace(LoadedDraw{&setups_.back(), DrawCall(draw), first_uniform,
                                         static_cast<std::uint32_t>(uniforms_.size() - first_uniform)});
        before = &draw;
    }
}

void LoadedPlan::add_setup(const Draw& draw, const Pass& pass, const Draw* before, Caches& caches) {
    const Program& program = *draw.bindings.program;
    const bool same_program = before != nullptr && before->bindings.program == draw.bindings.program;
    if (!same_program) check_output_vertices(program.interface);
    check_state(draw);
    const std::shared_ptr<LinkedProgram> linked =
        same_program ? setups_.back().program
                     : caches.link(without_surplus_strips(program).value_or(program.source));
    Setup& setup = setups_.emplace_back(
        Setup{linked, VertexInput(draw, **linked, caches.buffers),
              same_program && before->state == draw.state ? setups_.back().state : &draw.state,
              same_program ? setups_.back().draw_buffers : route_outputs(program, *linked, pass)});
    bind_textures(draw.bindings, setup, caches);
}

void LoadedPlan::locate_uniforms(const Bindings& bindings, Setup& setup) {
    LinkedProgram& program = *setup.program;
    const std::vector<Uniform>& declared = bindings.program->interface.uniforms;
    std::vector<BlockMembers> members(program.block_sizes.size());
    for (std::size_t index = 0; index < declared.size(); ++index) {
        const Uniform& uniform = declared[index];
        ActiveUniform* const active = program.find(uniform);
        if (active == nullptr) continue;
        if (active->type.words() > uniform.type.words())
            throw Refusal(disagreement(uniform.where, fmt::format("the uniform '{}'", uniform.name),
                                       name_of(active->type), name_of(uniform.type)));
        const std::size_t offset = bindings.uniforms.at(index).offset;
        if (active->block >= 0) {
            const GLuint block = glGetUniformBlockIndex(*program, uniform.block.c_str());
            if (block != GL_INVALID_INDEX) members[block].emplace_back(active, offset);
            continue;
        }
        uniforms_.push_back({active, offset});
    }
    for (std::size_t block = 0; block < members.size(); ++block) {
        const std::size_t end = round_up(blocks_.size(), integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT));
        const auto [place, is_new] =
            block_starts_.try_emplace({program.block_sizes[block], std::move(members[block])}, end);
        setup.block_offsets.push_back(place->second);
        if (!is_new) continue;
        blocks_.resize(end + program.block_sizes[block]);
        for (const auto& [active, offset] : place->first.second)
            block_writer_.add(offset, active->type, end, active->layout);
    }
}

void LoadedPlan::bind_textures(const Bindings& bindings, Setup& setup, Caches& caches) {
    const std::vector<Sampler>& active = setup.program->samplers;
    for (const TextureBinding& binding : bindings.textures) {
        const auto sampler = std::ranges::find(active, binding.name, &Sampler::name);
        if (sampler == active.end()) continue;
        std::shared_ptr<const DeviceTexture> texture;
        if (const auto* target = std::get_if<std::size_t>(&binding.source)) {
            texture = {targets[*target], &targets[*target]->texture};
        } else {
            const auto& texels = std::get<std::shared_ptr<const Texture>>(binding.source);
            texture = caches.textures.get(texels, [&] { return std::make_shared<DeviceTexture>(*texels); });
            // A texture has one view at a time.
            if (std::ranges::any_of(setup.textures, [&](const BoundTexture& other) {
                    return other.texture == texture && other.sampling->view != binding.sampling.view;
                }))
                texture = std::make_shared<DeviceTexture>(*texels);
        }
        setup.textures.push_back({static_cast<GLuint>(sampler - active.begin()), texture,
                                  sampler_for(binding.sampling, texture->shape), &binding.sampling});
    }
}

GLuint LoadedPlan::sampler_for(const Sampling& wanted, const TextureShape& shape) {
    const Sampling sampling = fitted_sampling(wanted, shape);
    for (const SharedSampler& made : samplers_)
        if (made.sampling == sampling && made.format == shape.format) return *made.object;
    samplers_.push_back({sampling, shape.format, make_sampler(sampling, shape.format)});
    return *samplers_.back().object;
}

void LoadedPlan::rewind() {
    enter_frame();
    for (const auto& target : targets) target->wipe();
    for (Feedback& buffer : feedback) buffer.rewind();
    leave_frame();
}

void LoadedPlan::draw(const Frame& frame, const DrawOptions& options, Queries& queries) {
    enter_frame();
    if (!blocks_.empty()) {
        block_writer_.write(frame.words, blocks_.data());
        glBindBuffer(GL_UNIFORM_BUFFER, *block_buffer_);
        glBufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(blocks_.size()), blocks_.data(),
                     GL_STREAM_DRAW);
    }
    queries.begin_frame(options, draws_.size());
    for (const std::size_t step : steps_to_run(*plan_, options.last_draw)) {
        if (const auto* copy = std::get_if<Copy>(&plan_->steps[step])) {
            targets[copy->to]->copy_from(*targets[copy->from], copy->part);
        } else {
            glBindFramebuffer(GL_FRAMEBUFFER, *framebuffers_[step]);
            run_pass(std::get<Pass>(plan_->steps[step]), frame, options.last_draw.value_or(draws_.size()),
                     queries);
        }
    }
    queries.end_frame();
    leave_frame();
    glFlush();
}

void LoadedPlan::clear(const Pass& pass) const {
    set_draw_buffers(all_colors(pass));
    for (int slot = 0; pass.clear_color && slot < std::ssize(pass.colors); ++slot)
        targets[pass.colors[slot]]->clear_color(slot, *pass.clear_color);
    if (pass.clear_depth) glClearBufferfv(GL_DEPTH, 0, &*pass.clear_depth);
    if (pass.clear_stencil)
        glClearBufferiv(GL_STENCIL, 0, reinterpret_cast<const GLint*>(&*pass.clear_stencil));
}

void LoadedPlan::apply(const Setup& setup, const Setup* before, const Box& target) const {
    if (before == nullptr || before->state != setup.state) {
        glUseProgram(**setup.program);
        if (*setup.state != (before != nullptr ? *before->state : DrawState{}))
            apply_state(*setup.state, target);
        set_draw_buffers(setup.draw_buffers);
    }
    setup.input.bind(feedback);
    for (GLuint block = 0; block < setup.block_offsets.size(); ++block)
        glBindBufferRange(GL_UNIFORM_BUFFER, block, *block_buffer_,
                          static_cast<GLintptr>(setup.block_offsets[block]),
                          setup.program->block_sizes[block]);
    for (const BoundTexture& bound : setup.textures) {
        glActiveTexture(GL_TEXTURE0 + bound.unit);
        bound.texture->bind(bound.sampling->view);
        if (is_cube(bound.texture->shape.kind))
            enable(GL_TEXTURE_CUBE_MAP_SEAMLESS, bound.sampling->seamless);
        glBindSampler(bound.unit, bound.sampler);
    }
}

void LoadedPlan::run_pass(const Pass& pass, const Frame& frame, std::size_t last_draw, Queries& queries) {
    const TextureShape& shape = first_attachment(*plan_, pass).shape;
    const Box target{0, 0, shape.width, shape.height};
    glViewport(0, 0, shape.width, shape.height);
    clear(pass);
    const bool counted = queries.counts_draws();
    const std::size_t may_be_culled = frame.culled.size();
    const std::span uniforms(uniforms_);
    const std::uint32_t* const words = frame.words.data();
    const Setup* applied = nullptr;
    for (const std::size_t index : pass.draws) {
        if (index > last_draw || (index < may_be_culled && frame.culled[index])) continue;
        const LoadedDraw& draw = *draws_[index];
        if (draw.setup != applied) apply(*draw.setup, std::exchange(applied, draw.setup), target);
        for (const auto& [uniform, offset] : uniforms.subspan(draw.first_uniform, draw.uniform_count))
            uniform->set(words + offset);
        if (counted) queries.begin_draw(index);
        draw.call.run(feedback);
        if (counted) queries.end_draw();
    }
    if (applied != nullptr && *applied->state != DrawState{}) apply_state({}, target);
}

}  // namespace gsplay::gl
