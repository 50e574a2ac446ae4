#include "tools/inspect/wording.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace gsplay::inspection {

std::vector<DrawNumber> draw_numbers(const Plan& plan) {
    const auto entry = [](const Draw& draw) {
        return std::string_view(draw.name).substr(0, draw.name.find(','));
    };
    std::vector<DrawNumber> numbers;
    DrawNumber number;
    const Draw* before = nullptr;
    for (const Draw& draw : plan.draws) {
        const bool goes_on =
            before != nullptr && before->where == draw.where && entry(*before) == entry(draw);
        number = goes_on ? DrawNumber{number.draw, number.part + 1} : DrawNumber{number.draw + 1, 1};
        numbers.push_back(number);
        before = &draw;
    }
    return numbers;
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
