#pragma once

#include <deque>
#include <functional>
#include <map>
#include <variant>

#include "common/assets/assets.hpp"
#include "common/plan/requirement.hpp"
#include "common/scene/file/document.hpp"
#include "common/scene/file/options.hpp"
#include "common/scene/file/raw_data.hpp"

/// A scene as its file and the command line give it: checked as far as can be without compiling a shader.
/// What depends on a shader's types stays a `Value`.
namespace gsplay::scene {

/// The name by which a scene refers to the picture, as if it were a target.
inline constexpr std::string_view screen_name = "screen";
inline constexpr std::string_view screen_depth_name = "screen.depth";

/// A value for a uniform. Nested tables are flattened into the name: "lamps[1].hue".
struct Setting {
    std::string name;
    const Value* value = nullptr;
};

struct TextureSetting {
    enum class Kind { unset, texels, target, previous, material };
    std::string name;
    Location where{};
    Kind kind = Kind::unset;
    TextureSource source{};
    std::string target{};
    /// These four go into `sampling` once the sampler is known, which decides their defaults.
    std::optional<Filter> filter{};
    std::optional<Filter> min_filter{};
    std::optional<std::array<Wrap, 3>> wrap{};
    Comparison compare = Comparison::less_equal;
    Sampling sampling{};
    bool asks_for_mipmaps = false;  ///< By the key `mipmaps`.
    bool srgb_decode = true;
};

/// One level of values: the command line's, an object's, a draw's or the scene's.
struct Settings {
    std::vector<Setting> uniforms{};
    std::vector<TextureSetting> textures{};
};

struct Placement {
    glm::vec3 scale{1, 1, 1};
    glm::vec3 rotate{0, 0, 0};
    glm::vec3 spin{0, 0, 0};
    glm::vec3 translate{0, 0, 0};
    const Value* transform = nullptr;

    bool operator==(const Placement&) const = default;
};

struct Object {
    const Value* table = nullptr;
    std::optional<MeshSource> mesh{};
    Location mesh_where{};
    bool mesh_from_option = false;
    Placement placement{};
    Settings settings{};
};

/// The camera or a light. What is left out is fitted to the meshes.
struct Viewpoint {
    std::string name{};
    Camera camera{};
    const Value* eye = nullptr;
    const Value* target = nullptr;
    std::optional<glm::vec3> side{};  ///< From which it frames the meshes.
    float zoom = 1;
    bool has_near = false;
    bool has_far = false;
    bool fits_height = false;
};

struct VulkanTable {
    std::optional<bool> flip_viewport{};
    std::optional<bool> reorder_indices{};
    std::optional<Conventions> conventions{};
    Settings settings{};
};

/// What `[draw.vulkan]` says of a port's own draw call.
struct PortCallEntry {
    std::optional<Topology> topology{};
    std::optional<std::uint32_t> count{};
    std::optional<std::uint32_t> instances{};
    std::span<const Value> per_instance{};  ///< Names of attributes.
    std::span<const Value> storage{};       ///< Under each block's name, one or more names of attributes.
    std::span<const Value> constants{};
    std::uint32_t views = 0;
    std::optional<std::uint32_t> vertices_per_primitive{};
    std::optional<std::uint32_t> primitives_per_workgroup{};
};

/// It holds every 32-bit integer too.
using ClearColor = std::array<double, 4>;

struct Clears {
    std::optional<ClearColor> color{};
    std::optional<float> depth{};
    std::optional<std::uint32_t> stencil{};

    [[nodiscard]] bool any() const { return color || depth || stencil; }
};

/// One level of a target, or one layer of that.
struct Surface {
    std::size_t target = 0;
    int level = 0;
    std::optional<int> layer{};

    /// Its size and kind, in a target of this shape.
    [[nodiscard]] TextureShape within(const TextureShape& whole) const;
    bool operator==(const Surface&) const = default;
};

/// What a draw goes into: OpenGL's framebuffer.
struct Attachments {
    std::vector<std::optional<Surface>> colors{};  ///< With none in a place, that output is dropped.
    std::optional<Surface> depth{};
    bool srgb_write = true;

    /// The colours that are there, then the depth. There is at least one.
    [[nodiscard]] std::vector<Surface> all() const;
    bool operator==(const Attachments&) const = default;
};

/// Texels for a part of a target.
struct Upload {
    Location where{};
    TextureSource source{};
    Surface to{};
    glm::ivec2 corner{0, 0};
};

struct Blit {
    Surface from{};
    std::optional<Box> from_box{};
    std::optional<Box> to_box{};
    Filter filter = Filter::nearest;
    bool depth = true;
    bool stencil = true;
};

struct Mipmaps {
    int base_level = 0;
    int max_level = 0;
};

/// A `[[draw]]` with no shaders.
struct StepEntry {
    std::string name{};
    Location where{};
    std::size_t draws_before = 0;
    std::variant<Clears, Blit, Upload, Mipmaps> work{};
    Attachments into{};
    DrawState state{};  ///< Only its scissor and its masks count.
};

struct FrustumCull {
    float margin = 0;
    std::optional<std::size_t> viewpoint{};
};

/// Names in it are resolved to indices in the description's lists.
struct DrawEntry : Object {
    std::string name{};
    std::vector<std::size_t> shaders{};  ///< None in a draw for Vulkan alone.
    std::vector<std::size_t> vk_shaders{};
    std::optional<VulkanTable> vulkan{};
    PortCallEntry port_call{};

    std::optional<Topology> topology{};
    std::optional<int> patch_vertices{};
    TessLevels patch_levels{};
    /// Each under its input's name: a list of values, a member of `raw`, or names of what feeds it.
    std::vector<const Value*> attributes{};
    std::vector<const Value*> instance_attributes{};
    std::optional<std::uint32_t> vertex_count{};  ///< The length of the attributes' lists.
    Words indices{};                              ///< From `first` on, plus `base_vertex`.
    bool restart = false;
    std::uint32_t first = 0;
    std::optional<std::uint32_t> count{};
    std::uint32_t instances = 1;
    std::int64_t base_vertex = 0;
    std::uint32_t base_instance = 0;
    RawData raw{};
    BoundLocations locations{};
    std::optional<std::size_t> objects{};
    std::optional<std::size_t> from{};
    std::optional<std::size_t> capture{};

    std::size_t viewpoint = 0;
    std::optional<FrustumCull> frustum_cull{};
    Attachments into{};
    TextureShape area{};  ///< The part that all of those have.
    Clears clears{};
    DrawState state{};

    /// Where the draw gives the key, or else where it starts.
    [[nodiscard]] Location where(std::string_view key = {}) const {
        const Value* value = table->find(key);
        return (value != nullptr ? value : table)->where();
    }
    /// The same for a key of its `vulkan` table, but for a draw with none it is `vk_shaders`.
    [[nodiscard]] Location port_where(std::string_view key) const {
        const Value* own = table->find("vulkan");
        return own != nullptr && own->find(key) != nullptr ? own->find(key)->where() : where("vk_shaders");
    }
};

struct TargetEntry {
    std::string name;
    Location where{};
    TextureShape shape{};
    int samples = 1;
    bool compared = true;
    std::optional<ClearColor> clear{};  ///< Depth is in the first channel.
    int levels = 1;
    std::vector<Upload> initial{};
};

struct BufferEntry {
    std::string name;
    const Value* table = nullptr;
    std::size_t capacity = 65536;
    std::vector<std::string> outputs{};
    std::vector<Setting> initial{};
    std::size_t initial_count = 0;
};

struct ObjectList {
    std::string name;
    std::vector<Object> objects{};
    bool has_meshes = false;
};

/// A text in the document that names a file or folder.
struct FileReference {
    enum class Kind { shader, include_folder, asset };
    Kind kind = Kind::asset;
    const Value* value = nullptr;
    std::filesystem::path file{};
};

struct Description {
    std::shared_ptr<const Document> document{};
    std::string title{};
    std::string description{};
    std::string exercise{};
    int lesson = 0;
    std::vector<Requirement> requirements{};
    std::vector<ShaderSource> shaders{};
    Settings settings{};
    std::vector<Viewpoint> viewpoints{};  ///< The camera, then the lights.
    std::vector<ObjectList> object_lists{};
    std::vector<TargetEntry> targets{};  ///< The screen first.
    std::vector<BufferEntry> buffers{};
    std::optional<std::size_t> screen_depth{};  ///< In `targets`, where the scene names or describes it.
    bool has_own_size = true;                   ///< `--size` does not change the picture's.
    std::vector<DrawEntry> draws{};
    std::vector<StepEntry> steps{};
    std::vector<Probe> probes{};  ///< Their `target` is an index in `targets`.
    Tolerance tolerance{};
    bool as_window = false;
    bool supplies = true;  ///< What the scene leaves unset gets a value by its name, or a message.
    std::optional<VulkanTable> vulkan{};
    std::vector<FileReference> references{};

    std::deque<Value> option_values{};
    Settings options{};
    bool without_geometry_stage = false;
    bool bare = false;  ///< Made for shader files with no scene.
};

using ShaderReader = std::function<ShaderSource(const ShaderEntry&, const ShaderOptions&)>;

/// Reads each distinct shader once. Throws `Refusal`.
std::unique_ptr<Description> describe_scene(std::shared_ptr<const Document> document,
                                            const SceneOptions& options, const ShaderReader& read,
                                            Diagnostics& warnings);

/// Reads a scene file and its shaders. Throws `Refusal`.
std::unique_ptr<Description> describe_file(const std::filesystem::path& file, const SceneOptions& options,
                                           FileSet& files, Diagnostics& warnings);

}  // namespace gsplay::scene
