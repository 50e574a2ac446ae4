#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/plan/frame.hpp"

namespace gsplay::window {

struct ValueRange {
    double least = 0;
    double most = 1;
    bool operator==(const ValueRange&) const = default;
};

/// The range in a declaration's trailing comment, as in `uniform float span;  // 0..0.5`.
std::optional<ValueRange> commented_range(std::string_view declaration);
/// A round range with room on both sides of a value.
ValueRange range_around(double value);

struct UniformControl {
    std::string name;
    ValueType type{};
    std::size_t offset = 0;  ///< In `Frame::words`, for the first draw that has it.
    Origin origin = Origin::unset;
    std::optional<ValueRange> range{};
    bool color = false;
    bool varies = false;  ///< The scene gives it different values in different draws.
    std::string declaration{};

    [[nodiscard]] std::vector<double> value_in(const Frame& frame) const;
    /// The comment's, or for one number a guess from the scene's own value. With none there is no slider.
    [[nodiscard]] std::optional<ValueRange> slider_range(std::span<const double> given) const;
};

/// One for each name that the plan's shaders declare, in order of appearance.
std::vector<UniformControl> uniform_controls(const Plan& plan);

using UniformValues = std::map<std::string, std::vector<double>>;

/// A `[uniforms]` table with the values that were changed, and the others that one table can hold.
std::string as_scene_text(const std::vector<UniformControl>& controls, const Frame& frame,
                          const UniformValues& changed);
/// `--set` options, quoted for a shell, for the values that are not the scene's. With none, for all.
std::string as_set_options(const std::vector<UniformControl>& controls, const Frame& frame,
                           const UniformValues& changed);

}  // namespace gsplay::window
