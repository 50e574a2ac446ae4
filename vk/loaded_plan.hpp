#pragma once

#include "vk/descriptors.hpp"
#include "vk/logs.hpp"
#include "vk/lowered_draw.hpp"
#include "vk/queries.hpp"
#include "vk/render_pass.hpp"

namespace gsplay::vulkan {

/// What outlives a plan, so that a reload makes only what changed.
struct Caches {
    Cache<PipelineDescription, Pipeline, PipelineHash> pipelines;
    std::shared_ptr<LoweringCache> lowered = std::make_shared<LoweringCache>();
    TextureCache textures;
    BufferCache buffers;

    void sweep();
};

/// What loading a plan draws on.
struct LoadContext {
    Device& device;
    glsl::Compiler& compiler;
    Caches& caches;
    Rotation rotation;
    std::size_t frames_in_flight = 1;
};

/// A plan as Vulkan objects. No frame that uses it may be in flight when it goes.
class LoadedPlan {
public:
    /// Shares the targets of `previous` that fit, and leaves their contents alone. Throws `Refusal`.
    LoadedPlan(std::shared_ptr<const Plan> plan, Conventions conventions, const LoadContext& context,
               const LoadedPlan* previous);

    void rewind(const vk::raii::CommandBuffer& commands);
    void write_uniforms(const Frame& frame, std::size_t slot) { descriptors_.write(frame, slot); }
    /// Uniforms are in a buffer, so the commands of one frame mostly serve the next. OpenGL has no such
    /// thing.
    [[nodiscard]] bool has_recorded(std::size_t slot, const Frame& frame, const DrawOptions& options) const;
    void record(const vk::raii::CommandBuffer& commands, std::size_t slot, const Frame& frame,
                const DrawOptions& options, Queries& queries);

    std::vector<std::shared_ptr<Target>> targets;
    std::vector<Feedback> feedback;
    Logs logs;

private:
    struct LoadedDraw {
        std::shared_ptr<Pipeline> pipeline;
        std::variant<VertexInput, LoweredDraw> input;
        std::size_t descriptors = 0;
        Conventions conventions{};
        Viewports viewports{};
        bool one_viewport_at_a_time = false;
        std::optional<std::size_t> capture{};
        std::uint32_t views = 0;
        std::vector<Target*> sampled{};
        /// Whether it can go on in the render pass of the draw before it, and with that draw's buffers.
        bool continues = false;
        bool same_buffers = false;
        bool same_viewports = false;
        /// Of a port's own compute shader, or else of its mesh shader.
        std::optional<std::array<std::uint32_t, 2>> computes{};
        std::optional<std::array<std::uint32_t, 2>> meshes{};
    };
    struct Recording;
    /// What a frame's commands depend on.
    struct Recorded {
        std::vector<bool> culled;
        DrawOptions options;
    };

    LoadedDraw load_draw(const Draw& draw, const Pass& pass, RenderPass& render_pass, const Route& route,
                         const LoadContext& context);
    void record_pass(const Recording& recording, const Pass& pass, const RenderPass& render_pass);

    static void record_batch(const vk::raii::CommandBuffer& commands, const LoadedDraw& draw,
                             std::uint32_t batch, std::uint32_t layer);
    void record_views(const Recording& recording, const LoadedDraw& draw, const RenderPass& render_pass,
                      bool clear);
    void record_apart(const Recording& recording, const LoadedDraw& draw, const RenderPass& render_pass,
                      bool clear);

    std::shared_ptr<const Plan> plan_;
    VertexStore vertices_;
    RouteBuffers route_buffers_;
    std::vector<std::optional<RenderPass>> passes_;  ///< By step.
    std::vector<std::optional<LoadedDraw>> draws_;
    Descriptors descriptors_;
    /// False where commands hold values, swap feedback buffers or change a target's row order.
    bool repeats_ = true;
    /// The vertex route also draws primitives that are not there, and a mesh shader allows no count.
    bool counts_primitives_ = true;
    std::vector<std::optional<Recorded>> recorded_;  ///< By frame in flight.
};

}  // namespace gsplay::vulkan
