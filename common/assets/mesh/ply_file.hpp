#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/base/diagnostic.hpp"

/// A PLY file as the tables that it is, with no meaning given to them.
namespace gsplay {

struct PlyProperty {
    std::string name{};     ///< In lower case, as is an element's.
    double full_scale = 1;  ///< What stands for 1 in a colour of this type.
    std::vector<double> values{};
    std::vector<std::size_t> list_ends{};  ///< In `values`, for each row. Empty where it is no list.

    [[nodiscard]] std::span<const double> row(std::size_t index) const;
};

struct PlyElement {
    std::string name{};
    std::size_t rows = 0;
    std::vector<PlyProperty> properties{};
};

struct PlyFile {
    std::vector<PlyElement> elements{};
    std::vector<std::string> pictures{};  ///< From "comment TextureFile" lines.
};

/// Throws `Refusal`.
PlyFile parse_ply(std::string_view bytes, const std::filesystem::path& file);

}  // namespace gsplay
