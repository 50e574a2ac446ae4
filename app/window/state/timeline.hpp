#pragma once

#include <deque>

#include "common/plan/presenter.hpp"

namespace gsplay::window {

/// The last presented frames. What is shown changes only a few times a second, so that it can be read.
class Timeline {
public:
    /// A few more than fit the width, so that every lane is filled from its left edge.
    static constexpr std::size_t frames_kept = 16;
    static constexpr std::size_t frames_across = 6;

    void add(const std::vector<PresentTimes>& frames);

    /// The oldest first. Empty, or at least two.
    [[nodiscard]] const std::deque<PresentTimes>& shown() const { return shown_; }
    /// Means over the frames that are shown.
    [[nodiscard]] double seconds_a_frame() const;
    [[nodiscard]] double seconds_in(PresentStep step) const;
    /// What holds the frames back, as a sentence.
    [[nodiscard]] std::string diagnosis() const;

    bool held = false;

private:
    std::deque<PresentTimes> last_;
    std::deque<PresentTimes> shown_;
};

}  // namespace gsplay::window
