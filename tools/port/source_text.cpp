#include "tools/port/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"

namespace gsplay::port {
namespace {

constexpr std::string_view reserved_words =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t "
    "class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if "
    "inline "
    "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct "
    "switch "
    "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual "
    "void "
    "volatile wchar_t while xor xor_eq "
    "errno far i386 linux math_errhandling near sched_priority stderr stdin stdout unix int32_t uint32_t glm "
    "std "
    "all_channels cube_face dmat3 dmat4 draw dvec2 dvec3 dvec4 in_view inverted needs normal_matrix now "
    "output renderer "
    "rotation scaling "
    "translation unit window_size";

bool is_capital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool is_small_letter(char letter) {
    return letter >= 'a' && letter <= 'z';
}

std::string with_point(const std::string& number) {
    return number.find_first_not_of("-0123456789") == std::string::npos ? number + ".0" : number;
}

}  // namespace

std::string bracketed(const std::vector<std::string>& items, std::string_view brackets, std::size_t width) {
    std::string text = fmt::format("{}{}{}", brackets.front(), fmt::join(items, ", "), brackets.back());
    if (text.size() <= width && text.find('\n') == std::string::npos) return text;
    text = brackets.front();
    for (const char letter : fmt::format("\n{}", fmt::join(items, ",\n"))) {
        text += letter;
        if (letter == '\n') text += "    ";
    }
    return text + '\n' + brackets.back();
}

std::string string_literal(std::string_view text) {
    const bool is_utf8 = printable(text) == text;
    std::string literal = "\"";
    for (const unsigned char letter : text) {
        if (letter == '"' || letter == '\\') literal += '\\';
        if (letter < ' ' || (letter > '~' && !is_utf8))
            literal += fmt::format("\\{:03o}", letter);
        else
            literal += static_cast<char>(letter);
    }
    return literal + '"';
}

std::string comment(std::string_view text) {
    std::string line = "// " + one_line(text);
    std::ranges::replace(line, '\\', '/');  // At the end, it would take the next line along.
    return line;
}

std::string float_text(double value) {
    const auto narrow = static_cast<float>(value);
    if (std::isnan(narrow)) return "NAN";
    if (std::isinf(narrow)) return narrow < 0 ? "-INFINITY" : "INFINITY";
    return narrow == 0 && std::signbit(narrow) ? "-0.0" : fmt::format("{}", narrow);
}

std::string float_literal(double value) {
    return std::isfinite(value) ? with_point(float_text(value)) + 'f' : float_text(value);
}

std::string double_text(double value) {
    if (!std::isfinite(value) || value == 0) return float_text(value);
    const std::string own = fmt::format("{}", value);
    return static_cast<float>(value) == value && float_literal(value).size() < own.size()
               ? float_literal(value)
               : own;
}

std::string Identifiers::take(std::string_view wish) {
    constexpr std::size_t longest = 60;
    std::string stem;
    for (const char letter : wish.substr(0, longest)) {
        if (is_capital(letter) || is_small_letter(letter) || (letter >= '0' && letter <= '9'))
            stem += letter;
        else if (!stem.empty() && stem.back() != '_')
            stem += '_';
    }
    if (stem.ends_with('_')) stem.pop_back();
    // Macros and our types start with capitals.
    for (std::size_t at = 0; at < stem.size() && is_capital(stem[at]); ++at) stem[at] += 'a' - 'A';
    if (stem.empty() || !is_small_letter(stem.front())) stem.insert(0, stem.empty() ? "unnamed" : "the_");
    static const std::vector<std::string_view> reserved = split(reserved_words, " ");
    if (std::ranges::count(reserved, stem) > 0 || stem.starts_with("vk")) stem.insert(0, "the_");

    std::string name = stem;
    for (int number = 2; !taken_.insert(lower_case(name)).second; ++number)
        name = fmt::format("{}_{}", stem, number);
    return name;
}

}  // namespace gsplay::port
