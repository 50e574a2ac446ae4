#pragma once

#include <string>

#include "app/window/state/outlines.hpp"

/// A drawing of what goes into a draw's geometry stage and what comes out. `emitted` writes it as SVG, and
/// the lesson panel paints the same file that the lesson's page shows.
namespace gsplay::window {

inline constexpr glm::vec2 sketch_size{480, 270};
inline constexpr float sketch_dot_radius = 3;
inline constexpr float sketch_text_size = 14;

struct SketchShape {
    enum class Kind { polygon, line, dot, text };
    Kind kind = Kind::polygon;
    std::vector<glm::vec2> points{};  ///< A polygon is convex. A text has one, its middle.
    std::uint32_t fill = 0;           ///< 0xRRGGBB.
    std::uint32_t stroke = 0;
    std::string text{};

    bool operator==(const SketchShape&) const = default;
};

/// In the order of painting.
using Sketch = std::vector<SketchShape>;

/// Of the first draw that has a geometry stage, or else of the first. They were captured with their inputs.
Sketch sketch_of(const std::vector<OutlinedDraw>& draws, const Plan& plan);

std::string to_svg(const Sketch& sketch);
/// Reads only what `to_svg` writes.
Sketch from_svg(std::string_view svg);

}  // namespace gsplay::window
