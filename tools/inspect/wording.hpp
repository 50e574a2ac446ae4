#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/plan/plan.hpp"

namespace gsplay::inspection {

/// A plan has a draw for each object and mesh part of a scene's draw. Both are counted from 1.
struct DrawNumber {
    std::size_t draw = 0;
    std::size_t part = 0;
};

/// By index in `Plan::draws`.
std::vector<DrawNumber> draw_numbers(const Plan& plan);

/// "point", "adjacency line".
std::string_view noun_for(Primitive primitive);

/// The shortest text that reads back as the same value of its type.
std::string number_text(Scalar scalar, double value);

/// "0.5", or "(1, 0, 0.5)".
std::string value_text(Scalar scalar, std::span<const double> values);

}  // namespace gsplay::inspection
