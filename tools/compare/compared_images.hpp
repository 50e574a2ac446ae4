#pragma once

#include "common/image/difference.hpp"
#include "common/plan/plan.hpp"

namespace gsplay {

/// One image that a verdict looks at: a level of a target, or its stencil. Samples are stacked as layers are.
struct ComparedImage {
    std::size_t target = 0;  ///< Index in `Plan::targets`.
    bool stencil = false;
    std::string name{};  ///< Empty for the screen.
    Threshold threshold{};
    std::size_t max_pixels = 0;
    int level = 0;
};

using ComparedImages = std::vector<ComparedImage>;

/// What a format's precision allows, unless `max_delta` says otherwise.
Threshold threshold_for(Format format, std::optional<double> max_delta);

/// The screen comes first. Its alpha counts only on request, and that of a named target, which holds data,
/// wherever it is defined.
ComparedImages compared_images(const Plan& plan, const Tolerance& tolerance,
                               Alpha screen_alpha = Alpha::ignore);

}  // namespace gsplay
