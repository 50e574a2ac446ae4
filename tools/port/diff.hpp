#pragma once

#include <string>
#include <string_view>

namespace gsplay::port {

/// In the unified form that `patch` reads, with three lines of context. Empty where the texts are the same.
std::string unified_diff(std::string_view old_name, std::string_view before, std::string_view new_name,
                         std::string_view after);

}  // namespace gsplay::port
