#include "app/batch/studio.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/window/present.hpp"
#include "tools/inspect/blank.hpp"

namespace gsplay {
namespace {

/// A draw of several objects or meshes is several draws of the plan at one place, and some of those may well
/// be hidden. The warning is for a place where none shows.
Diagnostics warn_of_unseen_draws(const Plan& plan, const Frame& frame,
                                 const std::array<FrameStats, 2>& stats) {
    std::map<std::pair<std::string, int>, const Draw*> unseen;
    for (std::size_t index = 0; index < plan.draws.size(); ++index) {
        const Draw& draw = plan.draws[index];
        if (draw.state.discard || (index < frame.culled.size() && frame.culled[index])) continue;
        const auto shows = [&](const FrameStats& api) {
            return index < api.samples.size() && api.samples[index] > 0;
        };
        const auto entry = unseen.try_emplace({draw.where.file.string(), draw.where.line}, &draw).first;
        if (std::ranges::any_of(stats, shows)) entry->second = nullptr;
    }
    Diagnostics warnings;
    for (const auto& [place, draw] : unseen)
        if (draw != nullptr)
            warnings.warning(
                "no-samples", draw->where,
                fmt::format("{} leaves no sample", draw->name.substr(0, draw->name.find(','))),
                "It is empty, outside the view, culled, hidden or discarded. `gsplay emitted` shows its "
                "primitives.");
    return warnings;
}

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

Studio::Studio(const Options& options) : options_(options) {
    if (options.present) {
        presented_ = std::make_unique<window::PresentedSession>(options);
        session_ = &presented_->session();
    } else {
        headless_ = std::make_unique<Session>(
            SessionOptions{options.device, options.api != Api::vk, options.api != Api::gl});
        session_ = headless_.get();
    }
}

Studio::~Studio() = default;

std::vector<Api> Studio::apis() const {
    std::vector<Api> open;
    for (const Api api : {Api::gl, Api::vk})
        if (session_->renderer(api) != nullptr) open.push_back(api);
    return open;
}

Devices Studio::devices() const {
    Devices devices{.same = session_->same_device()};
    for (const Api api : apis())
        (api == Api::gl ? devices.gl : devices.vk) = session_->require(api).device().name;
    return devices;
}

Diagnostics Studio::missing_apis() const {
    Diagnostics errors;
    for (const Api api : {Api::gl, Api::vk})
        if (options_.api.value_or(api) == api && session_->renderer(api) == nullptr)
            errors.error("no-device", {},
                         fmt::format("{} is not available: {}", name_of(api), session_->why_not(api)));
    return errors;
}

FrameInput Studio::frame_input() const {
    FrameInput input;
    input.time = options_.time.value_or(0);
    input.index = options_.frame;
    return input;
}

SceneResult Studio::load(const SceneRef& ref, Loaded& loaded) {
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

Diagnostics Studio::draw(const Plan& plan, const std::vector<std::size_t>& targets, SceneResult& result) {
    FrameInput input = frame_input();
    DrawOptions counting;
    counting.count_samples = true;
    session_->draw_frame(input, counting);

    std::array<FrameStats, 2> stats;
    session_->for_each([&](Api api, Renderer& renderer) {
        for (const std::size_t target : targets)
            if (!presented_ || target != plan.screen) renderer.start_read(target);
        stats.at(static_cast<std::size_t>(api)) = renderer.finish();
    });
    if (presented_)
        for (const Api api : apis())
            presented_screens_.at(static_cast<std::size_t>(api)) = presented_->read_screen(api, plan);

    input.time += input.index / fixed_frame_rate;
    const Frame frame = evaluate(plan, input);
    result.culled = std::count(frame.culled.begin(), frame.culled.end(), true);
    return warn_of_unseen_draws(plan, frame, stats);
}

ImageView Studio::picture(Api api, const Plan& plan, std::size_t target) {
    if (presented_ && target == plan.screen)
        return presented_screens_.at(static_cast<std::size_t>(api)).view();
    return session_->require(api).finish_read(target);
}

void Studio::add_validation(SceneResult& result) {
    Diagnostics messages;
    session_->collect_validation(messages);
    for (const Diagnostic& message : messages.all()) result.fail(message);
}

void explain_blank(Studio& studio, const std::shared_ptr<const Plan>& plan, SceneResult& result) {
    const Diagnostics causes =
        inspection::why_blank(studio.session(), plan, studio.frame_input(), studio.options().conventions);
    result.worsen(Verdict::blank, causes.all().empty() ? "nothing was drawn" : causes.all().front().cause);
    result.diagnostics.add(causes);
}

}  // namespace gsplay
