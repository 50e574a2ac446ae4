#include "app/commands/renderers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/inspect/blank.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay {
namespace {

/// For an example or a piglit file whose only errors are what the device lacks: the first of them.
std::optional<std::string> reason_to_skip(const SceneRef& ref, const Diagnostics& diagnostics) {
    if (!ref.shipped && ref.kind != SceneRef::Kind::shader_test) return std::nullopt;
    std::optional<std::string> reason;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        if (diagnostic.severity != Severity::error) continue;
        if (diagnostic.id != device_lacks) return std::nullopt;
        if (!reason) reason = diagnostic.cause;
    }
    return reason;
}

}  // namespace

void Renderers::open(const Options& options, const std::function<void()>& before_opening) {
    const bool serves = session_ != nullptr && options.api == options_.api &&
                        options.device.frames_in_flight == options_.device.frames_in_flight;
    options_ = options;
    if (serves) return;
    before_opening();
    session_ = nullptr;
    try {
        session_ = options.present ? &presented_.emplace(options_).session()
                                   : &headless_.emplace(SessionOptions{options.device, options.api != Api::vk,
                                                                       options.api != Api::gl});
    } catch (const MachineError& error) {
        refuse("no-device", {}, error.what());
    }
}

std::vector<Api> Renderers::apis() const {
    std::vector<Api> open;
    for (const Api api : {Api::gl, Api::vk})
        if (session_->renderer(api) != nullptr) open.push_back(api);
    return open;
}

Devices Renderers::devices() const {
    Devices devices{.same = session_->same_device()};
    for (const Api api : apis())
        (api == Api::gl ? devices.gl : devices.vk) = session_->require(api).device().name;
    if (session_->vk() != nullptr)
        devices.via = options_.scene.via.value_or(session_->vk()->features().best_route);
    return devices;
}

Diagnostics Renderers::missing_apis() const {
    Diagnostics errors;
    for (const Api api : {Api::gl, Api::vk})
        if (options_.api.value_or(api) == api && session_->renderer(api) == nullptr)
            errors.error("no-device", {},
                         fmt::format("{} is not available: {}", name_of(api), session_->why_not(api)));
    return errors;
}

void Renderers::require_apis() const {
    if (const Diagnostics missing = missing_apis(); missing.failed()) throw Refusal(missing.all().front());
}

SceneResult Renderers::load(const SceneRef& ref, Loaded& loaded) {
    SceneResult result{.devices = devices()};
    loaded = session_->load(ref, options_.scene, options_.conventions);
    if (loaded.scene) result.title = loaded.scene->title;
    result.verdict = Verdict::passed;
    const std::optional<std::string> skip = reason_to_skip(ref, loaded.diagnostics);
    for (const Diagnostic& diagnostic : loaded.diagnostics.all()) {
        if (diagnostic.severity == Severity::warning)
            result.diagnostics.add(diagnostic);
        else if (skip)
            result.worsen(Verdict::skipped, *skip);
        else
            result.fail(diagnostic);
    }
    return result;
}

SceneResult Renderers::load_on_either(const SceneRef& ref, Loaded& loaded) {
    SceneResult result = load(ref, loaded);
    if (options_.api || !loaded.diagnostics.has(vulkan_only)) return result;
    Options options = options_;
    options.api = Api::vk;
    open(options, [] {});
    require_apis();
    return load(ref, loaded);
}

Loaded Renderers::load_frame(const SceneRef& ref, SceneResult& result) {
    Loaded loaded = session_->load(ref, options_.scene, options_.conventions);
    if (inspection::has_frame(loaded, ref)) result.verdict = Verdict::passed;
    result.add(loaded.diagnostics);
    return loaded;
}

Diagnostics Renderers::draw(const Plan& plan, SceneResult& result) {
    FrameInput input = frame_input();
    session_->draw_frame(input, {.count_samples = true});

    std::array<FrameStats, 2> stats;
    session_->for_each([&](Api api, Renderer& renderer) {
        if (!presented_) renderer.start_read(plan.screen);
        stats.at(static_cast<std::size_t>(api)) = renderer.finish();
    });
    if (presented_)
        for (const Api api : apis())
            presented_screens_.at(static_cast<std::size_t>(api)) = presented_->read_screen(api, plan);

    input.time += input.index / fixed_frame_rate;
    const Frame frame = evaluate(plan, input);
    result.culled = std::count(frame.culled.begin(), frame.culled.end(), true);
    return inspection::warn_of_unseen_draws(plan, frame, stats);
}

ImageView Renderers::screen(Api api, const Plan& plan) {
    return presented_ ? presented_screens_.at(static_cast<std::size_t>(api)).view()
                      : session_->require(api).finish_read(plan.screen);
}

void Renderers::add_validation(SceneResult& result) {
    Diagnostics messages;
    session_->collect_validation(messages);
    result.add(messages);
}

void Renderers::explain_blank(const std::shared_ptr<const Plan>& plan, SceneResult& result,
                              const inspection::Faults& faults) {
    const Diagnostics causes =
        inspection::why_blank(*session_, plan, frame_input(), options_.conventions, faults);
    result.worsen(Verdict::blank, "nothing was drawn");
    if (result.verdict == Verdict::blank && !causes.all().empty()) result.reason = causes.all().front().cause;
    result.diagnostics.add(causes);
}

}  // namespace gsplay
