#include "common/base/value_type.hpp"

#include <fmt/core.h>

#include <array>

namespace gsplay {

std::string name_of(const ValueType& type) {
    constexpr std::array<const char*, 5> scalars{"float", "double", "int", "uint", "bool"};
    constexpr std::array<const char*, 5> prefixes{"", "d", "i", "u", "b"};
    const auto kind = static_cast<std::size_t>(type.scalar);
    std::string name = scalars.at(kind);
    if (type.columns > 1) {
        name = fmt::format("{}mat{}", prefixes.at(kind), type.columns);
        if (type.rows != type.columns) name += fmt::format("x{}", type.rows);
    } else if (type.rows > 1) {
        name = fmt::format("{}vec{}", prefixes.at(kind), type.rows);
    }
    return type.array_size > 0 ? fmt::format("{}[{}]", name, type.array_size) : name;
}

}  // namespace gsplay
