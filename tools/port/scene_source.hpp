#pragma once

#include "tools/port/description.hpp"

namespace gsplay::port {

/// The program's `scene.cpp`. Its uniforms follow the plan's formulas, and all the rest comes from
/// pipeline.json. Throws `Refusal` for what the program cannot do.
std::string scene_source(const Plan& plan, const Description& description, std::string_view title);

}  // namespace gsplay::port
