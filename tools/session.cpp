#include "tools/session.hpp"

#include <algorithm>

#include "common/shader/readings.hpp"

namespace gsplay {

Session::Session(const SessionOptions& options) {
    const auto open = [&](Api api, const std::function<void()>& work) {
        std::string& why_not = why_not_.at(static_cast<std::size_t>(api));
        try {
            work();
            why_not.clear();
        } catch (const std::runtime_error& error) {
            why_not = error.what();
        }
    };
    if (options.vk && options.device.validate) vulkan::validate_submissions();

    // The first shader of a GLSL version costs as much as opening a driver.
    const ProgramSource empty{
        {{Stage::vertex, "start.vert", "#version 330 core\nvoid main() { gl_Position = vec4(0); }"}}};
    compiler_started_ = std::async(std::launch::async, [this, empty] {
        Diagnostics none;
        compiler_.inspect(empty, none);
    });
    std::future<void> vk_opened;
    std::promise<std::optional<DeviceInfo>> gl_device;
    if (options.vk)
        vk_opened = std::async(std::launch::async, open, Api::vk, [&, peer = gl_device.get_future().share()] {
            vk_ = options.vk_device != nullptr
                      ? vulkan::make_renderer(*options.vk_device, compiler_, options.device.frames_in_flight)
                      : vulkan::open_renderer(options.device, compiler_, [&] {
                            return options.gl ? peer.get() : gl::headless_device(options.device);
                        });
        });
    if (options.gl)
        open(Api::gl, [&] {
            if (!options.gl_context_is_current) context_.emplace(options.device);
            gl_ = gl::make_renderer(options.device.validate);
            compiler_.set_opengl_driver(gl_->device().driver, gl_->device().limits);
        });
    gl_device.set_value(gl_ ? std::optional(gl_->device()) : std::nullopt);
    // So does the driver's first, and planning waits for the driver. Vulkan is still starting.
    if (Diagnostics none; gl_ && options.vk) gl_->inspect(empty, none);
    if (vk_opened.valid()) vk_opened.get();
    if (gl_ && vk_) vk_->follow(gl_->device());
}

Renderer* Session::renderer(Api api) const {
    return api == Api::gl ? static_cast<Renderer*>(gl()) : vk();
}

Renderer& Session::require(Api api) const {
    if (renderer(api) == nullptr) throw MachineError(why_not(api));
    return *renderer(api);
}

bool Session::same_device() const {
    return gl() == nullptr || vk() == nullptr || is_same_device(gl()->device(), vk()->device());
}

std::optional<ProgramInterface> Session::inspect(ProgramSource& source, Diagnostics& diagnostics) {
    if (gl() == nullptr || source.ported) return compiler().inspect(source, diagnostics);
    gl()->ask_for_macros(source);
    // Ours goes first, since it bounds what the text expands to and a driver does not.
    Diagnostics our_errors;
    std::optional<ProgramInterface> ours = compiler().inspect(source, our_errors);
    Diagnostics drivers_errors;
    std::optional<ProgramInterface> drivers =
        our_errors.has("past-limit") ? std::nullopt : gl()->inspect(source, drivers_errors);

    // A program that only the driver refuses may lack a stage yet. If not, loading it reports the error.
    if (ours && drivers) ours = joined_readings(std::move(*ours), *drivers, source, our_errors);
    if (our_errors.failed() && drivers && vk() == nullptr) {
        for (const Diagnostic& found : our_errors.all())
            if (found.id == readings_disagree) diagnostics.warning(found.id, found.where, found.cause);
        return drivers;
    }
    // A message of ours with a remedy names a cause that the driver's does not.
    const bool explained = std::ranges::any_of(our_errors.all(), [](const Diagnostic& found) {
        return found.severity == Severity::error && (!found.remedy.empty() || found.id == device_lacks);
    });
    diagnostics.add(!ours && drivers_errors.failed() && !explained ? drivers_errors : our_errors);
    return our_errors.failed() ? std::nullopt : ours;
}

void Session::expect_link_error(const ProgramSource& source, const Location& where,
                                Diagnostics& diagnostics) {
    Diagnostics found;
    if (gl_ ? gl_->inspect(source, found).has_value() : compiler_.compile(source, {}, found) != nullptr)
        diagnostics.error("unexpected-link", where, "the program links, and the test expects a link error");
    else if (!found.has("shader-link") && gl_)
        diagnostics.add(found);
}

Loaded Session::prepare(const SceneRef& ref, const SceneOptions& options) {
    Loaded loaded;
    Diagnostics& diagnostics = loaded.diagnostics;
    loaded.scene = read_scene(ref, options, loaded.files, diagnostics);
    if (!loaded.scene) return loaded;
    if (gl() != nullptr)
        for (const Requirement& need : loaded.scene->requirements)
            check_requirement(need, gl()->device(), diagnostics);
    if (diagnostics.failed()) return loaded;

    if (loaded.scene->must_not_link) {
        expect_link_error(*loaded.scene->must_not_link, {ref.files.front()}, diagnostics);
        return loaded;
    }
    const Inspect inspect = [&](ProgramSource& source, Diagnostics& found) {
        return Session::inspect(source, found);
    };
    if (std::optional<Plan> plan = loaded.scene->plan(inspect, assets(), loaded.files, diagnostics);
        plan && !diagnostics.failed()) {
        plan->via = options.via;
        // Vulkan rasterises as OpenGL does into a texture, and our own window samples the picture.
        plan->as_window = plan->as_window && context_ && vk() == nullptr;
        loaded.plan = std::make_shared<Plan>(std::move(*plan));
    }
    return loaded;
}

bool Session::load(const std::shared_ptr<const Plan>& plan, Conventions conventions,
                   Diagnostics& diagnostics) {
    if (plan->vulkan_only && gl() != nullptr) {
        diagnostics.error(
            vulkan_only, *plan->vulkan_only,
            "this draw has only 'vk_shaders', so OpenGL has nothing to draw or to compare with",
            "Give it 'shaders'. Without them it takes --api vk, `shot`, `check` and `compare --golden`.");
        return false;
    }
    std::array<Diagnostics, 2> found;
    const auto found_by = [&](Api api) -> Diagnostics& { return found.at(static_cast<std::size_t>(api)); };
    for_each([&](Api api, Renderer& renderer) { renderer.load(plan, conventions, found_by(api)); });
    // What OpenGL refuses is refused, whatever Vulkan has to add.
    diagnostics.add(found_by(Api::gl));
    if (!found_by(Api::gl).failed()) diagnostics.add(found_by(Api::vk));

    const bool failed = found_by(Api::gl).failed() || found_by(Api::vk).failed();
    if (!failed) {
        plan_ = plan;
        conventions_ = conventions;
    } else if (plan_) {
        // Both go back, so that their histories stay in step.
        for_each([&](Api api, Renderer& renderer) { renderer.load(plan_, conventions_, found_by(api)); });
    }
    return !failed;
}

Loaded Session::load(const SceneRef& ref, const SceneOptions& options, Conventions conventions) {
    return load(prepare(ref, options), ref, conventions);
}

Loaded Session::load(Loaded prepared, const SceneRef& ref, Conventions conventions) {
    if (!prepared.plan) return prepared;
    Diagnostics found;
    load(prepared.plan, conventions, found);
    for (Diagnostic diagnostic : found.all()) {
        if (diagnostic.where.file.empty()) diagnostic.where.file = ref.files.front();
        prepared.diagnostics.add(std::move(diagnostic));
    }
    return prepared;
}

void Session::for_each(const std::function<void(Api, Renderer&)>& work) {
    std::future<void> vk_done;
    if (vk() != nullptr)
        vk_done = std::async(gl() != nullptr ? std::launch::async : std::launch::deferred,
                             [&] { work(Api::vk, *vk()); });
    if (gl() != nullptr) work(Api::gl, *gl());
    if (vk_done.valid()) vk_done.get();
}

void Session::draw_frame(const FrameInput& input, const DrawOptions& options) {
    const Plan& plan = *plan_;
    for_each([&](Api /*api*/, Renderer& renderer) {
        if (plan.has_history) renderer.rewind();
        FrameInput step = input;
        for (step.index = plan.has_history ? 0 : input.index; step.index <= input.index; ++step.index) {
            step.time = input.time + step.index * input.time_step;
            renderer.draw(evaluate(plan, step), step.index == input.index ? options : DrawOptions{});
        }
    });
}

Image Session::read(Api api, std::size_t target) const {
    Renderer& renderer = require(api);
    renderer.start_read(target);
    return Image(renderer.finish_read(target));
}

void Session::collect_validation(Diagnostics& diagnostics) {
    for (const Api api : {Api::gl, Api::vk})
        if (renderer(api) != nullptr)
            for (std::string& message : renderer(api)->take_validation_messages())
                diagnostics.add(
                    {.id = "validation", .cause = std::move(message), .reporter = std::string(name_of(api))});
}

}  // namespace gsplay
