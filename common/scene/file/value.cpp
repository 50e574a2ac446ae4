#include "common/scene/file/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/base/letter_case.hpp"
#include "common/base/spelling.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

std::string subject_of(const Value& value) {
    return value.key.empty() ? "this entry" : fmt::format("'{}'", value.key);
}

/// OpenGL's own spellings, where ours differ.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> opengl_words{
    {{"lequal", "less_equal"},
     {"gequal", "greater_equal"},
     {"notequal", "not_equal"},
     {"incr", "increment"},
     {"decr", "decrement"},
     {"incr_wrap", "increment_wrap"},
     {"decr_wrap", "decrement_wrap"},
     {"front_and_back", "both"},
     {"func_add", "add"},
     {"func_subtract", "subtract"},
     {"func_reverse_subtract", "reverse_subtract"}}};

/// In TOML a key belongs to the last table above it, which surprises those who add one at the end.
std::string misplacement(std::string_view key) {
    if (std::ranges::count(keys::scene, key) > 0)
        return fmt::format(" The scene's own '{}' goes above the first table.", key);
    return std::ranges::count(keys::draw, key) > 0
               ? fmt::format(" A draw's '{}' goes under its [[draw]].", key)
               : "";
}

}  // namespace

const Value* Value::find(std::string_view name) const {
    if (kind != Kind::table) return nullptr;
    for (const Value& item : items)
        if (item.key == name) return &item;
    return nullptr;
}

Value& Value::set(std::string_view name, Value value) {
    value.key = name;
    const auto found = std::ranges::find(items, name, &Value::key);
    return found == items.end() ? items.emplace_back(std::move(value)) : *found = std::move(value);
}

Location Value::where() const {
    constexpr std::size_t longest_quoted = 240;
    if (source == nullptr) return {};
    if (line < 1 || static_cast<std::size_t>(line) > source->lines.size()) return {source->file};
    return {source->file, line, std::string(source->lines[line - 1].substr(0, longest_quoted))};
}

Value number_value(double number) {
    return {.kind = Value::Kind::number, .number = number};
}

Value text_value(std::string text) {
    return {.kind = Value::Kind::text, .text = std::move(text)};
}

Value list_value(std::vector<Value> items) {
    return {.kind = Value::Kind::list, .items = std::move(items)};
}

std::string number_text(const Value& value) {
    std::string text = fmt::format("{}", value.number);
    if (value.written_as_real && text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
    return text;
}

std::string describe(const Value& value) {
    switch (value.kind) {
        case Value::Kind::boolean: return value.number != 0 ? "true" : "false";
        case Value::Kind::number: return fmt::format("the number {}", value.number);
        case Value::Kind::text: return fmt::format("the text \"{:.60}\"", value.text);
        case Value::Kind::list:
            return value.items.empty() ? "an empty list" : fmt::format("a list of {}", value.items.size());
        default: return "a table";
    }
}

void refuse_kind(const Value& value, std::string_view wanted) {
    refuse("wrong-type", value.where(),
           fmt::format("{} must be {}, not {}", subject_of(value), wanted, describe(value)));
}

const std::vector<Value>& as_table(const Value& value) {
    if (!value.is(Value::Kind::table)) refuse_kind(value, "a table");
    return value.items;
}

void check_keys(const Value& value, std::span<const std::string_view> known) {
    for (const Value& member : as_table(value))
        if (std::ranges::find(known, member.key) == known.end())
            refuse(
                "unknown-key", member.where(), fmt::format("unknown key '{}'", member.key),
                suggestion(member.key, {known.begin(), known.end()}, "keys here") + misplacement(member.key));
}

const Value& required(const Value& table, std::string_view key) {
    const Value* value = table.find(key);
    if (value == nullptr) refuse("missing-key", table.where(), fmt::format("this needs the key '{}'", key));
    return *value;
}

const std::vector<Value>& as_list(const Value& value) {
    if (!value.is(Value::Kind::list)) refuse_kind(value, "a list");
    return value.items;
}

std::span<const Value> one_or_more(const Value& value) {
    return value.is(Value::Kind::list) ? std::span(value.items) : std::span(&value, 1);
}

bool as_flag(const Value& value) {
    if (!value.is(Value::Kind::boolean)) refuse_kind(value, "true or false");
    return value.number != 0;
}

const std::string& as_text(const Value& value) {
    if (!value.is(Value::Kind::text)) refuse_kind(value, "text in quotes");
    return value.text;
}

float as_real(const Value& value) {
    if (!value.is(Value::Kind::number)) refuse_kind(value, "a number");
    if (!(std::abs(value.number) <= std::numeric_limits<float>::max()))
        refuse("bad-value", value.where(),
               fmt::format("{} must be a finite number, not {}", subject_of(value), value.number));
    return static_cast<float>(value.number);
}

float as_positive(const Value& value) {
    const float number = as_real(value);
    if (number <= 0)
        refuse("bad-value", value.where(),
               fmt::format("{} must be above 0, not {}", subject_of(value), value.number));
    return number;
}

std::int64_t as_whole(const Value& value, std::int64_t lowest, std::int64_t highest) {
    if (!value.is(Value::Kind::number)) refuse_kind(value, "a whole number");
    if (value.number != std::floor(value.number) || value.number < static_cast<double>(lowest) ||
        value.number > static_cast<double>(highest))
        refuse("bad-value", value.where(),
               fmt::format("{} must be a whole number from {} to {}, not {}", subject_of(value), lowest,
                           highest, value.number));
    return static_cast<std::int64_t>(value.number);
}

std::size_t as_count(const Value& value, std::size_t lowest, std::size_t limit) {
    if (value.is(Value::Kind::number) && value.number > static_cast<double>(limit))
        refuse("past-limit", value.where(),
               fmt::format("{} is {}, and the limit is {}", subject_of(value), value.number, limit));
    return as_whole(value, static_cast<std::int64_t>(lowest), static_cast<std::int64_t>(limit));
}

std::vector<float> as_reals(const Value& value, std::size_t fewest, std::size_t most) {
    if (!value.is(Value::Kind::list) || value.items.size() < fewest || value.items.size() > most)
        refuse_kind(value, fewest == most ? fmt::format("a list of {} numbers", most)
                                          : fmt::format("a list of {} to {} numbers", fewest, most));
    std::vector<float> numbers(value.items.size());
    std::ranges::transform(value.items, numbers.begin(), as_real);
    return numbers;
}

glm::vec3 as_vec3(const Value& value) {
    const std::vector<float> numbers = as_reals(value, 3, 3);
    return {numbers[0], numbers[1], numbers[2]};
}

std::size_t as_word(const Value& value, std::span<const std::string_view> words) {
    if (!value.is(Value::Kind::text))
        refuse_kind(value, fmt::format("one of \"{}\"", fmt::join(words, "\", \"")));
    std::string word = lower_case(value.text);
    std::ranges::replace(word, '-', '_');
    if (word.starts_with("gl_")) word.erase(0, 3);
    for (const auto& [theirs, ours] : opengl_words)
        if (word == theirs) word = ours;
    const auto found = std::ranges::find(words, word);
    if (found == words.end())
        refuse("bad-value", value.where(), fmt::format("{} cannot be \"{}\"", subject_of(value), value.text),
               suggestion(word, {words.begin(), words.end()}, "choices"));
    return found - words.begin();
}

}  // namespace gsplay::scene
