#pragma once

#include "common/scene/copy.hpp"
#include "tools/inspect/experiment.hpp"
#include "tools/json.hpp"
#include "vk/route.hpp"

namespace gsplay::port {

/// All that a Vulkan program needs in order to draw a scene whose draws are ports.
struct Description {  // NOLINT(bugprone-exception-escape): it takes the move of a `Json` for one that throws
    Json json{};
    FolderContents files{};                      ///< "pipeline.json", and the SPIR-V and data that it names.
    std::vector<vulkan::Route> routes{};         ///< By index in `Plan::draws`.
    std::set<std::string> extension_features{};  ///< Those of its "features" that extensions bring.
    /// One that passes use in both orders of rows, if there is any.
    std::optional<std::size_t> turned_target{};
};

/// It gives the state with which the session's Vulkan device draws the plan, and loads nothing. Throws
/// `Refusal`.
Description describe(const inspection::InspectedFrame& port);

}  // namespace gsplay::port
