#pragma once

#include <map>

#include "common/base/cache.hpp"
#include "vk/memory.hpp"
#include "vk/route.hpp"

namespace gsplay::vulkan {

/// The two halves of a `FeedbackBuffer`. Each ends in a counter of its bytes, which only the GPU needs to
/// read.
class Feedback {
public:
    Feedback(Device& device, const FeedbackBuffer& description);

    void rewind(const vk::raii::CommandBuffer& commands);
    /// Records the draws up to `end`, after which they are what it holds.
    void begin(const vk::raii::CommandBuffer& commands) const;
    void end(const vk::raii::CommandBuffer& commands);

    /// For a capture by shaders: the half that they fill starts empty, and is then what it holds.
    void empty_back(const vk::raii::CommandBuffer& commands) const;
    void swap() { front_ = 1 - front_; }

    [[nodiscard]] const Buffer& front() const { return halves_.at(front_); }
    [[nodiscard]] const Buffer& back() const { return halves_.at(1 - front_); }
    void draw(const vk::raii::CommandBuffer& commands, std::uint32_t instances) const;
    [[nodiscard]] std::vector<std::uint32_t> read() const;

    const vk::DeviceSize counter_offset;

private:
    Device* device_;
    std::uint32_t stride_;
    std::array<Buffer, 2> halves_;

    Buffer initial_;
    std::size_t front_ = 0;
};

using BufferCache = Cache<Words, Buffer>;

/// Places the vertex data and indices of one plan. Large arrays get a buffer each, which outlives the plan.
/// Small ones share one, since a device may allow as few as 4,096 allocations.
class VertexStore {
public:
    struct Place {
        const Buffer* buffer = nullptr;
        vk::DeviceSize offset = 0;
        bool operator==(const Place&) const = default;
    };

    Place place(Device& device, const Words& words, BufferCache& cache);
    /// Makes the places valid. Nothing is placed after it.
    void upload_shared(Device& device);

private:
    std::map<Words, Place> places_;
    std::vector<std::shared_ptr<Buffer>> own_;
    std::vector<std::uint32_t> shared_words_;
    Buffer shared_;
};

/// A draw's vertices and indices, bound to a program's inputs.
class VertexInput {
public:
    VertexInput(Device& device, const Route& route, VertexStore& store, BufferCache& cache);

    /// Whether the buffers that `other` binds would serve this draw.
    [[nodiscard]] bool binds_like(const VertexInput& other) const;
    void bind(const vk::raii::CommandBuffer& commands, const std::vector<Feedback>& feedback) const;
    void draw(const vk::raii::CommandBuffer& commands, std::vector<Feedback>& feedback) const;

private:
    struct Source {
        VertexStore::Place place{};
        std::optional<std::size_t> feedback{};
        bool operator==(const Source&) const = default;
    };
    std::vector<Source> sources_;
    VertexStore::Place indices_;
    DrawCall call_;
};

}  // namespace gsplay::vulkan
