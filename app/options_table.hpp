#pragma once

#include "app/usage.hpp"

namespace gsplay {

/// An option that means the same to every command that offers it.
const OptionUsage& option_named(std::string_view name);

OptionUsage api_option(std::string_view help, bool offers_both);
OptionUsage out_option(std::string_view value, std::string_view help);

}  // namespace gsplay
