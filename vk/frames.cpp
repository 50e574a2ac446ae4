#include "vk/frames.hpp"

namespace gsplay::vulkan {

Frames::Frames(Device& device, int count) : device_(device) {
    for (int made = 0; made < count; ++made) {
        vk::raii::CommandPool pool(device.handle, {{}, device.graphics_family});
        vk::raii::CommandBuffers buffers(device.handle, {*pool, vk::CommandBufferLevel::ePrimary, 1});
        frames_.push_back({std::move(pool), std::move(buffers.front()), device.handle.createFence({})});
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

}  // namespace gsplay::vulkan
