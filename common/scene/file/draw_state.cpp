#include <algorithm>

#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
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
    if (const Value* op = value.find("op_alpha")) blend.op_alpha = as_enum<BlendOp>(*op, words::blend_op);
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

bool is_four_flags(const Value& value) {
    return value.is(Value::Kind::list) && value.items.size() == 4 &&
           std::ranges::count(value.items, Value::Kind::boolean, &Value::kind) == 4;
}

std::array<bool, 4> read_color_mask(const Value& value) {
    std::array<bool, 4> mask{};
    if (value.is(Value::Kind::boolean)) {
        mask.fill(as_flag(value));
    } else if (is_four_flags(value)) {
        for (std::size_t i = 0; i < mask.size(); ++i) mask.at(i) = as_flag(value.items[i]);
    } else {
        const std::string channels = lower_case(value.text);
        if (!value.is(Value::Kind::text) || channels.find_first_not_of("rgba") != std::string::npos)
            refuse_kind(value, "true, false, or the channels to write, such as \"rgb\"");
        for (const char channel : channels) mask.at(std::string_view("rgba").find(channel)) = true;
    }
    return mask;
}

/// The value for each colour target: a list's entries, or else the same for all.
std::vector<const Value*> for_each_color(const Value* value, std::size_t colors) {
    if (value == nullptr) return {};
    if (!value->is(Value::Kind::list) || (value->key == "color_mask" && is_four_flags(*value)))
        return std::vector(colors, value);
    if (value->items.size() != colors)
        refuse("bad-value", value->where(),
               fmt::format("a list for '{}' has one entry for each colour target, so {} and not {}",
                           value->key, colors, value->items.size()));
    std::vector<const Value*> each;
    each.reserve(colors);
    for (const Value& item : value->items) each.push_back(&item);
    return each;
}

void read_colors(const Value& draw, std::size_t count, DrawState& state) {
    std::vector<ColorState> colors(std::max<std::size_t>(count, 1));
    bool has_constant = false;
    for (std::size_t i = 0; const Value* blend : for_each_color(draw.find("blend"), colors.size())) {
        const std::optional<Blend>& read = colors[i++].blend = read_blend(*blend);
        if (read && read->reads_second_source() && count > 1)
            refuse("conflicting-keys", blend->where(),
                   "blending with a second source needs a draw with one colour target");
        const Value* constant = blend->find("color");
        if (constant == nullptr) continue;
        std::array<float, 4> color{0, 0, 0, 1};
        std::ranges::copy(as_reals(*constant, 3, 4), color.begin());
        if (has_constant && color != state.blend_color)
            refuse("conflicting-keys", constant->where(), "all of a draw's targets share one blend colour");
        state.blend_color = color;
        has_constant = true;
    }
    for (std::size_t i = 0; const Value* mask : for_each_color(draw.find("color_mask"), colors.size()))
        colors[i++].mask = read_color_mask(*mask);
    if (const Value* op = draw.find("logic_op")) {
        state.logic_op = as_enum<LogicOp>(*op, words::logic_op);
        for (ColorState& color : colors) color.blend.reset();
    }
    state.blend = colors[0].blend;
    state.color_mask = colors[0].mask;
    if (std::ranges::count(colors, colors[0]) < std::ssize(colors))
        state.other_colors.assign(colors.begin() + 1, colors.end());
}

/// A scissor may be as large as programs make it to mean "everything".
Box read_draw_box(const Value& value, std::int64_t most) {
    if (!value.is(Value::Kind::list) || value.items.size() != 4)
        refuse_kind(value, "a box: [x, y, width, height]");
    std::array<int, 4> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        Value number = value.items[i];
        number.key = std::array{"x", "y", "width", "height"}.at(i);
        numbers.at(i) = static_cast<int>(as_whole(number, i < 2 ? -most : 0, most));
    }
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::vector<Viewport> read_viewports(const Value& draw) {
    std::vector<Viewport> viewports(most_viewports);
    const auto read = [&](std::string_view one, std::string_view several, auto set) {
        const Value* all = draw.find(one);
        const Value* list = draw.find(several);
        if (all != nullptr && list != nullptr)
            refuse("conflicting-keys", list->where(),
                   fmt::format("a draw with '{}' cannot have '{}'", one, several));
        if (all != nullptr)
            for (Viewport& viewport : viewports) set(viewport, *all);
        if (list == nullptr) return;
        if (as_list(*list).size() > most_viewports)
            refuse("past-limit", list->where(),
                   fmt::format("a draw has at most {} viewports", most_viewports));
        for (std::size_t i = 0; i < list->items.size(); ++i) set(viewports[i], list->items[i]);
    };
    read("viewport", "viewports", [](Viewport& viewport, const Value& value) {
        viewport.box = read_draw_box(value, std::int64_t{2} * limits::picture_side);
    });
    read("scissor", "scissors", [](Viewport& viewport, const Value& value) {
        if (!value.is_false()) viewport.scissor = read_draw_box(value, INT32_MAX);
    });
    read("depth_range", "depth_ranges", [](Viewport& viewport, const Value& value) {
        as_reals(value, 2, 2);
        viewport.depth_range = {read_depth(value.items[0]), read_depth(value.items[1])};
    });
    if (std::ranges::count(viewports, viewports[0]) < std::ssize(viewports)) return viewports;
    return std::vector(viewports[0] == Viewport{} ? 0 : 1, viewports[0]);
}

/// OpenGL leaves open which samples `glSampleCoverage` takes. These are the first, as in Mesa.
std::uint32_t read_sample_coverage(const Value& value, int samples) {
    bool invert = false;
    if (value.is(Value::Kind::table)) {
        check_keys(value, keys::sample_coverage);
        read_key(value, "invert", invert, as_flag);
    }
    const Value& number = value.is(Value::Kind::table) ? required(value, "value") : value;
    const float share = as_real(number);
    if (share < 0 || share > 1) refuse_kind(number, "a number from 0 to 1");
    const std::uint32_t mask = (1U << static_cast<int>(share * static_cast<float>(samples))) - 1;
    return invert ? ~mask : mask;
}

void read_multisampling(const Value& draw, int samples, DrawState& state) {
    read_key(draw, "multisample", state.multisample, as_flag);
    read_key(draw, "alpha_to_coverage", state.alpha_to_coverage, as_flag);
    read_key(draw, "alpha_to_one", state.alpha_to_one, as_flag);
    if (const Value* mask = draw.find("sample_mask"))
        state.sample_mask = static_cast<std::uint32_t>(as_whole(*mask, 0, UINT32_MAX));
    if (const Value* share = draw.find("sample_coverage"))
        state.sample_mask &= read_sample_coverage(*share, samples);
}

void read_clipping(const Value& draw, DrawState& state) {
    state.viewports = read_viewports(draw);
    if (const Value* origin = draw.find("clip_origin"))
        state.clip_y_down = as_word(*origin, words::origin) == 1;
    if (const Value* depth = draw.find("clip_depth"))
        state.clip_z_from_zero = as_word(*depth, words::clip_depth) == 1;
    if (const Value* planes = draw.find("clip_distances"))
        for (const Value& plane : as_list(*planes)) state.clip_planes |= 1U << as_whole(plane, 0, 7);
}

}  // namespace

DrawState read_state(const Value& draw, std::size_t colors, int samples) {
    DrawState state;
    state.depth_test = draw.find("depth_function") != nullptr;
    read_key(draw, "depth_test", state.depth_test, as_flag);
    read_key(draw, "depth_function", state.depth_function, as_comparison);
    read_key(draw, "depth_write", state.depth_write, as_flag);
    read_key(draw, "depth_clamp", state.depth_clamp, as_flag);
    read_key(draw, "stencil", state.stencil, read_stencil);
    read_colors(draw, colors, state);
    read_clipping(draw, state);
    read_multisampling(draw, samples, state);
    read_key(draw, "program_point_size", state.program_point_size, as_flag);
    read_key(draw, "line_smooth", state.line_smooth, as_flag);
    read_key(draw, "polygon_smooth", state.polygon_smooth, as_flag);
    if (const Value* origin = draw.find("point_origin"))
        state.point_origin_at_bottom = as_word(*origin, words::origin) == 0;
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
