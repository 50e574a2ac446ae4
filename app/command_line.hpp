#pragma once

#include "app/options/options.hpp"

namespace gsplay {

/// Runs the command that the words name, or prints the help or the version. Bad usage throws a `Refusal` with
/// the id "bad-usage".
Exit run_command(const std::vector<std::string>& words);

}  // namespace gsplay
