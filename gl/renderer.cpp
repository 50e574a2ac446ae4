#include "gl/renderer.hpp"

#include "gl/device.hpp"
#include "gl/loaded_plan.hpp"
#include "gl/program.hpp"

namespace gsplay::gl {
namespace {

class OpenGlRenderer final : public Renderer {
public:
    explicit OpenGlRenderer(bool validate) {
        if (validate) debug_.emplace();
    }

    [[nodiscard]] const DeviceInfo& device() const override { return device_; }

    void ask_for_macros(ProgramSource& source) override {
        Diagnostics left_to_the_compilers;
        for (ShaderSource& shader : source.shaders)
            attempt(left_to_the_compilers,
                    [&] { shader.driver_macros = gl::ask_for_macros(shader, device_.extensions); });
    }

    std::optional<ProgramInterface> inspect(const ProgramSource& source, Diagnostics& diagnostics) override {
        std::optional<ProgramInterface> interface;
        attempt(diagnostics, [&] { interface = reflect(*caches_.link(source), source); });
        return interface;
    }

    bool load(std::shared_ptr<const Plan> plan, Conventions /*conventions*/,
              Diagnostics& diagnostics) override {
        const bool loaded = attempt(diagnostics, [&] {
            auto next = std::make_unique<LoadedPlan>(std::move(plan), caches_, loaded_.get());
            if (glGetError() == GL_OUT_OF_MEMORY)
                refuse(device_lacks, {}, "the device has too little memory for this scene");
            loaded_ = std::move(next);
            loaded_->rewind();
        });
        caches_.sweep();
        return loaded;
    }

    void rewind() override { loaded_->rewind(); }
    void draw(const Frame& frame, const DrawOptions& options) override {
        loaded_->draw(frame, options, queries_);
    }

    FrameStats finish() override {
        glFinish();
        return queries_.results();
    }

    void start_read(std::size_t target) override { loaded_->targets.at(target)->start_read(); }
    ImageView finish_read(std::size_t target) override { return loaded_->targets.at(target)->finish_read(); }
    Image draw_on_top(const std::shared_ptr<const Plan>& plan) override {
        LoadedPlan on_top(plan, caches_, loaded_.get());
        Queries none;
        on_top.draw({}, {}, none);
        on_top.targets[plan->screen]->start_read();
        return Image(on_top.targets[plan->screen]->finish_read());
    }
    std::vector<std::uint32_t> read_buffer(std::size_t buffer) override {
        return loaded_->feedback.at(buffer).read();
    }
    [[nodiscard]] unsigned texture(std::size_t target) const override {
        return *loaded_->targets.at(target)->texture;
    }

    std::vector<std::string> take_validation_messages() override {
        return debug_ ? debug_->take() : std::vector<std::string>{};
    }

private:
    static bool attempt(Diagnostics& diagnostics, const std::function<void()>& work) {
        try {
            work();
            return true;
        } catch (const Refusal& refusal) {
            report(refusal, Api::gl, diagnostics);
            return false;
        }
    }

    std::optional<DebugOutput> debug_;
    DeviceInfo device_ = describe_device();
    Caches caches_;
    Queries queries_;
    std::unique_ptr<LoadedPlan> loaded_;
};

}  // namespace

std::unique_ptr<Renderer> make_renderer(bool validate) {
    return std::make_unique<OpenGlRenderer>(validate);
}

}  // namespace gsplay::gl
