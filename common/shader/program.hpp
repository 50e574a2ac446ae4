#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/assets/mesh/topology.hpp"
#include "common/assets/texture/texture.hpp"
#include "common/base/diagnostic.hpp"
#include "common/base/value_type.hpp"

namespace gsplay {

/// A user's program has the first five, in this order. The last two run a geometry shader in its stage's
/// place.
enum class Stage { vertex, tess_control, tess_evaluation, geometry, fragment, mesh, compute };

/// "vertex", "tessellation control" and so on.
std::string_view name_of(Stage stage);

/// One shader object. A stage may have several.
struct ShaderSource {
    Stage stage = Stage::vertex;
    std::filesystem::path file{};
    /// What both compilers get: the user's text with `#version`, prelude, defines and includes in place.
    std::string text{};
    /// The words of a ported `.spv` file, in place of `text`.
    std::vector<std::uint32_t> spirv{};

    /// From line `first` of `text` on, lines come from `file`, starting at its line `line`.
    struct Span {
        int first = 1;
        std::filesystem::path file{};
        int line = 1;
        bool operator==(const Span&) const = default;
    };
    std::vector<Span> spans{};
    /// The defines and the prelude that the scene puts after `#version`.
    std::string given{};
    /// The file that an `#include` of `name` finds in the file `from`.
    struct Inclusion {
        std::filesystem::path from{};
        std::string name{};
        std::filesystem::path file{};
        bool operator==(const Inclusion&) const = default;
    };
    std::vector<Inclusion> inclusions{};
    /// Whether the OpenGL driver defines each reserved name that `text` may test. Empty until it is asked.
    std::map<std::string, bool> driver_macros{};

    /// The user's file, line and source text for a line of `text`, counted from 1.
    [[nodiscard]] Location locate(int line) const;
    bool operator==(const ShaderSource&) const = default;
};

/// What the checks for run-time faults know of a draw: which outputs count, and how far indices may go.
struct FaultChecks {
    /// Otherwise they only tell whether anything may be wrong, which takes far less code.
    bool locate = false;
    bool rasterises = true;
    bool tests_depth = false;
    bool sizes_points = false;
    std::uint32_t clip_planes = 0;
    std::uint32_t layers = 0;           ///< 0 for a target that takes no notice of `gl_Layer`.
    std::uint32_t channels = 0;         ///< Four bits for each colour attachment: those that are stored.
    std::uint32_t needed_channels = 0;  ///< The same, for those that a shader must write.
    std::uint32_t patch_vertices = 0;
    std::vector<std::string> captured{};

    bool operator==(const FaultChecks&) const = default;
};

/// Code that our compiler adds to a copy of a program, which then writes to a log. Only Vulkan runs it.
struct Instrumentation {
    enum class Use {
        steps,      ///< Each line that one invocation of `stage` runs.
        values,     ///< The same, with the result of every operation.
        fragments,  ///< The primitives that reach one pixel.
        faults      ///< What goes wrong in any invocation of any stage.
    } use = Use::steps;
    Stage stage = Stage::vertex;
    std::uint32_t record_words = 0;  ///< The room for records in each draw's log.
    FaultChecks checks{};

    bool operator==(const Instrumentation&) const = default;
};

/// As `glBindFragDataLocationIndexed` takes it.
struct OutputLocation {
    int location = 0;
    int index = 0;
    auto operator<=>(const OutputLocation&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// What a program binds before it links, for the vertex inputs and fragment outputs that give no location.
struct BoundLocations {
    std::map<std::string, int> inputs{};
    std::map<std::string, OutputLocation> outputs{};
    auto operator<=>(const BoundLocations&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct ProgramSource {
    std::vector<ShaderSource> shaders{};
    /// Outputs of the last stage before the rasteriser that transform feedback records, interleaved in this
    /// order with no padding. They are named as in `Varying::name`; an array is recorded whole.
    std::vector<std::string> captured{};
    /// Vulkan GLSL or SPIR-V from `vk_shaders`, which runs unrewritten.
    bool ported = false;
    /// Values for a port's specialisation constants, by `SpecialisationConstant::name`.
    std::map<std::string, double> constants{};
    /// Gives a port's `gl_ViewIndex` this value, since multiview cannot be recorded.
    std::optional<std::uint32_t> view{};
    BoundLocations locations{};
    std::optional<Instrumentation> instrumentation{};

    bool operator==(const ProgramSource&) const = default;
};

/// Where a member of a uniform block and its parts stand, in bytes.
struct BlockMemberLayout {
    std::uint32_t offset = 0;
    std::uint32_t array_stride = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;

    /// Of one component. They are counted column by column.
    [[nodiscard]] std::size_t byte_of(const ValueType& type, int component) const;
};

/// Structs and outer arrays are flattened as OpenGL does it: "lamps[1].hue", "steps" for a whole innermost
/// array. A block's member is "Block.member" where the block has an instance name, "Block[2].member" in an
/// array of blocks, and otherwise "member".
struct Uniform {
    std::string name;
    ValueType type{};
    std::string block{};                ///< Empty for a loose uniform. "Block[2]" in an array of blocks.
    std::string instance{};             ///< The block's instance name, if it has one.
    std::vector<double> initialiser{};  ///< Column by column. Empty where there is none.
    bool read = true;                   ///< False when it is declared and no stage uses it.
    std::optional<int> binding{};       ///< The block's, where the source gives one.
    Location where{};
    BlockMemberLayout layout{};  ///< In its block: the OpenGL driver's, where that has read the program.
};

/// An input or output of a stage. Blocks and structs are flattened to the names that OpenGL's transform
/// feedback takes: "Block.member" where the block has an instance name, else "member". The per-vertex array
/// around a geometry or tessellation stage's variables is left out of the type.
struct Varying {
    std::string name;
    ValueType type{};
    std::optional<int> location{};  ///< Where the source gives one.
    std::string block{};
    bool flat = false;
    bool used = true;  ///< An input that is read, or an output that is written.
    Location where{};
    int index = 0;  ///< 1 for the fragment output that is blending's second source.
};

/// The location of each variable. Those that give none take the first free ones, in the order listed.
std::vector<int> locations_of(const std::vector<Varying>& variables);

struct StageInterface {
    Stage stage = Stage::vertex;
    /// In order of declaration. Built-in variables are not listed.
    std::vector<Varying> inputs{};
    std::vector<Varying> outputs{};
};

struct GeometryLayout {
    Primitive input = Primitive::points;
    Primitive output = Primitive::points;  ///< Points, or the lines or triangles that its strips become.
    int max_vertices = 0;
    int invocations = 1;
    Location input_where{};
    Location output_where{};
    /// A run may start more strips than `max_vertices` could make primitives, as with a vertex in each.
    bool surplus_strips = false;
};

/// A port's `buffer` block, which holds one array. Offsets are in words.
struct StorageBlock {
    std::string name;  ///< Such as "set0_binding1" in SPIR-V with no names.
    bool has_name = true;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    bool read = true;
    /// Each of an element's members, or the element itself where it is no struct.
    struct Member {
        ValueType type{};
        std::vector<std::uint32_t> offsets{};  ///< Of each component, within the element.
    };
    std::vector<Member> members{};
    std::uint32_t stride = 0;
    std::uint32_t length = 0;  ///< 0 for an array with no size.
    /// The highest element that the vertex shader is sure to read for a vertex and an instance, or -1.
    std::function<std::int64_t(std::uint32_t, std::uint32_t)> reach{};
    Location where{};
};

/// A port's `layout(constant_id = N) const`.
struct SpecialisationConstant {
    std::string name;  ///< Its id, in SPIR-V with no names.
    std::uint32_t id = 0;
    Scalar scalar = Scalar::real;
};

/// What a linked program declares.
struct ProgramInterface {
    std::vector<Uniform> uniforms{};
    std::vector<Sampler> samplers{};
    std::vector<StorageBlock> storage{};  ///< Stage by stage, so a binding may come more than once.
    std::vector<SpecialisationConstant> constants{};
    std::vector<StageInterface> stages{};  ///< In pipeline order.
    std::optional<GeometryLayout> geometry{};
    std::optional<Primitive> tessellated{};  ///< What the tessellation stages make.
    bool writes_point_size = false;          ///< In the last stage before the rasteriser.
    int clip_distances = 0;                  ///< How many that stage writes.
    /// The last lines that write that stage's `gl_Position` and a fragment's colour, and the first `discard`.
    std::optional<Location> position_where{};
    std::optional<Location> color_where{};
    std::optional<Location> discard_where{};
    /// Warnings about the source: what is undefined, or known to vary between drivers.
    struct Finding {
        Stage stage = Stage::vertex;
        Diagnostic diagnostic;  ///< Its id is a convention's name where it shows that one is needed.
    };
    std::vector<Finding> findings{};
    bool writes_viewport_index = false;

    /// Null where the program has no such stage.
    [[nodiscard]] const StageInterface* find(Stage stage) const;
    /// The last stage before the rasteriser. Null only for a lone fragment shader.
    [[nodiscard]] const StageInterface* last_vertex_stage() const;
};

struct Program {
    ProgramSource source;
    ProgramInterface interface;
};

/// Compiles a program far enough to say what it declares, or reports why not. It also takes a program with
/// stages missing, so that fitting ones can be supplied. With a driver to ask, it fills in `driver_macros`.
using Inspect = std::function<std::optional<ProgramInterface>(ProgramSource&, Diagnostics&)>;

}  // namespace gsplay
