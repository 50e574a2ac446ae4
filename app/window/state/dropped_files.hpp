#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/plan/plan.hpp"

namespace gsplay::window {

/// The files of one drop on the window, by what they are for. Of several models or images, the last counts.
struct SortedDrop {
    std::vector<std::string> scene_files{};
    std::optional<std::filesystem::path> model{};
    std::optional<std::filesystem::path> image{};
};

/// Leaves out the .mtl and .bin files that come with a model.
SortedDrop sort_dropped(const std::vector<std::filesystem::path>& files);

/// The first sampler that takes a plain picture from a file.
std::optional<std::string> picture_sampler(const Plan& plan);

}  // namespace gsplay::window
