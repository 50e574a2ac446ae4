
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/gtc/packing.hpp>
#include <glm/integer.hpp>
#include <map>

#include "glsl/text/values.hpp"

namespace gsplay::glsl {
namespace {

using Formulas = std::map<std::string_view, std::string_view>;

// The steps are in Mesa's order, since each one rounds. Whole numbers take the type of the arguments. A name
// that ends in an underscore is a step of others.

/// For each component in turn.
const Formulas scalar_formulas{
    {"radians", "x * 0.0174532925"},
    {"degrees", "x * 57.29578"},
    {"tan", "sin(x) / cos(x)"},
    {"sinh", "(exp(x) - exp(-x)) / 2"},
    {"cosh", "(exp(x) + exp(-x)) / 2"},
    {"tanh", "sinh(clamp(x, -10, 10)) / cosh(clamp(x, -10, 10))"},
    {"asinh", "sign(x) * log(abs(x) + sqrt(x * x + 1))"},
    {"acosh", "log(x + sqrt(x * x - 1))"},
    {"atanh", "log((1 + x) / (1 - x)) / 2"},
    {"arc_", "1.57079633 - sqrt(1 - x) * (1.57079633 + x * (0.785398163 - 1 + x * (y + x * z)))"},
    {"inversesqrt", "1 / sqrt(x)"},
    {"fract", "x - floor(x)"},
    {"mod", "x - y * floor(x / y)"},
    {"min", "x < y ? x : y"},
    {"max", "x > y ? x : y"},
    {"clamp", "min(max(x, y), z)"},
    {"min3", "min(x, min(y, z))"},
    {"max3", "max(x, max(y, z))"},
    {"mid3", "max(min(x, y), max(min(x, z), min(y, z)))"},
    {"mix", "x * (1 - z) + y * z"},
    {"select_", "z ? y : x"},
    {"step", "float(y >= x)"},
    {"ease_", "x * (x * (3 - 2 * x))"},
    {"smoothstep", "ease_(clamp((z - x) / (y - x), 0, 1))"},
    {"fma", "x * y + z"},
    {"ldexp", "x * exp2(floor(y / 2)) * exp2(ceil(y / 2))"},
    {"isnan", "x != x"},
    {"isinf", "abs(x) == 1.0 / 0.0"},
    {"matrixCompMult", "x * y"},
    {"lessThan", "x < y"},
    {"lessThanEqual", "x <= y"},
    {"greaterThan", "x > y"},
    {"greaterThanEqual", "x >= y"},
    {"equal", "x == y"},
    {"notEqual", "x != y"},
    {"not", "!x"},
    {"findLSB", "findMSB(uint(x & -x))"},
    {"bitfieldExtract", "z == 0 ? 0 : x << (32 - y - z) >> (32 - z)"},
    {"bitfieldInsert", "x ^ ((x ^ (y << z)) & int(bitfieldExtract(~0u, 0, w) << z))"},
    {"dFdx", "x - x"},
    {"dFdy", "x - x"},
    {"fwidth", "x - x"},
};

const Formulas rough_arc_formulas{
    {"asin", "sign(x) * arc_(abs(x), 0.086566724, -0.03102955)"},
    {"acos", "1.57079633 - sign(x) * arc_(abs(x), 0.08132463, -0.02363318)"},
};

const Formulas vector_formulas{
    {"length", "sqrt(dot(x, x))"},
    {"distance", "length(x - y)"},
    {"normalize", "x * inversesqrt(dot(x, x))"},
    {"cross", "x.yzx * y.zxy - x.zxy * y.yzx"},
    {"faceforward", "dot(z, y) < 0 ? x : -x"},
    {"reflect", "x - 2 * (dot(y, x) * y)"},
    {"bend_", "w < 0 ? x - x : z * x - (z * dot(y, x) + sqrt(w)) * y"},
    {"refract", "bend_(x, y, z, 1 - z * (z * (1 - dot(y, x) * dot(y, x))))"},
    {"any", "x != notEqual(x, x)"},
    {"all", "x == equal(x, x)"},
    {"join_", "uint(dot(ivec4(x) & int(y - 1), pow(dvec4(y), dvec4(0, 1, 2, 3))))"},
    {"packUnorm2x16", "join_(vec4(round(clamp(x, 0, 1) * 65535), 0, 0), 65536)"},
    {"packSnorm2x16", "join_(vec4(round(clamp(x, -1, 1) * 32767), 0, 0), 65536)"},
    {"packUnorm4x8", "join_(round(clamp(x, 0, 1) * 255), 256)"},
    {"packSnorm4x8", "join_(round(clamp(x, -1, 1) * 127), 256)"},
    {"packHalf2x16", "to_half_(x.x) | to_half_(x.y) << 16"},
    {"unpackUnorm2x16", "bitfieldExtract(uint(x), ivec2(0, 16), 16) / 65535.0"},
    {"unpackSnorm2x16", "max(bitfieldExtract(int(x), ivec2(0, 16), 16) / 32767.0, -1)"},
    {"unpackUnorm4x8", "bitfieldExtract(uint(x), ivec4(0, 8, 16, 24), 8) / 255.0"},
    {"unpackSnorm4x8", "max(bitfieldExtract(int(x), ivec4(0, 8, 16, 24), 8) / 127.0, -1)"},
    {"unpackHalf2x16", "from_half_(uvec2(x, x >> 16))"},
};

/// All others take real numbers, so whole ones are converted for them.
bool takes_integers(std::string_view name) {
    return name.starts_with("unpack") || name.starts_with("bit") || name.starts_with("find") ||
           name.ends_with("BitsToFloat") ||
           is_among(name,
                    "abs sign min max clamp min3 max3 mid3 select_ lessThan lessThanEqual greaterThan "
                    "greaterThanEqual equal notEqual from_half_ packDouble2x32");
}

/// The nearest half-precision number, or the even one of two.
std::uint32_t half_bits(double x) {
    const int exponent = std::clamp(std::ilogb(x), -14, 16);
    const double steps = (exponent + 14) * 1024 + std::nearbyint(std::ldexp(std::abs(x), 10 - exponent));
    return (std::signbit(x) ? 0x8000 : 0) | (std::isnan(x) ? 0x7e00 : std::llround(std::min(steps, 31744.0)));
}

Constant real_function(std::string_view name, const Constants& scalars) {
    static const std::map<std::string_view, float (*)(float)> single{
        {"sin", sinf}, {"cos", cosf}, {"asin", asinf}, {"acos", acosf},
        {"exp", expf}, {"log", logf}, {"exp2", exp2f}, {"log2", log2f}};
    static const std::map<std::string_view, double (*)(double)> exact{
        {"atan", atan},   {"sqrt", sqrt},       {"floor", floor},         {"ceil", ceil},
        {"trunc", trunc}, {"round", nearbyint}, {"roundEven", nearbyint}, {"abs", fabs}};
    const double x = scalars[0]->numbers[0];
    const double y = scalars.back()->numbers[0];
    const auto result = [&](double number) { return make_constant(scalars[0]->type, {number}); };
    if (scalars.size() == 2 && name == "pow") return result(std::pow(x, y));
    if (scalars.size() == 2 && name == "atan") return result(std::atan2(x, y));
    if (scalars.size() > 1) return nullptr;
    if (single.contains(name)) return result(single.at(name)(static_cast<float>(x)));
    if (exact.contains(name)) return result(exact.at(name)(x));
    return name == "sign" ? result(x > 0 ? 1 : x < 0 ? -1 : 0) : nullptr;
}

Constant bit_function(std::string_view name, const ConstantValue& scalar) {
    const double x = scalar.numbers[0];
    const auto result = [](Scalar type, auto number) {
        return make_constant({type}, {static_cast<double>(number)});
    };
    if (scalar.is_real()) {
        const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(x));
        if (name == "floatBitsToInt") return result(Scalar::integer, bits);
        if (name == "floatBitsToUint") return result(Scalar::unsigned_integer, bits);
        return name == "to_half_" ? result(Scalar::unsigned_integer, half_bits(x)) : nullptr;
    }
    const auto bits = static_cast<std::uint32_t>(std::llround(x));
    if (is_among(name, "intBitsToFloat uintBitsToFloat"))
        return result(Scalar::real, std::bit_cast<float>(bits));
    if (name == "from_half_")
        return result(Scalar::real, glm::unpackHalf1x16(static_cast<std::uint16_t>(bits)));
    if (name == "bitCount") return result(Scalar::integer, std::popcount(bits));
    if (name == "findMSB") return result(Scalar::integer, 31 - std::countl_zero(x < 0 ? ~bits : bits));
    return name == "bitfieldReverse" ? result(scalar.type.scalar, glm::bitfieldReverse(bits)) : nullptr;
}

Constant determinant_of(const ConstantValue& matrix, bool from_last_row = false);

/// The determinant of a matrix without one column and one row, with the sign of their place.
Constant cofactor_of(const ConstantValue& matrix, int column, int row) {
    const int size = matrix.type.rows;
    ConstantValue rest{{matrix.type.scalar, size - 1, size - 1}};
    for (int i = 0; i < size * size; ++i)
        if (i / size != column && i % size != row) rest.numbers.push_back(matrix.numbers[i]);
    return apply_unary((column + row) % 2 == 0 ? "+" : "-", determinant_of(rest));
}

Constant determinant_of(const ConstantValue& matrix, bool from_last_row) {
    const int size = matrix.type.rows;
    Constant sum = make_constant({matrix.type.scalar}, {size == 1 ? matrix.numbers[0] : 0});
    for (int i = 0; i < size && size > 1; ++i) {
        const int row = from_last_row ? size - 1 - i : i;
        const Constant element = make_constant({matrix.type.scalar}, {matrix.numbers[row]});
        sum = apply_binary("+", sum, apply_binary("*", element, cofactor_of(matrix, 0, row)));
    }
    return sum;
}

Constant matrix_function(std::string_view name, const ConstantValue& matrix) {
    const auto [scalar, rows, columns, array_size] = matrix.type;
    if (columns == 1 || (name != "transpose" && rows != columns)) return nullptr;
    if (name == "determinant") return determinant_of(matrix);
    std::vector<double> numbers;
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column)
            numbers.push_back(name == "transpose" ? matrix.numbers[column * rows + row]
                                                  : cofactor_of(matrix, column, row)->numbers[0]);
    const Constant turned = make_constant({scalar, columns, rows}, numbers);
    return name == "transpose" ? turned : apply_binary("/", turned, determinant_of(matrix, rows == 4));
}

Constant vector_product(std::string_view name, const Constant& a, const Constant& b) {
    if (a->type.columns > 1 || b->type.columns > 1) return nullptr;
    if (name == "outerProduct") {
        Constants columns;
        for (int i = 0; i < b->type.rows; ++i) columns.push_back(apply_binary("*", a, element_of(b, i)));
        if (!columns[0] || a->type.rows == 1 || b->type.rows == 1) return nullptr;
        return construct(make_constant({columns[0]->type.scalar, a->type.rows, b->type.rows}, {}), columns);
    }
    const Constant products = a->type.rows == b->type.rows ? apply_binary("*", a, b) : nullptr;
    Constant sum = element_of(products, 0);
    for (int i = 1; i < a->type.rows; ++i) sum = apply_binary("+", sum, element_of(products, i));
    return sum;
}

Constant double_packing(std::string_view name, const ConstantValue& value) {
    using Halves = std::array<std::uint32_t, 2>;
    if (value.type.components() != (name == "packDouble2x32" ? 2 : 1)) return nullptr;
    if (name == "packDouble2x32") {
        const Halves halves{static_cast<std::uint32_t>(std::llround(value.numbers[0])),
                            static_cast<std::uint32_t>(std::llround(value.numbers[1]))};
        return make_constant({Scalar::real64}, {std::bit_cast<double>(halves)});
    }
    const auto halves = std::bit_cast<Halves>(value.numbers[0]);
    return make_constant({Scalar::unsigned_integer, 2}, {halves.begin(), halves.end()});
}

}  // namespace

Constant call_built_in(std::string_view name, Constants arguments, bool rough_arcs,
                       const Evaluate& evaluate) {
    if (arguments.empty() ||
        std::ranges::any_of(arguments, [](const Constant& each) { return !each || each->is_aggregate(); }))
        return nullptr;
    if (name == "mix" && arguments.back()->type.scalar == Scalar::boolean) name = "select_";
    for (Constant& each : arguments)
        if (!takes_integers(name) && each->type.scalar != Scalar::boolean)
            each = apply_binary("*", each, read_literal("1.0"));

    const ConstantValue& first = *arguments[0];
    if (name == "normalize" && first.numbers.size() == 1) name = "sign";
    if (vector_formulas.contains(name)) return evaluate(vector_formulas.at(name), arguments);
    if (arguments.size() == 2 && is_among(name, "dot outerProduct"))
        return vector_product(name, arguments[0], arguments[1]);
    if (arguments.size() == 1 && is_among(name, "transpose inverse determinant"))
        return matrix_function(name, first);
    if (arguments.size() == 1 && is_among(name, "packDouble2x32 unpackDouble2x32"))
        return double_packing(name, first);
    return for_each_component(arguments, [&](const Constants& scalars) {
        if (rough_arcs && rough_arc_formulas.contains(name))
            return evaluate(rough_arc_formulas.at(name), scalars);
        if (scalar_formulas.contains(name)) return evaluate(scalar_formulas.at(name), scalars);
        const Constant real = real_function(name, scalars);
        return real || scalars.size() > 1 ? real : bit_function(name, *scalars[0]);
    });
}

std::string_view formula_of(std::string_view name) {
    return scalar_formulas.at(name);
}

}  // namespace gsplay::glsl
