#pragma once

#include <string_view>
#include <vector>

#include "app/options/table.hpp"

/// The command line as plain data. The parser, the help, the man page and the shell completions all come from
/// it.
namespace gsplay {

struct ExampleUsage {
    std::string_view arguments;
    std::string_view purpose;
};

struct CommandUsage {
    std::string_view name;
    Exit (*run)(const Options&) = nullptr;
    std::string_view arguments{};  ///< As the synopsis shows them. Brackets make them optional.
    std::string_view summary{};
    std::vector<ExampleUsage> examples{};
    std::vector<OptionUsage> options{};

    /// Its arguments are a command line, which follows the options.
    [[nodiscard]] bool runs_a_program() const { return arguments.starts_with("--"); }
};

std::string_view version();
const std::vector<CommandUsage>& all_commands();

/// "gsplay shot SCENE -o FILE [OPTIONS]".
std::string synopsis(const CommandUsage& command);
std::string overview_help();
std::string command_help(const CommandUsage& command);

}  // namespace gsplay
