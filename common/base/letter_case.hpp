#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gsplay {

/// Changes only ASCII letters.
std::string lower_case(std::string_view text);

/// ".obj" for "Ship.OBJ".
std::string lower_case_extension(const std::filesystem::path& file);

}  // namespace gsplay
