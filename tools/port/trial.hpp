#pragma once

#include <set>

#include "common/scene/copy.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::port {

/// An export as gsplay loads it, from a temporary folder that goes with it.
class Trial {
public:
    /// `entries` are the ports of the inspected's draws, for an export with no scene. Throws `Refusal`.
    Trial(const inspection::InspectedFrame& original, const FolderContents& contents,
          const std::vector<PortEntry>& entries);
    ~Trial();
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

    std::shared_ptr<const Plan> plan;

private:
    std::filesystem::path folder_;
};

/// How two pictures of a frame differ.
struct Gap {
    FrameDifference difference{};
    /// Of the pixels beyond the tolerance, as `max_pixels` counts them.
    std::size_t most_in_one_image = 0;
    std::set<std::size_t> targets_with_areas{};  ///< Where whole areas differ.
    /// Whether those are few, and lie alone or along edges: no area has another colour.
    bool is_slight = true;
    /// Of a slight gap: the pixels that no move by one pixel accounts for.
    std::size_t strays = 0;

    [[nodiscard]] std::size_t pixels() const { return difference.pixels.beyond_tolerance; }
};

Gap gap_between(const Plan& plan, const ComparedImages& images, const FrameOutput& a, const FrameOutput& b);

}  // namespace gsplay::port
