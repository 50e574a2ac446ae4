#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "app/options.hpp"

/// The command line as plain data. The parser, the help, the man page and the shell completions all come from
/// it.
namespace gsplay {

struct OptionUsage {
    std::string_view name;  ///< Without its dashes.
    char letter = 0;        ///< Of its short form, if it has one.
    /// What follows it: nothing for a flag, a word such as "FILE", or the only choices, as "on|off".
    std::string value{};
    std::string_view help{};
    /// Throws `std::invalid_argument`, whose text says what was expected.
    std::function<void(Options&, const std::string&)> take{};
    bool required = false;
    bool takes_several = false;

    [[nodiscard]] std::vector<std::string> choices() const;
};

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
};

std::string_view version();
const std::vector<CommandUsage>& all_commands();

}  // namespace gsplay
