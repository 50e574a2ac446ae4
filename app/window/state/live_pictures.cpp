#include "app/window/state/live_pictures.hpp"

#include <fmt/core.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/staged_files.hpp"
#include "common/base/text.hpp"
#include "common/image/png.hpp"

namespace gsplay::window {
namespace {

using namespace std::chrono_literals;
using PictureClock = std::chrono::steady_clock;

/// Timing waits for the device, so it is done seldom. That also keeps the figures readable.
constexpr auto timing_interval = 500ms;
constexpr auto catching_up_slice = 40ms;
/// Reading every target back can take several frames' time.
constexpr auto whole_frame_interval = 2s;

LiveVerdict judge_screens(const Plan& plan, const ImageView& gl, const ImageView& vk) {
    const Difference found = difference(gl, vk, threshold_for(Format::rgba8, plan.tolerance.max_delta));
    const Verdict kind = verdict_of(found, plan.tolerance.max_pixels);
    return {is_blank(plan, gl, vk, Alpha::ignore, 0) ? Verdict::blank : kind, found.differing,
            found.max_delta};
}

}  // namespace

std::string LiveVerdict::detail() const {
    if (kind == Verdict::blank) return "nothing was drawn";
    if (vertices) return counted(differing, "captured vertex differs", "captured vertices differ");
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
    whole_.reset();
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

std::optional<LiveVerdict> LivePictures::verdict(bool thorough) {
    if (judging_.valid()) verdict_ = judging_.get();
    const bool puts_out_more =
        plan_ && (!plan_->buffers.empty() || std::ranges::count(plan_->targets, true, &Target::compared) > 1);
    if (!verdict_ || !puts_out_more) return verdict_;
    if (!thorough_ && (thorough || !whole_ || PictureClock::now() - whole_at_ > whole_frame_interval)) {
        whole_ = compare_whole_frames();
        whole_at_ = PictureClock::now();
        thorough_ = true;
    }
    const bool beyond_screen = whole_->vertices || !whole_->target.empty();
    return thorough_ || only_captures(*plan_) || (beyond_screen && whole_->kind < verdict_->kind) ? whole_
                                                                                                  : verdict_;
}

LiveVerdict LivePictures::compare_whole_frames() {
    const ComparedImages images = compared_images(*plan_, plan_->tolerance);
    const ImageView& gl = *view(Api::gl);
    const ImageView& vk = *view(Api::vk);
    const FrameDifference found =
        compare_frames(*plan_, images, read_output(session_, Api::gl, *plan_, images, gl),
                       read_output(session_, Api::vk, *plan_, images, vk));
    if (!found.fails() && is_blank(*plan_, gl, vk, Alpha::ignore, found.captures.vertices))
        return {Verdict::blank};
    if (const std::optional<std::size_t> image = found.deciding_image)
        return {found.verdict, found.images[*image].differing, found.images[*image].max_delta,
                images[*image].name};
    return {.kind = found.verdict,
            .differing = found.captures.differing,
            .vertices = found.captures.differing > 0};
}

std::uint8_t heat_green(double delta) {
    return static_cast<std::uint8_t>(std::lround(230 * (1 - std::log(std::max(delta, 1.0)) / std::log(255))));
}

Image heat_map(const ImageView& a, const ImageView& b, const Threshold& threshold) {
    Image map = difference_picture(a, b, threshold);
    RowDifferences rows(a, b);
    for (int y = 0; y < a.height; ++y)
        for (const PixelDelta& pixel : rows.row(y)) map.row(y)[4 * pixel.x + 1] = heat_green(pixel.delta);
    return map;
}

std::string write_screenshots(LivePictures& pictures, const std::filesystem::path& folder,
                              const std::string& stem) {
    int number = 1;
    const auto file_of = [&](Api api) {
        return folder / fmt::format("{}-{:03}-{}.png", stem, number, api == Api::gl ? "gl" : "vk");
    };
    std::error_code unreadable;
    while (std::filesystem::exists(file_of(Api::gl), unreadable) ||
           std::filesystem::exists(file_of(Api::vk), unreadable))
        ++number;

    StagedFiles staged;
    std::vector<std::string> saved;
    for (const Api api : {Api::gl, Api::vk}) {
        const ImageView* view = pictures.view(api);
        if (view == nullptr) continue;
        staged.add(file_of(api), encode_png(*view));
        saved.push_back(file_of(api).string());
    }
    staged.commit();
    return fmt::format("{}", fmt::join(saved, " and "));
}

}  // namespace gsplay::window
