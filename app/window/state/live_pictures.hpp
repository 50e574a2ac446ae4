#pragma once

#include <array>
#include <future>

#include "app/window/state/events.hpp"
#include "common/image/difference.hpp"
#include "tools/compare/frames.hpp"

namespace gsplay::window {

struct LiveVerdict {
    Verdict kind = Verdict::identical;
    std::size_t differing = 0;
    double max_delta = 0;
    std::string target{};   ///< A named target that differs more than the picture does.
    bool vertices = false;  ///< What differs is captured vertices, and not pixels.

    /// "0 pixels differ", "1 pixel differs".
    [[nodiscard]] std::string detail() const;
};

struct FrameTime {
    double cpu_seconds = 0;
    std::optional<double> gpu_seconds{};
};

/// The open APIs' pictures of one frame. A frame is submitted early and collected late, so that the devices
/// draw and copy while the window waits for the screen.
class LivePictures {
public:
    explicit LivePictures(Session& session) : session_(session) {}

    /// Call it before the session loads anything, which ends the views.
    void release();
    /// The plan that the session now has, with its targets in no particular state. It may be null.
    void start(std::shared_ptr<const Plan> plan);

    /// Gives every API the same frame, unless that is the one they drew last. A plan with history is stepped
    /// towards `input.index` for a short while, and may need more calls to get there.
    void submit(const FrameInput& input);
    /// Waits for what was submitted, if two pictures are to be compared. True if there was a new frame.
    bool collect();
    /// Another `submit` would draw, even with the same input.
    [[nodiscard]] bool behind() const { return behind_; }

    /// These hold from `collect` to the next `submit` or `release`. Null where there is no picture.
    [[nodiscard]] const ImageView* view(Api api);
    /// None unless both APIs drew. A thorough one is that of `compare`. Any other has this frame's
    /// screen, and targets and captured vertices that may be a moment old.
    [[nodiscard]] std::optional<LiveVerdict> verdict(bool thorough);
    [[nodiscard]] const std::optional<FrameTime>& time(Api api) const { return side(api).time; }
    [[nodiscard]] bool drawn() const { return last_.has_value(); }

private:
    struct Side {
        std::optional<ImageView> view{};
        double submit_seconds = 0;
        std::optional<FrameTime> time{};
    };
    Side& side(Api api) { return sides_.at(static_cast<std::size_t>(api)); }
    [[nodiscard]] const Side& side(Api api) const { return sides_.at(static_cast<std::size_t>(api)); }
    [[nodiscard]] bool compares() const { return session_.gl() && session_.vk(); }

    void step_history(const FrameInput& input);
    void draw(Frame frame);
    void end_views();
    LiveVerdict compare_whole_frames();

    Session& session_;
    std::shared_ptr<const Plan> plan_;
    std::array<Side, 2> sides_;
    std::optional<Frame> last_;
    int history_index_ = -1;
    FrameInput history_input_;
    int frames_of_plan_ = 0;
    bool in_flight_ = false;
    bool behind_ = false;
    bool timed_ = false;
    Instant timed_at_;
    std::future<LiveVerdict> judging_;
    std::optional<LiveVerdict> verdict_;
    bool thorough_ = false;  ///< `whole_` is of this frame.
    std::optional<LiveVerdict> whole_;
    Instant whole_at_;
};

/// The green of a differing pixel, whose red is full: yellow where it is off by 1, and red by 255.
std::uint8_t heat_green(double delta);

/// The `difference_picture` of two RGBA8 pictures, with each differing pixel coloured by how far it is off.
Image heat_map(const ImageView& a, const ImageView& b, const Threshold& threshold);

/// Writes a picture for each API under new names, and never over a file. Returns the names, joined by "and".
/// Throws `MachineError`.
std::string write_screenshots(LivePictures& pictures, const std::filesystem::path& folder,
                              const std::string& stem);

}  // namespace gsplay::window
