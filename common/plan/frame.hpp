#pragma once

#include <glm/vec2.hpp>
#include <map>

#include "common/plan/plan.hpp"

namespace gsplay {

/// Frames a second where no clock runs: `--frame N` is N / 60 seconds after `--time`.
inline constexpr double fixed_frame_rate = 60;

struct FrameInput {
    double time = 0;
    double time_step = 1 / fixed_frame_rate;
    int index = 0;
    glm::vec2 mouse{0, 0};           ///< In the picture's pixels, from the bottom left.
    std::optional<Camera> camera{};  ///< In place of the plan's.
    /// Values by `UniformSlot::name`, which win over all others in every draw. One with the wrong number of
    /// components is ignored.
    std::map<std::string, std::vector<double>> uniforms{};

    bool operator==(const FrameInput&) const = default;
};

/// What changes from frame to frame. Both renderers get the same one.
struct Frame {
    /// The value of every uniform of every draw. A `UniformSlot` says where each stands.
    std::vector<std::uint32_t> words{};
    std::vector<bool> culled{};  ///< By index in `Plan::draws`. Draws past its end are drawn.
};

/// Starts from `Plan::uniform_words`, and writes over them what follows the clock, the camera or the user.
Frame evaluate(const Plan& plan, const FrameInput& input);

/// Numbers to and from the words of a uniform or an attribute.
std::vector<std::uint32_t> to_words(Scalar scalar, const std::vector<double>& values);
std::vector<double> from_words(const ValueType& type, const std::uint32_t* words);

/// `count` vertices of an input that nothing feeds: each column reads (0, 0, 0, 1).
std::vector<double> unfed_values(const ValueType& type, std::size_t count = 1);

}  // namespace gsplay
