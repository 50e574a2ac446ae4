#include "vk/frames.hpp"

namespace gsplay::vulkan {
namespace {

void wait_for(const Device& device, vk::Fence fence) {
    while (device.handle.waitForFences(fence, VK_TRUE, UINT64_MAX) == vk::Result::eTimeout) {
    }
}

}  // namespace

Frames::Frames(Device& device, int count) : device_(device) {
    for (int made = 0; made < count; ++made) {
        vk::raii::CommandPool pool(device.handle, {{}, device.graphics_family});
        vk::raii::CommandBuffers buffers(device.handle, {*pool, vk::CommandBufferLevel::ePrimary, 1});
        frames_.push_back({std::move(pool), std::move(buffers.front()),
                           device.handle.createFence({vk::FenceCreateFlagBits::eSignaled})});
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
    wait_for(device_, *frames_[index_].done);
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
    const Slot& frame = frames_[index_];
    device_.handle.resetFences(*frame.done);
    device_.submit(submission.setCommandBuffers(*frame.commands), *frame.done);
}

void Frames::wait() const {
    for (const Slot& frame : frames_) wait_for(device_, *frame.done);
}

}  // namespace gsplay::vulkan
