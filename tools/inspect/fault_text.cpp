#include "tools/inspect/fault_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "common/plan/frame.hpp"
#include "tools/compare/vertices.hpp"

namespace gsplay::inspection {
namespace {

using glsl::FaultKind;

std::string sink_name(const FaultFacts& facts) {
    const glsl::CheckedStage& stage = facts.sites->stages[facts.harmed_stage];
    return facts.sink < stage.outputs.size() ? stage.outputs[facts.sink] : std::string();
}

/// Turns a site and its evidence into the parts of a sentence.
class FaultWording {
public:
    explicit FaultWording(const FaultFacts& facts) : facts_(facts), site_(*facts.site), name_(site_.name) {
        std::size_t at = 1;
        for (const ValueType& type : facts.evidence.empty() ? std::vector<ValueType>() : site_.values) {
            std::string text = value_text(type.scalar, from_words(type, &facts.evidence.at(at)));
            at += type.words();
            if (const std::size_t gap = name_.find("{}"); gap != std::string::npos)
                name_.replace(gap, 2, text);
            else
                values_.push_back(std::move(text));
        }
        for (std::size_t gap = 0; (gap = name_.find("{}")) != std::string::npos;)
            name_.replace(gap, 2, "...");
    }

    struct Text {
        std::string what;
        std::string remedy;
    };

    [[nodiscard]] Text text() const {
        switch (site_.kind) {
            case FaultKind::unwritten: return unwritten();
            case FaultKind::unwritten_input: return unwritten_input();
            case FaultKind::no_return:
                return {name_ + "() ends without returning a value", "Return one on every path."};
            case FaultKind::index: return index();
            case FaultKind::division:
                return {values_.size() == 2 ? fmt::format("{} {} {} divides an integer by zero", values_[0],
                                                          name_, values_[1])
                                            : "an integer is divided by zero",
                        "Test the divisor first. A uniform that nothing sets is 0."};
            case FaultKind::operation: return operation();
            case FaultKind::stored:
                return {fmt::format("{} is {}{}", name_.empty() ? "this value" : name_, badness(),
                                    values_.empty() || values_[0].front() != '(' ? "" : ": " + values_[0]),
                        "It overflows here, or comes so from a constant, a uniform or an attribute."};
            case FaultKind::input:
                return {
                    fmt::format("the input {} is {}", name_, badness()),
                    "It was a number at each vertex, so look for a primitive with no area or a w near 0."};
            case FaultKind::unwritten_output:
                return {fmt::format("the output {} is left unwritten", with_components()),
                        "Write all of it, on every path."};
            case FaultKind::unwritten_depth:
                return {"gl_FragDepth is written on some paths, and left undefined",
                        "Start with gl_FragDepth = gl_FragCoord.z."};
            case FaultKind::dropped_vertex: return dropped_vertex();
            case FaultKind::short_strip:
                return {
                    fmt::format("a strip ends after {}, too few for a {}",
                                detail() ? counted(*detail(), "vertex", "vertices") : "its first vertices",
                                site_.size == 2 ? "line" : "triangle"),
                    fmt::format("Emit at least {} vertices before each EndPrimitive.", site_.size)};
            case FaultKind::zero_w:
                return {values_.empty() ? "gl_Position has a w of 0"
                                        : fmt::format("gl_Position is {}, with a w of 0", values_[0]),
                        "A point has w = 1, and only a direction has 0. A matrix that nothing sets is all "
                        "zeros."};
            case FaultKind::layer:
                return {
                    fmt::format("gl_Layer is {} in a target of {}", number(), counted(site_.size, "layer")),
                    fmt::format("Keep it from 0 to {}, or give the target more layers.", site_.size - 1)};
            case FaultKind::varying_index: return varying_index();
            case FaultKind::cut_loop: break;
        }
        return {detail() ? fmt::format("the driver cuts this loop short after {}", counted(*detail(), "lap"))
                         : "the driver cuts this loop short",
                "Check that it ends. Mesa's software drivers allow all of a shader's loops 65,535 laps "
                "together."};
    }

private:
    [[nodiscard]] std::optional<std::uint32_t> detail() const {
        return facts_.evidence.empty() ? std::nullopt : std::optional(facts_.evidence[0]);
    }

    [[nodiscard]] std::string number() const {
        return detail() ? std::to_string(static_cast<std::int32_t>(*detail())) : "...";
    }

    [[nodiscard]] const char* badness() const {
        return !detail() ? "NaN or infinite" : *detail() != 0 ? "NaN" : "infinite";
    }

    /// "tint.z", or "tint" where it is all of them.
    [[nodiscard]] std::string with_components() const {
        const std::uint32_t all = (1U << site_.size) - 1;
        const std::uint32_t bits = detail().value_or(all) & all;
        std::string name = name_.empty() ? "a value" : name_;
        if (bits == all || bits == 0 || name_.empty()) return name;
        name += '.';
        for (std::uint32_t i = 0; i < site_.size; ++i)
            if ((bits >> i & 1U) != 0) name += "xyzw"[i];
        return name;
    }

    [[nodiscard]] Text unwritten() const {
        return {
            with_components() + " is read before anything gives it a value",
            name_ == "gl_PrimitiveID"
                ? "In a geometry shader that is an output. The input is gl_PrimitiveIDIn."
                : "Give it one on every path: GLSL starts neither variables nor `out` parameters at zero."};
    }

    [[nodiscard]] Text unwritten_input() const {
        const std::string_view before = name_of(facts_.sites->stages.at(site_.stage - 1).stage);
        return {fmt::format("{} is read, but the {} shader did not write it", with_components(), before),
                name_ == "gl_PrimitiveID"
                    ? "Pass it on in the geometry shader: gl_PrimitiveID = gl_PrimitiveIDIn."
                    : fmt::format("Write all of it in the {} shader, for every vertex.", before)};
    }

    [[nodiscard]] Text index() const {
        const std::string range = counted(site_.size, "element");
        return {name_.empty() ? fmt::format("the index {} is outside the {} that there are", number(), range)
                              : fmt::format("{0}[{1}] is outside the {2} of {0}", name_, number(), range),
                fmt::format("Keep the index from 0 to {}.", site_.size - 1)};
    }

    [[nodiscard]] Text operation() const {
        if (name_ == "texture")
            return {fmt::format("the texture's value is {}", badness()),
                    "Look at the draw or the file that filled the texture."};
        std::string call = name_ == "/" ? "the division" : name_;
        if (name_ == "/" && values_.size() == 2)
            call = values_[0] + " / " + values_[1];
        else if (values_.size() == 1)
            call += " of " + values_[0];
        else if (!values_.empty())
            call = fmt::format("{}({})", name_, fmt::join(values_, ", "));
        return {fmt::format("{} is {}", call, badness()), cure_for_operation()};
    }

    [[nodiscard]] const char* cure_for_operation() const {
        if (name_ == "normalize") return "A vector of length 0 has no direction: test its length first.";
        if (is_among(name_, "/ mod")) return "Test the divisor first. A uniform that nothing sets is 0.";
        if (is_among(name_, "sqrt pow")) return "It takes no negative number: use max(x, 0.0) or abs(x).";
        if (is_among(name_, "inversesqrt log log2"))
            return "It takes only numbers above 0: use max(x, 1e-6).";
        if (is_among(name_, "asin acos")) return "It takes numbers from -1 to 1: use clamp(x, -1.0, 1.0).";
        if (name_ == "inverse")
            return "A matrix that flattens space has no inverse. One that nothing sets is all zeros.";
        return "Keep its arguments within the range for which it is defined.";
    }

    [[nodiscard]] Text dropped_vertex() const {
        if (!detail())
            return {fmt::format("a vertex past max_vertices = {} is dropped", site_.size),
                    "Raise max_vertices."};
        return {fmt::format("vertex {} of {} is past max_vertices = {} and is dropped", site_.size + 1,
                            *detail(), site_.size),
                fmt::format("Raise max_vertices to at least {}, or emit fewer.", *detail())};
    }

    [[nodiscard]] Text varying_index() const {
        const std::uint32_t own = detail().value_or(facts_.lowest_index);
        const std::uint32_t other = own == facts_.highest_index ? facts_.lowest_index : facts_.highest_index;
        return {fmt::format("the index into {} must be the same across the draw, but is {} elsewhere and {}",
                            name_, static_cast<std::int32_t>(other), static_cast<std::int32_t>(own)),
                "Read each with a constant index and choose among the results, or use a sampler2DArray."};
    }

    const FaultFacts& facts_;
    const glsl::FaultSite& site_;
    std::string name_;
    std::vector<std::string> values_;
};

/// glslang gives a read the line of its operator, and the read in `switch (x)` that of the statement before.
std::optional<Location> line_that_reads(const ShaderSource& file, int line, const std::string& path) {
    constexpr int reach = 8;
    const std::string name = path.substr(0, path.find_first_of(".[("));
    const auto code_at = [&](int at) {
        std::string text = file.locate(at).text;
        text.erase(std::min(text.find("//"), text.size()));
        return text.erase(text.find_last_not_of(" \t\r") + 1);
    };
    const auto has = [&](int at, std::string_view word) {
        return std::ranges::count(split(code_at(at), " \t()[]{}.,;:?+-*/%<>=!&|^~"), word) > 0;
    };
    const auto ends_statement = [&](int at) {
        const std::string code = code_at(at);
        return !code.empty() && std::string_view(";{}").find(code.back()) != std::string_view::npos;
    };
    int next = line + 1;
    while (next < line + reach && code_at(next).empty()) ++next;
    if (has(next, "switch") && has(next, name)) return file.locate(next);
    if (has(line, name)) return std::nullopt;
    for (int at = line + 1; at < line + reach && !ends_statement(at - 1); ++at)
        if (has(at, name)) return file.locate(at);
    for (int at = line - 1; at > std::max(line - reach, 0) && !ends_statement(at); --at)
        if (has(at, name)) return file.locate(at);
    return std::nullopt;
}

std::string harm_of(const FaultFacts& facts) {
    if (facts.sink == glsl::no_sink) return {};
    const bool is_later = facts.harmed_stage != facts.site->stage;
    const std::string place =
        is_later ? fmt::format(" in the {} shader", name_of(facts.sites->stages[facts.harmed_stage].stage))
                 : "";
    if (facts.sink == glsl::branch_sink) return ", and decides a branch" + place;
    if (facts.sink != glsl::write_sink) return fmt::format(", and reaches {}{}", sink_name(facts), place);
    return facts.site->kind == FaultKind::index && !is_later ? "" : ", and is used as an index" + place;
}

}  // namespace

std::string id_of(const FaultFacts& facts) {
    switch (facts.site->kind) {
        case FaultKind::unwritten:
        case FaultKind::no_return: return "uninitialised-value";
        case FaultKind::unwritten_input:
        case FaultKind::unwritten_output: return "output-never-written";
        case FaultKind::index: return "index-out-of-range";
        case FaultKind::division: return "division-by-zero";
        case FaultKind::operation:
        case FaultKind::stored:
        case FaultKind::input: return sink_name(facts) == "gl_Position" ? "nan-position" : "nan-output";
        case FaultKind::unwritten_depth: return "depth-not-written";
        case FaultKind::dropped_vertex: return "dropped-vertices";
        case FaultKind::short_strip: return "short-strip";
        case FaultKind::zero_w: return "zero-w";
        case FaultKind::layer: return "layer-out-of-range";
        case FaultKind::varying_index: return "varying-index";
        case FaultKind::cut_loop: break;
    }
    return "loop-cut-short";
}

Location location_of(const FaultFacts& facts) {
    const glsl::FaultSite& site = *facts.site;
    const ShaderSource& file = facts.sites->stages[site.stage].text->files.at(site.at.file);
    Location where = file.locate(site.at.line);
    const bool reads = site.kind == FaultKind::unwritten || site.kind == FaultKind::unwritten_input;
    return reads && site.at.line > 0 ? line_that_reads(file, site.at.line, site.name).value_or(where) : where;
}

Diagnostic warning_for(const FaultFacts& facts, const std::string& invocation) {
    auto [what, remedy] = FaultWording(facts).text();
    const char* const comma = facts.site->kind == FaultKind::varying_index ? "" : ",";
    return {id_of(facts), location_of(facts),
            fmt::format("{}{} for {}{}", what, comma, invocation, harm_of(facts)), std::move(remedy),
            Severity::warning};
}

}  // namespace gsplay::inspection
