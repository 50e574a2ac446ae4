#pragma once

#include "tools/port/project.hpp"
#include "tools/port/wishes.hpp"

namespace gsplay::port {

struct Request {
    SceneRef scene{};
    SceneOptions options{};
    Flip flip = Flip::none;
    Via via = Via::geometry;
    std::optional<Project> project{};
};

struct Export {
    FolderContents contents{};
    Diagnostics notes{};  ///< What a porter should know: stages that were decompiled, pixels that differ.
    /// An error with the id "port-differs" where the files do not draw what they should.
    Diagnostics diagnostics{};
};

/// The Vulkan side of a scene, as files for the user's own program. It draws them before it returns, and
/// needs Vulkan for that. `files` are those that the scene has read. Throws `Refusal`.
Export export_scene(const inspection::InspectedFrame& inspected, const Request& request, FileSet files);

}  // namespace gsplay::port
