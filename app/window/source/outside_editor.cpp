#include "app/window/source/outside_editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "app/system/desktop.hpp"
#include "common/base/diagnostic.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/system.hpp"
#include "common/base/text.hpp"

namespace gsplay::window {
namespace {

using Command = std::vector<std::string>;

/// Quotes keep a word with spaces together. A backslash is no escape, since paths on Windows have them.
Command words_of_command(std::string_view text) {
    std::error_code missing;
    if (std::filesystem::is_regular_file(text, missing)) return {std::string(text)};
    Command words(1);
    char quote = 0;
    for (const char letter : text) {
        if (quote == 0 && (letter == '"' || letter == '\''))
            quote = letter;
        else if (letter == quote)
            quote = 0;
        else if (quote == 0 && (letter == ' ' || letter == '\t'))
            words.emplace_back();
        else
            words.back() += letter;
    }
    std::erase(words, "");
    return words;
}

std::string editor_name(const Command& editor) {
    return lower_case(std::filesystem::path(editor.front()).stem().string());
}

bool needs_terminal(const Command& editor) {
    return is_among(editor_name(editor), "vi vim nvim nano pico micro joe mcedit kak hx helix editor") ||
           std::ranges::count(editor, "-nw") > 0;
}

Command at_line(Command editor, const std::string& file, int line) {
    const std::string name = editor_name(editor);
    const auto with = [&editor](std::initializer_list<std::string> more) {
        editor.insert(editor.end(), more);
        return std::move(editor);
    };
    if (is_among(name, "code code-insiders code-oss codium cursor"))
        return with({"--goto", fmt::format("{}:{}", file, line)});
    if (is_among(name, "subl sublime_text zed zeditor hx helix"))
        return with({fmt::format("{}:{}", file, line)});
    if (is_among(name, "kate kwrite geany clion idea")) return with({"--line", std::to_string(line), file});
    if (name == "notepad++") return with({fmt::format("-n{}", line), file});
    if (needs_terminal(editor) || is_among(name, "gvim emacs emacsclient gedit gnome-text-editor pluma xed"))
        return with({fmt::format("+{}", line), file});
    return with({file});
}

}  // namespace

std::vector<Command> editor_commands(std::string_view editor, const std::filesystem::path& file, int line) {
    // An absolute path cannot be taken for an option.
    const std::string name = system::whole_path(file).string();
    std::vector<Command> commands;
    const Command chosen = words_of_command(editor);
    if (chosen.empty()) {
        for (const std::string_view usual :
             split("code codium subl zed kate gnome-text-editor gedit geany notepad++", " "))
            commands.push_back(at_line({std::string(usual)}, name, line));
        return commands;
    }
    const Command command = at_line(chosen, name, line);
    if (needs_terminal(chosen))
        commands = {
            {"x-terminal-emulator", "-e"}, {"gnome-terminal", "--"}, {"konsole", "-e"}, {"xterm", "-e"}};
    commands.emplace_back();  // Windows opens a console by itself.
    for (Command& each : commands) each.insert(each.end(), command.begin(), command.end());
    return commands;
}

std::string open_in_editor(const std::filesystem::path& file, int line) {
    std::string_view editor;
    for (const char* variable : {"EDITOR", "VISUAL"})
        if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') editor = value;
    for (const Command& command : editor_commands(editor, file, line))
        if (system::start_detached(command))
            return editor_name(editor.empty() ? command : words_of_command(editor));
    if (editor.empty() && system::open_with_default(system::whole_path(file))) return "the desktop's editor";
    throw MachineError(fmt::format("{} did not start. Name your editor in the variable VISUAL.",
                                   editor.empty() ? "An editor" : editor));
}

}  // namespace gsplay::window
