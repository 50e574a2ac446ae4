#pragma once

#include <algorithm>
#include <array>
#include <cereal/archives/binary.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <cstdint>

#include "common/assets/texture/format.hpp"

/// One frame of a program as OpenGL described it: what the library records and `tools/capture` reads.
namespace gsplay::capture {

/// One of OpenGL's constants.
using Enum = std::uint32_t;
/// An index in one of the lists of `RecordedFrame`.
using Index = int;
inline constexpr Index none = -1;

/// A struct that has this member type is stored as its bytes.
template <typename Archive, typename Plain, typename = typename Plain::IsPlain>
void serialize(Archive& archive, Plain& plain) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    archive(cereal::binary_data(&plain, sizeof plain));
}
#define GSPLAY_RECORDED(...)           \
    template <typename Archive>        \
    void serialize(Archive& archive) { \
        archive(__VA_ARGS__);          \
    }

struct Box {
    using IsPlain = void;
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Box&) const = default;
};

/// A part of a blob.
struct Slice {
    using IsPlain = void;
    Index blob = none;
    std::size_t offset = 0;
    std::size_t size = 0;
};

struct Extent {
    using IsPlain = void;
    int width = 1;
    int height = 1;  ///< The rows of a 1D array are its layers.
    int depth = 1;   ///< Layers, faces or slices.

    bool operator==(const Extent&) const = default;
};

/// A texture, a renderbuffer or a buffer of a window, from its first use in the frame until it is redefined.
struct RecordedImage {
    enum class Role { texture, renderbuffer, window };

    Role role = Role::texture;
    std::string label{};
    std::uint32_t name = 0;
    Enum kind = 0;  ///< As for `glBindTexture`.
    Format format = Format::rgba8;
    Extent size{};
    int samples = 1;
    /// What each level held at the first use, as `glGetTexImage` gives it. `none` for one that came later.
    std::vector<Index> levels{};

    [[nodiscard]] Extent size_of(int level) const;
    GSPLAY_RECORDED(role, label, name, kind, format, size, samples, levels)
};

inline Extent RecordedImage::size_of(int level) const {
    constexpr Enum volume = 0x806f;     // GL_TEXTURE_3D
    constexpr Enum row_array = 0x8c18;  // GL_TEXTURE_1D_ARRAY
    const auto halved = [&](int side) { return std::max(side >> level, 1); };
    return {halved(size.width), kind == row_array ? size.height : halved(size.height),
            kind == volume ? halved(size.depth) : size.depth};
}

struct Attachment {
    using IsPlain = void;
    Index image = none;
    int level = 0;
    int layer = none;  ///< `none` for all.

    explicit operator bool() const { return image != none; }
    bool operator==(const Attachment&) const = default;
};

struct Framebuffer {
    std::vector<Attachment> colors{};  ///< By draw buffer.
    Attachment depth{};
    Attachment stencil{};

    GSPLAY_RECORDED(colors, depth, stencil)
};

struct VariableType {
    using IsPlain = void;
    Enum scalar = 0;  ///< GL_FLOAT, GL_DOUBLE, GL_INT, GL_UNSIGNED_INT or GL_BOOL.
    int rows = 1;
    int columns = 1;
    int array_size = 0;

    bool operator==(const VariableType&) const = default;
};

/// A uniform's place in its block's bytes, or in those of all loose uniforms.
struct RecordedUniform {
    std::string name{};
    VariableType type{};
    Index block = none;
    std::size_t offset = 0;
    std::size_t array_stride = 0;
    std::size_t matrix_stride = 0;
    bool row_major = false;

    GSPLAY_RECORDED(name, type, block, offset, array_stride, matrix_stride, row_major)
};

struct RecordedShader {
    Enum stage = 0;
    std::string text{};
    std::string label{};

    GSPLAY_RECORDED(stage, text, label)
};

/// An input of the vertex shader or an output of the fragment shader.
struct Located {
    std::string name{};
    int location = 0;
    int index = 0;
    VariableType type{};  ///< Of an input.

    GSPLAY_RECORDED(name, location, index, type)
};

struct RecordedProgram {
    std::string label{};
    std::vector<RecordedShader> shaders{};
    std::vector<Located> inputs{};
    std::vector<Located> outputs{};
    std::vector<RecordedUniform> uniforms{};
    std::vector<std::string> blocks{};
    std::vector<int> block_sizes{};
    std::vector<std::string> samplers{};
    std::vector<std::string> captured{};  ///< By transform feedback.
    bool writes_clip_distances = false;   ///< Or may: its text has the name.
    bool writes_point_size = false;

    GSPLAY_RECORDED(label, shaders, inputs, outputs, uniforms, blocks, block_sizes, samplers, captured,
                    writes_clip_distances, writes_point_size)
};

/// What feeds one location.
struct RecordedAttribute {
    std::string label{};  ///< Of its buffer.
    Slice data{};         ///< From the element that the draw calls its `skipped`. No blob for a `value`.
    Enum type = 0;
    int components = 4;  ///< Or GL_BGRA.
    bool normalized = false;
    std::size_t element_bytes = 0;
    std::size_t stride = 0;
    std::uint32_t divisor = 0;
    std::vector<double> value{};

    GSPLAY_RECORDED(label, data, type, components, normalized, element_bytes, stride, divisor, value)
};

struct RecordedSampler {
    using IsPlain = void;
    Index image = none;  ///< `none` for an incomplete texture.
    Enum kind = 0;
    Enum scalar = 0;
    bool shadow = false;
    Enum min_filter = 0;
    Enum mag_filter = 0;
    std::array<Enum, 3> wrap{};
    std::array<double, 4> border{};
    std::array<char, 4> swizzle{'r', 'g', 'b', 'a'};
    int base_level = 0;
    int max_level = 0;
    float lod_bias = 0;
    float min_lod = -1000;
    float max_lod = 1000;
    float anisotropy = 1;
    Enum compare = 0;
    bool decodes_srgb = true;
};

struct RecordedBlend {
    using IsPlain = void;
    bool on = false;
    std::array<Enum, 2> source{};  ///< For colour, and for alpha.
    std::array<Enum, 2> destination{};
    std::array<Enum, 2> op{};
    std::array<bool, 4> mask{};
};

struct RecordedViewport {
    using IsPlain = void;
    Box box{};
    bool scissored = false;
    Box scissor{};
    std::array<float, 2> depth_range{0, 1};
};

struct RecordedStencil {
    Enum test = 0;
    int reference = 0;
    int read_mask = 0;
    int write_mask = 0;
    Enum fail = 0;
    Enum depth_fail = 0;
    Enum pass = 0;

    bool operator==(const RecordedStencil&) const = default;
};

struct RecordedState {
    using IsPlain = void;
    bool clip_upper_left = false;
    bool clip_zero_to_one = false;
    bool depth_clamp = false;
    std::uint32_t clip_distances = 0;
    bool discard = false;
    Enum cull = 0;  ///< 0 for off.
    bool front_is_clockwise = false;
    bool first_vertex_provokes = false;
    Enum polygon_mode = 0;
    std::array<float, 2> polygon_offset{};
    float point_size = 1;
    float line_width = 1;
    bool program_point_size = false;
    bool point_origin_lower_left = false;
    bool line_smooth = false;
    bool polygon_smooth = false;
    bool multisample = true;
    bool alpha_to_coverage = false;
    bool alpha_to_one = false;
    float sample_coverage = 1;
    bool sample_coverage_inverted = false;
    std::uint32_t sample_mask = ~0U;
    bool depth_test = false;
    Enum depth_function = 0;
    bool depth_write = true;
    bool stencil_test = false;
    std::array<RecordedStencil, 2> stencil{};  ///< Front and back.
    std::array<float, 4> blend_color{};
    Enum logic_op = 0;  ///< 0 for off.
    bool srgb_write = false;
    bool seamless = false;
    int patch_vertices = 3;
    std::array<float, 4> outer_levels{1, 1, 1, 1};
    std::array<float, 2> inner_levels{1, 1};
};

struct RecordedDraw {
    Index program = none;
    Framebuffer target{};
    Enum mode = 0;
    std::int64_t first = 0;  ///< The first vertex, or with indices the base vertex.
    std::int64_t count = 0;
    std::int64_t instances = 1;
    std::int64_t base_instance = 0;
    /// The vertices and instances before those that the attributes' data starts with.
    std::int64_t skipped_vertices = 0;
    std::int64_t skipped_instances = 0;
    Slice indices{};
    Enum index_type = 0;
    std::string index_label{};
    std::optional<std::uint32_t> restart{};
    std::vector<RecordedAttribute> attributes{};  ///< For each location of each of the program's inputs.
    Index uniforms = none;                        ///< The blob of the loose ones.
    std::vector<Index> blocks{};                  ///< A blob for each of the program's.
    std::vector<RecordedSampler> samplers{};      ///< For each of the program's.
    std::size_t feedback_room = 0;                ///< In vertices, where transform feedback is on.
    RecordedState state{};
    std::vector<RecordedBlend> blends{};  ///< By draw buffer.
    std::vector<RecordedViewport> viewports{};

    GSPLAY_RECORDED(program, target, mode, first, count, instances, base_instance, skipped_vertices,
                    skipped_instances, indices, index_type, index_label, restart, attributes, uniforms,
                    blocks, samplers, feedback_room, state, blends, viewports)
};

/// Of one image.
struct RecordedClear {
    Attachment target{};
    std::vector<double> color{};  ///< Empty for depth and stencil.
    std::string color_mask = "rgba";
    std::optional<float> depth{};
    std::optional<int> stencil{};
    int stencil_mask = 0xff;
    std::optional<Box> scissor{};
    bool srgb_write = false;

    GSPLAY_RECORDED(target, color, color_mask, depth, stencil, stencil_mask, scissor, srgb_write)
};

struct RecordedBlit {
    Attachment from{};
    Attachment to{};
    Box from_box{};  ///< A negative side mirrors.
    Box to_box{};
    Enum planes = 0;  ///< As for `glBlitFramebuffer`.
    bool linear = false;
    std::optional<Box> scissor{};
    bool srgb_write = false;

    GSPLAY_RECORDED(from, to, from_box, to_box, planes, linear, scissor, srgb_write)
};

/// Texels that the program replaced after the image's first use.
struct RecordedUpload {
    using IsPlain = void;
    Attachment target{};
    int x = 0;
    int y = 0;
    Extent size{};
    Index texels = none;
};

struct RecordedMipmaps {
    using IsPlain = void;
    Index image = none;
    int base_level = 0;
    int max_level = 0;
};

/// A call that uses what a scene cannot hold.
struct Unheld {
    std::string what{};  ///< Follows "uses".
    bool is_draw = false;

    GSPLAY_RECORDED(what, is_draw)
};

struct RecordedStep {
    using Action =
        std::variant<Unheld, RecordedDraw, RecordedClear, RecordedBlit, RecordedUpload, RecordedMipmaps>;

    std::string call{};
    std::string group{};  ///< The debug groups that it stands in, with " / " between them.
    Action action{};

    GSPLAY_RECORDED(call, group, action)
};

struct RecordedFrame {
    std::int64_t number = 0;
    std::string program_name{};
    std::string device{};
    std::vector<RecordedStep> steps{};
    std::vector<RecordedImage> images{};
    std::vector<RecordedProgram> programs{};
    std::deque<std::string> blobs{};  ///< No two are equal.
    Index window = none;              ///< The image that was swapped.
    Index window_depth = none;
    /// The blob of its pixels at the swap: RGBA bytes, the bottom row first. `none` where they could not be
    /// read.
    Index shown = none;

    GSPLAY_RECORDED(number, program_name, device, steps, images, programs, blobs, window, window_depth, shown)
};

#undef GSPLAY_RECORDED

}  // namespace gsplay::capture
