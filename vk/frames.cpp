// OpenGL runs commands as if one by one, and waits for you wherever one depends on another. Vulkan only
// records them into a buffer, which a queue runs later, overlapping all that no barrier keeps apart. A fence
// tells the CPU when that is over, and until then nothing that the commands use may be changed or freed.

#include "vk/frames.hpp"

namespace gsplay::vulkan {

Frames::Frames(Device& device, int count) : device_(device) {
    resize(count);
}

void Frames::resize(int count) {
    wait();
    frames_.clear();
    index_ = 0;
    for (int made = 0; made < count; ++made) {
        vk::raii::CommandPool pool(device_.handle, {.queueFamilyIndex = device_.graphics_family});
        vk::raii::CommandBuffers buffers(device_.handle, {.commandPool = *pool, .commandBufferCount = 1});
        frames_.push_back({std::move(pool), std::move(buffers.front()), device_.handle.createFence({})});
    }
}

Frames::~Frames() {
    try {
        wait();
    } catch (const vk::SystemError&) {
        return;  // A lost device has nothing left in flight.
    }
}

void Frames::advance() {
    index_ = (index_ + 1) % frames_.size();
    wait_for(frames_[index_]);
}

const vk::raii::CommandBuffer& Frames::record() {
    const Slot& frame = frames_[index_];
    frame.pool.reset();
    frame.commands.begin({});
    return frame.commands;
}

void Frames::submit(vk::SubmitInfo submission) {
    frames_[index_].commands.end();
    submit_again(submission);
}

void Frames::submit_again(vk::SubmitInfo submission) {
    Slot& frame = frames_[index_];
    frame.submitted = false;
    device_.handle.resetFences(*frame.done);
    device_.submit(submission.setCommandBuffers(*frame.commands), *frame.done);
    frame.submitted = true;
}

void Frames::wait() const {
    for (const Slot& frame : frames_) wait_for(frame);
}

void Frames::wait_for(const Slot& frame) const {
    while (frame.submitted &&
           device_.handle.waitForFences(*frame.done, VK_TRUE, UINT64_MAX) == vk::Result::eTimeout) {
    }
}

void run_once(Device& device, const std::function<void(const vk::raii::CommandBuffer&)>& record) {
    Frames once(device, 1);
    const vk::raii::CommandBuffer& commands = once.begin();
    full_barrier(commands);
    record(commands);
    full_barrier(commands);
    once.submit();
    once.wait();
}

void full_barrier(const vk::raii::CommandBuffer& commands) {
    using enum vk::PipelineStageFlagBits;
    const vk::MemoryBarrier barrier{.srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
                                    .dstAccessMask = any_access | vk::AccessFlagBits::eHostRead};
    commands.pipelineBarrier(eAllCommands, eAllCommands | eHost, {}, barrier, {}, {});
}

void transition(const vk::raii::CommandBuffer& commands, vk::Image image, vk::ImageAspectFlags aspects,
                vk::ImageLayout from, vk::ImageLayout to) {
    using enum vk::PipelineStageFlagBits;
    const vk::ImageMemoryBarrier barrier{.srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
                                         .dstAccessMask = any_access,
                                         .oldLayout = from,
                                         .newLayout = to,
                                         .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .image = image,
                                         .subresourceRange = {.aspectMask = aspects,
                                                              .levelCount = VK_REMAINING_MIP_LEVELS,
                                                              .layerCount = VK_REMAINING_ARRAY_LAYERS}};
    commands.pipelineBarrier(eAllCommands, eAllCommands, {}, {}, {}, barrier);
}

}  // namespace gsplay::vulkan
