#include "app/report/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <utility>

#include "app/report/console.hpp"
#include "app/system/process.hpp"
#include "common/base/path_text.hpp"
#include "common/base/text.hpp"
#include "tools/json.hpp"

namespace gsplay {
namespace {

/// By word, the worst first.
std::map<std::pair<Verdict, std::string_view>, std::size_t> tally_verdicts(
    const std::vector<SceneResult>& results) {
    std::map<std::pair<Verdict, std::string_view>, std::size_t> tally;
    for (const SceneResult& result : results) {
        const std::string_view word = verdict_word(result);
        ++tally[{word == "solved" ? Verdict::passed : result.verdict, word}];
    }
    return tally;
}

void add_counts(Json& object, const std::optional<Difference>& difference) {
    if (!difference) return;
    object["differing"] = difference->differing;
    object["beyond_tolerance"] = difference->beyond_tolerance;
    const double delta = difference->max_delta;
    object["max_delta"] = delta == std::floor(delta) ? Json(static_cast<int>(delta)) : Json(delta);
}

Json target_json(const TargetResult& target) {
    Json object{{"name", target.name.empty() ? "screen" : target.name}};
    add_counts(object, target.difference);
    if (const auto& worst = target.difference.worst) object["worst"] = {worst->x, worst->y};
    return object;
}

Json scene_json(const SceneResult& result) {
    Json object{{"name", result.name}, {"verdict", name_of(result.verdict)}};
    const std::optional<Difference> total = result.total();
    for (const char* key : {"differing", "beyond_tolerance", "max_delta", "drawn"}) object[key] = nullptr;
    add_counts(object, total);
    if (result.drawn) object["drawn"] = *result.drawn;
    if (result.drawn) object["culled"] = result.culled;
    if (result.devices.via) object["via"] = name_of(*result.devices.via);
    if (!result.title.empty()) object["title"] = result.title;
    if (!result.reason.empty()) object["reason"] = result.reason;
    if (result.lesson != 0) object["exercise"] = result.lesson;
    if (result.lesson != 0) object["solved"] = result.verdict >= Verdict::close;
    if (!result.golden.empty()) object["golden"] = result.golden;
    for (const TargetResult& target : result.targets) object["targets"].push_back(target_json(target));
    for (const PictureFile& picture : result.pictures) object["pictures"].push_back(path_text(picture.file));
    for (const ValueSource& value : result.sources)
        object["values"].push_back({{"draw", value.draw},
                                    {"kind", value.kind},
                                    {"type", value.type},
                                    {"name", value.name},
                                    {"source", value.source}});
    object["diagnostics"] = json_of(result.diagnostics, result.notes);
    return object;
}

std::string batch_json(const std::vector<SceneResult>& results) {
    Json object{{"scenes", Json::array()}};
    for (const SceneResult& result : results) object["scenes"].push_back(scene_json(result));
    for (int index = 0; index <= static_cast<int>(Verdict::passed); ++index)
        object["summary"][std::string(name_of(static_cast<Verdict>(index)))] =
            std::ranges::count(results, static_cast<Verdict>(index), &SceneResult::verdict);
    const Devices devices = devices_of(results);
    const auto name_or_null = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    object["devices"] = {
        {"gl", name_or_null(devices.gl)}, {"vk", name_or_null(devices.vk)}, {"same", devices.same}};
    if (devices.via) object["via"] = name_of(*devices.via);
    return json_text(object);
}

std::string coloured_verdict(std::string_view word, Verdict verdict) {
    static const bool coloured = system::output_is_terminal() && std::getenv("NO_COLOR") == nullptr;
    const int colour = verdict <= Verdict::blank ? 31 : verdict <= Verdict::skipped ? 33 : 32;
    return coloured ? fmt::format("\x1b[{}m{:<9}\x1b[0m", colour, word) : fmt::format("{:<9}", word);
}

}  // namespace

Exit exit_code(const SceneResult& result, const Options& options) {
    if (result.verdict == Verdict::error) return Exit::no_answer;
    if (result.verdict <= Verdict::blank) return Exit::no;
    if (result.verdict == Verdict::skipped) return options.no_skips ? Exit::no : Exit::yes;
    return options.strict && result.diagnostics.has(Severity::warning) ? Exit::no : Exit::yes;
}

Exit exit_code(const std::vector<SceneResult>& results, const Options& options) {
    const auto skipped = [](const SceneResult& result) { return result.verdict == Verdict::skipped; };
    if (std::ranges::all_of(results, skipped)) return Exit::no_answer;
    Exit highest = Exit::yes;
    for (const SceneResult& result : results) highest = std::max(highest, exit_code(result, options));
    return highest;
}

std::string difference_text(const Difference& difference) {
    std::string text = counted(difference.differing, "differing pixel");
    if (difference.differing == 0) return text;
    text += fmt::format(", {} beyond tolerance, max delta {:.3g}", difference.beyond_tolerance,
                        difference.max_delta);
    if (difference.worst) text += fmt::format(" at ({}, {})", difference.worst->x, difference.worst->y);
    return text;
}

std::string_view verdict_word(const SceneResult& result) {
    if (result.lesson == 0 || result.verdict == Verdict::error) return name_of(result.verdict);
    return result.verdict >= Verdict::close ? "solved" : "not yet";
}

std::string result_text(const SceneResult& result) {
    if (result.lesson != 0 && result.verdict != Verdict::error)
        return fmt::format("exercise {}: {}", result.lesson,
                           result.reason.empty() ? "your scene draws the goal" : one_line(result.reason));
    std::vector<std::string> parts;
    if (const std::optional<Difference> total = result.total()) parts.push_back(difference_text(*total));
    if (result.drawn) parts.push_back(fmt::format("{} drawn", *result.drawn));
    if (result.culled > 0) parts.push_back(counted(result.culled, "draw") + " culled");
    if (result.golden == "updated") parts.emplace_back("golden picture stored");
    const std::string reason = one_line(result.reason.substr(0, result.reason.find('\n')));
    return fmt::format("{}{}{}", fmt::join(parts, ", "), parts.empty() || reason.empty() ? "" : ": ", reason);
}

std::string summary_text(const std::vector<SceneResult>& results) {
    std::vector<std::string> parts;
    for (const auto& [verdict, count] : tally_verdicts(results))
        parts.push_back(fmt::format("{} {}", count, verdict.second));
    std::string text = fmt::format("{}: {}", counted(results.size(), "scene"), fmt::join(parts, ", "));
    std::size_t pictures = 0;
    std::size_t differing = 0;
    for (const SceneResult& result : results) {
        pictures += result.targets.empty() ? 0 : 1;
        differing += result.total().value_or(Difference{}).differing;
    }
    if (pictures == 0) return text;
    return fmt::format("{}; {} in {} compared", text, counted(differing, "differing pixel"), pictures);
}

Devices devices_of(const std::vector<SceneResult>& results) {
    for (const SceneResult& result : results)
        if (!result.devices.gl.empty() || !result.devices.vk.empty()) return result.devices;
    return {};
}

ResultPrinter::ResultPrinter(const std::vector<SceneRef>& scenes, const Options& options)
    : quiet_(options.json) {
    constexpr std::size_t widest = 48;
    for (const SceneRef& scene : scenes)
        name_width_ = std::max(name_width_, std::min(scene.name.size(), widest));
}

void ResultPrinter::print_diagnostics(const SceneResult& result) {
    if (!result.devices.same && !std::exchange(devices_told_, true))
        print_note(fmt::format(
            "the two APIs run on different devices, so pictures may differ: OpenGL on {}, Vulkan on {}",
            result.devices.gl, result.devices.vk));
    for (const Diagnostic& diagnostic : result.diagnostics.all())
        if (!is_among(diagnostic.id, "no-device not-checked") || told_.insert(diagnostic.cause).second)
            print(diagnostic);
    for (const Diagnostic& note : result.notes.all()) print_note(note);
}

void ResultPrinter::print_line(const SceneResult& result, std::string_view verdict,
                               std::string_view detail) const {
    if (quiet_) return;
    std::string line = fmt::format("{:<{}}  {}  {}", one_line(result.name), name_width_,
                                   coloured_verdict(verdict, result.verdict), detail);
    line.erase(line.find_last_not_of(' ') + 1);
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

void ResultPrinter::print_summary(const std::vector<SceneResult>& results) const {
    if (quiet_)
        fmt::print("{}", batch_json(results));
    else if (results.size() > 1)
        fmt::print("{}\n", summary_text(results));
}

std::string result_json(const SceneResult& result) {
    return json_text(scene_json(result));
}

}  // namespace gsplay
