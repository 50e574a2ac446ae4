#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gsplay {

/// The file that a model means by `name`, which was often written on Windows and for folders that are gone.
/// Each of `folders` and its "textures" is searched, in any letter case, for ever shorter ends of the name.
/// Where nothing is found, this is the name as it stands, in the first folder.
std::filesystem::path find_named_file(std::string name, const std::vector<std::filesystem::path>& folders);

}  // namespace gsplay
