#pragma once

#include <glm/vec3.hpp>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/diagnostic.hpp"

namespace gsplay::scene {

/// The text that values were read from. With no lines, its values stand for the whole file.
struct SourceText {
    std::filesystem::path file{};
    std::string text{};
    std::vector<std::string_view> lines{};
};

/// A TOML value that knows where it was written.
struct Value {
    enum class Kind { boolean, number, text, list, table };
    Kind kind = Kind::table;
    int line = 0;
    double number = 0;             ///< 0 or 1 for a boolean.
    bool written_as_real = false;  ///< 2.0 and not 2, which matters in a macro.
    std::string text{};
    std::vector<Value> items{};          ///< Of a list, or of a table in the order written.
    std::string key{};                   ///< In its table.
    const SourceText* source = nullptr;  ///< Null for the command line.

    [[nodiscard]] bool is(Kind other) const { return kind == other; }
    [[nodiscard]] bool is_false() const { return kind == Kind::boolean && number == 0; }
    [[nodiscard]] bool is_expression() const { return kind == Kind::text && text.starts_with('@'); }
    /// Null where a table lacks the key.
    [[nodiscard]] const Value* find(std::string_view name) const;
    /// Adds a member to a table, or replaces the one that has the key.
    Value& set(std::string_view name, Value value);
    [[nodiscard]] Location where() const;
};

Value number_value(double number);
Value text_value(std::string text);
Value list_value(std::vector<Value> items);

/// The shortest digits that give the number back, with a point where it was written with one.
std::string number_text(const Value& value);
/// A value for a message: `the text "red"`, "a list of 3".
std::string describe(const Value& value);

// Each of these throws `Refusal` for a value of another kind.

[[noreturn]] void refuse_kind(const Value& value, std::string_view wanted);
/// The members of a table whose keys are the user's own names.
const std::vector<Value>& as_table(const Value& value);
/// Checks that `value` is a table with no keys but `known`.
void check_keys(const Value& value, std::span<const std::string_view> known);
const Value& required(const Value& table, std::string_view key);
const std::vector<Value>& as_list(const Value& value);
/// A list's items, or else the value alone.
std::span<const Value> one_or_more(const Value& value);
bool as_flag(const Value& value);
const std::string& as_text(const Value& value);
/// A finite number that a float holds.
float as_real(const Value& value);
float as_positive(const Value& value);
std::int64_t as_whole(const Value& value, std::int64_t lowest, std::int64_t highest);
/// A whole number from `lowest` to one of our limits.
std::size_t as_count(const Value& value, std::size_t lowest, std::size_t limit);
std::vector<float> as_reals(const Value& value, std::size_t fewest, std::size_t most);
glm::vec3 as_vec3(const Value& value);
/// The place of a word in `words`. Letter case, a leading GL_ and hyphens for underscores make no difference.
std::size_t as_word(const Value& value, std::span<const std::string_view> words);

/// `words` lists the enumerators in order.
template <typename Enum>
Enum as_enum(const Value& value, std::span<const std::string_view> words) {
    return static_cast<Enum>(as_word(value, words));
}

/// Sets `field` to what `convert` makes of a table's member, where it has one.
template <typename Field, typename Convert>
void read_key(const Value& table, std::string_view key, Field& field, Convert convert) {
    if (const Value* value = table.find(key)) field = convert(*value);
}

}  // namespace gsplay::scene
