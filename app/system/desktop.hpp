#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// The desktop, and the user's other programs.
namespace gsplay::system {

/// Starts a program that may outlive this one, with no shell between. `words` begin with its name, which is
/// looked for in PATH. False where it cannot be started.
bool start_detached(std::vector<std::string> words);

/// Opens a text file in the program that the desktop has for it. It never runs the file.
bool open_with_default(const std::filesystem::path& file);

/// Lets other processes go first, but not so far that a busy one starves this one. Call it before any thread
/// starts.
void lower_priority();

/// Closes a console that was opened only because this program was started by a click. False where a terminal,
/// a pipe or a file gets the output. After true, only `show_error` reaches the user.
bool leave_unwanted_console();
void show_error(const std::string& text);

}  // namespace gsplay::system
