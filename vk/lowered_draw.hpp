#pragma once

#include "vk/mesh.hpp"
#include "vk/pipeline.hpp"

namespace gsplay::vulkan {

/// What the lowered draws of one plan share: the compute route's room, which each batch fills anew, and a
/// descriptor set for each choice of buffers.
class RouteBuffers {
public:
    using Choice = std::array<const Buffer*, glsl::route_buffer_count>;

    explicit RouteBuffers(Device& device) : device_(device) {}

    void reserve(vk::DeviceSize vertex_bytes, vk::DeviceSize list_bytes);
    /// Makes the room, after the last `reserve`.
    void build();
    vk::DescriptorSet set_of(vk::DescriptorSetLayout layout, const Choice& buffers);

    Buffer vertices;
    Buffer lists;

private:
    Device& device_;
    std::map<std::pair<vk::DescriptorSetLayout, Choice>,
             std::pair<vk::raii::DescriptorPool, vk::DescriptorSet>>
        sets_;
};

/// A draw whose geometry shader runs with no geometry stage, batch after batch.
class LoweredDraw {
public:
    /// The pipeline and the buffers outlive it. Throws `Refusal`.
    LoweredDraw(Device& device, const Route& route, bool rasterised, const Pipeline& pipeline,
                VertexStore& store, BufferCache& cache, RouteBuffers& buffers,
                std::vector<Feedback>& feedback);

    /// After `VertexStore::upload_shared`. Throws `Refusal` for a buffer that shaders cannot reach all of.
    void check_ranges(const vk::PhysicalDeviceLimits& limits) const;

    [[nodiscard]] std::uint32_t batches() const;
    [[nodiscard]] bool computes() const { return via_ == Via::compute; }
    /// The compute route's first half, outside any render pass, with the program's own sets bound.
    void compute(const vk::raii::CommandBuffer& commands, std::uint32_t batch) const;
    /// With the pipeline and the program's own sets bound. `layer` is 0 unless each has a draw of its own.
    void draw(const vk::raii::CommandBuffer& commands, std::uint32_t batch, std::uint32_t layer = 0) const;

    const bool one_layer_at_a_time;
    const bool rasterises;

private:
    void plan_instances(Device& device, VertexStore& store, BufferCache& cache);
    void plan_batches();
    [[nodiscard]] RouteBuffers::Choice buffers_in_use() const;
    /// Returns how many runs the batch has.
    std::uint32_t bind(const vk::raii::CommandBuffer& commands, vk::PipelineBindPoint point,
                       std::uint32_t batch, std::uint32_t layer) const;

    Via via_;
    std::shared_ptr<const glsl::Lowered> lowered_;
    const Pipeline& pipeline_;
    RouteBuffers& buffers_;
    const Feedback* read_ = nullptr;
    const Feedback* capture_ = nullptr;
    VertexStore::Place indices_;
    VertexStore::Place attributes_;
    VertexStore::Place pattern_;
    glsl::Batch constants_;
    std::vector<std::uint32_t> starts_;
    std::uint32_t runs_ = 0;
    std::uint32_t runs_per_batch_ = 0;
};

}  // namespace gsplay::vulkan
