#include "app/window/live_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/image/pixels.hpp"
#include "tools/compare/judging.hpp"

namespace gsplay::window {
namespace {

using namespace std::chrono_literals;
using PictureClock = std::chrono::steady_clock;

/// Timing waits for the device, so it is done seldom. That also keeps the figures readable.
constexpr auto timing_interval = 500ms;
constexpr auto catching_up_slice = 40ms;

LiveVerdict live_verdict_of(const Difference& found, const Tolerance& tolerance) {
    return {verdict_of(found, tolerance), found.differing, found.max_delta};
}

/// Row by row from the middle, where a picture that is not blank soon shows it.
bool only_clear_color(const ImageView& picture, const std::array<float, 4>& clear) {
    ImageView row = picture;
    row.height = 1;
    for (int y = 0; y < picture.height; ++y) {
        row.top = picture.row((y + picture.height / 2) % picture.height);
        if (count_drawn(row, clear) > 0) return false;
    }
    return true;
}

LiveVerdict judge_screens(const Plan& plan, const ImageView& gl, const ImageView& vk) {
    LiveVerdict verdict = live_verdict_of(difference(gl, vk, plan.tolerance), plan.tolerance);
    if (verdict.kind != Verdict::different && should_draw_something(plan) &&
        only_clear_color(gl, plan.clear) && only_clear_color(vk, plan.clear))
        verdict.kind = Verdict::blank;
    return verdict;
}

}  // namespace

std::string LiveVerdict::detail() const {
    if (kind == Verdict::blank) return "nothing was drawn";
    return fmt::format("{} {}{}", differing, differing == 1 ? "pixel differs" : "pixels differ",
                       target.empty() ? "" : " in " + target);
}

void LivePictures::end_views() {
    if (judging_.valid()) judging_.get();
    verdict_.reset();
    thorough_ = false;
    for (Side& each : sides_) each.view.reset();
}

void LivePictures::release() {
    collect();
    end_views();
    last_.reset();
}

void LivePictures::start(std::shared_ptr<const Plan> plan) {
    if (plan != plan_) frames_of_plan_ = 0;
    plan_ = std::move(plan);
    history_index_ = -1;
    behind_ = false;
}

void LivePictures::submit(const FrameInput& input) {
    if (!plan_ || in_flight_) return;
    if (plan_->has_history) return step_history(input);
    Frame frame = evaluate(*plan_, input);
    if (behind_ || !last_ || frame.words != last_->words || frame.culled != last_->culled)
        draw(std::move(frame));
    behind_ = false;
}

void LivePictures::step_history(const FrameInput& input) {
    if (history_index_ < 0 || input.index < history_index_) {
        session_.for_each([](Api, Renderer& renderer) { renderer.rewind(); });
        history_index_ = -1;
    }
    if (input.index == history_index_) {
        // What the last frame read is gone, so a change shows through one more step, in which no time passes.
        const bool changed = evaluate(*plan_, input).words != evaluate(*plan_, history_input_).words;
        history_input_ = input;
        FrameInput again = input;
        again.time_step = 0;
        if (changed || !last_) draw(evaluate(*plan_, again));
        behind_ = false;
        return;
    }
    const auto next_frame = [&] {
        history_input_ = input;
        history_input_.index = ++history_index_;
        history_input_.time -= (input.index - history_index_) / fixed_frame_rate;
        return evaluate(*plan_, history_input_);
    };
    for (const auto until = PictureClock::now() + catching_up_slice;
         history_index_ + 1 < input.index && PictureClock::now() < until;) {
        const Frame frame = next_frame();
        session_.for_each([&](Api, Renderer& renderer) { renderer.draw(frame, {}); });
    }
    draw(next_frame());
    behind_ = history_index_ < input.index;
}

void LivePictures::draw(Frame frame) {
    end_views();
    timed_ = ++frames_of_plan_ <= 2 || PictureClock::now() - timed_at_ > timing_interval;
    session_.for_each([&](Api api, Renderer& renderer) {
        const auto began = PictureClock::now();
        renderer.draw(frame, {.timed = timed_});
        side(api).submit_seconds = std::chrono::duration<double>(PictureClock::now() - began).count();
        if (compares()) renderer.start_read(plan_->screen);
    });
    last_ = std::move(frame);
    in_flight_ = true;
}

bool LivePictures::collect() {
    if (!std::exchange(in_flight_, false)) return false;
    double slowest = 0;
    for (const Api api : {Api::gl, Api::vk}) {
        Renderer* renderer = session_.renderer(api);
        if (!renderer) continue;
        if (compares()) side(api).view = renderer->finish_read(plan_->screen);
        if (!timed_) continue;
        const FrameTime time{side(api).submit_seconds, renderer->finish().gpu_seconds};
        slowest = std::max(slowest, time.cpu_seconds + time.gpu_seconds.value_or(0));
        side(api).time = time;
        timed_at_ = PictureClock::now();
    }
    // A plan's first frame includes the driver's own compiling, so a second gives a still scene its time.
    if (frames_of_plan_ == 1 && !plan_->has_history && slowest < 2) behind_ = true;
    if (compares())
        judging_ = std::async(std::launch::async, [plan = plan_, gl = *view(Api::gl), vk = *view(Api::vk)] {
            return judge_screens(*plan, gl, vk);
        });
    return true;
}

const ImageView* LivePictures::view(Api api) {
    Renderer* renderer = session_.renderer(api);
    if (!renderer || !last_ || in_flight_) return nullptr;
    std::optional<ImageView>& held = side(api).view;
    if (!held) {
        renderer->start_read(plan_->screen);
        held = renderer->finish_read(plan_->screen);
    }
    return &*held;
}

const std::optional<LiveVerdict>& LivePictures::verdict(bool thorough) {
    if (judging_.valid()) verdict_ = judging_.get();
    if (verdict_ && thorough && !std::exchange(thorough_, true)) judge_named_targets(*verdict_);
    return verdict_;
}

void LivePictures::judge_named_targets(LiveVerdict& verdict) {
    const std::vector<Alpha> alphas = alpha_of_targets(*plan_, Alpha::ignore);
    for (std::size_t target = 0; target < plan_->targets.size(); ++target) {
        if (target == plan_->screen || !plan_->targets[target].compared) continue;
        session_.gl()->start_read(target);
        session_.vk()->start_read(target);
        LiveVerdict other =
            live_verdict_of(difference(session_.gl()->finish_read(target), session_.vk()->finish_read(target),
                                       plan_->tolerance, alphas[target]),
                            plan_->tolerance);
        other.target = plan_->targets[target].name;
        if (other.kind < verdict.kind) verdict = other;
    }
}

}  // namespace gsplay::window
