#pragma once

#include <algorithm>

#include "common/plan/state.hpp"

namespace gsplay {

/// The part of a box that lies in another. Where there is none it is empty, and still lies in `bounds`.
constexpr Box clipped(const Box& box, const Box& bounds) {
    const auto x = [&](std::int64_t at) {
        return static_cast<int>(std::clamp<std::int64_t>(at, bounds.x, bounds.x + bounds.width));
    };
    const auto y = [&](std::int64_t at) {
        return static_cast<int>(std::clamp<std::int64_t>(at, bounds.y, bounds.y + bounds.height));
    };
    return {x(box.x), y(box.y), x(std::int64_t{box.x} + box.width) - x(box.x),
            y(std::int64_t{box.y} + box.height) - y(box.y)};
}

/// The length of the list of viewports, without the repeats of the last one.
inline std::size_t distinct_viewports(const DrawState& state) {
    std::size_t count = std::max<std::size_t>(state.viewports.size(), 1);
    while (count > 1 && state.viewports[count - 1] == state.viewports[count - 2]) --count;
    return count;
}

}  // namespace gsplay
