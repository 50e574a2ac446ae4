#pragma once

#include "common/scene/planning/plan_builder.hpp"

namespace gsplay::planning {

/// Reports the values that no shader took. One on the command line is an error, as is an attribute beside an
/// input that nothing feeds. The rest are warnings, so that a shader can drop a variable while its scene
/// stays.
void report_unused_settings(PlanBuilder& builder, const Programs& programs,
                            const std::vector<std::size_t>& entry_of_draw);

}  // namespace gsplay::planning
