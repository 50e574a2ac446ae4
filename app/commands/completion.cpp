#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands/commands.hpp"
#include "app/commands/usage.hpp"

namespace gsplay::commands {
namespace {

/// A shell command that prints the examples' names without their numbers.
constexpr std::string_view list_example_names =
    "gsplay list 2>/dev/null | sed -n 's/^[0-9]*-\\([^ ]*\\).*/\\1/p'";

bool takes_scenes(const CommandUsage& command) {
    return command.arguments.find("SCENE") != std::string_view::npos;
}

std::vector<std::string> argument_choices(const CommandUsage& command) {
    return OptionUsage{"", 0, std::string(command.arguments)}.choices();
}

/// For the inside of double quotes, and of zsh's square brackets.
std::string shell_description(std::string_view text) {
    std::string plain(text);
    std::erase_if(plain, [](char letter) {
        return std::string_view("\"\\$`[]").find(letter) != std::string_view::npos;
    });
    return plain;
}

std::string bash_case(const CommandUsage& command) {
    std::string values;
    std::string names = "--help";
    for (const OptionUsage& option : command.options) {
        names += fmt::format(" --{}", option.name);
        if (option.value.empty()) continue;
        const std::string letter = option.letter != 0 ? fmt::format("|-{}", option.letter) : "";
        const std::string words =
            option.value == "SCENE" ? "SCENE" : fmt::format("{}", fmt::join(option.choices(), " "));
        values += fmt::format("            --{}{}) words=\"{}\" ;;\n", option.name, letter, words);
    }
    const std::string arguments =
        takes_scenes(command) ? "SCENE" : fmt::format("{}", fmt::join(argument_choices(command), " "));
    return fmt::format(
        "    {})\n        case $previous in\n{}"
        "            *) if [[ $current == -* ]]; then words=\"{}\"; else words=\"{}\"; fi ;;\n"
        "        esac ;;\n",
        command.name, values, names, arguments);
}

std::string bash_completion() {
    std::string names;
    std::string cases;
    for (const CommandUsage& command : all_commands()) {
        names += fmt::format("{} ", command.name);
        cases += bash_case(command);
    }
    return fmt::format(R"(_gsplay() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
    ((COMP_CWORD == 1)) && words="{}--help --version"
    ((COMP_CWORD > 1)) && case ${{COMP_WORDS[1]}} in
{}    esac
    if [[ $words == SCENE ]]; then
        compopt -o filenames 2>/dev/null
        words=$({})
        mapfile -t COMPREPLY < <(compgen -f -W "$words" -- "$current")
    else
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    fi
}}

complete -o default -F _gsplay gsplay
)",
                       names, cases, list_example_names);
}

std::string zsh_action(const std::vector<std::string>& choices, bool scenes) {
    if (scenes) return "_gsplay_scenes";
    return choices.empty() ? "_files" : fmt::format("({})", fmt::join(choices, " "));
}

std::string zsh_case(const CommandUsage& command) {
    std::string text = fmt::format("    {}) _arguments '--help[Show options and examples]'", command.name);
    for (const OptionUsage& option : command.options) {
        std::string rest = fmt::format("[{}]", shell_description(option.help));
        if (!option.value.empty()) rest += ":value:" + zsh_action(option.choices(), option.value == "SCENE");
        text += fmt::format(" \\\n        \"*--{}{}\"", option.name, rest);
        if (option.letter != 0) text += fmt::format(" \\\n        \"*-{}{}\"", option.letter, rest);
    }
    if (!command.arguments.empty())
        text += fmt::format(" \\\n        '*:argument:{}'",
                            zsh_action(argument_choices(command), takes_scenes(command)));
    return text + " ;;\n";
}

std::string zsh_completion() {
    std::string names;
    std::string cases;
    for (const CommandUsage& command : all_commands()) {
        names += fmt::format("        \"{}:{}\"\n", command.name, shell_description(command.summary));
        cases += zsh_case(command);
    }
    return fmt::format(R"(#compdef gsplay

_gsplay_scenes() {{
    compadd -- $({})
    _files
}}

if ((CURRENT == 2)); then
    local -a names=(
{}    )
    _describe command names
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       list_example_names, names, cases);
}

std::string fish_completion() {
    std::string script = fmt::format("function __gsplay_examples\n    {}\nend\n\n", list_example_names);
    for (const CommandUsage& command : all_commands()) {
        script += fmt::format("complete -c gsplay -n __fish_use_subcommand -f -a {} -d \"{}\"\n",
                              command.name, shell_description(command.summary));
        const std::string within =
            fmt::format("complete -c gsplay -n '__fish_seen_subcommand_from {}'", command.name);
        if (takes_scenes(command)) script += within + " -a '(__gsplay_examples)'\n";
        if (const auto choices = argument_choices(command); !choices.empty())
            script += fmt::format("{} -f -a '{}'\n", within, fmt::join(choices, " "));
        for (const OptionUsage& option : command.options) {
            script += fmt::format("{} -l {}", within, option.name);
            if (option.letter != 0) script += fmt::format(" -s {}", option.letter);
            if (!option.value.empty()) script += " -r";
            if (const auto choices = option.choices(); !choices.empty())
                script += fmt::format(" -f -a '{}'", fmt::join(choices, " "));
            script += fmt::format(" -d \"{}\"\n", shell_description(option.help));
        }
    }
    return script;
}

}  // namespace

Exit completion(const Options& options) {
    const std::string& shell = options.arguments.at(0);
    if (shell != "bash" && shell != "zsh" && shell != "fish")
        refuse("bad-usage", {}, fmt::format("completion takes bash, zsh or fish, not '{}'", shell));
    fmt::print("{}", shell == "bash"  ? bash_completion()
                     : shell == "zsh" ? zsh_completion()
                                      : fish_completion());
    return Exit::yes;
}

}  // namespace gsplay::commands
