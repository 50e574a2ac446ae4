#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/assets/texture/texture.hpp"
#include "common/plan/camera.hpp"
#include "common/plan/conventions.hpp"
#include "common/plan/state.hpp"
#include "common/plan/via.hpp"
#include "common/shader/program.hpp"

namespace gsplay {

/// One image to draw into. It starts as zero, with depth 1, and keeps its contents between frames.
struct Target {
    std::string name;
    TextureShape shape{};  ///< Only a 2D one of one level is multisampled.
    int samples = 1;
    bool compared = false;  ///< A verdict looks at it, with all of its levels and samples and its stencil.
    int levels = 1;
    /// What it holds for good, in place of zero. Such a target is only copied from.
    std::shared_ptr<const Texture> texels{};
    Location where{};

    /// Whether it can be among the attachments of a pass. Any other is written by copies.
    [[nodiscard]] bool is_attachable() const {
        return levels == 1 && shape.kind != TextureKind::d3 && !texels;
    }
    /// Whether the image that a renderer made for the other can serve for this one.
    [[nodiscard]] bool is_like(const Target& other) const {
        return shape == other.shape && samples == other.samples && levels == other.levels &&
               texels == other.texels;
    }
};

/// Vertices that transform feedback records. It has two halves: a draw that captures fills the one that is
/// not being read, and the halves then change places.
struct FeedbackBuffer {
    std::string name;
    int stride = 0;            ///< Words for each vertex.
    std::size_t capacity = 0;  ///< In vertices. Primitives that do not fit are dropped.
    Words initial{};           ///< What it holds before the first capture. May be null.
};

enum class Origin { scene, option, supplied, initialiser, unset };

/// Where a uniform's value stands in `Frame::words`: column by column, with no padding.
struct UniformSlot {
    std::string name;
    ValueType type{};
    std::size_t offset = 0;
    Origin origin = Origin::unset;
    std::string note{};  ///< For `check`: "@projection*view", "scene.toml:12".
};

/// What feeds one input of the vertex shader. The words have the input's own scalar type.
struct AttributeBinding {
    std::string name;
    /// Of the data. It may have fewer rows than the input, whose others then read (0, 0, 0, 1). Each column
    /// and array element takes one location.
    ValueType type{};
    Words words{};                          ///< Null where `feedback` is set.
    std::optional<std::size_t> feedback{};  ///< Index in `Plan::buffers`.
    int offset = 0;                         ///< In words.
    int stride = 0;                         ///< In words. 0 gives every vertex the same value.
    bool per_instance = false;
    std::string note{};  ///< For `check`: "the mesh's normals".

    bool operator==(const AttributeBinding&) const = default;
};

struct TextureBinding {
    std::string name;  ///< As in `Sampler::name`.
    /// Either texels or an index in `Plan::targets`, of the kind and scalar type that the sampler takes.
    std::variant<std::shared_ptr<const Texture>, std::size_t> source{};
    Sampling sampling{};
    std::string note{};

    bool operator==(const TextureBinding&) const = default;
};

/// What a port's storage block holds.
struct StorageBinding {
    std::string name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    Words words{};  ///< Laid out as the block declares.
    /// Index in `Plan::buffers`. Before the draw, each of its vertices is copied over `stride` of the words.
    std::optional<std::size_t> feedback{};
    struct Move {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::uint32_t words = 1;
    };
    std::vector<Move> moves{};  ///< For one vertex.
    std::uint32_t stride = 0;
    std::string note{};
};

/// A program with a value for every uniform, and for every input and sampler that it reads.
struct Bindings {
    std::shared_ptr<const Program> program{};
    std::vector<UniformSlot> uniforms{};  ///< In the order of the interface's uniforms.
    std::vector<AttributeBinding> attributes{};
    std::vector<TextureBinding> textures{};
    std::vector<StorageBinding> storage{};
};

/// A port's own draw call. The fields replace those of `Draw`.
struct PortCall {
    Topology topology = Topology::triangles;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t instances = 1;
    Words indices{};
    std::optional<std::size_t> count_from{};
    /// Of its compute shader, which runs before the draw, or of its mesh shader, which is the draw.
    std::optional<std::array<std::uint32_t, 2>> workgroups{};
};

/// What the Vulkan side draws where the scene has `vk_shaders` or a `[vulkan]` table.
struct Port {
    Bindings bindings{};
    Conventions conventions = Conventions::none();
    bool flipped_viewport = false;  ///< A negative viewport height. It has no meaning under `row-order`.
    std::optional<PortCall> call{};
    std::uint32_t views = 0;  ///< With multiview: it draws once into each of so many layers.
    /// The engine draws a list of indices in OpenGL's order. With no geometry shader, each primitive's last
    /// vertex comes first, and so gives the flat varyings.
    bool reorders_indices = false;
};

struct Draw {
    std::string name{};  ///< For messages: "draw 2", "draw 1 of pass shadow".
    Location where{};
    Bindings bindings{};
    std::optional<Port> port{};
    Topology topology = Topology::triangles;
    int patch_vertices = 3;
    TessLevels default_levels{};
    std::uint32_t first = 0;  ///< The first vertex, where there are no indices.
    std::uint32_t count = 0;  ///< Of indices, or else of vertices.
    std::uint32_t instances = 1;
    Words indices{};
    bool restart = false;
    /// Draws as many vertices as this feedback buffer holds, in place of `count`. The topology is a list.
    std::optional<std::size_t> count_from{};
    /// The feedback buffer that gets `ProgramSource::captured`.
    std::optional<std::size_t> capture{};
    DrawState state{};
    bool built_in =
        false;  ///< Its shaders are gsplay's own, and do the work of a clear, a blit or an upload.

    [[nodiscard]] const Bindings& vulkan_bindings() const { return port ? port->bindings : bindings; }
};

/// Clears, then draws. The attachments agree in size, layers and samples, and there is at least one. A
/// fragment output goes to the colour at its location; those with no location take the free ones in order of
/// declaration. A colour that no output feeds is left as it is.
struct Pass {
    std::string name{};
    std::vector<std::size_t> colors{};  ///< Indices in `Plan::targets`.
    std::optional<std::size_t> depth{};
    std::optional<std::array<float, 4>> clear_color{};
    std::optional<float> clear_depth{};
    std::optional<std::uint32_t> clear_stencil{};
    std::vector<std::size_t> draws{};  ///< Indices in `Plan::draws`, rising through the plan.
};

/// A box in some of the layers, slices or faces of one level.
struct Region {
    Box box{};
    int level = 0;
    int layer = 0;
    int layers = 1;
};

/// Both regions lie within their targets, which agree in samples.
struct CopiedPart {
    enum class Way {
        bits,     ///< The sizes agree, and the formats but for sRGB. Nothing is converted.
        nearest,  ///< A blit of one layer. A negative width or height of `from` mirrors it.
        linear,
        mipmap,  ///< From one whole level of a target to the next.
    };
    Region from{};
    Region to{};
    Way way = Way::bits;
};

/// Copies a part of a target, or all of it to another of the same shape. A whole one is resolved if it has
/// more samples: colours are averaged, and of depth and stencil the first is taken.
struct Copy {
    std::size_t from = 0;
    std::size_t to = 0;
    std::optional<CopiedPart> part{};
    bool ends_pass = false;  ///< It takes what the pass before it drew to where that belongs.
    Location where{};
};

using Step = std::variant<Pass, Copy>;

/// A rectangle of a compared target, from the top left, that must have one colour.
struct Probe {
    Location where{};
    std::size_t target = 0;
    int x = 0;
    int y = 0;
    int width = 1;
    int height = 1;
    std::vector<float> color{};  ///< The first 1, 3 or 4 channels.
    float tolerance = 1.0F / 255;
};

struct Tolerance {
    std::optional<double> max_delta{};  ///< In 255ths. With none, each format has its own.
    std::size_t max_pixels = 0;
};

/// The rules by which uniforms follow time and the camera, and draws are culled.
struct FrameRules;

/// All that a renderer needs, checked and with nothing left to look up. Copies share the bulk data.
struct Plan {
    std::vector<Target> targets{};
    std::size_t screen = 0;  ///< The target that is shown: `rgba8`, with one sample.
    std::vector<FeedbackBuffer> buffers{};
    std::vector<Draw> draws{};
    std::vector<Step> steps{};
    std::vector<std::uint32_t> uniform_words{};  ///< `Frame::words` before the rules apply.
    std::shared_ptr<const FrameRules> rules{};   ///< Null where there are none.
    Camera camera{};
    std::optional<Via> via{};  ///< With none, the Vulkan device takes its best route.
    bool animated = false;     ///< The picture depends on the time or the frame's number.
    bool has_history = false;  ///< A frame reads what the one before it left.
    std::optional<Location>
        vulkan_only{};  ///< A draw that has no OpenGL shaders. Only Vulkan takes the plan.

    std::array<float, 4> clear{0, 0, 0, 1};  ///< The screen's clear colour.
    bool as_window = false;                  ///< OpenGL rasterises the screen as it does a window.
    std::vector<Probe> probes{};
    Tolerance tolerance{};
};

/// The draw as Vulkan makes it: with its port's own call, if any, in place of the original's.
Draw with_port_call(Draw draw);

/// Those of the allowed conventions that Vulkan follows in a draw. A first vertex provokes there by default.
Conventions conventions_of(const Draw& draw, Conventions allowed);

/// The indices of the steps of a frame. After the pass that holds `last_draw`, only resolves and the
/// copies that end that pass are left.
std::vector<std::size_t> steps_to_run(const Plan& plan, std::optional<std::size_t> last_draw);

/// A target that gives a pass its size, layers and samples.
const Target& first_attachment(const Plan& plan, const Pass& pass);

/// A clear colour that every driver stores alike: 0.1 is 25.5 of 255, and neither spec says which way that
/// rounds.
std::array<float, 4> exact_clear(std::array<float, 4> color, Format format);
/// A clear colour for a target of signed or unsigned integers.
std::array<std::uint32_t, 4> integer_clear(const std::array<float, 4>& color);

const TextureShape& shape_of(const Plan& plan, const TextureBinding& binding);
/// All of one level.
Region whole_region(const TextureShape& shape, int level = 0);

/// The nearest sampling that a texture of this shape can have. Integers are not filtered, a rectangle does
/// not repeat, and the border is a colour of the format.
Sampling fitted_sampling(Sampling sampling, const TextureShape& shape);
/// The border as both APIs take it: the bits of four floats, or integers for a format of those.
std::array<std::uint32_t, 4> border_words(const Sampling& sampling, Format format);

}  // namespace gsplay
