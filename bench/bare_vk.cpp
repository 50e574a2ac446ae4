#include <cstring>

#include "bench/bare.hpp"
#include "vk/frames.hpp"
#include "vk/pipeline.hpp"
#include "vk/render_pass.hpp"
#include "vk/renderer.hpp"

namespace gsplay::bench {
namespace {

class BareVk final : public BareLoop {
public:
    BareVk(const Plan& plan, vulkan::Device& device, glsl::Compiler& compiler)
        : target_(std::make_shared<vulkan::Target>(device, plan.targets[0])),
          pass_(device, std::get<Pass>(plan.steps[0]), {target_}),
          key_(pipeline_key(plan, device, compiler)),
          pipeline_(device, key_, pass_.handle()),
          vertices_(vulkan::upload(device,
                                   std::as_bytes(std::span(*plan.draws[0].bindings.attributes[0].words)),
                                   vk::BufferUsageFlagBits::eVertexBuffer)),
          stride_(std::max<std::size_t>(device.limits.minUniformBufferOffsetAlignment, 16)),
          uniforms_(device, stride_ * plan.draws.size() * in_flight, vk::BufferUsageFlagBits::eUniformBuffer,
                    vulkan::Access::upload),
          frames_(device, in_flight) {
        vulkan::run_once(device, [&](const vk::raii::CommandBuffer& commands) { target_->wipe(commands); });
        const glsl::BlockLayout& block = key_.program->blocks.at(0);
        values_.resize(stride_ * plan.draws.size());
        for (std::size_t draw = 0; draw < plan.draws.size(); ++draw) {
            for (const glsl::MemberLayout& member : block.members)
                std::memcpy(&values_[draw * stride_ + member.offset],
                            uniform_of(plan, plan.draws[draw], member.name),
                            member.type.words() * sizeof(float));
            ranges_.emplace_back(plan.draws[draw].first, plan.draws[draw].count);
        }

        const auto count = static_cast<std::uint32_t>(plan.draws.size() * in_flight);
        const vk::DescriptorPoolSize size(vk::DescriptorType::eUniformBuffer, count);
        pool_ = device.handle.createDescriptorPool({{}, count, size});
        const std::vector<vk::DescriptorSetLayout> layouts(count, *pipeline_.set_layouts.at(0));
        sets_ = (*device.handle).allocateDescriptorSets({*pool_, layouts}, *device.handle.getDispatcher());
        for (std::size_t set = 0; set < count; ++set) {
            const vk::DescriptorBufferInfo buffer(*uniforms_.handle, set * stride_, 16);
            device.handle.updateDescriptorSets(
                vk::WriteDescriptorSet(sets_[set], block.binding, 0, size.type, {}, buffer), {});
        }
    }

    void draw() override {
        const vk::raii::CommandBuffer& commands = frames_.begin();
        std::ranges::copy(values_, uniforms_.mapped + frames_.index() * values_.size());
        pass_.begin(commands, true);
        commands.setViewport(0, vk::Viewport(0, 0, static_cast<float>(pass_.extent.width),
                                             static_cast<float>(pass_.extent.height), 0, 1));
        commands.setScissor(0, vk::Rect2D({}, pass_.extent));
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

    static vulkan::PipelineKey pipeline_key(const Plan& plan, const vulkan::Device& device,
                                            glsl::Compiler& compiler) {
        const Draw& draw = plan.draws[0];
        Diagnostics diagnostics;
        return {.program = compiler.compile(
                    draw.bindings.program->source,
                    vulkan::compile_options(plan, draw, std::get<Pass>(plan.steps[0]), {}, device.features),
                    diagnostics),
                .vertices = {.topology = Topology::points,
                             .bindings = {{0, 20}},
                             .attributes = {{0, 0, vk::Format::eR32G32Sfloat, 0},
                                            {1, 0, vk::Format::eR32G32B32Sfloat, 8}}},
                .colors = {Format::rgba8}};
    }

    std::shared_ptr<vulkan::Target> target_;
    vulkan::RenderPass pass_;
    vulkan::PipelineKey key_;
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
