// OpenGL keeps an object alive for as long as the GPU needs it, and lets the CPU run ahead by itself. Here
// the renderer does both: it takes turns among frames in flight, and waits for them before it frees a plan.

#include "vk/renderer.hpp"

#include "vk/frames.hpp"
#include "vk/input_order.hpp"
#include "vk/loaded_plan.hpp"

namespace gsplay::vulkan {
namespace {

struct OwnDevice {
    OwnDevice(const DeviceOptions& options, const FindOpenGlDevice& find_opengl)
        : instance(options.validate), device(instance, options, find_opengl) {}
    Instance instance;
    Device device;
};

class VulkanRenderer final : public Renderer {
public:
    VulkanRenderer(Device& device, glsl::Compiler& compiler, int frames_in_flight,
                   std::unique_ptr<OwnDevice> own = {})
        : own_(std::move(own)),
          context_{device, compiler, caches_, [this](Primitive input) { return rotation(input); },
                   static_cast<std::size_t>(frames_in_flight)},
          frames_(device, frames_in_flight) {
        for (int frame = 0; frame < frames_in_flight; ++frame) queries_.emplace_back(device);
    }

    [[nodiscard]] const DeviceInfo& device() const override { return context_.device.info; }
    [[nodiscard]] const Features& features() const override { return context_.device.features; }
    [[nodiscard]] Log log(std::size_t draw) const override { return loaded_->logs.of(draw); }
    void follow(const DeviceInfo& opengl) override {
        context_.device.features.arithmetic = arithmetic_of(opengl.driver);
    }

    bool load(std::shared_ptr<const Plan> plan, Conventions conventions, Diagnostics& diagnostics) override {
        std::unique_ptr<LoadedPlan> next;
        try {
            next = std::make_unique<LoadedPlan>(std::move(plan), conventions, context_, loaded_.get());
        } catch (const Refusal& refusal) {
            report(refusal, Api::vk, diagnostics);
        } catch (const vk::OutOfDeviceMemoryError&) {
            report(Refusal({device_lacks, {}, "the device has too little memory for this scene"}), Api::vk,
                   diagnostics);
        }
        const bool made = next != nullptr;
        if (made) {
            // This waits for all that was submitted before, so nothing uses the old plan any more.
            run_once(context_.device,
                     [&](const vk::raii::CommandBuffer& commands) { next->rewind(commands); });
            frames_.wait();
            loaded_ = std::move(next);
        }
        caches_.sweep();
        return made;
    }

    void rewind() override {
        run_once(context_.device,
                 [&](const vk::raii::CommandBuffer& commands) { loaded_->rewind(commands); });
    }

    void draw(const Frame& frame, const DrawOptions& options) override {
        frames_.advance();
        const std::size_t slot = frames_.index();
        loaded_->write_uniforms(frame, slot);
        if (loaded_->has_recorded(slot, frame, options)) return frames_.submit_again();
        loaded_->record(frames_.record(), slot, frame, options, queries_[slot]);
        frames_.submit();
    }

    FrameStats finish() override {
        frames_.wait();
        return queries_[frames_.index()].results();
    }

    void start_read(std::size_t target) override { loaded_->targets.at(target)->start_read(); }
    ImageView finish_read(std::size_t target) override { return loaded_->targets.at(target)->finish_read(); }
    Image draw_on_top(const std::shared_ptr<const Plan>& plan) override {
        LoadedPlan on_top(plan, {}, context_, loaded_.get());
        Queries none(context_.device);
        run_once(context_.device, [&](const vk::raii::CommandBuffer& commands) {
            for (std::size_t added = loaded_->targets.size(); added < on_top.targets.size(); ++added)
                on_top.targets[added]->clear(commands);
            on_top.record(commands, 0, {}, {}, none);
        });
        on_top.targets[plan->screen]->start_read();
        return Image(on_top.targets[plan->screen]->finish_read());
    }
    std::vector<std::uint32_t> read_buffer(std::size_t buffer) override {
        return loaded_->feedback.at(buffer).read();
    }
    [[nodiscard]] const Target& target(std::size_t index) const override {
        return *loaded_->targets.at(index);
    }

    std::vector<std::string> take_validation_messages() override {
        return context_.device.instance.take_validation_messages();
    }

private:
    int rotation(Primitive input) {
        if (!rotations_.contains(input)) {
            VulkanRenderer uncorrected(context_.device, context_.compiler, 1);
            uncorrected.rotations_[input] = 0;
            const int measured = measure_rotation(uncorrected, context_.compiler, input);
            rotations_[input] = measured;
        }
        return rotations_[input];
    }

    std::unique_ptr<OwnDevice> own_;
    Caches caches_;
    LoadContext context_;
    std::map<Primitive, int> rotations_;
    std::unique_ptr<LoadedPlan> loaded_;
    std::vector<Queries> queries_;
    Frames frames_;  ///< Last, so that it waits for the GPU before the rest goes.
};

}  // namespace

std::unique_ptr<Renderer> make_renderer(Device& device, glsl::Compiler& compiler, int frames_in_flight) {
    return std::make_unique<VulkanRenderer>(device, compiler, frames_in_flight);
}

std::unique_ptr<Renderer> open_renderer(const DeviceOptions& options, glsl::Compiler& compiler,
                                        const FindOpenGlDevice& find_opengl) {
    auto own = std::make_unique<OwnDevice>(options, find_opengl);
    Device& device = own->device;
    return std::make_unique<VulkanRenderer>(device, compiler, options.frames_in_flight, std::move(own));
}

}  // namespace gsplay::vulkan
