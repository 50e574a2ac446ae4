#pragma once

#include "tools/compare/frames.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// Draws an experiment and reads it back. Throws `Refusal` where the renderer refuses it.
FrameOutput output_of(const Subject& subject, const Experiment& experiment, Api api,
                      const ComparedImages& images, std::optional<std::size_t> last_draw = {});

/// The part of an image where two frames differ most. Pixels count from the top left.
struct Region {
    ComparedImage image{};
    glm::ivec2 corner{};
    glm::ivec2 size{};
    std::size_t differing = 0;  ///< Beyond the tolerance, in the region.
    glm::ivec2 pixel{};         ///< Its worst.
    std::vector<double> gl{};   ///< That pixel's channels: 0 to 255 in an 8-bit target.
    std::vector<double> vk{};
};

/// Some pixel must be beyond the threshold.
Region worst_region(const ComparedImage& image, const Image& gl, const Image& vk);

}  // namespace gsplay::inspection
