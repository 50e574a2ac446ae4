#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/window/ui/panels.hpp"

namespace gsplay::window::ui {
namespace {

struct StepLook {
    PresentStep step;
    std::string_view name;
    ImU32 ink;
    std::string_view meaning;
};

constexpr std::array<StepLook, 6> step_looks{{
    {PresentStep::fence, "fence", rgb(0xf2557a),
     "vkWaitForFences: the CPU waits until the device has finished the last use of this frame in flight."},
    {PresentStep::acquire, "acquire", rgb(0xf0b84a),
     "vkAcquireNextImageKHR: the CPU waits for a free image."},
    {PresentStep::record, "record", rgb(0x4aa8f0), "The CPU writes the frame's commands."},
    {PresentStep::submit, "submit", rgb(0xd8dcf0), "vkQueueSubmit: the commands join the queue."},
    {PresentStep::present, "present", rgb(0xa585f5),
     "vkQueuePresentKHR: the image goes to the display, which waits for its semaphore."},
    {PresentStep::device, "device", rgb(0x3fcf8e),
     "The device runs the commands, and then signals the fence."},
}};

constexpr float timeline_controls_width = 300;

std::string short_milliseconds(double seconds) {
    return fmt::format("{:.{}f} ms", seconds * 1000, seconds < 0.001 ? 2 : 1);
}

/// Rows of bars along one time axis, which ends with the last frame.
class Lanes {
public:
    Lanes(const Timeline& timeline, const Rect& area, std::size_t count)
        : area_{{area.from.x + px(112), area.from.y}, {area.to.x, area.to.y - px(16)}},
          height_(std::floor(area_.size().y / static_cast<float>(count))),
          end_(timeline.shown().back()[PresentStep::present].to) {
        // A round length, so that the scale holds still and a slower frame looks longer.
        const double wanted = timeline.seconds_a_frame() * Timeline::frames_across;
        const double decade = std::pow(10, std::floor(std::log10(wanted)));
        seconds_ = decade * (wanted < 1.5 * decade   ? 1
                             : wanted < 3.5 * decade ? 2
                             : wanted < 7.5 * decade ? 5
                                                     : 10);
        for (int tick = 0; tick < 10; ++tick) {
            const float x = x_of(end_ - seconds_ * (10 - tick) / 10);
            fill({{x, area_.from.y}, {x + 1, area_.to.y}}, color::rule);
            if (tick % 2 == 0)
                paint({x, area.to.y}, {0, 1}, fmt::format("{:g} ms", seconds_ * 100 * tick), color::dim,
                      Font::small);
        }
    }

    void name(std::size_t lane, std::string_view text) const {
        paint({area_.from.x - px(10), top_of(lane) + height_ / 2}, {1, 0.5F}, text, color::soft, Font::small);
    }

    /// `text` stands in the bar where it fits.
    void bar(std::size_t lane, PresentTimes::Span span, ImU32 ink, std::string_view text = {},
             ImU32 text_ink = color::backdrop) const {
        if (span.to <= end_ - seconds_ || span.from >= end_) return;
        const float from = x_of(span.from);
        const Rect box{{from, top_of(lane) + px(1)},
                       {std::max(x_of(span.to) - 1, from + 1), top_of(lane) + height_ - px(1)}};
        fill(box, ink);
        if (measure(text, Font::small).x + px(4) < box.size().x && height_ >= px(14))
            paint(box.centre(), {0.5F, 0.5F}, text, text_ink, Font::small);
    }

    void mark(std::size_t lane, double time, ImU32 ink) const {
        bar(lane, {time, time + seconds_ * px(3) / area_.size().x}, ink);
    }

private:
    [[nodiscard]] float x_of(double time) const {
        const double share = std::clamp(1 - (end_ - time) / seconds_, 0.0, 1.0);
        return std::floor(area_.from.x + area_.size().x * static_cast<float>(share));
    }
    [[nodiscard]] float top_of(std::size_t lane) const {
        return area_.from.y + height_ * static_cast<float>(lane);
    }

    Rect area_;
    float height_;
    double end_;
    double seconds_ = 1;
};

ImU32 ink_of(PresentStep step) {
    return std::ranges::find(step_looks, step, &StepLook::step)->ink;
}

void paint_lanes(const Timeline& timeline, const PresenterStatus& status, const Rect& area) {
    using enum PresentStep;
    const std::deque<PresentTimes>& frames = timeline.shown();
    // A held timeline may be of other settings than today's.
    auto in_flight = static_cast<std::size_t>(status.frames_in_flight);
    std::size_t images = status.images;
    for (const PresentTimes& frame : frames) {
        in_flight = std::max(in_flight, frame.frame_in_flight + 1);
        images = std::max(images, frame.image + 1);
    }
    const std::size_t first_image = 2 + in_flight;
    const Lanes lanes(timeline, area, first_image + images);
    lanes.name(0, "CPU");
    lanes.name(1, "Device");
    for (std::size_t at = 0; at < in_flight; ++at) lanes.name(2 + at, fmt::format("Frame in flight {}", at));
    for (std::size_t at = 0; at < images; ++at) lanes.name(first_image + at, fmt::format("Image {}", at));

    for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
        const PresentTimes& times = *frame;
        const std::string number = std::to_string(times.number % 100);
        const double done = std::max(times[device].to, times[submit].to);
        const std::size_t slot = 2 + times.frame_in_flight;
        const std::size_t image = first_image + times.image;
        const double handed_over = std::max(done, times[present].from);
        const auto next = std::ranges::find(frame + 1, frames.end(), times.image, &PresentTimes::image);

        lanes.bar(slot, {times[fence].to, done}, color::pressed);
        lanes.bar(image, {times[acquire].to, handed_over}, color::pressed);
        lanes.bar(image,
                  {handed_over, next == frames.end() ? frames.back()[present].to : (*next)[acquire].to},
                  faded(ink_of(present), 50), "presented, or free", color::dim);
        for (const StepLook& look : step_looks)
            lanes.bar(look.step == device ? 1 : 0, times[look.step], look.ink, number);
        lanes.bar(slot, times[record], ink_of(record), number);
        lanes.bar(slot, times[device], ink_of(device), number);
        lanes.mark(slot, done, ink_of(fence));
        lanes.bar(image, times[device], ink_of(device), number);
        lanes.mark(image, times[acquire].to, ink_of(acquire));
    }
}

void show_legend(const Timeline& timeline) {
    for (const StepLook& look : step_looks) {
        const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
        ImGui::Dummy(
            {px(18) + measure(look.name, Font::small).x + measure("00.00 ms", Font::small).x, px(16)});
        hint(look.meaning);
        fill({corner + glm::vec2(0, px(3)), corner + glm::vec2(px(10), px(13))}, look.ink, px(2));
        paint(corner + glm::vec2(px(15), px(8)), {0, 0.5F},
              fmt::format("{} {}", look.name, short_milliseconds(timeline.seconds_in(look.step))),
              color::soft, Font::small);
        if (look.step != step_looks.back().step) ImGui::SameLine();
    }
}

/// The name of a control, which then stands to its right. Returns the width that is left for it.
float begin_setting(std::string_view name, std::string_view tip) {
    ImGui::AlignTextToFramePadding();
    label(name, color::soft, Font::small);
    hint(tip);
    ImGui::SameLine(px(116));

    return ImGui::GetContentRegionAvail().x;
}

/// Returns the number that was clicked.
std::optional<int> choose_number(const char* name, std::string_view tip, int least, int most, int chosen) {
    std::vector<Segment> numbers;
    for (int number = least; number <= most; ++number) numbers.push_back({std::to_string(number)});
    const auto clicked = segmented(name, numbers, chosen - least, begin_setting(name, tip));
    return clicked ? std::optional(least + static_cast<int>(*clicked)) : std::nullopt;
}

void edit_load(const char* name, std::string_view tip, double& seconds) {
    ImGui::SetNextItemWidth(begin_setting(name, tip));
    auto milliseconds = static_cast<int>(std::lround(seconds * 1000));
    if (ImGui::SliderInt(fmt::format("##{}", name).c_str(), &milliseconds, 0, 40, "%d ms",
                         ImGuiSliderFlags_AlwaysClamp))
        seconds = milliseconds / 1000.0;
}

void show_pacing(WindowState& state) {
    const PresenterStatus& status = state.presenter_status;
    Pacing& pacing = state.pacing;
    ImGui::SetNextItemWidth(begin_setting("Present mode", "What the display does with a presented image."));
    choose_present_mode(state);
    const int fewest = static_cast<int>(status.fewest_images);
    const int most = status.most_images == 0
                         ? fewest + 3
                         : std::min<int>(fewest + 3, static_cast<int>(status.most_images));
    if (const auto images = choose_number("Images asked for", "minImageCount. The driver may make more.",
                                          fewest, most, static_cast<int>(status.images_asked)))
        pacing.images = *images;
    if (const auto frames = choose_number("Frames in flight", "How far the CPU may run ahead of the device.",
                                          1, 3, status.frames_in_flight))
        pacing.frames_in_flight = frames;
    edit_load("CPU load", "Added to the recording of each frame.", pacing.cpu_load);
    edit_load("Device load", "Added to the device's work on each frame.", pacing.device_load);
    ImGui::Checkbox("Hold the picture", &state.timeline.held);
}

}  // namespace

float show_timeline(WindowState& state, const Rect& area) {
    const float height = std::min(px(280), std::floor(area.size().y * 0.7F));
    const Rect whole{{area.from.x, area.to.y - height}, area.to};
    const float split = whole.from.x + std::min(px(timeline_controls_width), whole.size().x / 2);
    const auto paint_edge = [&whole] { fill({whole.from, {whole.to.x, whole.from.y + px(1)}}, color::rule); };
    {
        const Panel panel("pacing", {whole.from, {split, whole.to.y}}, {px(picture_margin), px(12)});
        paint_edge();
        label("Swapchain", color::text, Font::bold);
        show_pacing(state);
    }
    const Panel panel("timeline", {{split, whole.from.y}, whole.to}, {px(picture_margin), px(12)},
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    paint_edge();
    const Timeline& timeline = state.timeline;
    if (timeline.shown().empty()) return height;
    label(short_milliseconds(timeline.seconds_a_frame()) + " a frame.", color::text, Font::bold);
    ImGui::SameLine();
    label(state.playing() ? "The scene plays, and is waited for in the CPU's gaps. Space pauses it."
                          : timeline.diagnosis(),
          color::soft);
    show_legend(timeline);
    paint_lanes(timeline, state.presenter_status,
                {vec(ImGui::GetCursorScreenPos()), whole.to - glm::vec2(px(picture_margin), px(6))});
    return height;
}

}  // namespace gsplay::window::ui
