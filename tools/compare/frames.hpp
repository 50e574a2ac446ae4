#pragma once

#include "tools/compare/captures.hpp"
#include "tools/compare/verdict.hpp"

/// The one way in which `compare`, golden pictures, `explain` and the window compare two frames.
namespace gsplay {

struct FrameDifference {
    std::vector<Difference> images{};  ///< One for each `ComparedImage`.
    Difference pixels{};               ///< Their sum.
    CaptureDifference captures{};
    Verdict verdict = Verdict::identical;  ///< Or `close` or `different`.
    /// The first image that has that verdict. None where they are identical, or the captures alone decide.
    std::optional<std::size_t> deciding_image{};

    [[nodiscard]] bool fails() const { return verdict == Verdict::different; }
    /// Pixels and captured vertices together.
    [[nodiscard]] std::size_t differing() const { return pixels.differing + captures.differing; }
    [[nodiscard]] std::size_t faults() const { return pixels.beyond_tolerance + captures.beyond_tolerance; }
};

/// `a` is the reference.
FrameDifference compare_frames(const Plan& plan, const ComparedImages& images, const FrameOutput& a,
                               const FrameOutput& b);

/// Whether a picture with nothing but the clear colour means that something is amiss.
bool should_draw_something(const Plan& plan);

/// Whether a plan has draws, and all of them stop before the rasteriser.
bool only_captures(const Plan& plan);

/// Whether both screens show only the clear colour, though neither a probe nor captured vertices say that
/// this is meant.
bool is_blank(const Plan& plan, const ImageView& a, const ImageView& b, Alpha alpha,
              std::size_t captured_vertices);

}  // namespace gsplay
