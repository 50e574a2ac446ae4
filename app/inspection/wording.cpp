#include "app/inspection/wording.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace gsplay::inspection {

std::string counted(std::uint64_t count, std::string_view one, std::string_view several) {
    if (count == 1) return fmt::format("1 {}", one);
    return several.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, several);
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

}  // namespace gsplay::inspection
