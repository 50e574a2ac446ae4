#include "gl/state.hpp"

#include <fmt/core.h>

#include "common/plan/renderer.hpp"
#include "common/plan/viewports.hpp"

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

GLenum gl_enum(LogicOp op) {
    switch (op) {
        case LogicOp::clear: return GL_CLEAR;
        case LogicOp::both: return GL_AND;
        case LogicOp::and_reverse: return GL_AND_REVERSE;
        case LogicOp::copy: return GL_COPY;
        case LogicOp::and_inverted: return GL_AND_INVERTED;
        case LogicOp::noop: return GL_NOOP;
        case LogicOp::differing: return GL_XOR;
        case LogicOp::either: return GL_OR;
        case LogicOp::nor: return GL_NOR;
        case LogicOp::equiv: return GL_EQUIV;
        case LogicOp::invert: return GL_INVERT;
        case LogicOp::or_reverse: return GL_OR_REVERSE;
        case LogicOp::copy_inverted: return GL_COPY_INVERTED;
        case LogicOp::or_inverted: return GL_OR_INVERTED;
        case LogicOp::nand: return GL_NAND;
        case LogicOp::set: return GL_SET;
    }
    return GL_NONE;
}

/// The first target that blends. Without an extension, all that do share its factors.
Blend shared_blend(const DrawState& state) {
    for (std::size_t color = 0; color <= state.other_colors.size(); ++color)
        if (const std::optional<Blend> blend = state.color(color).blend) return *blend;
    return {};
}

void apply_colors(const DrawState& state) {
    const Blend shared = shared_blend(state);
    enable(GL_BLEND, state.blend.has_value());
    glBlendFuncSeparate(gl_enum(shared.source), gl_enum(shared.destination), gl_enum(shared.source_alpha),
                        gl_enum(shared.destination_alpha));
    glBlendEquationSeparate(gl_enum(shared.op), gl_enum(shared.op_alpha.value_or(shared.op)));
    glColorMask(state.color_mask[0], state.color_mask[1], state.color_mask[2], state.color_mask[3]);
    for (GLuint color = 1; color <= state.other_colors.size(); ++color) {
        const auto [blend, mask] = state.color(color);
        (blend ? glEnablei : glDisablei)(GL_BLEND, color);
        glColorMaski(color, mask[0], mask[1], mask[2], mask[3]);
        if (!blend || blend == shared) continue;
        glBlendFuncSeparateiARB(color, gl_enum(blend->source), gl_enum(blend->destination),
                                gl_enum(blend->source_alpha), gl_enum(blend->destination_alpha));
        glBlendEquationSeparateiARB(color, gl_enum(blend->op), gl_enum(blend->op_alpha.value_or(blend->op)));
    }
    glBlendColor(state.blend_color[0], state.blend_color[1], state.blend_color[2], state.blend_color[3]);
    enable(GL_COLOR_LOGIC_OP, state.logic_op.has_value());
    glLogicOp(gl_enum(state.logic_op.value_or(LogicOp::copy)));
}

void apply_multisampling(const DrawState& state) {
    enable(GL_MULTISAMPLE, state.multisample);
    enable(GL_SAMPLE_ALPHA_TO_COVERAGE, state.alpha_to_coverage);
    enable(GL_SAMPLE_ALPHA_TO_ONE, state.alpha_to_one);
    enable(GL_SAMPLE_MASK, state.sample_mask != ~0U);
    glSampleMaski(0, state.sample_mask);
}

/// The calls with no index set every viewport.
void apply_viewports(const DrawState& state, const Box& target) {
    const Viewport first = state.viewport();
    const Box box = first.box.value_or(target);
    const Box scissor = clipped(first.scissor.value_or(target), target);
    glViewport(box.x, box.y, box.width, box.height);
    glDepthRange(first.depth_range[0], first.depth_range[1]);
    enable(GL_SCISSOR_TEST, first.scissor || state.viewports.size() > 1);
    glScissor(scissor.x, scissor.y, scissor.width, scissor.height);
    for (GLuint index = 1; index < state.viewports.size(); ++index) {
        const Viewport& viewport = state.viewports[index];
        const Box own = viewport.box.value_or(target);
        const Box cut = clipped(viewport.scissor.value_or(target), target);
        glViewportIndexedf(index, static_cast<float>(own.x), static_cast<float>(own.y),
                           static_cast<float>(own.width), static_cast<float>(own.height));
        glDepthRangeIndexed(index, viewport.depth_range[0], viewport.depth_range[1]);
        glScissorIndexed(index, cut.x, cut.y, cut.width, cut.height);
    }
    if (GLAD_GL_ARB_clip_control)
        glClipControl(state.clip_y_down ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                      state.clip_z_from_zero ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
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
    enable(GL_LINE_SMOOTH, state.line_smooth);
    enable(GL_POLYGON_SMOOTH, state.polygon_smooth);
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN,
                      state.point_origin_at_bottom ? GL_LOWER_LEFT : GL_UPPER_LEFT);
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

void check_state(const Draw& draw) {
    const DrawState& state = draw.state;
    const auto need = [&](bool offered, std::string_view extension, std::string_view purpose) {
        if (!offered)
            refuse(device_lacks, draw.where,
                   fmt::format("{} needs {} for {}, and the OpenGL device lacks it", draw.name, extension,
                               purpose));
    };
    if (state.viewports.size() > 1)
        need(GLAD_GL_ARB_viewport_array != 0, "GL_ARB_viewport_array", "its viewports");
    if (state.clip_y_down || state.clip_z_from_zero)
        need(GLAD_GL_ARB_clip_control != 0, "GL_ARB_clip_control", "its clip_origin or clip_depth");
    for (const ColorState& color : state.other_colors)
        if (color.blend && color.blend != shared_blend(state))
            need(GLAD_GL_ARB_draw_buffers_blend != 0, "GL_ARB_draw_buffers_blend", "its list of blends");
    for (const Viewport& viewport : state.viewports) {
        // OpenGL would cut a larger one down, and say nothing.
        std::array<GLint, 2> most{};
        glGetIntegerv(GL_MAX_VIEWPORT_DIMS, most.data());
        if (viewport.box && (viewport.box->width > most[0] || viewport.box->height > most[1]))
            refuse(device_lacks, draw.where,
                   fmt::format("{} has a viewport of {}x{}, and the device's GL_MAX_VIEWPORT_DIMS is {}x{}",
                               draw.name, viewport.box->width, viewport.box->height, most[0], most[1]));
    }
}

void apply_state(const DrawState& state, const Box& target) {
    apply_viewports(state, target);
    apply_multisampling(state);
    apply_rasteriser(state);
    enable(GL_DEPTH_TEST, state.depth_test);
    glDepthMask(state.depth_write);
    glDepthFunc(comparison_of(state.depth_function));
    enable(GL_STENCIL_TEST, state.stencil.has_value());
    const Stencil stencil = state.stencil.value_or(Stencil{});
    apply_stencil(GL_FRONT, stencil.front);
    apply_stencil(GL_BACK, stencil.back);
    apply_colors(state);
}

void enter_frame() {
    for (const GLenum off : {GL_DITHER, GL_PRIMITIVE_RESTART}) glDisable(off);
    for (const GLenum on : {GL_FRAMEBUFFER_SRGB, GL_TEXTURE_CUBE_MAP_SEAMLESS}) glEnable(on);
    glPrimitiveRestartIndex(restart_index);
    apply_state({}, {});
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
