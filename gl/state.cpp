#include "gl/state.hpp"

#include "common/plan/plan.hpp"

namespace gsplay::gl {
namespace {

GLenum gl_enum(StencilOp op) {
    switch (op) {
        case StencilOp::keep: return GL_KEEP;
        case StencilOp::zero: return GL_ZERO;
        case StencilOp::replace: return GL_REPLACE;
        case StencilOp::increment: return GL_INCR;
        case StencilOp::decrement: return GL_DECR;
        case StencilOp::invert: return GL_INVERT;
        case StencilOp::increment_wrap: return GL_INCR_WRAP;
        case StencilOp::decrement_wrap: return GL_DECR_WRAP;
    }
    return GL_NONE;
}

GLenum gl_enum(BlendFactor factor) {
    switch (factor) {
        case BlendFactor::zero: return GL_ZERO;
        case BlendFactor::one: return GL_ONE;
        case BlendFactor::src_color: return GL_SRC_COLOR;
        case BlendFactor::one_minus_src_color: return GL_ONE_MINUS_SRC_COLOR;
        case BlendFactor::dst_color: return GL_DST_COLOR;
        case BlendFactor::one_minus_dst_color: return GL_ONE_MINUS_DST_COLOR;
        case BlendFactor::src_alpha: return GL_SRC_ALPHA;
        case BlendFactor::one_minus_src_alpha: return GL_ONE_MINUS_SRC_ALPHA;
        case BlendFactor::dst_alpha: return GL_DST_ALPHA;
        case BlendFactor::one_minus_dst_alpha: return GL_ONE_MINUS_DST_ALPHA;
        case BlendFactor::constant_color: return GL_CONSTANT_COLOR;
        case BlendFactor::one_minus_constant_color: return GL_ONE_MINUS_CONSTANT_COLOR;
        case BlendFactor::constant_alpha: return GL_CONSTANT_ALPHA;
        case BlendFactor::one_minus_constant_alpha: return GL_ONE_MINUS_CONSTANT_ALPHA;
        case BlendFactor::src1_color: return GL_SRC1_COLOR;
        case BlendFactor::one_minus_src1_color: return GL_ONE_MINUS_SRC1_COLOR;
        case BlendFactor::src1_alpha: return GL_SRC1_ALPHA;
        case BlendFactor::one_minus_src1_alpha: return GL_ONE_MINUS_SRC1_ALPHA;
        case BlendFactor::src_alpha_saturate: return GL_SRC_ALPHA_SATURATE;
    }
    return GL_NONE;
}

GLenum gl_enum(BlendOp op) {
    switch (op) {
        case BlendOp::add: return GL_FUNC_ADD;
        case BlendOp::subtract: return GL_FUNC_SUBTRACT;
        case BlendOp::reverse_subtract: return GL_FUNC_REVERSE_SUBTRACT;
        case BlendOp::min: return GL_MIN;
        case BlendOp::max: return GL_MAX;
    }
    return GL_NONE;
}

GLenum gl_enum(Cull cull) {
    switch (cull) {
        case Cull::front: return GL_FRONT;
        case Cull::none:
        case Cull::back: return GL_BACK;
        case Cull::both: return GL_FRONT_AND_BACK;
    }
    return GL_NONE;
}

GLenum gl_enum(PolygonMode mode) {
    switch (mode) {
        case PolygonMode::fill: return GL_FILL;
        case PolygonMode::line: return GL_LINE;
        case PolygonMode::point: return GL_POINT;
    }
    return GL_NONE;
}

void apply_stencil(GLenum face, const StencilFace& stencil) {
    glStencilFuncSeparate(face, comparison_of(stencil.test), static_cast<GLint>(stencil.reference),
                          stencil.read_mask);
    glStencilOpSeparate(face, gl_enum(stencil.fail), gl_enum(stencil.depth_fail), gl_enum(stencil.pass));
    glStencilMaskSeparate(face, stencil.write_mask);
}

void apply_blend(const Blend& blend) {
    glBlendFuncSeparate(gl_enum(blend.source), gl_enum(blend.destination), gl_enum(blend.source_alpha),
                        gl_enum(blend.destination_alpha));
    glBlendEquation(gl_enum(blend.op));
}

void apply_rasteriser(const DrawState& state) {
    enable(GL_RASTERIZER_DISCARD, state.discard);
    enable(GL_DEPTH_CLAMP, state.depth_clamp);
    enable(GL_CULL_FACE, state.cull != Cull::none);
    glCullFace(gl_enum(state.cull));
    glFrontFace(state.front_is_clockwise ? GL_CW : GL_CCW);
    glProvokingVertex(state.first_vertex_provokes ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    glPolygonMode(GL_FRONT_AND_BACK, gl_enum(state.polygon_mode));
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
    switch (comparison) {
        case Comparison::never: return GL_NEVER;
        case Comparison::less: return GL_LESS;
        case Comparison::equal: return GL_EQUAL;
        case Comparison::less_equal: return GL_LEQUAL;
        case Comparison::greater: return GL_GREATER;
        case Comparison::not_equal: return GL_NOTEQUAL;
        case Comparison::greater_equal: return GL_GEQUAL;
        case Comparison::always: return GL_ALWAYS;
    }
    return GL_NONE;
}

GLenum mode_of(Topology topology) {
    switch (topology) {
        case Topology::points: return GL_POINTS;
        case Topology::lines: return GL_LINES;
        case Topology::line_strip: return GL_LINE_STRIP;
        case Topology::line_loop: return GL_LINE_LOOP;
        case Topology::triangles: return GL_TRIANGLES;
        case Topology::triangle_strip: return GL_TRIANGLE_STRIP;
        case Topology::triangle_fan: return GL_TRIANGLE_FAN;
        case Topology::lines_adjacency: return GL_LINES_ADJACENCY;
        case Topology::line_strip_adjacency: return GL_LINE_STRIP_ADJACENCY;
        case Topology::triangles_adjacency: return GL_TRIANGLES_ADJACENCY;
        case Topology::triangle_strip_adjacency: return GL_TRIANGLE_STRIP_ADJACENCY;
        case Topology::patches: return GL_PATCHES;
    }
    return GL_NONE;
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
