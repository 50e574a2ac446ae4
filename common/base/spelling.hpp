#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gsplay {

/// Whether one could be a slip for the other.
bool is_near(std::string_view typed, std::string_view known);

template <typename List>
std::vector<std::string_view> names_of(const List& things) {
    std::vector<std::string_view> names;
    names.reserve(things.size());
    for (const auto& thing : things) names.emplace_back(thing.name);
    return names;
}

/// A remedy for a name that is not among `known`: the nearest of them, or else a list of them, which it calls
/// `plural`.
std::string suggestion(std::string_view name, const std::vector<std::string_view>& known,
                       std::string_view plural);

}  // namespace gsplay
