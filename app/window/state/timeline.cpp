#include "app/window/state/timeline.hpp"

#include <algorithm>

namespace gsplay::window {

void Timeline::add(const std::vector<PresentTimes>& frames) {
    constexpr double seconds_shown = 0.3;
    for (const PresentTimes& frame : frames) {
        // Frames go untimed while the number in flight changes.
        if (!last_.empty() && frame.number != last_.back().number + 1) last_.clear();
        last_.push_back(frame);
        if (last_.size() > frames_kept) last_.pop_front();
    }
    if (held || last_.size() < 2) return;
    if (shown_.empty() ||
        last_.back()[PresentStep::present].to > shown_.back()[PresentStep::present].to + seconds_shown)
        shown_ = last_;
}

double Timeline::seconds_a_frame() const {
    return (shown_.back()[PresentStep::present].to - shown_.front()[PresentStep::present].to) /
           static_cast<double>(shown_.size() - 1);
}

double Timeline::seconds_in(PresentStep step) const {
    double sum = 0;
    for (std::size_t at = 1; at < shown_.size(); ++at) sum += shown_[at][step].to - shown_[at][step].from;
    return sum / static_cast<double>(shown_.size() - 1);
}

std::string Timeline::diagnosis() const {
    using enum PresentStep;
    const double frame = seconds_a_frame();
    const PresentStep longest =
        std::max({fence, acquire, present},
                 [this](PresentStep one, PresentStep other) { return seconds_in(one) < seconds_in(other); });
    const double waits = seconds_in(longest);
    if (waits < frame / 4) return "The CPU sets the pace: it seldom waits.";
    // The device may be busy without a break, or only for as long as the CPU waits for it.
    if (seconds_in(device) < waits / 2)
        return longest == acquire ? "The display sets the pace: acquire waits until it gives an image back."
               : longest == fence ? "The display sets the pace: the device waits for an image, and the CPU "
                                    "for the device's fence."
                                  : "The display sets the pace: this driver waits for it in present.";
    return longest == fence ? "The CPU waits for the device at the fence, with no frame in flight free."
           : longest == acquire
               ? "The CPU waits for the device in acquire, with no image free."
               : "The CPU waits for the device in present, so this driver overlaps no frames.";
}

}  // namespace gsplay::window
