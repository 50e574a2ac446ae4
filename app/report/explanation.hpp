#pragma once

#include "tools/inspect/explanation.hpp"

namespace gsplay::inspection {

std::string explanation_text(const std::string& scene, const Plan& plan, const Explanation& explanation);
std::string explanation_json(const std::string& scene, const Plan& plan, const Explanation& explanation);

}  // namespace gsplay::inspection
