#include "common/base/value_type.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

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

std::optional<ValueType> value_type_named(std::string_view name) {
    static const auto types = [] {
        std::map<std::string, ValueType, std::less<>> all;
        for (const Scalar scalar :
             {Scalar::real, Scalar::real64, Scalar::integer, Scalar::unsigned_integer, Scalar::boolean})
            for (int rows = 1; rows <= 4; ++rows)
                for (int columns = 1; columns <= (rows > 1 && is_real(scalar) ? 4 : 1); ++columns) {
                    const ValueType type{scalar, rows, columns};
                    all[name_of(type)] = type;
                    if (columns > 1 && columns == rows) all[fmt::format("{}x{}", name_of(type), rows)] = type;
                }
        return all;
    }();
    const auto found = types.find(name);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace gsplay
