#pragma once

#include <optional>

#include "app/usage.hpp"

namespace gsplay {

struct Invocation {
    const CommandUsage* command = nullptr;
    Options options{};
};

/// None where the words only asked for help or the version, which has then been printed. Bad usage throws a
/// `Refusal` with the id "bad-usage".
std::optional<Invocation> parse_command_line(const std::vector<std::string>& words);

}  // namespace gsplay
