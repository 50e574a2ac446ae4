#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/program.hpp"

namespace gsplay::inspection {

/// "1 strip", "2 strips".
std::string counted(std::uint64_t count, std::string_view one, std::string_view several = {});

/// "point", "adjacency line".
std::string_view noun_for(Primitive primitive);

/// The shortest text that reads back as the same value of its type.
std::string number_text(Scalar scalar, double value);

/// "0.5", or "(1, 0, 0.5)".
std::string value_text(Scalar scalar, std::span<const double> values);

}  // namespace gsplay::inspection
