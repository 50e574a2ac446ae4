#include "tools/json.hpp"

#include "common/base/path_text.hpp"

namespace gsplay {
namespace {

Json diagnostic_json(const Diagnostic& diagnostic, std::string_view severity) {
    const Location& where = diagnostic.where;
    return {{"id", diagnostic.id},
            {"severity", severity},
            {"file", where.file.empty() ? Json() : Json(path_text(where.file))},
            {"line", where.line == 0 ? Json() : Json(where.line)},
            {"cause", diagnostic.cause},
            {"remedy", diagnostic.remedy},
            {"reporter", diagnostic.reporter}};
}

}  // namespace

std::string json_text(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string compact_json(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of(const Diagnostics& diagnostics, const Diagnostics& notes) {
    Json list = Json::array();
    for (const Diagnostic& found : diagnostics.all())
        list.push_back(diagnostic_json(found, found.severity == Severity::error ? "error" : "warning"));
    for (const Diagnostic& note : notes.all()) list.push_back(diagnostic_json(note, "note"));
    return list;
}

}  // namespace gsplay
