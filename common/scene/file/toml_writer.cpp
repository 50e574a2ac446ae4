#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/scene/file/document.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

constexpr std::size_t written_line_width = 110;

std::string toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        const bool is_control = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
        quoted += letter == '\n' ? "\\n"
                  : is_control   ? fmt::format("\\u{:04x}", static_cast<int>(letter))
                                 : std::string(1, letter);
    }
    return quoted + '"';
}

std::string toml_key(const std::string& key) {
    constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return !key.empty() && key.find_first_not_of(bare) == std::string::npos ? key : toml_string(key);
}

std::string on_one_line(const Value& value) {
    if (value.is(Value::Kind::boolean)) return value.number != 0 ? "true" : "false";
    if (value.is(Value::Kind::text)) return toml_string(value.text);
    if (value.is(Value::Kind::number))
        return value.number == 0 && std::signbit(value.number) ? "-0.0" : number_text(value);
    const bool is_table = value.is(Value::Kind::table);
    std::vector<std::string> parts;
    parts.reserve(value.items.size());
    for (const Value& item : value.items)
        parts.push_back((is_table ? toml_key(item.key) + " = " : "") + on_one_line(item));
    return is_table ? fmt::format("{{ {} }}", fmt::join(parts, ", "))
                    : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string on_several_lines(const Value& list) {
    std::string text = "[";
    std::size_t column = written_line_width;
    for (const Value& item : list.items) {
        const std::string part = " " + on_one_line(item) + ",";
        if (column + part.size() > written_line_width) {
            text += "\n ";
            column = 1;
        }
        text += part;
        column += part.size();
    }
    return text + "\n]";
}

std::string_view comment_in(std::string_view line) {
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (quote == 0 && line[at] == '#') return line.substr(at);
        if (quote == '"' && line[at] == '\\')
            ++at;
        else if (line[at] == quote)
            quote = 0;
        else if (quote == 0 && (line[at] == '"' || line[at] == '\''))
            quote = line[at];
    }
    return {};
}

class TomlWriter {
public:
    void write_scene(const Value& root) {
        const auto is_section = [](const Value& value) {
            return value.is(Value::Kind::table) ||
                   ((value.key == "draw" || value.key == "probe") && !value.items.empty());
        };
        for (const Value& member : root.items)
            if (!is_section(member)) write_member(member, "");
        for (const Value& member : root.items) {
            if (!is_section(member)) continue;
            if (member.key == "lights" || member.key == "targets" || member.key == "buffers" ||
                member.key == "objects") {
                for (const Value& named : member.items)
                    write_sections(named, member.key + "." + toml_key(named.key));
            } else {
                write_sections(member, member.key);
            }
        }
    }

    std::string text;

private:
    void write_sections(const Value& value, const std::string& name) {
        for (const Value& table : one_or_more(value)) {
            if (!text.empty()) text += '\n';
            write_line(table,
                       value.is(Value::Kind::list) ? fmt::format("[[{}]]", name) : fmt::format("[{}]", name));
            for (const Value& member : table.items) write_member(member, "");
        }
    }

    void write_member(const Value& value, const std::string& prefix) {
        constexpr auto dotted =
            word_list("attributes", "instance_attributes", "uniforms", "textures", "initial", "vulkan");
        const std::string key = prefix + toml_key(value.key);
        if (value.is(Value::Kind::table) && !value.items.empty() &&
            std::ranges::count(dotted, value.key) > 0) {
            for (const Value& member : value.items) write_member(member, key + ".");
            return;
        }
        const std::string line = key + " = " + on_one_line(value);
        write_line(value, line.size() > written_line_width && value.is(Value::Kind::list)
                              ? key + " = " + on_several_lines(value)
                              : line);
    }

    void write_line(const Value& value, const std::string& line) {
        std::string_view beside;
        if (value.source != nullptr && value.line > 0 && commented_.insert(value.line).second) {
            const std::span<const std::string_view> lines(value.source->lines.data(), value.line);
            std::size_t first = lines.size() - 1;
            while (first > 0 && lines[first - 1].find_first_not_of(" \t") == lines[first - 1].find('#'))
                --first;
            for (std::size_t i = first; i + 1 < lines.size(); ++i)
                if (!comment_in(lines[i]).empty()) text += fmt::format("{}\n", comment_in(lines[i]));
            beside = comment_in(lines.back());
        }
        text += fmt::format("{}{}{}\n", line, beside.empty() ? "" : "  ", beside);
    }

    std::set<int> commented_;
};

}  // namespace

std::string to_toml(const Value& root) {
    TomlWriter writer;
    writer.write_scene(root);
    return std::move(writer.text);
}

}  // namespace gsplay::scene
