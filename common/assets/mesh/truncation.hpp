#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gsplay {

/// Why a model's bytes cannot be the whole file, where they show it. Assimp takes many such files in
/// silence, and some crash it. `extension` is in lower case, with its dot.
std::optional<std::string> truncation_of(std::string_view bytes, std::string_view extension);

/// The size that the header of a binary STL file gives it. That of a text is far more than it has.
std::size_t binary_stl_size(std::string_view bytes);

}  // namespace gsplay
