#pragma once

#include <set>
#include <string>

#include "glsl/text/outline.hpp"

// Where glslang works out constant expressions in another way than drivers do.
namespace gsplay::glsl {

/// glslang cannot work out some built-in functions while it compiles, so a global constant that is made from
/// them becomes a variable, which is set when the shader starts.
struct Unfoldable {
    std::set<std::string> names{};            ///< Those functions and constants.
    std::set<const Token*> const_keywords{};  ///< To be left out.
};
Unfoldable find_unfoldable(const Tokens& tokens, const Outline& outline);

/// glslang works out `0.29 * 100.0` in double precision, and drivers in single. In function bodies, this
/// writes such operands as `(0, 0.29)`. A sequence is never constant and adds no code, so the operation is
/// left for `fold_arithmetic` or the driver.
Tokens with_arithmetic_unfolded(const Tokens& tokens);

}  // namespace gsplay::glsl
