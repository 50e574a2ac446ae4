#include "app/report/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/path_text.hpp"
#include "common/base/text.hpp"
#include "tools/json.hpp"

namespace gsplay::inspection {
namespace {

/// Counted from 1.
std::size_t pass_number(const Plan& plan, std::size_t draw) {
    const auto is_pass = [](const Step& step) { return std::holds_alternative<Pass>(step); };
    return std::count_if(plan.steps.begin(),
                         plan.steps.begin() + static_cast<std::ptrdiff_t>(step_of(plan, draw)), is_pass) +
           1;
}

std::string place_text(const Location& where) {
    return where.line > 0 ? fmt::format("{}:{}", path_text(where.file), where.line) : path_text(where.file);
}

/// Breaks a sentence into lines that begin with `indent`.
std::string wrapped(std::string_view text, std::string_view indent) {
    return text.empty() ? "" : std::string(indent) + broken_into_lines(text, indent.size(), 100);
}

std::string findings_text(const Diagnostics& findings) {
    std::string text;
    for (const Diagnostic& finding : findings.all()) {
        text += fmt::format("    {}: {}\n", place_text(finding.where), finding.cause);
        if (!finding.remedy.empty() && !convention_named(finding.id))
            text += wrapped(finding.remedy, "      ");
    }
    return text;
}

std::string amount_text(const FrameDifference& difference) {
    if (difference.captures.differing == 0) return counted(difference.pixels.differing, "pixel");
    const std::string vertices =
        counted(difference.captures.differing, "captured vertex", "captured vertices");
    return difference.pixels.differing == 0
               ? vertices
               : counted(difference.pixels.differing, "pixel") + " and " + vertices;
}

std::string change_text(const FrameDifference& difference) {
    const bool only_some = difference.faults() > 0 && difference.faults() < difference.differing();
    return amount_text(difference) +
           (only_some ? fmt::format(", {} beyond the tolerance", difference.faults()) : "");
}

std::string region_text(const Region& region) {
    return fmt::format(
        "  Worst region: {}x{} at ({}, {}) of {}, where {} off\n"
        "    pixel ({}, {}) is {} on OpenGL and {} on Vulkan\n",
        region.size.x, region.size.y, region.corner.x, region.corner.y,
        region.image.name.empty() ? "the picture" : "target " + region.image.name,
        counted(region.differing, "pixel is", "pixels are"), region.pixel.x, region.pixel.y,
        value_text(Scalar::real, region.gl), value_text(Scalar::real, region.vk));
}

std::string missing_convention_text(const MissingConvention& missing, std::size_t faults) {
    const ConventionInfo& convention = info(missing.convention);
    const std::string but = missing.faults_left == 0 ? ""
                                                     : fmt::format(", but for {} of the {} differences",
                                                                   missing.faults_left, faults);
    if (!missing.in_shaders)
        return fmt::format("  With {} on, this draw matches{}.\n", convention.name, but) +
               wrapped(convention.remedy, "    ");
    return fmt::format("  The port draws what the original draws without {}{}.\n", convention.name, but) +
           wrapped(convention.reason, "    ") + wrapped(convention.remedy, "    ");
}

/// Rounding moves scattered pixels, unless a shader magnifies it.
bool rounding_may_explain(const Divergence& found) {
    constexpr std::size_t scattered = 32;
    return found.missing_conventions.empty() &&
           (!found.region || found.region->differing <= scattered || !found.suspects.all().empty());
}

std::string port_line_text(const PortLine& line) {
    const std::string source = one_line(line.where.text);
    return fmt::format("  The port goes wrong at {}{}:\n", place_text(line.where),
                       line.invocation.empty() ? "" : ", for " + line.invocation) +
           (source.empty() ? ""
                           : fmt::format("      {}\n", source.substr(std::min(source.find_first_not_of(' '),
                                                                              source.size())))) +
           wrapped(line.text, "    ") +
           (line.where.line == 0 ? "    For the line, compile the .spv file with glslc -g.\n" : "");
}

/// As the scene counts them, each once.
std::vector<std::size_t> scene_draws(const Plan& plan, const std::vector<std::size_t>& indices) {
    const std::vector<DrawNumber> numbers = draw_numbers(plan);
    std::vector<std::size_t> draws;
    for (const std::size_t index : indices)
        if (draws.empty() || draws.back() != numbers[index].draw) draws.push_back(numbers[index].draw);
    return draws;
}

/// "draws 1 to 4, 9".
std::string draws_text(const Plan& plan, const std::vector<std::size_t>& indices) {
    const std::vector<std::size_t> draws = scene_draws(plan, indices);
    std::vector<std::string> runs;
    for (std::size_t first = 0, last = 0; first < draws.size(); first = ++last) {
        while (last + 1 < draws.size() && draws[last + 1] == draws[last] + 1) ++last;
        runs.push_back(last == first ? std::to_string(draws[first])
                                     : fmt::format("{}{}{}", draws[first], last == first + 1 ? ", " : " to ",
                                                   draws[last]));
    }
    return fmt::format("{} {}", draws.size() == 1 ? "draw" : "draws", fmt::join(runs, ", "));
}

std::string unsearched_text(const Plan& plan, std::optional<std::size_t> draw) {
    return draw ? fmt::format("    So many differ that the search stops at {}.\n", plan.draws[*draw].name)
                : "";
}

std::string differing_draws_text(const Plan& plan, const Explanation& explanation) {
    if (explanation.differing_draws.size() < 2) return {};
    std::string text =
        fmt::format("\n{} start a difference:\n", counted(explanation.differing_draws.size(), "draw"));
    for (const DifferingDraw& each : explanation.differing_draws) {
        const Draw& draw = plan.draws[each.change.draw];
        const std::optional<Divergence>& found = each.divergence;
        text += fmt::format("  {} ({}): {} beyond the tolerance{}\n", draw.name, place_text(draw.where),
                            each.change.faults,
                            found                ? fmt::format(", in {}", name_of(found->phase))
                            : !each.change.alone ? ", but only after other draws"
                            : each.like          ? ", with the shaders of " + plan.draws[*each.like].name
                                                 : "");
        if (!found) continue;
        text += wrapped(found->line ? fmt::format("{}: {}", place_text(found->line->where), found->line->text)
                                    : found->detail,
                        "    ");
        for (const MissingConvention& missing : found->missing_conventions)
            text += fmt::format("    It lacks {}.\n", info(missing.convention).name);
    }
    return text + unsearched_text(plan, explanation.unsearched);
}

std::string dependent_draws_text(const Plan& plan, const Dependence& dependence) {
    if (dependence.draws.empty() || draw_numbers(plan).back().draw < 2) return {};
    const std::vector<std::size_t>& left = dependence.draws_with_flipped_viewport;
    return wrapped(fmt::format("In {}{}.", draws_text(plan, dependence.draws),
                               left.empty() ? "" : "; with y flipped, still in " + draws_text(plan, left)),
                   "    ") +
           unsearched_text(plan, dependence.unsearched);
}

std::string divergence_text(std::string_view heading, const Plan& plan, const Divergence& found, bool close) {
    const Draw& draw = plan.draws[found.draw];
    std::string text =
        fmt::format("\n{}: {}pass {}, {} ({}), in {}\n{}", heading,
                    plan.has_history ? fmt::format("frame {}, ", found.frame) : "",
                    pass_number(plan, found.draw), draw.name, place_text(draw.where), name_of(found.phase),
                    found.output ? "  " + found.detail + "\n" : wrapped(found.detail, "  "));
    if (found.region) text += region_text(*found.region);
    if (found.line) text += port_line_text(*found.line);
    if (found.rounding && (close || rounding_may_explain(found)))
        text += fmt::format("  Rounding begins in the {} stage, at {}\n", name_of(found.rounding->stage),
                            found.rounding->text) +
                wrapped(
                    "That can move an edge across a pixel's centre. Drivers may fuse and reorder arithmetic, "
                    "except for a variable that is `precise` (GLSL 4.00 or GL_ARB_gpu_shader5).",
                    "    ");
    if (!found.suspects.all().empty())
        text += "  Known to vary between drivers:\n" + findings_text(found.suspects);
    for (const MissingConvention& missing : found.missing_conventions)
        text += missing_convention_text(missing, found.faults);
    return text;
}

std::string flip_text(const Dependence& dependence) {
    if (!dependence.with_flipped_viewport) return {};
    const FrameDifference& left = *dependence.with_flipped_viewport;
    return wrapped(
        left.faults() == 0
            ? "A plain port is upside down. Here it is enough to flip y, in the viewport or the shader."
            : "A plain port is upside down, and with y flipped there is still a change in " +
                  change_text(left) + ".",
        "    ");
}

std::string dependences_text(const Plan& plan, const std::vector<Dependence>& dependences) {
    std::string needed;
    std::string rounding;
    for (const Dependence& each : dependences) {
        const ConventionInfo& convention = info(each.convention);
        const bool changes = each.change.differing() > 0;
        if (each.needed())
            needed +=
                fmt::format("\n  {}: {}\n", convention.name,
                            changes ? "without it, a change in " + change_text(each.change)
                                    : "0 pixels change on this driver, but the spec does not promise that") +
                dependent_draws_text(plan, each) + findings_text(each.in_source) + flip_text(each) +
                wrapped(convention.reason, "    ") +
                wrapped(fmt::format("Remedy: {}", convention.remedy), "    ");
        else if (changes)
            rounding += fmt::format("\nWithout {}, only rounding changes, in {}.\n", convention.name,
                                    change_text(each.change));
    }
    return (needed.empty() ? "\nIt depends on no convention.\n"
                           : "\nA Vulkan port must take care of:\n" + needed) +
           rounding;
}

template <typename Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json place_json(const Location& where) {
    return {{"file", where.file.empty() ? Json() : Json(path_text(where.file))},
            {"line", where.line > 0 ? Json(where.line) : Json()}};
}

Json numbers_json(const std::vector<double>& numbers) {
    Json json = Json::array();
    for (const double number : numbers)
        json.push_back(std::isfinite(number) ? Json(number) : Json(number_text(Scalar::real, number)));
    return json;
}

Json divergence_json(const Plan& plan, const Divergence& found) {
    const Draw& draw = plan.draws[found.draw];
    Json json{{"frame", found.frame},
              {"pass", pass_number(plan, found.draw)},
              {"pass_name", pass_of(plan, found.draw).name},
              {"draw", draw_numbers(plan)[found.draw].draw},
              {"part", draw_numbers(plan)[found.draw].part},
              {"draw_name", draw.name},
              {"stage", name_of(found.phase)},
              {"detail", found.detail}};
    const std::vector<Diagnostic>& suspects = found.suspects.all();
    const Location where = found.line ? found.line->where : suspects.empty() ? Location() : suspects[0].where;
    json.update(place_json(where));
    if (const std::optional<PortLine>& line = found.line)
        json["cause"] = {{"detail", line->text},
                         {"invocation", line->invocation},
                         {"variable", line->name},
                         {"port", numbers_json(line->port)},
                         {"original", numbers_json(line->original)},
                         {"other", place_json(line->other)}};
    if (const std::optional<OutputFault>& fault = found.output) {
        json.update({{"input_primitive", or_null(fault->input_primitive)},
                     {"primitive", or_null(fault->primitive)},
                     {"vertex", or_null(fault->vertex)}});
        if (const std::optional<Mismatch>& values = fault->values)
            json.update({{"varying", values->varying}, {"gl", values->gl}, {"vk", values->vk}});
    }
    if (const std::optional<Region>& region = found.region)
        json["region"] = {{"target", region->image.name.empty() ? "screen" : region->image.name},
                          {"x", region->corner.x},
                          {"y", region->corner.y},
                          {"width", region->size.x},
                          {"height", region->size.y},
                          {"differing", region->differing},
                          {"pixel", {region->pixel.x, region->pixel.y}},
                          {"gl", region->gl},
                          {"vk", region->vk}};
    if (found.rounding)
        json["rounding"] = {{"stage", name_of(found.rounding->stage)}, {"detail", found.rounding->text}};
    json["suspects"] = json_of(found.suspects);
    json["cures"] = Json::array();
    for (const MissingConvention& missing : found.missing_conventions)
        json["cures"].push_back({{"name", info(missing.convention).name},
                                 {"differences_left", missing.faults_left},
                                 {"in_shaders", missing.in_shaders}});
    return json;
}

Json differing_draws_json(const Plan& plan, const std::vector<DifferingDraw>& draws) {
    const std::vector<DrawNumber> numbers = draw_numbers(plan);
    Json list = Json::array();
    for (const DifferingDraw& each : draws) {
        const std::size_t draw = each.change.draw;
        Json json{{"draw", numbers[draw].draw},
                  {"part", numbers[draw].part},
                  {"draw_name", plan.draws[draw].name},
                  {"beyond_tolerance", each.change.faults},
                  {"like", each.like ? Json(numbers[*each.like].draw) : Json()}};
        if (each.divergence) json.update(divergence_json(plan, *each.divergence));
        list.push_back(std::move(json));
    }
    return list;
}

}  // namespace

std::string explanation_text(const std::string& scene, const Plan& plan, const Explanation& explanation) {
    std::string text = fmt::format("{}: {}", scene, name_of(explanation.verdict));
    const FrameDifference& difference = explanation.difference;
    if (difference.differing() > 0)
        text += fmt::format(" in {}, {} beyond the tolerance", amount_text(difference), difference.faults());
    text += "\n" + findings_text(explanation.blank_reasons);
    if (explanation.divergence)
        text += divergence_text("First difference", plan, *explanation.divergence,
                                explanation.verdict == Verdict::close);
    if (explanation.main_divergence)
        text +=
            divergence_text("Most of the difference comes later", plan, *explanation.main_divergence, false);
    text += differing_draws_text(plan, explanation);
    if (!explanation.dependences.empty()) text += dependences_text(plan, explanation.dependences);
    if (!explanation.hidden_faults.all().empty())
        text += (difference.fails() ? "\nVaryings whose locations disagree:\n"
                                    : "\nWhat this picture does not show:\n") +
                findings_text(explanation.hidden_faults);
    return text;
}

std::string explanation_json(const std::string& scene, const Plan& plan, const Explanation& explanation) {
    Json json{{"name", scene},
              {"verdict", name_of(explanation.verdict)},
              {"differing", explanation.difference.pixels.differing},
              {"beyond_tolerance", explanation.difference.pixels.beyond_tolerance},
              {"differing_vertices", explanation.difference.captures.differing},
              {"first_difference",
               explanation.divergence ? divergence_json(plan, *explanation.divergence) : Json()},
              {"main_difference",
               explanation.main_divergence ? divergence_json(plan, *explanation.main_divergence) : Json()},
              {"differences", differing_draws_json(plan, explanation.differing_draws)},
              {"depends_on", Json::array()},
              {"conventions", Json::array()},
              {"cautions", json_of(explanation.hidden_faults)},
              {"blank_reasons", json_of(explanation.blank_reasons)}};
    for (const Dependence& each : explanation.dependences) {
        if (!each.needed()) continue;
        const ConventionInfo& convention = info(each.convention);
        if (!explanation.difference.fails()) json["depends_on"].push_back(convention.name);
        json["conventions"].push_back({{"name", convention.name},
                                       {"pixels", each.change.pixels.differing},
                                       {"vertices", each.change.captures.differing},
                                       {"beyond_tolerance", each.change.faults()},
                                       {"draws", scene_draws(plan, each.draws)},
                                       {"reason", convention.reason},
                                       {"remedy", convention.remedy},
                                       {"in_source", json_of(each.in_source)}});
        if (each.with_flipped_viewport)
            json["conventions"].back().update(
                {{"with_flipped_viewport", each.with_flipped_viewport->faults()},
                 {"draws_with_flipped_viewport", scene_draws(plan, each.draws_with_flipped_viewport)}});
    }
    json["complete"] =
        !explanation.unsearched && std::ranges::none_of(explanation.dependences, [](const Dependence& each) {
            return each.unsearched.has_value();
        });
    return json_text(json);
}

}  // namespace gsplay::inspection
