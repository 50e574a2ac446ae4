#include "app/window/state/uniforms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <span>

#include "common/base/letter_case.hpp"
#include "tools/compare/vertices.hpp"

namespace gsplay::window {
namespace {

std::string_view trailing_comment(std::string_view declaration) {
    const std::size_t start = std::min(declaration.find("//"), declaration.find("/*"));
    return start == std::string_view::npos ? std::string_view() : declaration.substr(start + 2);
}

/// The number that `text` starts with, or with `whole`, that is all of it.
std::optional<double> number_in_comment(std::string_view text, bool whole) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || !std::isfinite(value) || (whole && end != text.data() + text.size()))
        return std::nullopt;
    return value;
}

bool looks_like_color(const std::string& name, const ValueType& type, std::string_view comment) {
    if (type.scalar != Scalar::real || type.columns != 1 || type.rows < 3) return false;
    const std::string words =
        lower_case(name.substr(name.find_last_of('.') + 1) + ' ' + std::string(comment));
    constexpr std::array signs{"color",   "colour",   "tint",     "albedo", "ambient",
                               "diffuse", "specular", "emissive", "rgb",    "hue"};
    return std::ranges::any_of(signs,
                               [&](const char* sign) { return words.find(sign) != std::string::npos; });
}

UniformControl control_for(const UniformSlot& slot, const ProgramInterface& interface) {
    UniformControl control{slot.name, slot.type, slot.offset, slot.origin};
    const auto declared = std::ranges::find(interface.uniforms, slot.name, &Uniform::name);
    if (declared != interface.uniforms.end()) control.declaration = declared->where.text;
    control.range = commented_range(control.declaration);
    control.color = looks_like_color(slot.name, slot.type, trailing_comment(control.declaration)) &&
                    control.range.value_or(ValueRange{}) == ValueRange{};
    return control;
}

std::string scalar_as_toml(Scalar scalar, double value) {
    if (scalar == Scalar::boolean) return value != 0 ? "true" : "false";
    if (scalar != Scalar::real && scalar != Scalar::real64) return fmt::format("{:.0f}", value);
    return scalar == Scalar::real ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

bool is_plain_word(std::string_view text, std::string_view also) {
    return std::ranges::all_of(text, [also](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) ||
               also.find(letter) != std::string_view::npos;
    });
}

bool fits_one_table(const UniformControl& control) {
    return control.origin != Origin::supplied && !control.varies;
}

}  // namespace

std::optional<ValueRange> commented_range(std::string_view declaration) {
    const std::string_view comment = trailing_comment(declaration);
    for (std::size_t dots = comment.find(".."); dots != std::string_view::npos;
         dots = comment.find("..", dots + 1)) {
        std::string_view before = comment.substr(0, dots);
        before = before.substr(0, before.find_last_not_of(" \t") + 1);
        before = before.substr(before.find_last_not_of("0123456789.+-eE") + 1);
        std::string_view after = comment.substr(dots + 2);
        if (after.starts_with('.')) after.remove_prefix(1);
        after.remove_prefix(std::min(after.find_first_not_of(" \t"), after.size()));
        const auto least = number_in_comment(before, true);
        const auto most = number_in_comment(after, false);
        if (least && most && *least < *most && *most - *least < 1e30) return ValueRange{*least, *most};
    }
    return std::nullopt;
}

ValueRange range_around(double value) {
    const double twice = 2 * std::abs(value);
    if (!(twice > 0 && twice < 1e30)) return {-1, 1};
    const double power = std::pow(10, std::floor(std::log10(twice)));
    const double leading = twice / power * (1 - 1e-6);
    const double most = power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
    return {value < 0 ? -most : 0, most};
}

std::vector<double> UniformControl::value_in(const Frame& frame) const {
    return from_words(type, frame.words.data() + offset);
}

std::optional<ValueRange> UniformControl::slider_range(std::span<const double> given) const {
    if (range || type.components() > 1 || origin == Origin::supplied) return range;
    const bool whole = type.scalar == Scalar::integer || type.scalar == Scalar::unsigned_integer;
    return range_around(whole && std::abs(given[0]) < 5 ? std::copysign(5, given[0]) : given[0]);
}

std::vector<UniformControl> uniform_controls(const Plan& plan) {
    const Frame frame = evaluate(plan, {});
    std::vector<UniformControl> controls;
    std::map<std::string, std::size_t> known;
    const auto add = [&](const Bindings& bindings) {
        for (const UniformSlot& slot : bindings.uniforms) {
            const auto [found, fresh] = known.try_emplace(slot.name, controls.size());
            if (fresh) controls.push_back(control_for(slot, bindings.program->interface));
            UniformControl& control = controls[found->second];
            const auto words = frame.words.begin();
            control.varies |= slot.type != control.type ||
                              !std::equal(words + slot.offset, words + slot.offset + slot.type.words(),
                                          words + control.offset);
        }
    };
    for (const Draw& draw : plan.draws) {
        add(draw.bindings);
        if (draw.port) add(draw.port->bindings);
    }
    return controls;
}

std::string as_scene_text(const std::vector<UniformControl>& controls, const Frame& frame,
                          const UniformValues& changed) {
    std::string text = "[uniforms]\n";
    for (const UniformControl& control : controls)
        if (changed.contains(control.name) || fits_one_table(control))
            text +=
                fmt::format("{0}{1}{0} = {2}\n", is_plain_word(control.name, "_") ? "" : "\"", control.name,
                            nested_text(control.type, control.value_in(frame), scalar_as_toml));
    return text;
}

std::string as_set_options(const std::vector<UniformControl>& controls, const Frame& frame,
                           const UniformValues& changed) {
    const auto departs = [&](const UniformControl& control) {
        return changed.contains(control.name) || control.origin == Origin::option;
    };
    const bool any_departs = std::ranges::any_of(controls, departs);
    std::vector<std::string> options;
    for (const UniformControl& control : controls) {
        if (!(any_departs ? departs(control) : fits_one_table(control))) continue;
        std::string setting =
            control.name + '=' + nested_text(control.type, control.value_in(frame), scalar_as_toml);
        std::erase(setting, ' ');
        options.push_back(
            fmt::format("--set {0}{1}{0}", is_plain_word(setting, "_.=+-") ? "" : "'", setting));
    }
    return fmt::format("{}", fmt::join(options, " "));
}

}  // namespace gsplay::window
