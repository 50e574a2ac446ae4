#include "common/assets/mesh/obj_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "common/base/diagnostic.hpp"

namespace gsplay {
namespace {

bool is_obj_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/// Takes the next word off the front of a line. Empty at its end, and at a comment.
std::string_view take_obj_word(std::string_view& line) {
    const auto start = std::ranges::find_if_not(line, is_obj_blank);
    const auto end = std::find_if(start, line.end(), [](char c) { return is_obj_blank(c) || c == '#'; });
    line = {end, line.end()};
    return {start, end};
}

struct ObjLine {
    int number = 0;
    std::string_view text{};
};

/// What the corners of faces point into.
struct ObjList {
    std::string_view keyword;
    std::string_view plural;
    std::int64_t size = 0;
    std::int64_t highest_index = 0;
    ObjLine highest_at{};
};

class ObjChecker {
public:
    explicit ObjChecker(const std::filesystem::path& file) : file_(file) {}

    void add(const ObjLine& line) {
        std::string_view rest = line.text;
        const std::string_view keyword = take_obj_word(rest);
        text_ += keyword;
        if (const auto list = std::ranges::find(lists_, keyword, &ObjList::keyword); list != lists_.end())
            add_numbers(rest, *list, line);
        else if (keyword == "f" || keyword == "l" || keyword == "p")
            add_corners(rest, line);
        else
            text_ += rest;
        text_ += '\n';
    }

    /// Faces may stand before their vertices, and some exporters point into a list that they leave out.
    std::string finish() {
        for (const ObjList& list : lists_)
            if (list.highest_index > list.size && (list.size > 0 || list.keyword == "v"))
                refuse_index(list.highest_index, list, list.highest_at);
        return std::move(text_);
    }

private:
    void add_numbers(std::string_view rest, ObjList& list, const ObjLine& line) {
        constexpr int position_and_color = 6;
        int count = 0;
        for (std::string_view word; count < position_and_color && !(word = take_obj_word(rest)).empty();
             ++count) {
            const std::size_t sign = word[0] == '-' || word[0] == '+' ? 1 : 0;
            text_ += ' ';
            text_ += word.substr(0, sign);
            if (word.substr(sign).starts_with('.')) text_ += '0';
            text_ += word.substr(sign);
        }
        ++list.size;
        if (list.keyword == "vt" && count == 1) text_ += " 0";
        if (list.keyword != "vt" && !text_.ends_with('\\') && (count < 3 || count == 5))
            refuse_line(line, fmt::format("'{}' takes 3 numbers, and this one has {}", list.keyword, count));
    }

    void add_corners(std::string_view rest, const ObjLine& line) {
        for (std::string_view corner; !(corner = take_obj_word(rest)).empty();) {
            text_ += ' ';
            text_ += corner;
            for (ObjList& list : lists_) {
                std::int64_t index = 0;
                corner.remove_prefix(
                    std::from_chars(corner.data(), corner.data() + corner.size(), index).ptr - corner.data());
                if (index < -list.size && list.size > 0) refuse_index(index, list, line);
                if (index > list.highest_index) {
                    list.highest_index = index;
                    list.highest_at = line;
                }
                if (!corner.starts_with('/')) break;
                corner.remove_prefix(1);
            }
        }
    }

    [[noreturn]] void refuse_index(std::int64_t index, const ObjList& list, const ObjLine& line) const {
        refuse_line(line, fmt::format("the index {} is out of range: there are {} {}", index, list.size,
                                      list.plural));
    }

    [[noreturn]] void refuse_line(const ObjLine& line, std::string cause) const {
        refuse("bad-model", {file_, line.number, std::string(line.text.substr(0, 240))}, std::move(cause));
    }

    const std::filesystem::path& file_;
    std::array<ObjList, 3> lists_{{{"v", "vertices"}, {"vt", "texture coordinates"}, {"vn", "normals"}}};
    std::string text_;
};

}  // namespace

std::string checked_obj(std::string_view bytes, const std::filesystem::path& file) {
    ObjChecker checker(file);
    for (int number = 1; !bytes.empty(); ++number) {
        const std::string_view line(
            bytes.begin(), std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; }));
        checker.add({number, line});
        bytes.remove_prefix(line.size());
        bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : bytes.empty() ? 0 : 1);
    }
    return checker.finish();
}

}  // namespace gsplay
