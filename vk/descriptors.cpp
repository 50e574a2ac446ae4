// Vulkan has no glUniform and no texture units. A shader reads uniforms from a buffer, and finds buffers,
// images and samplers through descriptor sets: tables that are allocated from a pool, filled once, and bound
// before a draw.

#include "vk/descriptors.hpp"

#include <algorithm>

#include "common/plan/uniform_blocks.hpp"
#include "glsl/trace/log_layout.hpp"

namespace gsplay::vulkan {

std::vector<vk::DescriptorSet> allocate_sets(const Device& device, vk::DescriptorPool pool,
                                             const std::vector<vk::DescriptorSetLayout>& layouts) {
    const auto info = vk::DescriptorSetAllocateInfo{.descriptorPool = pool}.setSetLayouts(layouts);
    return (*device.handle).allocateDescriptorSets(info, *device.handle.getDispatcher());
}

std::size_t Descriptors::add(const Bindings& bindings, const glsl::Compiled& program,
                             const Pipeline& pipeline, const std::vector<std::shared_ptr<Target>>& targets,
                             TextureCache& cache) {
    DrawEntry draw{*pipeline.layout, pipeline.stages, set_layouts_.size(), u32(pipeline.set_layouts.size())};
    set_layouts_.insert(set_layouts_.end(), pipeline.set_layouts.begin(), pipeline.set_layouts.end());
    for (const glsl::BlockLayout& block : program.blocks) add_block(block, bindings, draw);

    for (const glsl::SamplerLayout& sampler : program.samplers) {
        const auto binding = std::ranges::find(bindings.textures, sampler.name, &TextureBinding::name);
        if (binding == bindings.textures.end())
            refuse("missing-texture", {}, "the sampler '" + sampler.name + "' has no texture");
        Descriptor& descriptor =
            descriptors_.emplace_back(Descriptor{u32(draw.first_set + sampler.set),
                                                 {.dstBinding = sampler.binding,
                                                  .dstArrayElement = sampler.element,
                                                  .descriptorCount = 1,
                                                  .descriptorType = to_vulkan(sampler.descriptor)}});
        if (const auto* index = std::get_if<std::size_t>(&binding->source)) {
            const Target& target = *targets[*index];
            descriptor.image = {.sampler = sampler_for(binding->sampling, target.shape),
                                .imageView = view_for(binding->sampling.view, target.image(), target.shape,
                                                      target.description.levels, target.sampled_view()),
                                .imageLayout = Target::layout};
            continue;
        }
        const auto& texels = std::get<std::shared_ptr<const Texture>>(binding->source);
        const DeviceTexture& texture = *textures_.emplace_back(
            cache.get(texels, [&] { return std::make_shared<DeviceTexture>(device_, *texels); }));
        descriptor.image = {
            .sampler = sampler_for(binding->sampling, texels->shape),
            .imageView = view_for(binding->sampling.view, *texture.image.handle, texture.shape,
                                  static_cast<int>(texels->levels.size()), *texture.view),
            .imageLayout = DeviceTexture::layout};
        descriptor.texels = *texture.buffer_view;
    }
    draws_.push_back(draw);
    return draws_.size() - 1;
}

void Descriptors::add_storage(const Bindings& bindings, const glsl::Compiled& program, const Plan& plan,
                              BufferCache& cache) {
    DrawEntry& draw = draws_.back();
    for (const glsl::StorageLayout& block : program.storage) {
        const auto bound = std::ranges::find_if(bindings.storage, [&](const StorageBinding& each) {
            return each.set == block.set && each.binding == block.binding;
        });
        if (bound == bindings.storage.end())
            refuse("unfed-storage", {}, "the storage block '" + block.name + "' has no data");
        const auto make = [&] {
            return std::make_shared<Buffer>(
                upload(device_, std::as_bytes(std::span(*bound->words)),
                       vk::BufferUsageFlagBits::eStorageBuffer | vk::BufferUsageFlagBits::eTransferDst));
        };
        const vk::Buffer buffer = *storage_.emplace_back(cache.get(bound->words, make))->handle;
        descriptors_.push_back({u32(draw.first_set + block.set),
                                {.dstBinding = block.binding,
                                 .descriptorCount = 1,
                                 .descriptorType = vk::DescriptorType::eStorageBuffer},
                                {.buffer = buffer, .range = VK_WHOLE_SIZE}});
        if (!bound->feedback) continue;
        constexpr vk::DeviceSize word = sizeof(std::uint32_t);
        const FeedbackBuffer& captured = plan.buffers[*bound->feedback];
        Gather& gather = draw.gathers.emplace_back(Gather{*bound->feedback, buffer});
        for (vk::DeviceSize vertex = 0; vertex < captured.capacity; ++vertex)
            for (const StorageBinding::Move& move : bound->moves)
                gather.regions.push_back({.srcOffset = (vertex * captured.stride + move.from) * word,
                                          .dstOffset = (vertex * bound->stride + move.to) * word,
                                          .size = move.words * word});
    }
}

void Descriptors::add_log(const glsl::LogLayout& layout, const vk::DescriptorBufferInfo& buffer) {
    descriptors_.push_back({u32(draws_.back().first_set + layout.set),
                            {.dstBinding = layout.binding,
                             .descriptorCount = 1,
                             .descriptorType = vk::DescriptorType::eStorageBuffer},
                            buffer});
}

void Descriptors::gather(const vk::raii::CommandBuffer& commands, std::size_t draw,
                         const std::vector<Feedback>& feedback) const {
    if (!gathers(draw)) return;
    full_barrier(commands);
    for (const Gather& each : draws_[draw].gathers)
        commands.copyBuffer(*feedback[each.feedback].front().handle, each.to, each.regions);
    full_barrier(commands);
}

void Descriptors::add_block(const glsl::BlockLayout& block, const Bindings& bindings, DrawEntry& draw) {
    // Members and slots mostly come in the same order, so the search goes on from the last one found.
    const std::vector<UniformSlot>& slots = bindings.uniforms;
    std::vector<std::pair<const glsl::MemberLayout*, const UniformSlot*>> members;
    std::vector<std::size_t> sources;
    auto next = slots.begin();
    for (const glsl::MemberLayout& member : block.members) {
        next = std::ranges::find(next, slots.end(), member.name, &UniformSlot::name);
        if (next == slots.end()) next = std::ranges::find(slots, member.name, &UniformSlot::name);
        sources.push_back(next != slots.end() ? next->offset : SIZE_MAX);
        if (next != slots.end()) members.emplace_back(&member, &*next);
    }

    std::size_t start = 0;
    if (block.push_constant) {
        // The stages' blocks are views of one range.
        if (draw.push.size == 0) draw.push.start = pushed_.size();
        draw.push.size = std::max<std::uint32_t>(draw.push.size, block.defaults.size());
        start = draw.push.start;
        pushed_.resize(start + draw.push.size);
    } else {
        const std::size_t end = round_up(
            blocks_.size(), std::max<std::size_t>(device_.limits.minUniformBufferOffsetAlignment, 16));
        const auto [place, is_new] = block_starts_.try_emplace({&block, std::move(sources)}, end);
        start = place->second;
        // Drivers read whole rows of four components.
        const std::size_t size = round_up(std::max<std::size_t>(block.defaults.size(), 1), 16);
        if (is_new) {
            blocks_.resize(start + size);
            std::ranges::copy(block.defaults, blocks_.data() + start);
        } else {
            members.clear();
        }
        descriptors_.push_back({u32(draw.first_set + block.set),
                                {.dstBinding = block.binding,
                                 .dstArrayElement = block.element,
                                 .descriptorCount = 1,
                                 .descriptorType = vk::DescriptorType::eUniformBuffer},
                                {.offset = start, .range = size}});
    }
    for (const auto& [member, slot] : members)
        (block.push_constant ? push_writer_ : block_writer_)
            .add(slot->offset, member->type.words() < slot->type.words() ? member->type : slot->type, start,
                 {member->offset, member->array_stride, member->matrix_stride, member->row_major});
}

vk::ImageView Descriptors::view_for(const TextureView& view, vk::Image image, const TextureShape& shape,
                                    int levels, vk::ImageView plain) {
    if (view == TextureView()) return plain;
    const auto [known, is_new] =
        views_.try_emplace({image, view.base_level, view.max_level, view.swizzle}, nullptr);
    if (is_new) known->second = make_sampled_view(device_, image, shape, levels, view);
    return *known->second;
}

vk::Sampler Descriptors::sampler_for(const Sampling& wanted, const TextureShape& shape) {
    const Sampling sampling = fitted_sampling(wanted, shape);
    for (const SharedSampler& made : samplers_)
        if (made.sampling == sampling && made.format == shape.format) return *made.handle;
    samplers_.push_back({sampling, shape.format, make_sampler(device_, sampling, shape.format)});
    return *samplers_.back().handle;
}

void Descriptors::build() {
    if (set_layouts_.empty()) return;
    blocks_.resize(round_up(blocks_.size(), device_.limits.minUniformBufferOffsetAlignment));
    uniforms_ =
        Buffer(device_, blocks_.size() * frames_, vk::BufferUsageFlagBits::eUniformBuffer, Access::upload);

    // An array's binding has room for every element up to the last that is used.
    std::map<vk::DescriptorType, std::uint32_t> counts;
    for (const Descriptor& descriptor : descriptors_)
        counts[descriptor.write.descriptorType] += (descriptor.write.dstArrayElement + 1) * frames_;
    std::vector<vk::DescriptorPoolSize> sizes;
    sizes.reserve(counts.size());
    for (const auto& [type, count] : counts) sizes.push_back({.type = type, .descriptorCount = count});
    pool_ = device_.handle.createDescriptorPool(
        vk::DescriptorPoolCreateInfo{.maxSets = u32(set_layouts_.size() * frames_)}.setPoolSizes(sizes));

    for (std::size_t slot = 0; slot < frames_; ++slot) {
        std::ranges::copy(blocks_, uniforms_.mapped + slot * blocks_.size());
        const std::vector<vk::DescriptorSet> sets = allocate_sets(device_, *pool_, set_layouts_);
        sets_.insert(sets_.end(), sets.begin(), sets.end());
        for (Descriptor descriptor : descriptors_) {
            if (descriptor.write.descriptorType == vk::DescriptorType::eUniformBuffer) {
                descriptor.buffer.buffer = *uniforms_.handle;
                descriptor.buffer.offset += slot * blocks_.size();
            }
            descriptor.write.setDstSet(sets[descriptor.set])
                .setPBufferInfo(&descriptor.buffer)
                .setPImageInfo(&descriptor.image)
                .setPTexelBufferView(&descriptor.texels);
            device_.handle.updateDescriptorSets(descriptor.write, {});
        }
    }
    descriptors_ = {};
}

void Descriptors::write(const Frame& frame, std::size_t slot) {
    push_writer_.write(frame.words, pushed_.data());
    if (blocks_.empty()) return;
    // Mapped device memory takes one long copy far better than many short ones.
    block_writer_.write(frame.words, blocks_.data());
    std::ranges::copy(blocks_, uniforms_.mapped + slot * blocks_.size());
}

void Descriptors::bind(const vk::raii::CommandBuffer& commands, std::size_t draw, std::size_t slot,
                       vk::PipelineBindPoint point) const {
    const DrawEntry& entry = draws_[draw];
    if (entry.set_count > 0)
        commands.bindDescriptorSets(point, entry.layout, 0,
                                    {entry.set_count, &sets_[slot * set_layouts_.size() + entry.first_set]},
                                    {});
    if (entry.push.size > 0)
        commands.pushConstants<std::uint8_t>(entry.layout, entry.stages, 0,
                                             {entry.push.size, &pushed_[entry.push.start]});
}

}  // namespace gsplay::vulkan
