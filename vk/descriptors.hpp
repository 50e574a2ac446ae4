#pragma once

#include <map>
#include <tuple>

#include "common/base/cache.hpp"
#include "common/plan/renderer.hpp"
#include "common/plan/uniform_blocks.hpp"
#include "vk/mesh.hpp"
#include "vk/pipeline.hpp"
#include "vk/target.hpp"
#include "vk/texture.hpp"

namespace gsplay::vulkan {

using TextureCache = Cache<std::shared_ptr<const Texture>, DeviceTexture>;

/// One set for each layout. They last until the pool is reset or destroyed.
std::vector<vk::DescriptorSet> allocate_sets(const Device& device, vk::DescriptorPool pool,
                                             const std::vector<vk::DescriptorSetLayout>& layouts);

/// The uniforms, textures and storage blocks of every draw of a plan. Each frame in flight has its own copy
/// of the uniforms and its own descriptor sets, so the CPU never writes what the GPU may be reading.
class Descriptors {
public:
    Descriptors(Device& device, std::size_t frames) : device_(device), frames_(frames) {}

    /// Notes what a draw binds, and returns the number that `bind` takes. The pipeline outlives this.
    std::size_t add(const Bindings& bindings, const glsl::Compiled& program, const Pipeline& pipeline,
                    const std::vector<std::shared_ptr<Target>>& targets, TextureCache& cache);
    /// Adds the storage blocks of the draw that was added last.
    void add_storage(const Bindings& bindings, const glsl::Compiled& program, const Plan& plan,
                     BufferCache& cache);
    /// Adds the log of the draw that was added last.
    void add_log(const glsl::LogLayout& layout, const vk::DescriptorBufferInfo& buffer);
    /// Makes the buffer and the sets, after the last `add`.
    void build();

    [[nodiscard]] bool has_push_constants() const { return !pushed_.empty(); }

    /// Whether a draw's storage blocks hold captured vertices, which `gather` copies there outside a render
    /// pass.
    [[nodiscard]] bool gathers(std::size_t draw) const { return !draws_[draw].gathers.empty(); }
    void gather(const vk::raii::CommandBuffer& commands, std::size_t draw,
                const std::vector<Feedback>& feedback) const;

    /// Stores the values for the frame in flight that is being recorded.
    void write(const Frame& frame, std::size_t slot);
    void bind(const vk::raii::CommandBuffer& commands, std::size_t draw, std::size_t slot,
              vk::PipelineBindPoint point = vk::PipelineBindPoint::eGraphics) const;

private:
    struct Descriptor {
        std::uint32_t set = 0;
        vk::WriteDescriptorSet write{};
        vk::DescriptorBufferInfo buffer{};
        vk::DescriptorImageInfo image{};
        vk::BufferView texels{};
    };
    struct PushRange {
        std::size_t start = 0;
        std::uint32_t size = 0;
    };
    struct Gather {
        std::size_t feedback = 0;
        vk::Buffer to;
        std::vector<vk::BufferCopy> regions{};
    };
    struct DrawEntry {
        vk::PipelineLayout layout;
        vk::ShaderStageFlags stages;
        std::size_t first_set = 0;
        std::uint32_t set_count = 0;
        PushRange push{};
        std::vector<Gather> gathers{};
    };
    struct SharedSampler {
        Sampling sampling;
        Format format;
        vk::raii::Sampler handle;
    };

    void add_block(const glsl::BlockLayout& block, const Bindings& bindings, DrawEntry& draw);
    /// `plain` is the image's own view, of all levels and with no swizzle.
    vk::ImageView view_for(const TextureView& view, vk::Image image, const TextureShape& shape, int levels,
                           vk::ImageView plain);
    vk::Sampler sampler_for(const Sampling& wanted, const TextureShape& shape);

    Device& device_;
    std::size_t frames_;
    std::vector<DrawEntry> draws_;
    std::vector<vk::DescriptorSetLayout> set_layouts_;  ///< Of one frame's sets.
    std::vector<Descriptor> descriptors_;               ///< Their `set` is an index in that list.
    std::vector<std::uint8_t> blocks_;                  ///< One frame's uniform blocks, with their defaults.
    BlockWriter block_writer_;
    /// Draws whose block has the same words of the frame in each member share one copy of it.
    std::map<std::pair<const glsl::BlockLayout*, std::vector<std::size_t>>, std::size_t> block_starts_;
    std::vector<std::uint8_t> pushed_;
    BlockWriter push_writer_;
    std::vector<std::shared_ptr<DeviceTexture>> textures_;
    std::vector<std::shared_ptr<Buffer>> storage_;
    std::vector<SharedSampler> samplers_;
    std::map<std::tuple<VkImage, int, int, std::array<Swizzle, 4>>, vk::raii::ImageView> views_;
    Buffer uniforms_;
    vk::raii::DescriptorPool pool_{nullptr};
    std::vector<vk::DescriptorSet> sets_;  ///< Frame after frame. The pool frees them.
};

}  // namespace gsplay::vulkan
