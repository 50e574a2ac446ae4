#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace gsplay {

/// Indented, and ending with a newline. Bytes that are not UTF-8, as a path may have, become U+FFFD.
inline std::string json_text(const nlohmann::ordered_json& value) {
    return value.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace gsplay
