#pragma once

#include <string_view>

#include "common/shader/program.hpp"

/// Changed copies of a program's text. They are GLSL, so the same change serves both APIs.
namespace gsplay::inspection {

/// The program without its stages after `last`, capturing nothing.
ProgramSource up_to(const ProgramSource& source, Stage last);

/// Whether a stage has text to change, which a ported `.spv` file has not.
bool has_text(const ProgramSource& source, Stage stage);

/// Whether a name stands in a stage's text, outside comments.
bool mentions(const ProgramSource& source, Stage stage, std::string_view name);

/// A geometry stage that only counts. Each invocation emits one primitive, whose `gl_Position` holds the
/// primitives that it would have made, the strips too short to draw, the vertices that it asked to emit, and
/// 1. The layout and outputs are as they were, so it fits the device's limits whenever the original does.
ProgramSource counting_emits(const ProgramSource& source, const GeometryLayout& layout);

/// The program up to a stage whose `gl_Position` starts as zero, since OpenGL may refuse to record one that
/// is never written. A geometry stage can be made to run only where `gl_PrimitiveIDIn` is `only_primitive`.
ProgramSource recordable(const ProgramSource& source, Stage stage,
                         std::optional<std::uint64_t> only_primitive = {});

/// The program with a fragment stage that writes white.
ProgramSource shading_white(const ProgramSource& source);

}  // namespace gsplay::inspection
