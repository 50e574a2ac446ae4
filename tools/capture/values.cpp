#include "tools/capture/values.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <map>

namespace gsplay::capture {

Value flag(bool on) {
    return {.kind = Value::Kind::boolean, .number = on ? 1.0 : 0.0};
}

Value whole(std::int64_t number) {
    return scene::number_value(static_cast<double>(number));
}

Value real(float number) {
    const std::string digits = fmt::format("{}", number);
    double shortest = number;
    std::from_chars(digits.data(), digits.data() + digits.size(), shortest);
    const bool comes_back =
        std::abs(shortest) <= std::numeric_limits<float>::max() && static_cast<float>(shortest) == number;
    return scene::number_value(std::isnan(number) ? std::abs(number) : comes_back ? shortest : number);
}

Value word(std::string_view text) {
    return scene::text_value(std::string(text));
}

Value word_of(Enum choice, std::string_view kind) {
    // clang-format off
    static const std::map<Enum, std::string_view> words{
        {GL_ZERO, "zero"}, {GL_ONE, "one"}, {GL_SRC_COLOR, "src_color"}, {GL_SRC_ALPHA, "src_alpha"},
        {GL_DST_COLOR, "dst_color"}, {GL_DST_ALPHA, "dst_alpha"}, {GL_SRC1_COLOR, "src1_color"},
        {GL_SRC1_ALPHA, "src1_alpha"}, {GL_CONSTANT_COLOR, "constant_color"}, {GL_CONSTANT_ALPHA, "constant_alpha"},
        {GL_ONE_MINUS_SRC_COLOR, "one_minus_src_color"}, {GL_ONE_MINUS_SRC_ALPHA, "one_minus_src_alpha"},
        {GL_ONE_MINUS_DST_COLOR, "one_minus_dst_color"}, {GL_ONE_MINUS_DST_ALPHA, "one_minus_dst_alpha"},
        {GL_ONE_MINUS_SRC1_COLOR, "one_minus_src1_color"}, {GL_ONE_MINUS_SRC1_ALPHA, "one_minus_src1_alpha"},
        {GL_ONE_MINUS_CONSTANT_COLOR, "one_minus_constant_color"},
        {GL_ONE_MINUS_CONSTANT_ALPHA, "one_minus_constant_alpha"}, {GL_SRC_ALPHA_SATURATE, "src_alpha_saturate"},
        {GL_FUNC_ADD, "add"}, {GL_FUNC_SUBTRACT, "subtract"}, {GL_FUNC_REVERSE_SUBTRACT, "reverse_subtract"},
        {GL_MIN, "min"}, {GL_MAX, "max"},

        {GL_NEVER, "never"}, {GL_LESS, "less"}, {GL_EQUAL, "equal"}, {GL_LEQUAL, "less_equal"},
        {GL_GREATER, "greater"}, {GL_NOTEQUAL, "not_equal"}, {GL_GEQUAL, "greater_equal"}, {GL_ALWAYS, "always"},
        {GL_KEEP, "keep"}, {GL_REPLACE, "replace"}, {GL_INCR, "increment"}, {GL_DECR, "decrement"},
        {GL_INCR_WRAP, "increment_wrap"}, {GL_DECR_WRAP, "decrement_wrap"},

        {GL_CLEAR, "clear"}, {GL_AND, "and"}, {GL_AND_REVERSE, "and_reverse"}, {GL_COPY, "copy"},
        {GL_AND_INVERTED, "and_inverted"}, {GL_NOOP, "noop"}, {GL_XOR, "xor"}, {GL_OR, "or"}, {GL_NOR, "nor"},
        {GL_EQUIV, "equiv"}, {GL_INVERT, "invert"}, {GL_OR_REVERSE, "or_reverse"},
        {GL_COPY_INVERTED, "copy_inverted"}, {GL_OR_INVERTED, "or_inverted"}, {GL_NAND, "nand"}, {GL_SET, "set"},

        {GL_FRONT, "front"}, {GL_BACK, "back"}, {GL_FRONT_AND_BACK, "both"}, {GL_POINT, "point"}, {GL_LINE, "line"},

        {GL_BYTE, "byte"}, {GL_UNSIGNED_BYTE, "unsigned_byte"}, {GL_SHORT, "short"},
        {GL_UNSIGNED_SHORT, "unsigned_short"}, {GL_INT, "int"}, {GL_UNSIGNED_INT, "unsigned_int"},
        {GL_HALF_FLOAT, "half_float"}, {GL_DOUBLE, "double"}, {GL_INT_2_10_10_10_REV, "int_2_10_10_10_rev"},
        {GL_UNSIGNED_INT_2_10_10_10_REV, "unsigned_int_2_10_10_10_rev"},

        {GL_NEAREST, "nearest"}, {GL_LINEAR, "linear"}, {GL_NEAREST_MIPMAP_NEAREST, "nearest_mipmap_nearest"},
        {GL_LINEAR_MIPMAP_NEAREST, "linear_mipmap_nearest"}, {GL_NEAREST_MIPMAP_LINEAR, "nearest_mipmap_linear"},
        {GL_LINEAR_MIPMAP_LINEAR, "linear_mipmap_linear"}, {GL_REPEAT, "repeat"},
        {GL_MIRRORED_REPEAT, "mirrored_repeat"}, {GL_CLAMP_TO_EDGE, "clamp_to_edge"},
        {GL_CLAMP_TO_BORDER, "clamp_to_border"},

        {GL_TEXTURE_1D, "1d"}, {GL_TEXTURE_3D, "3d"}, {GL_TEXTURE_CUBE_MAP, "cube"}, {GL_TEXTURE_2D_ARRAY, "array"},
        {GL_TEXTURE_1D_ARRAY, "1d_array"}, {GL_TEXTURE_RECTANGLE, "rectangle"},
    };
    // clang-format on
    const auto found = words.find(choice);
    if (found == words.end())
        throw Unwritable(fmt::format("the {} {:#06x}, from outside OpenGL 3.3 core", kind, choice));
    return word(found->second);
}

Value box_value(const Box& box) {
    return list_of(std::array{box.x, box.y, box.width, box.height}, whole);
}

std::string fingerprint(const Value& value) {
    std::string text = fmt::format("{} {:x} {} {}(", static_cast<int>(value.kind),
                                   std::bit_cast<std::uint64_t>(value.number), value.text.size(), value.text);
    for (const Value& item : value.items) text.append(item.key).append("=").append(fingerprint(item));
    return text + ')';
}

Value one_if_alike(Value list) {
    const auto is_like_first = [&](const Value& item) {
        return fingerprint(item) == fingerprint(list.items.front());
    };
    return !list.items.empty() && std::ranges::all_of(list.items, is_like_first) ? list.items.front() : list;
}

Value shortened(Value table, std::string_view key) {
    return table.items.size() == 1 && table.items.front().key == key ? table.items.front() : table;
}

}  // namespace gsplay::capture
