#pragma once

#include "common/image/image.hpp"
#include "common/plan/plan.hpp"
#include "tools/compare/readback.hpp"
#include "tools/compare/result.hpp"

/// The one way in which `compare`, golden pictures, `explain` and the window compare two frames.
namespace gsplay {

/// How the feedback buffers of two frames stand to each other.
struct CaptureDifference {
    std::size_t vertices = 0;          ///< That the first captured, in all buffers.
    std::size_t differing = 0;         ///< Vertices with any value that is not the same.
    std::size_t beyond_tolerance = 0;  ///< Vertices that one lacks, or that differ by more than rounding.
    /// A warning with the id "captures-differ" for each buffer that has such a vertex, naming the first.
    Diagnostics notes{};
};

CaptureDifference compare_captures(const Plan& plan, const Captures& gl, const Captures& vk);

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

/// Checks a probe against the picture of its target. A failure is an error with the id "probe-failed", which
/// gives the first wrong pixel and both colours.
std::optional<Diagnostic> check_probe(const Probe& probe, const ImageView& picture);

}  // namespace gsplay
