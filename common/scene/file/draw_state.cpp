#include "common/base/letter_case.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

/// In the order of `words::blend_mode`, after "none".
constexpr std::array<Blend, 6> blend_modes{{
    {BlendFactor::src_alpha, BlendFactor::one_minus_src_alpha, BlendFactor::src_alpha,
     BlendFactor::one_minus_src_alpha},
    {BlendFactor::one, BlendFactor::one_minus_src_alpha, BlendFactor::one, BlendFactor::one_minus_src_alpha},
    {BlendFactor::one, BlendFactor::one, BlendFactor::one, BlendFactor::one},
    {BlendFactor::dst_color, BlendFactor::zero, BlendFactor::dst_alpha, BlendFactor::zero},
    {BlendFactor::one, BlendFactor::one, BlendFactor::one, BlendFactor::one, BlendOp::min},
    {BlendFactor::one, BlendFactor::one, BlendFactor::one, BlendFactor::one, BlendOp::max},
}};

std::optional<Blend> read_blend(const Value& value) {
    if (!value.is(Value::Kind::table)) {
        const std::size_t mode = as_word(value, words::blend_mode);
        return mode == 0 ? std::nullopt : std::optional(blend_modes.at(mode - 1));
    }
    check_keys(value, keys::blend);
    const auto as_factor = [](const Value& word) { return as_enum<BlendFactor>(word, words::blend_factor); };
    Blend blend;
    read_key(value, "source", blend.source, as_factor);
    read_key(value, "destination", blend.destination, as_factor);
    blend.source_alpha = blend.source;
    blend.destination_alpha = blend.destination;
    read_key(value, "source_alpha", blend.source_alpha, as_factor);
    read_key(value, "destination_alpha", blend.destination_alpha, as_factor);
    if (const Value* op = value.find("op")) blend.op = as_enum<BlendOp>(*op, words::blend_op);
    return blend;
}

Comparison as_comparison(const Value& word) {
    return as_enum<Comparison>(word, words::comparison);
}

void read_stencil_face(const Value& table, StencilFace& face) {
    const auto as_byte = [](const Value& number) {
        return static_cast<std::uint32_t>(as_whole(number, 0, 255));
    };
    const auto as_op = [](const Value& word) { return as_enum<StencilOp>(word, words::stencil_op); };
    read_key(table, "test", face.test, as_comparison);
    read_key(table, "reference", face.reference, as_byte);
    read_key(table, "read_mask", face.read_mask, as_byte);
    read_key(table, "write_mask", face.write_mask, as_byte);
    read_key(table, "fail", face.fail, as_op);
    read_key(table, "depth_fail", face.depth_fail, as_op);
    read_key(table, "pass", face.pass, as_op);
}

Stencil read_stencil(const Value& table) {
    check_keys(table, keys::stencil);
    Stencil stencil;
    for (const auto& [key, face] : {std::pair{"front", &stencil.front}, std::pair{"back", &stencil.back}}) {
        read_stencil_face(table, *face);
        if (const Value* own = table.find(key)) {
            check_keys(*own, keys::stencil_face);
            read_stencil_face(*own, *face);
        }
    }
    return stencil;
}

std::array<bool, 4> read_color_mask(const Value& value) {
    std::array<bool, 4> mask{};
    if (value.is(Value::Kind::boolean)) {
        mask.fill(as_flag(value));
    } else if (value.is(Value::Kind::list) && value.items.size() == mask.size()) {
        for (std::size_t i = 0; i < mask.size(); ++i) mask.at(i) = as_flag(value.items[i]);
    } else {
        const std::string channels = lower_case(value.text);
        if (!value.is(Value::Kind::text) || channels.find_first_not_of("rgba") != std::string::npos)
            refuse_kind(value, "true, false, or the channels to write, such as \"rgb\"");
        for (const char channel : channels) mask.at(std::string_view("rgba").find(channel)) = true;
    }
    return mask;
}

}  // namespace

DrawState read_state(const Value& draw) {
    DrawState state;
    state.depth_test = draw.find("depth_function") != nullptr;
    read_key(draw, "depth_test", state.depth_test, as_flag);
    read_key(draw, "depth_function", state.depth_function, as_comparison);
    read_key(draw, "depth_write", state.depth_write, as_flag);
    read_key(draw, "depth_clamp", state.depth_clamp, as_flag);
    read_key(draw, "stencil", state.stencil, read_stencil);
    read_key(draw, "blend", state.blend, read_blend);
    read_key(draw, "color_mask", state.color_mask, read_color_mask);
    read_key(draw, "line_width", state.line_width, as_positive);
    read_key(draw, "point_size", state.point_size, as_positive);
    read_key(draw, "discard", state.discard, as_flag);
    if (const Value* cull = draw.find("cull")) state.cull = as_enum<Cull>(*cull, words::cull);
    if (const Value* face = draw.find("front_face"))
        state.front_is_clockwise = as_word(*face, words::front_face) == 1;
    if (const Value* vertex = draw.find("provoking_vertex"))
        state.first_vertex_provokes = as_word(*vertex, words::provoking_vertex) == 1;
    if (const Value* mode = draw.find("polygon_mode"))
        state.polygon_mode = as_enum<PolygonMode>(*mode, words::polygon_mode);
    if (const Value* offset = draw.find("polygon_offset")) {
        const std::vector<float> numbers = as_reals(*offset, 2, 2);
        state.offset_factor = numbers[0];
        state.offset_units = numbers[1];
    }
    return state;
}

}  // namespace gsplay::scene
