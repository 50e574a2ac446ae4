#pragma once

#include <filesystem>
#include <vector>

#include "common/base/diagnostic.hpp"

/// A scene may come from a stranger, and what it reads ends up in messages, reports and copies. So it may
/// read only files that look as if they belong to it. A file counts as what its links lead to.
namespace gsplay {

/// Whether a name on the way from `folder` to the file starts with a dot. The folder's own path may have one.
bool is_hidden_from(const std::filesystem::path& folder, const std::filesystem::path& file);

/// Throws `Refusal` for a file that is hidden from all of `folders`, or lies outside them all without the
/// right ending.
void refuse_private_file(const std::filesystem::path& file, const std::vector<std::filesystem::path>& folders,
                         bool has_right_ending, const Location& named_at);

/// An error in a scene quotes its line.
void refuse_link_to_private_file(const std::filesystem::path& scene);

}  // namespace gsplay
