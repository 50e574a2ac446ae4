#pragma once

#include "tools/inspect/by_draw.hpp"

namespace gsplay::inspection {

/// What switching one convention off does to a scene.
struct Dependence {
    Convention convention = Convention::row_order;
    FrameDifference change{};  ///< From the Vulkan picture with it on.
    Diagnostics in_source{};   ///< Where a shader relies on it, whatever this driver does.
    /// For `row-order`: what is left of the change with a negative viewport height.
    std::optional<FrameDifference> with_flipped_viewport{};

    /// Indices in `Plan::draws` of those that change, or rely on it in their source. Rising.
    std::vector<std::size_t> draws{};
    std::vector<std::size_t> draws_with_flipped_viewport{};
    std::optional<std::size_t> unsearched{};  ///< As in `DrawChanges`.

    bool only_rounding = true;  ///< The change is such that a port need not chase it.

    [[nodiscard]] bool needed() const { return !only_rounding || !in_source.all().empty(); }
};

/// Draws on Vulkan without each convention in turn. One entry for each. `differing` are the draws that
/// differ from OpenGL's with all of them on, which are not put down to any.
std::vector<Dependence> find_dependences(const InspectedFrame& inspected, const ComparedImages& images,
                                         const DrawChanges& differing);

/// Where a draw's Vulkan-side shaders rely on a convention that no spec promises.
Diagnostics reliance_in_source(const Plan& plan, std::size_t draw, Convention convention);

/// A convention whose lack accounts for at least half of a difference.
struct MissingConvention {
    Convention convention = Convention::row_order;
    std::size_t faults_left = 0;
    /// Switching it on is not enough, since the port's own shaders must change: they draw what the original
    /// draws without it.
    bool in_shaders = false;
};

/// Tries each convention that a draw may lack. The outputs are those of the frame stopped after that draw.
std::vector<MissingConvention> find_missing_conventions(const InspectedFrame& inspected, std::size_t draw,
                                                        const FrameOutput& gl, const FrameOutput& vk,
                                                        const ComparedImages& images);

}  // namespace gsplay::inspection
