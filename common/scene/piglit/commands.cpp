#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "common/base/text.hpp"
#include "common/scene/piglit/script.hpp"
#include "common/shader/lines.hpp"

namespace gsplay::piglit {
namespace {

struct CommandForm {
    Verb verb;
    std::string_view keywords;
    /// `n` is a number and `w` a word; `*` stands for one or more words.
    std::string_view arguments;
};

/// A form stands before any other whose keywords begin its own.
constexpr std::array command_forms = std::to_array<CommandForm>({
    {Verb::clear_color, "clear color", "nnnn"},
    {Verb::clear_depth, "clear depth", "n"},
    {Verb::clear, "clear", ""},
    {Verb::draw_rect, "draw rect tex", "nnnnnnnn"},
    {Verb::draw_rect, "draw rect ortho patch", "nnnn"},
    {Verb::draw_rect, "draw rect ortho", "nnnn"},
    {Verb::draw_rect, "draw rect patch", "nnnn"},
    {Verb::draw_rect, "draw rect", "nnnn"},
    {Verb::draw_rect, "draw instanced rect ortho patch", "nnnnn"},
    {Verb::draw_rect, "draw instanced rect ortho", "nnnnn"},
    {Verb::draw_rect, "draw instanced rect", "nnnnn"},
    {Verb::draw_arrays, "draw arrays instanced", "wnnn"},
    {Verb::draw_arrays, "draw arrays", "wnn"},
    {Verb::probe_pixel, "probe rgba", "nnnnnn"},
    {Verb::probe_pixel, "probe rgb", "nnnnn"},
    {Verb::probe_pixel, "relative probe rgba", "nnnnnn"},
    {Verb::probe_pixel, "relative probe rgb", "nnnnn"},
    {Verb::probe_rect, "probe rect rgba", "nnnnnnnn"},
    {Verb::probe_rect, "probe rect rgb", "nnnnnnn"},
    {Verb::probe_rect, "relative probe rect rgba", "nnnnnnnn"},
    {Verb::probe_rect, "relative probe rect rgb", "nnnnnnn"},
    {Verb::probe_all, "probe all rgba", "nnnn"},
    {Verb::probe_all, "probe all rgb", "nnn"},
    {Verb::probe_depth, "probe depth", "nnn"},
    {Verb::tolerance, "tolerance", "nnnn"},
    {Verb::uniform, "uniform", "ww*"},
    {Verb::block_index, "ubo array index", "n"},
    {Verb::block_index, "block array index", "n"},
    {Verb::vertex_attribute, "vertex attrib", "wnnnn"},
    {Verb::enable, "enable", "w"},
    {Verb::disable, "disable", "w"},
    {Verb::depth_function, "depthfunc", "w"},
    {Verb::polygon_mode, "polygon mode GL_FRONT_AND_BACK", "w"},
    {Verb::provoking_vertex, "provoking vertex", "w"},
    {Verb::patch_vertices, "patch parameter vertices", "n"},
    {Verb::outer_levels, "patch parameter default level outer", "nnnn"},
    {Verb::inner_levels, "patch parameter default level inner", "nn"},
    {Verb::texture_rgbw, "texture rgbw", "nnn"},
    {Verb::texture_checkerboard, "texture checkerboard", "nnnnnnnnnnnn"},
    {Verb::texture_miptree, "texture miptree", "n"},
    {Verb::texture_shadow, "texture shadow2D", "nnn"},
    {Verb::texture_shadow, "texture shadowRect", "nnn"},
    {Verb::texture_parameter, "texparameter", "www"},
    {Verb::link_error, "link error", ""},
    {Verb::nothing, "link success", ""},
});

std::optional<double> hexadecimal_bits(std::string_view digits, Scalar scalar) {
    std::uint64_t bits = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16);
    if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
    if (scalar == Scalar::real64) return std::bit_cast<double>(bits);
    if (bits >> 32 != 0) return std::nullopt;
    const auto word = static_cast<std::uint32_t>(bits);
    if (scalar == Scalar::real) return std::bit_cast<float>(word);
    if (scalar == Scalar::integer) return std::bit_cast<std::int32_t>(word);
    return word;
}

bool is_hexadecimal(std::string_view word) {
    return word.starts_with("0x") || word.starts_with("0X");
}

/// By its value: -0x10 is -16.
std::optional<double> plain_number(std::string_view word) {
    const bool negative = word.starts_with('-');
    if (negative || word.starts_with('+')) word.remove_prefix(1);
    const bool hexadecimal = is_hexadecimal(word);
    if (hexadecimal) word.remove_prefix(2);
    if (word.starts_with('-')) return std::nullopt;
    double value = 0;
    const auto [end, error] =
        std::from_chars(word.data(), word.data() + word.size(), value,
                        hexadecimal ? std::chars_format::hex : std::chars_format::general);
    const std::string_view suffix = word.substr(static_cast<std::size_t>(end - word.data()));
    if (error != std::errc() || (!suffix.empty() && suffix != "f" && suffix != "u")) return std::nullopt;
    return negative ? -value : value;
}

}  // namespace

bool Command::says(std::string_view keyword) const {
    return std::ranges::find(keywords, keyword) != keywords.end();
}

int Command::whole(std::size_t index, int least, int most) const {
    const double number = numbers.at(index);
    if (number >= least && number <= most) return static_cast<int>(number);
    refuse("out-of-range", where, fmt::format("{} is not from {} to {}", number, least, most));
}

std::vector<std::string> split_words(std::string_view line, std::string_view separators) {
    const auto words = split(line.substr(0, line.find('#')), fmt::format(" \t\v\f{}", separators));
    return {words.begin(), words.end()};
}

double parse_number(std::string_view word, Scalar scalar, const Location& where) {
    const std::optional<double> value =
        is_hexadecimal(word) ? hexadecimal_bits(word.substr(2), scalar) : plain_number(word);
    if (!value) refuse("bad-number", where, fmt::format("{} is not a number", word));
    if (is_real(scalar)) return *value;

    if (!(*value >= -0x1p31 && *value < 0x1p32))
        refuse("bad-number", where, fmt::format("{} does not fit in 32 bits", word));
    const auto bits = static_cast<std::uint32_t>(static_cast<std::int64_t>(*value));
    return scalar == Scalar::integer ? static_cast<double>(std::bit_cast<std::int32_t>(bits)) : bits;
}

Command parse_command(const Location& line) {
    const std::vector<std::string> words = split_words(line.text, "(),;");
    if (words.empty()) return {.where = line};

    for (const CommandForm& form : command_forms) {
        if (!form.keywords.starts_with(words.front())) continue;
        Command command{form.verb, split_words(form.keywords), {}, {}, line};
        const std::size_t first = command.keywords.size();
        if (words.size() < first ||
            !std::equal(command.keywords.begin(), command.keywords.end(), words.begin()))
            continue;
        if (words.size() - first < form.arguments.size())
            refuse("bad-command", line,
                   fmt::format("{} takes {} values", form.keywords, form.arguments.size()));

        // shader_runner takes no notice of numbers after the last that it needs.
        for (std::size_t index = 0; first + index < words.size(); ++index) {
            const bool spare = index >= form.arguments.size();
            const std::string& word = words[first + index];
            if (spare ? form.arguments.ends_with('*') : form.arguments[index] != 'n')
                command.words.push_back(word);
            else if (!plain_number(word))
                refuse("unknown-command", line, fmt::format("{} with {} is not known", form.keywords, word));
            else if (!spare)
                command.numbers.push_back(parse_number(word, Scalar::real, line));
        }
        return command;
    }
    refuse("unknown-command", line,
           fmt::format("gsplay does not know the command {:.60}", trimmed(line.text)));
}

}  // namespace gsplay::piglit
