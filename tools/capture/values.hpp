#pragma once

#include <stdexcept>

#include "capture/frame.hpp"
#include "common/scene/file/value.hpp"

/// Recorded things as a scene's values.
namespace gsplay::capture {

using scene::Value;

/// Thrown for a step that a scene has no words for. Its text follows "uses".
struct Unwritable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

Value flag(bool on);
Value whole(std::int64_t number);
/// With the fewest digits that give the float back.
Value real(float number);
Value word(std::string_view text);
/// A scene's word for one of OpenGL's choices. Throws `Unwritable`, which names the kind of choice.
Value word_of(Enum choice, std::string_view kind);
Value box_value(const Box& box);

template <typename Items, typename Convert>
Value list_of(const Items& items, const Convert& convert) {
    Value list = scene::list_value({});
    for (const auto& item : items) list.items.push_back(convert(item));
    return list;
}

/// Equal for equal values, whatever their own keys.
std::string fingerprint(const Value& value);
/// The item that all of a list's are, or else the list.
Value one_if_alike(Value list);
/// A table that has only this key, as that key's value.
Value shortened(Value table, std::string_view key);

}  // namespace gsplay::capture
