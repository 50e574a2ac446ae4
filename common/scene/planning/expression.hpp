#pragma once

#include <functional>

#include "common/scene/file/value.hpp"
#include "common/scene/planning/formulas.hpp"

namespace gsplay::planning {

/// The formula for a name in an expression, such as "view" or "sun.position". Throws `Refusal`.
using NameResolver = std::function<FormulaId(const std::string& name)>;

/// Reads a text that starts with @, and checks its types. Throws `Refusal`.
FormulaId parse_expression(const scene::Value& text, Formulas& formulas, const NameResolver& resolve);

}  // namespace gsplay::planning
