#pragma once

#include <string>
#include <string_view>

namespace gsplay {

/// Whether a shader's text has the word outside its comments.
bool has_word(const std::string& text, std::string_view word);

/// Puts `lines` after the last `#extension` and before the first code. `guard` names a macro of their own.
std::string before_first_code(const std::string& text, const std::string& lines, std::string_view guard);

}  // namespace gsplay
