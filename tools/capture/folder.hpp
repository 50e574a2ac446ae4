#pragma once

#include <map>
#include <set>

#include "common/scene/copy.hpp"

namespace gsplay::capture {

/// Hands out names that differ from each other even where letter case does not count.
class Names {
public:
    /// Of a label, only letters and digits stay, so that it is safe in a path and in an expression.
    /// `fallback` serves where that leaves nothing.
    std::string unique(std::string_view label, std::string_view fallback);

private:
    std::set<std::string> taken_;
    std::map<std::string, int> repeats_;
};

/// The files of a capture.
class Folder {
public:
    FolderContents contents;

    /// Returns the file's path in the folder, which is an earlier one's if that has the same bytes and
    /// ending.
    std::string add(std::string_view subfolder, std::string_view label, std::string_view fallback,
                    std::string_view ending, std::string bytes);

private:
    std::map<std::string, Names> names_;
    std::multimap<std::size_t, std::string> paths_by_hash_;
};

}  // namespace gsplay::capture
