#pragma once

#include "vk/device.hpp"

namespace gsplay::vulkan {

/// Frames in flight: the CPU records one while the GPU works on the others. Each has a command pool, and a
/// fence that says when what it used is free again.
class Frames {
public:
    Frames(Device& device, int count);
    ~Frames();
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;

    /// Waits for every frame, and makes so many new ones.
    void resize(int count);
    /// Moves to the next frame, and waits until its last use is over.
    void advance();
    /// Starts the frame's commands afresh. A frame that is never submitted is simply dropped.
    const vk::raii::CommandBuffer& record();
    const vk::raii::CommandBuffer& begin() {
        advance();
        return record();
    }
    /// Ends and submits the frame. `submission` brings the semaphores, if any.
    void submit(vk::SubmitInfo submission = {});
    /// Submits the commands that this frame had last time.
    void submit_again(vk::SubmitInfo submission = {});
    /// Waits for every frame that was submitted.
    void wait() const;

    [[nodiscard]] std::size_t index() const { return index_; }
    [[nodiscard]] std::size_t count() const { return frames_.size(); }

private:
    struct Slot {
        vk::raii::CommandPool pool;
        vk::raii::CommandBuffer commands;
        vk::raii::Fence done;
        bool submitted = false;  ///< Otherwise nothing will ever signal the fence.
    };
    void wait_for(const Slot& frame) const;

    Device& device_;
    std::vector<Slot> frames_;
    std::size_t index_ = 0;
};

/// Records commands, submits them and waits. For loading, never for a frame.
void run_once(Device& device, const std::function<void(const vk::raii::CommandBuffer&)>& record);

inline constexpr vk::AccessFlags any_access =
    vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite;

/// Puts all earlier commands, and their writes, before all later ones and before the CPU's reads.
void full_barrier(const vk::raii::CommandBuffer& commands);

/// Moves all of an image to another layout, after all earlier use of it and before all later use.
void transition(const vk::raii::CommandBuffer& commands, vk::Image image, vk::ImageAspectFlags aspects,
                vk::ImageLayout from, vk::ImageLayout to);

}  // namespace gsplay::vulkan
