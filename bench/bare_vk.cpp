#include <cstring>

#include "bench/bare.hpp"
#include "vk/descriptors.hpp"
#include "vk/render_pass.hpp"

namespace gsplay::bench {
namespace {

class BareVk final : public BareLoop {
public:
    BareVk(const Plan& plan, vulkan::Device& device, glsl::Compiler& compiler)
        : target_(std::make_shared<vulkan::Target>(device, plan.targets[0])),
          pass_(device, std::get<Pass>(plan.steps[0]), {target_}),
          description_(describe(plan, device, compiler)),
          pipeline_(device, description_, pass_.handle()),
          vertices_(vulkan::upload(device,
                                   std::as_bytes(std::span(*plan.draws[0].bindings.attributes[0].words)),
                                   vk::BufferUsageFlagBits::eVertexBuffer)),
          stride_(std::max<std::size_t>(device.limits.minUniformBufferOffsetAlignment, 16)),
          uniforms_(device, stride_ * plan.draws.size() * in_flight, vk::BufferUsageFlagBits::eUniformBuffer,
                    vulkan::Access::upload),
          frames_(device, in_flight) {
        vulkan::run_once(device, [&](const vk::raii::CommandBuffer& commands) { target_->clear(commands); });
        const glsl::BlockLayout& block = description_.program->blocks.at(0);
        values_.resize(stride_ * plan.draws.size());
        for (std::size_t draw = 0; draw < plan.draws.size(); ++draw) {
            for (const glsl::MemberLayout& member : block.members)
                std::memcpy(&values_[draw * stride_ + member.offset],
                            uniform_of(plan, plan.draws[draw], member.name),
                            member.type.words() * sizeof(float));
            ranges_.emplace_back(plan.draws[draw].first, plan.draws[draw].count);
        }

        const auto count = static_cast<std::uint32_t>(plan.draws.size() * in_flight);
        const vk::DescriptorPoolSize size{.type = vk::DescriptorType::eUniformBuffer,
                                          .descriptorCount = count};
        pool_ =
            device.handle.createDescriptorPool({.maxSets = count, .poolSizeCount = 1, .pPoolSizes = &size});
        const std::vector<vk::DescriptorSetLayout> layouts(count, pipeline_.set_layouts.at(0));
        sets_ = vulkan::allocate_sets(device, *pool_, layouts);
        for (std::size_t set = 0; set < count; ++set) {
            const vk::DescriptorBufferInfo buffer{
                .buffer = *uniforms_.handle, .offset = set * stride_, .range = 16};
            device.handle.updateDescriptorSets(vk::WriteDescriptorSet{.dstSet = sets_[set],
                                                                      .dstBinding = block.binding,
                                                                      .descriptorCount = 1,
                                                                      .descriptorType = size.type,
                                                                      .pBufferInfo = &buffer},
                                               {});
        }
    }

    void draw() override {
        const vk::raii::CommandBuffer& commands = frames_.begin();
        std::ranges::copy(values_, uniforms_.mapped + frames_.index() * values_.size());
        pass_.begin(commands, true);
        vulkan::set_viewport_and_scissor(commands, pass_.extent);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_.handle);
        commands.bindVertexBuffers(0, *vertices_.handle, vk::DeviceSize{0});
        const vk::DescriptorSet* set = &sets_[frames_.index() * ranges_.size()];
        for (const auto& [first, count] : ranges_) {
            commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *pipeline_.layout, 0, *set++, {});
            commands.draw(count, 1, first, 0);
        }
        commands.endRenderPass();
        frames_.submit();
    }

    void finish() override { frames_.wait(); }

    Image picture() override {
        target_->start_read();
        return Image(target_->finish_read());
    }

private:
    static constexpr int in_flight = 2;

    static vulkan::PipelineDescription describe(const Plan& plan, const vulkan::Device& device,
                                                glsl::Compiler& compiler) {
        const Draw& draw = plan.draws[0];
        return {.program = vulkan::Router(plan, {}, device.features, compiler)
                               .route(draw, std::get<Pass>(plan.steps[0]))
                               .program,
                .vertex_buffers = {{.stride = 20}},
                .attributes = {{.location = 0, .format = vk::Format::eR32G32Sfloat},
                               {.location = 1, .format = vk::Format::eR32G32B32Sfloat, .offset = 8}},
                .assembly = {.topology = vk::PrimitiveTopology::ePointList},
                .blends = {vulkan::describe_blend({}, Format::rgba8)},
                .colors = {vk::Format::eR8G8B8A8Unorm}};
    }

    std::shared_ptr<vulkan::Target> target_;
    vulkan::RenderPass pass_;
    vulkan::PipelineDescription description_;
    vulkan::Pipeline pipeline_;
    vulkan::Buffer vertices_;
    std::size_t stride_;
    vulkan::Buffer uniforms_;
    std::vector<std::uint8_t> values_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges_;
    vk::raii::DescriptorPool pool_{nullptr};
    std::vector<vk::DescriptorSet> sets_;
    vulkan::Frames frames_;
};

}  // namespace

std::unique_ptr<BareLoop> bare_vk(const Plan& plan, vulkan::Device& device, glsl::Compiler& compiler) {
    return std::make_unique<BareVk>(plan, device, compiler);
}

}  // namespace gsplay::bench
