#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "common/base/diagnostic.hpp"

namespace gsplay {

using Json = nlohmann::ordered_json;

/// Indented, and ending with a newline. Bytes that are not UTF-8, as a path may have, become U+FFFD.
std::string json_text(const Json& value);
/// The same with no white space, for a part of a longer text.
std::string compact_json(const Json& value);

/// A list in the one shape that every command prints.
Json json_of(const Diagnostics& diagnostics, const Diagnostics& notes = {});

}  // namespace gsplay
