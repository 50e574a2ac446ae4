#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gsplay::window {

/// The commands that may open a file at a line, the best first. `editor` is a program and its options, as in
/// `$EDITOR`, or empty. No shell sees them, and the file is always an argument of its own.
std::vector<std::vector<std::string>> editor_commands(std::string_view editor,
                                                      const std::filesystem::path& file, int line);

/// With the editor that `$VISUAL` or `$EDITOR` names, or else a usual one. Returns the name of the program
/// that it started. Throws `MachineError` where none starts.
std::string open_in_editor(const std::filesystem::path& file, int line);

}  // namespace gsplay::window
