#pragma once

#include <array>
#include <string_view>

#include "common/assets/texture/format.hpp"

/// The keys and words of a scene file. A test holds packaging/scene.schema.json to them.
namespace gsplay::scene {

template <typename... Text>
constexpr std::array<std::string_view, sizeof...(Text)> word_list(Text... texts) {
    return {texts...};
}

inline constexpr int newest_format = 1;

namespace keys {

inline constexpr auto scene =
    word_list("format", "title", "description", "exercise", "lesson", "size", "clear", "samples",
              "requirements", "include_folders", "uniforms", "textures", "camera", "lights", "objects",
              "targets", "buffers", "draw", "probe", "compare", "vulkan", "color_format", "as_window",
              "supply", "incomplete", "initial", "depth_buffer");
inline constexpr auto draw = word_list(
    "shaders", "name", "topology", "patch_vertices", "attributes", "instance_attributes", "indices",
    "restart", "count", "first", "instances", "mesh", "objects", "from", "capture", "uniforms", "textures",
    "camera", "scale", "rotate", "spin", "translate", "transform", "frustum_cull", "target", "clear",
    "clear_depth", "clear_stencil", "depth_test", "depth_function", "depth_write", "depth_clamp", "cull",
    "front_face", "provoking_vertex", "blend", "color_mask", "stencil", "polygon_mode", "polygon_offset",
    "point_size", "line_width", "discard", "vk_shaders", "vulkan", "srgb_write", "viewport", "viewports",
    "scissor", "scissors", "depth_range", "depth_ranges", "clip_origin", "clip_depth", "clip_distances",
    "program_point_size", "point_origin", "line_smooth", "polygon_smooth", "multisample", "alpha_to_coverage",
    "alpha_to_one", "sample_coverage", "sample_mask", "logic_op", "inputs", "outputs", "base_vertex",
    "base_instance", "blocks", "patch_levels");
inline constexpr auto object =
    word_list("mesh", "scale", "rotate", "spin", "translate", "transform", "uniforms", "textures");
inline constexpr auto shader = word_list("file", "stage", "version", "prelude", "defines");
inline constexpr auto mesh = word_list("shape", "detail");
inline constexpr auto frustum_cull = word_list("margin", "camera");
inline constexpr auto blend =
    word_list("source", "destination", "source_alpha", "destination_alpha", "op", "op_alpha", "color");
inline constexpr auto sample_coverage = word_list("value", "invert");
inline constexpr auto patch_levels = word_list("outer", "inner");
inline constexpr auto output = word_list("location", "index");
inline constexpr auto attribute =
    word_list("file", "type", "components", "normalized", "stride", "offset", "divisor", "value");
inline constexpr auto indices = word_list("file", "type", "offset");
inline constexpr auto block = word_list("file", "offset");
inline constexpr auto stencil_face =
    word_list("test", "reference", "read_mask", "write_mask", "fail", "depth_fail", "pass");
inline constexpr auto stencil =
    word_list("test", "reference", "read_mask", "write_mask", "fail", "depth_fail", "pass", "front", "back");
inline constexpr auto camera = word_list("eye", "target", "from", "zoom", "up", "fov", "aspect", "near",
                                         "far", "orthographic", "left_handed");
inline constexpr auto texture =
    word_list("source", "file", "texels", "size", "filter", "wrap", "border", "mipmaps", "srgb", "flip",
              "compare", "format", "levels", "mag_filter", "min_filter", "swizzle", "base_level", "max_level",
              "lod_bias", "min_lod", "max_lod", "anisotropy", "seamless", "srgb_decode");
/// Those of `texture` that are never taken for the member of a struct.
inline constexpr auto texture_alone = word_list("source", "file", "texels", "size", "filter", "wrap",
                                                "border", "mipmaps", "srgb", "flip", "compare");
inline constexpr auto target =
    word_list("kind", "format", "size", "layers", "samples", "clear", "compare", "levels", "initial");
inline constexpr auto depth_buffer = word_list("format", "clear", "compare", "initial");
inline constexpr auto surface = word_list("name", "level", "layer");
inline constexpr auto upload = word_list("source", "file", "texels", "size", "flip");
inline constexpr auto initial =
    word_list("source", "file", "texels", "size", "flip", "levels", "level", "layer", "at");
/// A `[[draw]]` with no shaders, and then what each kind of such a step takes.
inline constexpr auto step =
    word_list("name", "clear", "clear_depth", "clear_stencil", "target", "scissor", "color_mask", "stencil",
              "srgb_write", "blit", "from_box", "to_box", "filter", "planes", "upload", "at",
              "generate_mipmaps", "base_level", "max_level");
inline constexpr auto clear_step = word_list("name", "clear", "clear_depth", "clear_stencil", "target",
                                             "scissor", "color_mask", "stencil", "srgb_write");
inline constexpr auto blit_step =
    word_list("name", "blit", "target", "from_box", "to_box", "filter", "planes", "scissor", "srgb_write");
inline constexpr auto upload_step = word_list("name", "upload", "target", "at");
inline constexpr auto mipmaps_step = word_list("name", "generate_mipmaps", "base_level", "max_level");
inline constexpr auto buffer = word_list("capacity", "outputs", "initial", "count");
inline constexpr auto probe = word_list("at", "color", "size", "target", "tolerance");
inline constexpr auto compare = word_list("max_delta", "max_pixels", "reason");
inline constexpr auto vulkan =
    word_list("flip_viewport", "reorder_indices", "conventions", "uniforms", "textures", "topology", "count",
              "instances", "per_instance", "storage", "constants", "views", "vertices_per_primitive",
              "primitives_per_workgroup");
/// Those of `vulkan` that only a draw's table has.
inline constexpr auto port_call =
    word_list("topology", "count", "instances", "per_instance", "storage", "constants", "views",
              "vertices_per_primitive", "primitives_per_workgroup");

}  // namespace keys

/// Where there is an enumeration of the same name, these are its enumerators in order.
namespace words {

inline constexpr auto stage = word_list("vertex", "tess_control", "tess_evaluation", "geometry", "fragment");
inline constexpr auto topology = word_list(
    "points", "lines", "line_strip", "line_loop", "triangles", "triangle_strip", "triangle_fan",
    "lines_adjacency", "line_strip_adjacency", "triangles_adjacency", "triangle_strip_adjacency", "patches");
inline constexpr auto comparison =
    word_list("never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always");
inline constexpr auto stencil_op = word_list("keep", "zero", "replace", "increment", "decrement", "invert",
                                             "increment_wrap", "decrement_wrap");
inline constexpr auto cull = word_list("none", "front", "back", "both");
inline constexpr auto front_face = word_list("ccw", "cw");
inline constexpr auto provoking_vertex = word_list("last", "first");
inline constexpr auto polygon_mode = word_list("fill", "line", "point");
inline constexpr auto blend_mode =
    word_list("none", "alpha", "premultiplied", "add", "multiply", "min", "max");
inline constexpr auto blend_op = word_list("add", "subtract", "reverse_subtract", "min", "max");
inline constexpr auto blend_factor =
    word_list("zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
              "src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color",
              "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha", "src_alpha_saturate",
              "src1_color", "one_minus_src1_color", "src1_alpha", "one_minus_src1_alpha");
inline constexpr auto logic_op =
    word_list("clear", "and", "and_reverse", "copy", "and_inverted", "noop", "xor", "or", "nor", "equiv",
              "invert", "or_reverse", "copy_inverted", "or_inverted", "nand", "set");
inline constexpr auto origin = word_list("lower_left", "upper_left");
inline constexpr auto clip_depth = word_list("negative_one_to_one", "zero_to_one");
inline constexpr auto raw_type =
    word_list("byte", "unsigned_byte", "short", "unsigned_short", "int", "unsigned_int", "half_float",
              "float", "double", "int_2_10_10_10_rev", "unsigned_int_2_10_10_10_rev");
inline constexpr auto index_type = word_list("unsigned_byte", "unsigned_short", "unsigned_int");
inline constexpr auto filter = word_list("nearest", "linear");
inline constexpr auto wrap = word_list("repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border");
inline constexpr auto border = word_list("transparent_black", "black", "white");
inline constexpr auto min_filter =
    word_list("nearest", "linear", "nearest_mipmap_nearest", "linear_mipmap_nearest", "nearest_mipmap_linear",
              "linear_mipmap_linear");
inline constexpr auto plane = word_list("depth", "stencil");
inline constexpr auto target_kind = word_list("2d", "cube", "array", "3d", "rectangle", "1d", "1d_array");
/// After the enumerators come three more names for formats of depth.
inline constexpr auto format = [] {
    std::array<std::string_view, format_table.size() + 3> names{};
    auto* next = names.data();
    for (const FormatInfo& entry : format_table) *next++ = entry.name;
    for (const char* name : {"depth", "depth_stencil", "stencil_index8"}) *next++ = name;
    return names;
}();
inline constexpr auto stream = word_list("position", "normal", "texcoord", "tangent", "bitangent", "color");

}  // namespace words

template <typename Enum, std::size_t Count>
constexpr std::string_view word_for(Enum value, const std::array<std::string_view, Count>& words) {
    return words.at(static_cast<std::size_t>(value));
}

}  // namespace gsplay::scene
