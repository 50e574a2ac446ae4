#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace gsplay {

/// A path for output, with forward slashes on every system. Unlike `generic_string`, it keeps both of a
/// share's.
inline std::string path_text(const std::filesystem::path& file) {
    std::string text = file.string();
    std::ranges::replace(text, static_cast<char>(std::filesystem::path::preferred_separator), '/');
    return text;
}

}  // namespace gsplay
