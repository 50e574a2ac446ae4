#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gsplay {

/// Why a model's bytes cannot be the whole file, where they show it. Assimp takes many such files in
/// silence, and some crash it. `extension` is in lower case, with its dot.
std::optional<std::string> truncation_of(std::string_view bytes, std::string_view extension);

}  // namespace gsplay
