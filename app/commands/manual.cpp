#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands/commands.hpp"
#include "app/commands/usage.hpp"
#include "common/base/text.hpp"

namespace gsplay {
namespace {

constexpr std::string_view what_gsplay_is =
    "Draws the same GLSL on OpenGL and Vulkan, compares the pixels, and says why when they differ.";
constexpr std::string_view what_a_scene_is =
    "A SCENE is an example's number or name (5, coloured-houses), a .toml or .shader_test file, a folder of "
    "those, or the shader files of one program (a.vert a.geom a.frag).";
constexpr std::string_view what_exit_codes_mean =
    "The exit code is 0 for yes, 1 for no (pictures differ, a probe fails, nothing was drawn, check found "
    "faults) and 2 for no answer (bad input, no device, nothing to compare).";

std::string wrapped(std::string_view text, std::size_t indent = 0) {
    return broken_into_lines(text, indent, 80);
}

bool has_many_choices(const OptionUsage& option) {
    return option.value.size() > 12 && !option.choices().empty();
}

std::string option_label(const OptionUsage& option) {
    std::string label = option.letter != 0 ? fmt::format("-{}, ", option.letter) : "";
    label += fmt::format("--{}", option.name);
    if (!option.value.empty()) label += " " + (has_many_choices(option) ? "NAME" : option.value);
    return label;
}

std::string option_help(const OptionUsage& option) {
    if (!has_many_choices(option)) return std::string(option.help);
    return fmt::format("{}. One of {}", option.help, fmt::join(option.choices(), ", "));
}

std::string example_line(const CommandUsage& command, const ExampleUsage& example) {
    return fmt::format("gsplay {}{}{}", command.name, example.arguments.empty() ? "" : " ",
                       example.arguments);
}

std::string roff_text(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) {
        if (letter == '-' || letter == '\\')
            escaped += letter == '-' ? "\\-" : "\\e";
        else
            escaped += letter == '~' ? "\\(ti" : std::string(1, letter);
    }
    return escaped;
}

}  // namespace

std::string synopsis(const CommandUsage& command) {
    std::string line = fmt::format("gsplay {}", command.name);
    if (!command.arguments.empty() && !command.runs_a_program())
        line += fmt::format(" {}", command.arguments);
    for (const OptionUsage& option : command.options)
        if (option.required) line += fmt::format(" -{} {}", option.letter, option.value);
    if (!command.options.empty()) line += " [OPTIONS]";
    return command.runs_a_program() ? fmt::format("{} {}", line, command.arguments) : line;
}

std::string overview_help() {
    std::string help =
        wrapped(what_gsplay_is) + "\nUsage: gsplay COMMAND [ARGUMENTS] [OPTIONS]\n\nCommands:\n";
    for (const CommandUsage& command : all_commands())
        help += fmt::format("  {:<12}{}", command.name, wrapped(command.summary, 14));
    return help + fmt::format(
                      "\nOptions:\n  -h, --help  Show this, or after a command its options and examples\n"
                      "  --version   Print the version\n\n{}\n{}\nExample:\n  gsplay run 5\n",
                      wrapped(what_a_scene_is), wrapped(what_exit_codes_mean));
}

std::string command_help(const CommandUsage& command) {
    std::string help = fmt::format("{}.\n\nUsage: {}\n", command.summary, synopsis(command));
    if (command.arguments.find("SCENE") != std::string_view::npos) help += '\n' + wrapped(what_a_scene_is);
    if (!command.options.empty()) help += "\nOptions:\n";
    for (const OptionUsage& option : command.options)
        help += fmt::format("  {:<26}{}", option_label(option), wrapped(option_help(option), 28));
    help += command.examples.size() > 1 ? "\nExamples:\n" : "\nExample:\n";
    for (const ExampleUsage& example : command.examples)
        help += fmt::format("  {}\n      {}", example_line(command, example), wrapped(example.purpose, 6));
    return help;
}

/// In roff, with the man macros.
Exit commands::manual(const Options& /*options*/) {
    std::string page = fmt::format(
        ".TH GSPLAY 1 \"\" \"gsplay {}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n"
        "gsplay \\- a geometry shader playground for OpenGL and Vulkan\n"
        ".SH SYNOPSIS\n.B gsplay\n.I COMMAND\n[ARGUMENTS] [OPTIONS]\n.br\n.B gsplay\n\\-\\-help | "
        "\\-\\-version\n"
        ".SH DESCRIPTION\n{}\n.PP\n{}\n.SH COMMANDS\n",
        version(), roff_text(what_gsplay_is), roff_text(what_a_scene_is));
    for (const CommandUsage& command : all_commands()) {
        page += fmt::format(".SS {}\n{}.\n", roff_text(synopsis(command)), roff_text(command.summary));
        for (const OptionUsage& option : command.options)
            page += fmt::format(".TP\n.B {}\n{}.\n", roff_text(option_label(option)),
                                roff_text(option_help(option)));
        for (const ExampleUsage& example : command.examples)
            page += fmt::format(".TP\n.I {}\n{}\n", roff_text(example_line(command, example)),
                                roff_text(example.purpose));
    }
    fmt::print(
        "{}.SH EXIT STATUS\n{}\n.SH FILES\n.TP\n.I PREFIX/share/gsplay\n"
        "The examples, their shaders, and the JSON Schema of scene files.\n"
        ".TP\n.I PREFIX/share/gsplay/docs\nThe full manual.\n",
        page, roff_text(what_exit_codes_mean));
    return Exit::yes;
}

}  // namespace gsplay
