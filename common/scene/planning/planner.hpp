#pragma once

#include "common/scene/file/description.hpp"

namespace gsplay::planning {

/// What a built-in draw has in place of an index in `Description::draws`.
inline constexpr std::size_t no_entry = SIZE_MAX;

/// A value that a draw got without the scene saying so, as the scene would say it.
struct Implied {
    std::size_t entry = 0;   ///< Index in `Description::draws`.
    std::string_view table;  ///< "uniforms", "attributes" or "textures"; empty for a key of the draw itself.
    std::string name;
    scene::Value value{};
};

/// How a plan came from its description.
struct PlanningRecord {
    std::vector<std::size_t> entries{};  ///< For each of `Plan::draws`, its index in `Description::draws`.
    std::vector<Implied> implied{};
};

/// None where a program does not compile. Throws `Refusal` for every other fault.
std::optional<Plan> make_plan(const scene::Description& scene, const Inspect& inspect, Assets& assets,
                              FileSet& files, Diagnostics& diagnostics, PlanningRecord* record = nullptr);

}  // namespace gsplay::planning
