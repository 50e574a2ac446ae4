#include "gl/state.hpp"

#include "common/plan/plan.hpp"

namespace gsplay::gl {
namespace {

template <typename Enum, std::size_t N>
GLenum pick(const std::array<GLenum, N>& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
}

void apply_stencil(GLenum face, const StencilFace& stencil) {
    constexpr std::array<GLenum, 8> ops{GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                        GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    glStencilFuncSeparate(face, comparison_of(stencil.test), static_cast<GLint>(stencil.reference),
                          stencil.read_mask);
    glStencilOpSeparate(face, pick(ops, stencil.fail), pick(ops, stencil.depth_fail),
                        pick(ops, stencil.pass));
    glStencilMaskSeparate(face, stencil.write_mask);
}

void apply_blend(const Blend& blend) {
    constexpr std::array<GLenum, 10> factors{GL_ZERO,      GL_ONE,
                                             GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                             GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
                                             GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                             GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA};
    constexpr std::array<GLenum, 5> ops{GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                        GL_MAX};
    glBlendFuncSeparate(pick(factors, blend.source), pick(factors, blend.destination),
                        pick(factors, blend.source_alpha), pick(factors, blend.destination_alpha));
    glBlendEquation(pick(ops, blend.op));
}

void apply_rasteriser(const DrawState& state) {
    enable(GL_RASTERIZER_DISCARD, state.discard);
    enable(GL_DEPTH_CLAMP, state.depth_clamp);
    enable(GL_CULL_FACE, state.cull != Cull::none);
    glCullFace(pick(std::array<GLenum, 4>{GL_BACK, GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}, state.cull));
    glFrontFace(state.front_is_clockwise ? GL_CW : GL_CCW);
    glProvokingVertex(state.first_vertex_provokes ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    glPolygonMode(GL_FRONT_AND_BACK,
                  pick(std::array<GLenum, 3>{GL_FILL, GL_LINE, GL_POINT}, state.polygon_mode));
    for (const GLenum mode : {GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT})
        enable(mode, state.offset_factor != 0 || state.offset_units != 0);
    glPolygonOffset(state.offset_factor, state.offset_units);
    glLineWidth(state.line_width);
    glPointSize(state.point_size);
    enable(GL_PROGRAM_POINT_SIZE, state.program_point_size);
    for (GLenum plane = 0; plane < 8; ++plane)
        enable(GL_CLIP_DISTANCE0 + plane, (state.clip_planes >> plane & 1) != 0);
}

}  // namespace

GLenum comparison_of(Comparison comparison) {
    return pick(std::array<GLenum, 8>{GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL,
                                      GL_GEQUAL, GL_ALWAYS},
                comparison);
}

GLenum mode_of(Topology topology) {
    constexpr std::array<GLenum, 12> modes{GL_POINTS,
                                           GL_LINES,
                                           GL_LINE_STRIP,
                                           GL_LINE_LOOP,
                                           GL_TRIANGLES,
                                           GL_TRIANGLE_STRIP,
                                           GL_TRIANGLE_FAN,
                                           GL_LINES_ADJACENCY,
                                           GL_LINE_STRIP_ADJACENCY,
                                           GL_TRIANGLES_ADJACENCY,
                                           GL_TRIANGLE_STRIP_ADJACENCY,
                                           GL_PATCHES};
    return pick(modes, topology);
}

void apply_state(const DrawState& state) {
    apply_rasteriser(state);
    enable(GL_DEPTH_TEST, state.depth_test);
    glDepthMask(state.depth_write);
    glDepthFunc(comparison_of(state.depth_function));
    enable(GL_STENCIL_TEST, state.stencil.has_value());
    const Stencil stencil = state.stencil.value_or(Stencil{});
    apply_stencil(GL_FRONT, stencil.front);
    apply_stencil(GL_BACK, stencil.back);
    enable(GL_BLEND, state.blend.has_value());
    apply_blend(state.blend.value_or(Blend{}));
    glColorMask(state.color_mask[0], state.color_mask[1], state.color_mask[2], state.color_mask[3]);
}

void enter_frame() {
    for (const GLenum off : {GL_DITHER, GL_SCISSOR_TEST, GL_PRIMITIVE_RESTART}) glDisable(off);
    for (const GLenum on : {GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE, GL_TEXTURE_CUBE_MAP_SEAMLESS}) glEnable(on);
    glPrimitiveRestartIndex(restart_index);
    apply_state({});
}

void leave_frame() {
    glDisable(GL_FRAMEBUFFER_SRGB);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindVertexArray(0);
    glUseProgram(0);
    glActiveTexture(GL_TEXTURE0);
    glBindSampler(0, 0);
}

}  // namespace gsplay::gl
