#include "renderer.hpp"

#include <algorithm>
#include <stdexcept>

// The loader exports no function of an extension: a device is asked for it.
#define EXTENSION_FUNCTION(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device_.handle, #name))

namespace {

VkDescriptorType type_of(const Program& program, Slot slot) {
    if (slot.set < program.sets.size())
        for (const VkDescriptorSetLayoutBinding& declared : program.sets[slot.set])
            if (declared.binding == slot.binding) return declared.descriptorType;
    throw std::runtime_error("the program has no binding " + std::to_string(slot.binding) + " in set " +
                             std::to_string(slot.set));
}

/// Where a buffer of captured vertices has the count of their bytes.
VkDeviceSize counter_offset(const Buffer& buffer) {
    return VkDeviceSize{buffer.capacity} * buffer.stride;
}

}  // namespace

void Renderer::resize(VkExtent2D window) {
    window_ = window;
    for (auto& [pass, made] : passes_) made.framebuffer = {};
    depth_resolves_.clear();
    views_.clear();
    std::erase_if(images_, [](const auto& entry) { return entry.first->extent.width == window_size.width; });
}

VkCommandBuffer Renderer::begin_frame(Frame& frame) {
    frame_ = &frame;
    return commands_ = frame.begin();
}

const DeviceImage& Renderer::image(const Image& image) {
    return images_.try_emplace(&image, device_, image, window_).first->second;
}

DeviceBuffer& Renderer::buffer(const Buffer& buffer) {
    if (!buffers_.contains(&buffer)) buffers_.emplace(&buffer, load_buffer(device_, buffer));
    return buffers_.at(&buffer);
}

void Renderer::begin_pass(const Pass& pass) {
    std::vector<VkImageView> views;
    std::vector<VkClearValue> clears;
    for (const Attachment& attachment : pass.attachments) {
        views.push_back(image(*attachment.image).attachment_view);
        clears.push_back(attachment.clearValue);
    }
    const DeviceImage& first = image(*pass.attachments.front().image);
    DevicePass& made = passes_[&pass];
    if (!made.handle) made.handle = make_render_pass(device_, pass);
    if (!made.framebuffer)
        made.framebuffer = device_.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                        {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = made.handle,
                                         .attachmentCount = uint32_t(views.size()),
                                         .pAttachments = views.data(),
                                         .width = first.extent.width,
                                         .height = first.extent.height,
                                         .layers = pass.viewMask != 0 ? 1 : first.layers.layerCount});
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = made.handle,
                                     .framebuffer = made.framebuffer,
                                     .renderArea = {.extent = {first.extent.width, first.extent.height}},
                                     .clearValueCount = uint32_t(clears.size()),
                                     .pClearValues = clears.data()};
    vkCmdBeginRenderPass(commands_, &info, VK_SUBPASS_CONTENTS_INLINE);
    pass_ = &pass;
}

void Renderer::end_pass() {
    vkCmdEndRenderPass(commands_);
    pass_ = nullptr;
}

void Renderer::gather(const Buffer& captured, const Buffer& to, VkDeviceSize stride,
                      const std::vector<VkBufferCopy>& parts) {
    std::vector<VkBufferCopy> all;
    for (VkDeviceSize vertex = 0; vertex < captured.capacity; ++vertex)
        for (const VkBufferCopy& part : parts)
            all.push_back(
                {vertex * captured.stride + part.srcOffset, vertex * stride + part.dstOffset, part.size});
    vkCmdCopyBuffer(commands_, buffer(captured).handle, buffer(to).handle, uint32_t(all.size()), all.data());
}

void Renderer::use(const Pipeline& pipeline) {
    const Image* target = pass_ != nullptr ? pass_->attachments.front().image : nullptr;
    VkRenderPass pass = pass_ != nullptr ? VkRenderPass(passes_[pass_].handle) : VK_NULL_HANDLE;
    const VkSampleCountFlagBits samples = target != nullptr ? target->samples : VK_SAMPLE_COUNT_1_BIT;
    pipeline_ = &pipelines_.try_emplace({pass_, &pipeline}, device_, pipeline, pass, samples).first->second;
    program_ = pipeline.program;
    bound_.clear();
    pushed_ = {};
    vkCmdBindPipeline(commands_, bind_point(), pipeline_->handle);
    if (target == nullptr) return;

    const VkExtent3D extent = image(*target).extent;
    VkViewport viewport{.width = float(extent.width), .height = float(extent.height), .maxDepth = 1};
    if (pipeline.flipped_viewport) viewport.y = std::exchange(viewport.height, -viewport.height);
    const VkRect2D scissor{.extent = {extent.width, extent.height}};
    set_viewports(std::vector(pipeline.viewportCount, viewport),
                  std::vector(pipeline.viewportCount, scissor));
}

void Renderer::set_viewports(const std::vector<VkViewport>& viewports,
                             const std::vector<VkRect2D>& scissors) {
    vkCmdSetViewport(commands_, 0, uint32_t(viewports.size()), viewports.data());
    vkCmdSetScissor(commands_, 0, uint32_t(scissors.size()), scissors.data());
}

void Renderer::bind_texture(Slot slot, const Image& texture, const VkSamplerCreateInfo& sampler,
                            const View& view) {
    Owned<VkSampler>& made = samplers_[{&sampler, texture.format}];
    if (!made) {
        VkSamplerCreateInfo info = sampler;
        info.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
        VkSamplerCustomBorderColorCreateInfoEXT border{
            .sType = VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT,
            .customBorderColor = view.customBorderColor,
            .format = texture.format};
        VkSamplerBorderColorComponentMappingCreateInfoEXT swizzle{
            .sType = VK_STRUCTURE_TYPE_SAMPLER_BORDER_COLOR_COMPONENT_MAPPING_CREATE_INFO_EXT,
            .components = view.components,
            .srgb = texture.format == VK_FORMAT_R8G8B8A8_SRGB};
        if (info.borderColor >= VK_BORDER_COLOR_FLOAT_CUSTOM_EXT)
            border.pNext = std::exchange(info.pNext, &border);
        if (view.borderColorSwizzle) swizzle.pNext = std::exchange(info.pNext, &swizzle);
        made = device_.make(vkCreateSampler, vkDestroySampler, info);
    }
    Owned<VkImageView>& seen = views_[{&texture, &view}];
    if (!seen) seen = image(texture).make_view(device_, texture, view);
    bound_[slot] = {.image = {made, seen, resting_layout}};
}

void Renderer::bind_buffer(Slot slot, const Buffer& data) {
    const DeviceBuffer& made = buffer(data);
    bound_[slot] = {.buffer = {made.handle, 0, VK_WHOLE_SIZE}, .texels = made.texels};
}

/// A draw runs long after it is recorded, so each gets sets of its own, which nothing changes meanwhile.
void Renderer::bind_resources() {
    if (!pushed_.empty())
        vkCmdPushConstants(commands_, pipeline_->layout, program_->push_constants.stageFlags, 0,
                           std::min(program_->push_constants.size, uint32_t(pushed_.size())), pushed_.data());
    std::vector<VkDescriptorSet> sets(pipeline_->set_layouts.size());
    if (sets.empty()) return;
    for (size_t set = 0; set < sets.size(); ++set) sets[set] = frame_->allocate(pipeline_->set_layouts[set]);
    for (auto& [slot, bound] : bound_) {
        if (!bound.block.empty()) bound.buffer = frame_->store(bound.block);
        const VkDescriptorType type = type_of(*program_, slot);
        // The type says which of the last three counts.
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = sets[slot.set],
                                         .dstBinding = slot.binding,
                                         .dstArrayElement = slot.element,
                                         .descriptorCount = 1,
                                         .descriptorType = type,
                                         .pImageInfo = &bound.image,
                                         .pBufferInfo = &bound.buffer,
                                         .pTexelBufferView = &bound.texels};
        vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
    }
    vkCmdBindDescriptorSets(commands_, bind_point(), pipeline_->layout, 0, uint32_t(sets.size()), sets.data(),
                            0, nullptr);
}

void Renderer::bind_inputs(const Mesh& mesh) {
    bind_resources();
    uint32_t binding = 0;
    for (const VertexBuffer& vertices : mesh.vertices)
        vkCmdBindVertexBuffers(commands_, binding++, 1, buffer(*vertices.buffer).handle.address(),
                               &vertices.offset);
    if (mesh.indices != nullptr)
        vkCmdBindIndexBuffer(commands_, buffer(*mesh.indices).handle, 0, VK_INDEX_TYPE_UINT32);
}

void Renderer::issue(const Mesh& mesh) {
    if (const Buffer* captured = mesh.count_from) {
        const auto draw_captured = EXTENSION_FUNCTION(vkCmdDrawIndirectByteCountEXT);
        draw_captured(commands_, mesh.instances, 0, buffer(*captured).handle, counter_offset(*captured), 0,
                      captured->stride);
    } else if (mesh.workgroups.width > 0) {
        const auto draw_meshes = EXTENSION_FUNCTION(vkCmdDrawMeshTasksEXT);
        draw_meshes(commands_, mesh.workgroups.width, mesh.workgroups.height, 1);
    } else if (mesh.indices != nullptr) {
        vkCmdDrawIndexed(commands_, mesh.count, mesh.instances, 0, 0, 0);
    } else {
        vkCmdDraw(commands_, mesh.count, mesh.instances, mesh.first, 0);
    }
}

void Renderer::dispatch(uint32_t x, uint32_t y) {
    memory_barrier(commands_);
    bind_resources();
    vkCmdDispatch(commands_, x, y, 1);
}

void Renderer::draw(const Mesh& mesh) {
    bind_inputs(mesh);
    issue(mesh);
}

void Renderer::capture(const Mesh& mesh, const Buffer& into) {
    const auto bind_capture = EXTENSION_FUNCTION(vkCmdBindTransformFeedbackBuffersEXT);
    const auto begin_capture = EXTENSION_FUNCTION(vkCmdBeginTransformFeedbackEXT);
    const auto end_capture = EXTENSION_FUNCTION(vkCmdEndTransformFeedbackEXT);
    if (!spare_buffers_.contains(&into)) spare_buffers_.emplace(&into, load_buffer(device_, into));
    DeviceBuffer& spare = spare_buffers_.at(&into);
    const VkDeviceSize start = 0;
    const VkDeviceSize end = counter_offset(into);

    bind_inputs(mesh);
    bind_capture(commands_, 0, 1, spare.handle.address(), &start, &end);
    begin_capture(commands_, 0, 0, nullptr, nullptr);
    issue(mesh);
    end_capture(commands_, 0, 1, spare.handle.address(), &end);
    std::swap(spare, buffer(into));
}
