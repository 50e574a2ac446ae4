#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "common/base/diagnostic.hpp"

namespace gsplay {

/// The file that a model means by `name`, which was often written on Windows and for folders that are gone.
/// Each of `folders` and its "textures" is searched, in any letter case, for ever shorter ends of the name.
/// Where nothing is found, this is the name as it stands, in the first folder.
std::filesystem::path find_named_file(std::string name, const std::vector<std::filesystem::path>& folders);

/// Throws `Refusal` for a private file that is not named like a model, a picture or a part of a model.
void refuse_private_asset(const std::filesystem::path& file, const std::filesystem::path& folder,
                          const Location& named_at);

/// glTF writes a space as %20.
std::string decoded_uri(std::string uri);

/// The materials, buffers and pictures that a model's text names, whether or not the model can be read.
std::set<std::filesystem::path> files_named_by_model(const std::filesystem::path& model);

}  // namespace gsplay
