#pragma once

#include <functional>
#include <string_view>

#include "app/options/options.hpp"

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

/// An option that means the same to every command that offers it.
const OptionUsage& option_named(std::string_view name);

/// The same, with the help that one command has for it.
OptionUsage described(std::string_view name, std::string_view help);

OptionUsage api_option(std::string_view help, bool offers_both);
OptionUsage out_option(std::string_view value, std::string_view help);

}  // namespace gsplay
