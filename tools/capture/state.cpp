#include "tools/capture/state.hpp"

#include <glad/gl.h>

#include <climits>

#include "tools/capture/image_uses.hpp"

namespace gsplay::capture {
namespace {

/// Sets a key unless the value is the usual one.
void set_unusual(Value& table, std::string_view key, Value value, const Value& usual) {
    if (fingerprint(value) != fingerprint(usual)) table.set(key, std::move(value));
}

/// The part that all of a draw's targets share.
Extent drawn_size(const RecordedFrame& frame, const Framebuffer& target) {
    std::vector<Attachment> all = target.colors;
    all.insert(all.end(), {target.depth, target.stencil});
    Extent shared{INT_MAX, INT_MAX};
    for (const Attachment& attachment : all) {
        if (!attachment) continue;
        const RecordedImage& image = frame.images[attachment.image];
        const Extent size = image.size_of(attachment.level);
        shared = {std::min(shared.width, size.width),
                  image.kind == GL_TEXTURE_1D_ARRAY ? 1 : std::min(shared.height, size.height)};
    }
    return shared.width == INT_MAX ? frame.images[frame.window].size : shared;
}

void write_viewports(const std::vector<RecordedViewport>& viewports, Extent size, Value& entry) {
    const auto write = [&](std::string_view key, const Value& usual, const auto& convert) {
        Value list = list_of(viewports, convert);
        while (!list.items.empty() && fingerprint(list.items.back()) == fingerprint(usual))
            list.items.pop_back();
        if (list.items.empty()) return;
        if (viewports.size() == 1)
            entry.set(key, list.items.front());
        else
            entry.set(std::string(key) + 's', std::move(list));
    };
    write("viewport", box_value({0, 0, size.width, size.height}),
          [](const RecordedViewport& one) { return box_value(one.box); });
    write("scissor", flag(false), [&](const RecordedViewport& one) {
        return one.scissored && !spares_nothing(one.scissor, size) ? box_value(one.scissor) : flag(false);
    });
    write("depth_range", list_of(RecordedViewport().depth_range, real),
          [](const RecordedViewport& one) { return list_of(one.depth_range, real); });
}

void write_clipping(const RecordedProgram& program, const RecordedState& state, Value& entry) {
    if (state.clip_upper_left) entry.set("clip_origin", word("upper_left"));
    if (state.clip_zero_to_one) entry.set("clip_depth", word("zero_to_one"));
    if (state.depth_clamp) entry.set("depth_clamp", flag(true));
    if (!program.writes_clip_distances) return;
    Value& planes = entry.set("clip_distances", scene::list_value({}));
    for (int plane = 0; plane < 8; ++plane)
        if ((state.clip_distances >> plane & 1) != 0) planes.items.push_back(whole(plane));
}

void write_rasteriser(const RecordedProgram& program, const RecordedDraw& draw, Value& entry) {
    const RecordedState& state = draw.state;
    const bool any = std::ranges::any_of(program.shaders, [](const RecordedShader& shader) {
        return shader.stage == GL_GEOMETRY_SHADER || shader.stage == GL_TESS_EVALUATION_SHADER;
    });
    const bool of_lines = (draw.mode >= GL_LINES && draw.mode <= GL_LINE_STRIP) ||
                          draw.mode == GL_LINES_ADJACENCY || draw.mode == GL_LINE_STRIP_ADJACENCY;
    const bool polygons = any || (!of_lines && draw.mode != GL_POINTS);
    if (state.first_vertex_provokes) entry.set("provoking_vertex", word("first"));
    if (polygons) {
        if (state.cull != 0) entry.set("cull", word_of(state.cull, "face"));
        if (state.front_is_clockwise) entry.set("front_face", word("cw"));
        if (state.polygon_mode != GL_FILL)
            entry.set("polygon_mode", word_of(state.polygon_mode, "polygon mode"));
        if (state.polygon_offset != std::array<float, 2>{})
            entry.set("polygon_offset", list_of(state.polygon_offset, real));
        if (state.polygon_smooth) entry.set("polygon_smooth", flag(true));
    }
    if (any || of_lines || (polygons && state.polygon_mode == GL_LINE)) {
        if (state.line_width != 1) entry.set("line_width", real(state.line_width));
        if (state.line_smooth) entry.set("line_smooth", flag(true));
    }
    if (any || draw.mode == GL_POINTS || (polygons && state.polygon_mode == GL_POINT)) {
        if (state.point_size != 1) entry.set("point_size", real(state.point_size));
        if (!state.program_point_size && program.writes_point_size)
            entry.set("program_point_size", flag(false));
        if (state.point_origin_lower_left) entry.set("point_origin", word("lower_left"));
    }
}

void write_multisampling(const RecordedState& state, Value& entry) {
    if (!state.multisample) {
        entry.set("multisample", flag(false));
        return;
    }
    if (state.alpha_to_coverage) entry.set("alpha_to_coverage", flag(true));
    if (state.alpha_to_one) entry.set("alpha_to_one", flag(true));
    if (state.sample_coverage != 1 || state.sample_coverage_inverted) {
        Value coverage;
        coverage.set("value", real(state.sample_coverage));
        if (state.sample_coverage_inverted) coverage.set("invert", flag(true));
        entry.set("sample_coverage", shortened(std::move(coverage), "value"));
    }
    if (state.sample_mask != ~0U) entry.set("sample_mask", whole(state.sample_mask));
}

Value stencil_value(const RecordedStencil& face) {
    Value table;
    if (face.test != GL_ALWAYS) table.set("test", word_of(face.test, "comparison"));
    if (face.reference != 0) table.set("reference", whole(face.reference));
    if (face.read_mask != 0xff) table.set("read_mask", whole(face.read_mask));
    if (face.write_mask != 0xff) table.set("write_mask", whole(face.write_mask));
    for (const auto& [key, op] :
         {std::pair("fail", face.fail), {"depth_fail", face.depth_fail}, {"pass", face.pass}})
        if (op != GL_KEEP) table.set(key, word_of(op, "stencil operation"));
    if (table.items.empty()) table.set("test", word("always"));
    return table;
}

void write_depth_and_stencil(const RecordedState& state, Value& entry) {
    if (state.depth_test) {
        if (state.depth_function == GL_LESS)
            entry.set("depth_test", flag(true));
        else
            entry.set("depth_function", word_of(state.depth_function, "comparison"));
        if (!state.depth_write) entry.set("depth_write", flag(false));
    }
    if (!state.stencil_test) return;
    Value faces;
    faces.set("front", stencil_value(state.stencil[0]));
    faces.set("back", stencil_value(state.stencil[1]));
    entry.set("stencil", state.stencil[0] == state.stencil[1] ? faces.items.front() : faces);
}

Value blend_value(const RecordedBlend& blend, const std::array<float, 4>& constant) {
    const auto factor = [](Enum choice) { return word_of(choice, "blend factor"); };
    const auto op = [](Enum choice) { return word_of(choice, "blend equation"); };
    const auto is = [&](Enum source, Enum destination) {
        return blend.source == std::array{source, source} &&
               blend.destination == std::array{destination, destination} &&
               blend.op == std::array<Enum, 2>{GL_FUNC_ADD, GL_FUNC_ADD};
    };
    if (!blend.on || is(GL_ONE, GL_ZERO)) return word("none");
    if (is(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)) return word("alpha");
    if (is(GL_ONE, GL_ONE_MINUS_SRC_ALPHA)) return word("premultiplied");
    if (is(GL_ONE, GL_ONE)) return word("add");
    Value table;
    table.set("source", factor(blend.source[0]));
    table.set("destination", factor(blend.destination[0]));
    if (blend.source[1] != blend.source[0]) table.set("source_alpha", factor(blend.source[1]));
    if (blend.destination[1] != blend.destination[0])
        table.set("destination_alpha", factor(blend.destination[1]));
    if (blend.op[0] != GL_FUNC_ADD) table.set("op", op(blend.op[0]));
    if (blend.op[1] != blend.op[0]) table.set("op_alpha", op(blend.op[1]));
    if (std::ranges::any_of(
            table.items, [](const Value& item) { return item.text.find("constant") != std::string::npos; }))
        table.set("color", list_of(constant, real));
    return table;
}

void write_colors(const RecordedFrame& frame, const RecordedDraw& draw, Value& entry) {
    Value blends = scene::list_value({});
    Value masks = scene::list_value({});
    for (std::size_t slot = 0; slot < draw.blends.size(); ++slot) {
        const Attachment& target = draw.target.colors[slot];
        const Format format = target ? frame.images[target.image].format : Format::rgba8;
        RecordedBlend blend = draw.blends[slot];
        blend.on = blend.on && !is_integer(format) && draw.state.logic_op == 0;
        blends.items.push_back(blend_value(blend, draw.state.blend_color));
        std::string mask;
        for (std::size_t channel = 0; channel < 4; ++channel)
            if (blend.mask.at(channel)) mask += "rgba"[channel];
        masks.items.push_back(word(mask));
        if (is_srgb(format) && !draw.state.srgb_write) entry.set("srgb_write", flag(false));
    }
    if (draw.blends.empty()) return;
    set_unusual(entry, "blend", one_if_alike(std::move(blends)), word("none"));
    set_unusual(entry, "color_mask", one_if_alike(std::move(masks)), word("rgba"));
    if (draw.state.logic_op != 0) entry.set("logic_op", word_of(draw.state.logic_op, "logic operation"));
}

}  // namespace

void write_state(const RecordedFrame& frame, const RecordedDraw& draw, Value& entry) {
    if (draw.state.discard || (draw.target.colors.empty() && !draw.target.depth && !draw.target.stencil)) {
        entry.set("discard", flag(true));
        return;
    }
    const RecordedProgram& program = frame.programs[draw.program];
    write_viewports(draw.viewports, drawn_size(frame, draw.target), entry);
    write_clipping(program, draw.state, entry);
    write_rasteriser(program, draw, entry);
    write_multisampling(draw.state, entry);
    write_depth_and_stencil(draw.state, entry);
    // A scene tests depth unasked in a draw that has no other target.
    if (draw.target.colors.empty() && !draw.state.depth_test) entry.set("depth_test", flag(false));
    write_colors(frame, draw, entry);
}

}  // namespace gsplay::capture
