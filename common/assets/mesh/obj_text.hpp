#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gsplay {

/// An OBJ file as Assimp reads it rightly: with no indentation, no comment after numbers, and a digit before
/// each decimal point. Throws `Refusal` for what Assimp would drop in silence: a vertex with too few numbers,
/// and an index out of range.
std::string checked_obj(std::string_view bytes, const std::filesystem::path& file);

}  // namespace gsplay
