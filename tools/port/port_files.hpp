#pragma once

#include "common/scene/copy.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// The Vulkan side of a scene, as files for the user's own program.
struct PortFiles {
    /// For each stage of each program its GLSL and `.spv`, and "pipeline.json".
    FolderContents contents{};
    std::vector<std::optional<PortEntry>> entries{};  ///< What brings each draw back, for `copy_scene`.
};

/// It loads and draws nothing. Throws `Refusal` where a program cannot be written as Vulkan GLSL.
PortFiles port_files_of(const InspectedFrame& subject);

}  // namespace gsplay::inspection
