#pragma once

#include <string>

#include "app/usage.hpp"

namespace gsplay {

/// "gsplay shot SCENE -o FILE [OPTIONS]".
std::string synopsis(const CommandUsage& command);
std::string overview_help();
std::string command_help(const CommandUsage& command);
/// In roff, with the man macros.
std::string man_page();

}  // namespace gsplay
