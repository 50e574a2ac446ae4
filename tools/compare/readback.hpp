#pragma once

#include "tools/compare/compared_images.hpp"
#include "tools/session.hpp"

namespace gsplay {

/// The words of each feedback buffer of a plan.
using Captures = std::vector<std::vector<std::uint32_t>>;

/// What a frame left behind on one API.
struct FrameOutput {
    std::vector<Image> images{};  ///< One for each `ComparedImage`.
    Captures captures{};
};

/// Reads back the frame that the API drew last. `plan` is the loaded one. `screen` spares reading that again.
FrameOutput read_output(Session& session, Api api, const Plan& plan, const ComparedImages& images,
                        std::optional<ImageView> screen = {});

}  // namespace gsplay
