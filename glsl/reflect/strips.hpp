#pragma once

#include <cstdint>
#include <vector>

#include "glsl/spirv/module.hpp"

namespace gsplay::glsl {

/// What one run of a geometry shader can emit, as far as its code says.
struct Strips {
    std::uint32_t corners = 1;   ///< Of one output primitive.
    std::uint32_t vertices = 0;  ///< The most that a run emits.
    /// The lengths of the strips, where every run emits the first few of them, each whole, and no others.
    /// Empty where the lengths depend on the data. A point is a strip of its own.
    std::vector<std::uint32_t> lengths{};
    bool always_all = false;  ///< Every run emits all of `lengths`.

    /// The most primitives that a run makes.
    [[nodiscard]] std::uint32_t primitives() const;
};

/// Follows a geometry shader through its loops and calls, knowing only the integers that are constant.
Strips strips_of(const Spirv& geometry);

/// Of one output primitive.
std::uint32_t output_corners(const Spirv& geometry);

/// For `GeometryLayout::surplus_strips`.
bool may_start_surplus_strips(const Spirv& geometry);

/// False where the code shows that no run emits more than `max_vertices`.
bool may_pass_max_vertices(const Spirv& geometry);

}  // namespace gsplay::glsl
