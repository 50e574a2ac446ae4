#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "app/window/state/sketch.hpp"
#include "common/base/text.hpp"

namespace gsplay::window {
namespace {

/// In the order of `SketchShape::Kind`.
constexpr std::array<std::string_view, 4> svg_elements{"<polygon ", "<polyline ", "<circle ", "<text "};

std::string svg_element(const SketchShape& shape) {
    const glm::vec2 at = shape.points.front();
    if (shape.kind == SketchShape::Kind::dot)
        return fmt::format(R"(cx="{:.1f}" cy="{:.1f}" r="{}" fill="#{:06x}" stroke="#{:06x}"/>)", at.x, at.y,
                           sketch_dot_radius, shape.fill, shape.stroke);
    if (shape.kind == SketchShape::Kind::text)
        return fmt::format(R"(x="{:.1f}" y="{:.1f}" dy="5" fill="#{:06x}">{}</text>)", at.x, at.y, shape.fill,
                           markup_text(shape.text));
    std::string points;
    for (const glm::vec2 point : shape.points)
        points += fmt::format("{}{:.1f},{:.1f}", points.empty() ? "" : " ", point.x, point.y);
    return fmt::format(R"(points="{}" fill="{}" stroke="#{:06x}"/>)", points,
                       shape.kind == SketchShape::Kind::line ? "none" : fmt::format("#{:06x}", shape.fill),
                       shape.stroke);
}

std::string_view text_between(std::string_view line, std::string_view before, char end) {
    const std::size_t at = line.find(before);
    if (at == std::string_view::npos) return {};
    line.remove_prefix(at + before.size());
    return line.substr(0, line.find(end));
}

std::uint32_t svg_color(std::string_view digits) {
    std::uint32_t color = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), color, 16);
    return color;
}

float svg_number(std::string_view digits) {
    float number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

}  // namespace

std::string to_svg(const Sketch& sketch) {
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="sans-serif" font-size="{2}" text-anchor="middle" stroke-linejoin="round">)"
        "\n",
        sketch_size.x, sketch_size.y, sketch_text_size);
    for (const SketchShape& shape : sketch)
        svg +=
            fmt::format("{}{}\n", svg_elements.at(static_cast<std::size_t>(shape.kind)), svg_element(shape));
    return svg + "</svg>\n";
}

Sketch from_svg(std::string_view svg) {
    Sketch sketch;
    for (const std::string_view line : split(svg, "\r\n")) {
        const auto element = std::ranges::find_if(
            svg_elements, [line](std::string_view name) { return line.starts_with(name); });
        if (element == svg_elements.end()) continue;
        SketchShape shape{.kind = static_cast<SketchShape::Kind>(element - svg_elements.begin()),
                          .fill = svg_color(text_between(line, "fill=\"#", '"')),
                          .stroke = svg_color(text_between(line, "stroke=\"#", '"')),
                          .text = std::string(text_between(line, "\">", '<'))};
        const std::vector<std::string_view> numbers = split(text_between(line, "points=\"", '"'), " ,");
        for (std::size_t at = 0; at + 1 < numbers.size(); at += 2)
            shape.points.emplace_back(svg_number(numbers[at]), svg_number(numbers[at + 1]));
        if (shape.points.empty())
            shape.points.emplace_back(svg_number(text_between(line, "x=\"", '"')),
                                      svg_number(text_between(line, "y=\"", '"')));
        sketch.push_back(std::move(shape));
    }
    return sketch;
}

}  // namespace gsplay::window
