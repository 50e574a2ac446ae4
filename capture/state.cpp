#include "capture/state.hpp"

#include <algorithm>
#include <cmath>

namespace gsplay::capture {
namespace {

Box box_named(GLenum name) {
    std::array<GLint, 4> box{};
    GL(GetIntegerv)(name, box.data());
    return {box[0], box[1], box[2], box[3]};
}

std::vector<RecordedViewport> read_viewports(Context& context, bool all) {
    if (!context.has(41, "GL_ARB_viewport_array")) {
        RecordedViewport only{box_named(GL_VIEWPORT), enabled(GL_SCISSOR_TEST), box_named(GL_SCISSOR_BOX)};
        GL(GetFloatv)(GL_DEPTH_RANGE, only.depth_range.data());
        return {only};
    }
    std::vector<RecordedViewport> viewports(all ? std::min(integer(GL_MAX_VIEWPORTS), 16) : 1);
    for (GLuint index = 0; index < viewports.size(); ++index) {
        std::array<GLfloat, 4> box{};
        std::array<GLint, 4> scissor{};
        std::array<GLdouble, 2> depths{};
        GL(GetFloati_v)(GL_VIEWPORT, index, box.data());
        GL(GetIntegeri_v)(GL_SCISSOR_BOX, index, scissor.data());
        GL(GetDoublei_v)(GL_DEPTH_RANGE, index, depths.data());
        if (std::ranges::any_of(box, [](GLfloat side) { return side != std::floor(side); }))
            throw CannotHold("a viewport that is not in whole pixels");
        const auto whole = [&](int at) { return static_cast<int>(box.at(at)); };
        viewports[index] = {{whole(0), whole(1), whole(2), whole(3)},
                            GL(IsEnabledi)(GL_SCISSOR_TEST, index) == GL_TRUE,
                            {scissor[0], scissor[1], scissor[2], scissor[3]},
                            {static_cast<float>(depths[0]), static_cast<float>(depths[1])}};
    }
    return viewports;
}

RecordedBlend read_blend(Context& context, GLuint draw_buffer) {
    const bool indexed = context.has(40, "GL_ARB_draw_buffers_blend");
    const auto pair = [&](GLenum color, GLenum alpha) {
        const auto one = [&](GLenum name) {
            return Enum(indexed ? integer_at(name, draw_buffer) : integer(name));
        };
        return std::array{one(color), one(alpha)};
    };
    return {GL(IsEnabledi)(GL_BLEND, draw_buffer) == GL_TRUE, pair(GL_BLEND_SRC_RGB, GL_BLEND_SRC_ALPHA),
            pair(GL_BLEND_DST_RGB, GL_BLEND_DST_ALPHA), pair(GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA),
            color_mask_of(draw_buffer)};
}

/// A mask of all ones does not fit an `int`, and a driver may clamp it.
int mask_named(GLenum name) {
    GLint64 mask = 0;
    GL(GetInteger64v)(name, &mask);
    return static_cast<int>(mask & 0xff);
}

RecordedStencil read_stencil(bool back) {
    const auto of_face = [&](GLenum front_name, GLenum back_name) {
        return Enum(integer(back ? back_name : front_name));
    };
    return {of_face(GL_STENCIL_FUNC, GL_STENCIL_BACK_FUNC),
            std::clamp(integer(back ? GL_STENCIL_BACK_REF : GL_STENCIL_REF), 0, 0xff),
            mask_named(back ? GL_STENCIL_BACK_VALUE_MASK : GL_STENCIL_VALUE_MASK),
            mask_named(back ? GL_STENCIL_BACK_WRITEMASK : GL_STENCIL_WRITEMASK),
            of_face(GL_STENCIL_FAIL, GL_STENCIL_BACK_FAIL),
            of_face(GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL),
            of_face(GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_BACK_PASS_DEPTH_PASS)};
}

void read_rasteriser(Context& context, RecordedState& state) {
    if (context.has(45, "GL_ARB_clip_control")) {
        state.clip_upper_left = integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
        state.clip_zero_to_one = integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    }
    state.depth_clamp = enabled(GL_DEPTH_CLAMP);
    for (GLenum plane = 0; plane < 8; ++plane)
        state.clip_distances |= enabled(GL_CLIP_DISTANCE0 + plane) << plane;
    state.discard = enabled(GL_RASTERIZER_DISCARD);
    state.cull = enabled(GL_CULL_FACE) ? integer(GL_CULL_FACE_MODE) : 0;
    state.front_is_clockwise = integer(GL_FRONT_FACE) == GL_CW;
    state.first_vertex_provokes = integer(GL_PROVOKING_VERTEX) == GL_FIRST_VERTEX_CONVENTION;

    std::array<GLint, 2> modes{GL_FILL, 0};
    GL(GetIntegerv)(GL_POLYGON_MODE, modes.data());
    if (modes[1] != 0 && modes[1] != modes[0] && state.cull == 0)
        throw CannotHold("the compatibility profile's polygon mode for one face");
    state.polygon_mode = state.cull == GL_FRONT && modes[1] != 0 ? modes[1] : modes[0];
    if (enabled(state.polygon_mode == GL_FILL   ? GL_POLYGON_OFFSET_FILL
                : state.polygon_mode == GL_LINE ? GL_POLYGON_OFFSET_LINE
                                                : GL_POLYGON_OFFSET_POINT))
        state.polygon_offset = {real_number(GL_POLYGON_OFFSET_FACTOR), real_number(GL_POLYGON_OFFSET_UNITS)};
    state.point_size = real_number(GL_POINT_SIZE);
    state.line_width = real_number(GL_LINE_WIDTH);
    state.program_point_size = enabled(GL_PROGRAM_POINT_SIZE);
    state.point_origin_lower_left = integer(GL_POINT_SPRITE_COORD_ORIGIN) == GL_LOWER_LEFT;
    state.line_smooth = enabled(GL_LINE_SMOOTH);
    state.polygon_smooth = enabled(GL_POLYGON_SMOOTH);
}

void read_multisampling(Context& context, RecordedState& state) {
    state.multisample = enabled(GL_MULTISAMPLE);
    state.alpha_to_coverage = enabled(GL_SAMPLE_ALPHA_TO_COVERAGE);
    state.alpha_to_one = enabled(GL_SAMPLE_ALPHA_TO_ONE);
    if (enabled(GL_SAMPLE_COVERAGE)) {
        state.sample_coverage = real_number(GL_SAMPLE_COVERAGE_VALUE);
        state.sample_coverage_inverted = integer(GL_SAMPLE_COVERAGE_INVERT) != 0;
    }
    if (enabled(GL_SAMPLE_MASK)) state.sample_mask = large_integer_at(GL_SAMPLE_MASK_VALUE, 0);
    if (context.has(40, "GL_ARB_sample_shading") && state.multisample && enabled(GL_SAMPLE_SHADING) &&
        real_number(GL_MIN_SAMPLE_SHADING_VALUE) > 0)
        throw CannotHold("GL_SAMPLE_SHADING");
}

void refuse_compatibility_state(const ProgramAccess& access, const RecordedDraw& draw) {
    const auto refuse_if = [](bool used, const char* what) {
        if (used) throw CannotHold(std::string("the compatibility profile's ") + what);
    };
    refuse_if(draw.mode >= GL_QUADS && draw.mode <= GL_POLYGON, "quads or polygons");
    if (draw.state.discard) return;
    const bool lines =
        (draw.mode >= GL_LINES && draw.mode <= GL_LINE_STRIP) || draw.state.polygon_mode == GL_LINE;
    const auto writes = [](const RecordedBlend& blend) { return blend.mask != std::array<bool, 4>{}; };
    refuse_if(!access.has_fragment_stage && std::ranges::any_of(draw.blends, writes),
              "fixed-function fragment stage");
    refuse_if(enabled(GL_ALPHA_TEST) && integer(GL_ALPHA_TEST_FUNC) != GL_ALWAYS, "GL_ALPHA_TEST");
    refuse_if(lines && enabled(GL_LINE_STIPPLE), "GL_LINE_STIPPLE");
    refuse_if(!lines && draw.mode != GL_POINTS && enabled(GL_POLYGON_STIPPLE), "GL_POLYGON_STIPPLE");
    refuse_if(draw.mode == GL_POINTS && enabled(GL_POINT_SMOOTH) && !enabled(GL_POINT_SPRITE),
              "GL_POINT_SMOOTH");
}

}  // namespace

std::optional<Box> current_scissor() {
    return enabled(GL_SCISSOR_TEST) ? std::optional(box_named(GL_SCISSOR_BOX)) : std::nullopt;
}

std::array<bool, 4> color_mask_of(GLuint draw_buffer) {
    std::array<GLboolean, 4> mask{};
    GL(GetBooleani_v)(GL_COLOR_WRITEMASK, draw_buffer, mask.data());
    return {mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0};
}

int stencil_write_mask() {
    return mask_named(GL_STENCIL_WRITEMASK);
}

void read_state(Context& context, const ProgramAccess& access, RecordedDraw& draw) {
    RecordedState& state = draw.state;
    read_rasteriser(context, state);
    if (integer(GL_SAMPLE_BUFFERS) > 0) read_multisampling(context, state);
    state.depth_test = draw.target.depth && enabled(GL_DEPTH_TEST);
    state.depth_function = integer(GL_DEPTH_FUNC);
    state.depth_write = integer(GL_DEPTH_WRITEMASK) != 0;
    state.stencil_test = draw.target.stencil && enabled(GL_STENCIL_TEST);
    if (state.stencil_test) state.stencil = {read_stencil(false), read_stencil(true)};
    GL(GetFloatv)(GL_BLEND_COLOR, state.blend_color.data());
    state.logic_op = enabled(GL_COLOR_LOGIC_OP) ? integer(GL_LOGIC_OP_MODE) : 0;
    state.srgb_write = enabled(GL_FRAMEBUFFER_SRGB);
    state.seamless = enabled(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    if (draw.mode == GL_PATCHES) {
        state.patch_vertices = integer(GL_PATCH_VERTICES);
        GL(GetFloatv)(GL_PATCH_DEFAULT_OUTER_LEVEL, state.outer_levels.data());
        GL(GetFloatv)(GL_PATCH_DEFAULT_INNER_LEVEL, state.inner_levels.data());
    }
    for (GLuint buffer = 0; buffer < draw.target.colors.size(); ++buffer)
        draw.blends.push_back(read_blend(context, buffer));
    draw.viewports = read_viewports(context, access.chooses_viewport);
    if (context.is_compatibility()) refuse_compatibility_state(access, draw);
}

}  // namespace gsplay::capture
