#include "gl/surplus_strips.hpp"

#include <fmt/core.h>

#include <utility>

#include "common/plan/primitives.hpp"
#include "common/shader/insertion.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {
namespace {

constexpr const char* strips_head = R"(void gsplay_emit_into_strip();
void gsplay_end_strip();
#define EmitVertex gsplay_emit_into_strip
#define EndPrimitive gsplay_end_strip
)";

constexpr const char* strips_tail = R"(

#undef EmitVertex
#undef EndPrimitive
int gsplay_in_strips = 0;
bool gsplay_in_strip = false;
void gsplay_emit_into_strip() {{
    if (!gsplay_in_strip && gsplay_in_strips > {}) return;
    gsplay_in_strips += 1;
    gsplay_in_strip = true;
    EmitVertex();
}}
void gsplay_end_strip() {{
    gsplay_in_strip = false;
    EndPrimitive();
}}
)";

}  // namespace

std::optional<ProgramSource> without_surplus_strips(const Program& program) {
    const std::optional<GeometryLayout>& layout = program.interface.geometry;
    if (!layout || !layout->surplus_strips ||
        !std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe"))
        return std::nullopt;
    ProgramSource guarded = program.source;
    std::string tail =
        fmt::format(fmt::runtime(strips_tail), layout->max_vertices - vertices_of(layout->output));
    for (ShaderSource& shader : guarded.shaders)
        if (shader.stage == Stage::geometry)
            shader.text =
                before_first_code(shader.text, strips_head, "GSPLAY_STRIPS") + std::exchange(tail, "");
    return guarded;
}

}  // namespace gsplay::gl
