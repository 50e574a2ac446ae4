#pragma once

#include <nlohmann/json.hpp>

#include "common/diagnostic.hpp"

namespace gsplay::inspection {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in a comment in a legacy code page, become U+FFFD.
inline std::string json_text(const Json& value, int indent = 2) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

inline Json json_of(const Diagnostics& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& each : diagnostics.all())
        list.push_back({{"id", each.id},
                        {"file", each.where.file.string()},
                        {"line", each.where.line},
                        {"cause", each.cause},
                        {"remedy", each.remedy}});
    return list;
}

}  // namespace gsplay::inspection
