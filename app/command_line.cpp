#include "app/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <span>

#include "app/commands/usage.hpp"
#include "app/options/scenes.hpp"
#include "common/base/letter_case.hpp"

namespace gsplay {
namespace {

[[noreturn]] void refuse_usage(const CommandUsage& command, std::string cause) {
    refuse("bad-usage", {}, std::move(cause),
           fmt::format("Usage: {}. `gsplay {} --help` says more.", synopsis(command), command.name));
}

const CommandUsage& command_named(std::string_view name) {
    const std::vector<CommandUsage>& commands = all_commands();
    const auto found = std::ranges::find(commands, name, &CommandUsage::name);
    if (found != commands.end()) return *found;
    std::vector<std::string_view> names;
    names.reserve(commands.size());
    for (const CommandUsage& command : commands) names.push_back(command.name);
    refuse("bad-usage", {},
           name.starts_with('-') ? fmt::format("the command comes first, before '{}'", name)
                                 : fmt::format("there is no command '{}'", name),
           fmt::format("The commands are {}. `gsplay --help` says what they do.", fmt::join(names, ", ")));
}

void take_value(const CommandUsage& command, const OptionUsage& option, const std::string& value,
                Options& options) {
    try {
        const std::vector<std::string> choices = option.choices();
        if (choices.empty()) return option.take(options, value);
        std::string word = lower_case(value);
        std::ranges::replace(word, '_', '-');
        if (std::ranges::find(choices, word) == choices.end())
            throw std::invalid_argument(fmt::format("one of {}", fmt::join(choices, ", ")));
        option.take(options, word);
    } catch (const std::invalid_argument& expected) {
        refuse_usage(command, fmt::format("--{} takes {}, not '{}'", option.name, expected.what(), value));
    }
}

void add_option(CLI::App& parser, const CommandUsage& command, const OptionUsage& option, Options& options) {
    std::string names = fmt::format("--{}", option.name);
    if (option.letter != 0) names += fmt::format(",-{}", option.letter);
    if (option.value.empty()) {
        parser.add_flag_callback(names, [&] { option.take(options, ""); });
        return;
    }
    const CLI::callback_t take_all = [&](const CLI::results_t& values) {
        for (const std::string& value : values) take_value(command, option, value, options);
        return true;
    };
    CLI::Option* added = parser.add_option(names, take_all)->type_name(option.value)->take_all();
    added->required(option.required);
    if (option.takes_several) added->expected(1, -1)->allow_extra_args();
    if (option.name == "without") added->delimiter(',');
}

void check_argument_count(const CommandUsage& command, const std::vector<std::string>& arguments) {
    const std::string_view wanted = command.arguments;
    if (command.runs_a_program()) {
        if (arguments.empty()) refuse_usage(command, fmt::format("{} needs a program to run", command.name));
        return;
    }
    const std::size_t words = wanted.empty() ? 0 : std::ranges::count(wanted, ' ') + 1;
    if (arguments.size() < words && !wanted.starts_with('['))
        refuse_usage(command, fmt::format("{} needs {}", command.name, wanted));
    // One SCENE may be several shader files.
    if (arguments.size() > words && wanted.find("SCENE") == std::string_view::npos)
        refuse_usage(command, fmt::format("{} did not expect '{}'", command.name, arguments[words]));
}

Exit parse_and_run(const CommandUsage& command, std::span<const std::string> words) {
    Options options;
    CLI::App parser;
    for (const OptionUsage& option : command.options) add_option(parser, command, option, options);
    const CLI::callback_t take_arguments = [&](const CLI::results_t& values) {
        options.arguments = values;
        return true;
    };
    parser.add_option("arguments", take_arguments)->expected(0, -1)->allow_extra_args()->take_all();
    // A program's arguments go to it as they are.
    const auto dashes = command.runs_a_program() ? std::ranges::find(words, "--") : words.end();
    const std::vector<std::string> passed_on(dashes == words.end() ? dashes : dashes + 1, words.end());
    words = {words.begin(), dashes};
    try {
        parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", command_help(command));
        return Exit::yes;
    } catch (const CLI::ExtrasError&) {
        refuse_usage(command, fmt::format("{} has no option {}", command.name, parser.remaining().front()));
    } catch (const CLI::ParseError& error) {
        refuse_usage(command, error.what());
    }
    options.arguments.insert(options.arguments.end(), passed_on.begin(), passed_on.end());
    check_argument_count(command, options.arguments);
    if (options.update && options.golden.empty()) refuse_usage(command, "--update needs --golden DIR");
    if (options.present && options.alpha)
        refuse_usage(command, "--alpha cannot go with --present: a window is opaque");
    options.scene.include_folders.push_back(data_folder() / "shaders" / "lib");
    return command.run(options);
}

}  // namespace

Exit run_command(const std::vector<std::string>& words) {
    if (words.empty()) refuse("bad-usage", {}, "name a command", "\n" + overview_help());
    const std::string& first = words.front();
    if (first == "--version" || first == "-V")
        fmt::print("gsplay {}\n", version());
    else if (first == "--help" || first == "-h" || first == "help")
        fmt::print("{}", words.size() > 1 ? command_help(command_named(words[1])) : overview_help());
    else
        return parse_and_run(command_named(first), std::span(words).subspan(1));
    return Exit::yes;
}

}  // namespace gsplay
