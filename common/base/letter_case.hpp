#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gsplay {

/// Changes only ASCII letters.
std::string lower_case(std::string_view text);

/// ".obj" for "Ship.OBJ".
std::string lower_case_extension(const std::filesystem::path& file);

/// The entry of `folder` with this name, or else one that differs from it only in letter case, or else the
/// name as it stands.
std::filesystem::path in_any_case(const std::filesystem::path& folder, const std::filesystem::path& name);

}  // namespace gsplay
