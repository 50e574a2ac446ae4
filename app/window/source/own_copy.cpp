#include "app/window/source/own_copy.hpp"

#include <algorithm>
#include <map>

#include "common/shader/includes.hpp"

namespace gsplay::window {

std::optional<std::filesystem::path> carry_into_copy(const SourceFile& shader, FolderContents& copy) {
    const std::string old_text = editable_text(shader.saved());
    const std::vector<std::string_view> old_lines = lines_of(old_text);
    for (auto& [place, bytes] : copy) {
        // A name that was taken has a number in front.
        if (!place.filename().native().ends_with(shader.path().filename().native())) continue;
        const std::string copied_text = editable_text(bytes);
        std::map<std::string_view, std::string_view> includes;
        const auto is_copy_of = [&includes](std::string_view copied, std::string_view line) {
            if (copied == line) return true;
            includes.emplace(line, copied);
            return !possible_includes(line).empty();
        };
        if (!std::ranges::equal(lines_of(copied_text), old_lines, is_copy_of)) continue;

        std::string text;
        for (const std::string_view line : shader.lines()) {
            const auto changed = includes.find(line);
            (text += changed != includes.end() ? changed->second : line) += '\n';
        }
        text.pop_back();
        bytes = saved_bytes(text, bytes);
        return place;
    }
    return std::nullopt;
}

}  // namespace gsplay::window
