#include "tools/compare/vertices.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

namespace gsplay {

glm::vec4 Primitives::position(std::size_t vertex) const {
    const auto part = [&](int i) { return std::bit_cast<float>(words[vertex * stride + i]); };
    return {part(0), part(1), part(2), part(3)};
}

std::vector<double> Primitives::values(std::size_t vertex, const Column& column) const {
    return from_words(column.type, &words[vertex * stride + column.offset]);
}

glm::vec4 ClipSpace::from_opengl(glm::vec4 position) const {
    if (y_down) position.y = -position.y;
    if (z_from_zero) position.z = (position.z + position.w) / 2;
    return position;
}

ClipSpace clip_space_of(Api api, const Draw& draw, Conventions allowed) {
    if (api == Api::gl) return {};
    const Conventions followed = conventions_of(draw, allowed);
    const bool viewport_as_it_comes =
        draw.port && !draw.port->conventions.has(Convention::row_order) && !draw.port->flipped_viewport;
    return {.y_down = viewport_as_it_comes,
            .z_from_zero = !followed.has(Convention::depth_range) && !draw.state.clip_z_from_zero};
}

std::string_view noun_for(Primitive primitive) {
    constexpr std::array<std::string_view, 6> nouns{
        "point", "line", "adjacency line", "triangle", "adjacency triangle", "patch"};
    return nouns.at(static_cast<std::size_t>(primitive));
}

std::string number_text(Scalar scalar, double value) {
    if (std::isnan(value)) return "nan";
    return scalar == Scalar::real ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::string value_text(Scalar scalar, std::span<const double> values) {
    std::string text;
    for (const double value : values) text += (text.empty() ? "" : ", ") + number_text(scalar, value);
    return values.size() == 1 ? text : "(" + text + ")";
}

std::string nested_text(ValueType type, std::span<const double> values,
                        std::string (*scalar_text)(Scalar, double)) {
    if (type.array_size == 0 && values.size() == 1) return scalar_text(type.scalar, values[0]);
    if (type.array_size > 0)
        type.array_size = 0;
    else if (type.columns > 1)
        type.columns = 1;
    else
        type.rows = 1;
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < values.size(); at += type.components())
        parts.push_back(nested_text(type, values.subspan(at, type.components()), scalar_text));
    return fmt::format("[{}]", fmt::join(parts, ", "));
}

}  // namespace gsplay
