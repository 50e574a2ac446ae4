#include "tools/capture/folder.hpp"

#include <fmt/core.h>

#include <cctype>

#include "common/base/letter_case.hpp"

namespace gsplay::capture {

std::string Names::unique(std::string_view label, std::string_view fallback) {
    constexpr std::size_t longest = 48;
    std::string stem;
    for (const char letter : label.substr(0, longest))
        if (static_cast<unsigned char>(letter) < 0x80 && std::isalnum(letter) != 0)
            stem += letter;
        else if (!stem.empty() && stem.back() != '_')
            stem += '_';
    if (stem.ends_with('_')) stem.pop_back();
    if (stem.empty()) stem = fallback;

    std::string name = stem;
    int& repeats = repeats_[lower_case(stem)];
    while (!taken_.insert(lower_case(name)).second) name = fmt::format("{}_{}", stem, ++repeats + 1);
    return name;
}

std::string Folder::add(std::string_view subfolder, std::string_view label, std::string_view fallback,
                        std::string_view ending, std::string bytes) {
    const std::size_t hash = std::hash<std::string>()(bytes);
    for (auto [at, end] = paths_by_hash_.equal_range(hash); at != end; ++at)
        if (at->second.ends_with(ending) && contents.at(at->second) == bytes) return at->second;
    Names& names = names_[fmt::format("{}{}", subfolder, ending)];
    std::string path = fmt::format("{}/{}{}", subfolder, names.unique(label, fallback), ending);
    contents[path] = std::move(bytes);
    paths_by_hash_.emplace(hash, path);
    return path;
}

}  // namespace gsplay::capture
