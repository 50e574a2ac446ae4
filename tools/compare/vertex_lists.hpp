#pragma once

#include "common/image/difference.hpp"
#include "tools/compare/vertices.hpp"

namespace gsplay {

/// The same variable in OpenGL's list and in Vulkan's.
struct ColumnPair {
    Column gl;
    Column vk;
    bool upturned = false;  ///< Vulkan's second component is 1 minus OpenGL's.
    ClipSpace space{};      ///< Of a varying that holds a position, as for a shadow map.
};

/// A value that differs by more than rounding.
struct Mismatch {
    std::size_t vertex = 0;  ///< In OpenGL's list.
    std::string varying{};
    Scalar scalar = Scalar::real;
    std::vector<double> gl{};
    std::vector<double> vk{};
    std::vector<double> expected{};  ///< What Vulkan's should be, where that is not OpenGL's.
    bool reversed = false;           ///< The triangle has the right corners, in the opposite order.
};

struct ListComparison {
    std::size_t differing = 0;  ///< Vertices, among those that both lists have.
    std::size_t beyond_rounding = 0;
    std::optional<Mismatch> first{};
};

/// What the output of one stage may differ by before it is blamed.
inline constexpr double stage_rounding = 1e-5;

struct ListRules {
    ClipSpace space{};  ///< Of Vulkan's `gl_Position`.
    /// As a share of a vector's largest component. A position never gets more than `float_rounding`.
    double rounding = stage_rounding;
    bool either_winding = false;  ///< A triangle's corners may come in the opposite order.
};

/// A triangle may start at any corner, since the APIs take strips apart in different ways.
ListComparison compare_lists(const Primitives& gl, const Primitives& vk, const std::vector<ColumnPair>& pairs,
                             const ListRules& rules);

/// "tint is (1, 0, 0) on OpenGL and (0, 0, 1) on Vulkan".
std::string text_of(const Mismatch& mismatch);

}  // namespace gsplay
