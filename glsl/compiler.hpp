#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/plan/conventions.hpp"
#include "common/plan/state.hpp"
#include "common/shader/program.hpp"

namespace gsplay::glsl {

/// Whose OpenGL compiler `arithmetic-order` follows. With `plain`, the order is left to the Vulkan driver.
enum class Arithmetic : std::uint8_t { plain, mesa_before_24, mesa, nvidia };

/// Passes that only some Vulkan drivers need. `vk/drivers.cpp` says which, and why.
struct Workarounds {
    bool unsigned_remainders = false;
    bool components_in_turn = false;
    bool tables_as_uniforms = false;
    bool operator==(const Workarounds&) const = default;
};

/// The state of a draw that OpenGL keeps outside its shaders and Vulkan inside them. A ported program takes
/// no notice of it.
struct Options {
    Conventions conventions{};
    bool remap_depth = false;  ///< The device lacks depth clip control: write z = (z + w) / 2.
    /// Points reach the rasteriser, by topology, by a stage's output or by polygon mode.
    bool draws_points = false;
    float point_size = 1;
    bool program_point_size = false;  ///< Otherwise `point_size` replaces what the shader writes.
    std::uint32_t clip_planes = 0;    ///< A distance whose bit is clear must not clip.
    int color_count = 1;              ///< The colour attachments that `gl_FragColor` goes to.
    int target_height = 0;            ///< For a `gl_FragCoord` with `origin_upper_left`. Others ignore it.
    int patch_vertices = 3;           ///< For an evaluation shader with no control shader,
    TessLevels default_levels{};      ///< as are these.

    Arithmetic arithmetic = Arithmetic::plain;
    Workarounds workarounds{};

    bool operator==(const Options&) const = default;
};

struct Module {
    Stage stage = Stage::vertex;
    std::vector<std::uint32_t> spirv{};
    std::string entry_point = "main";
    /// As Vulkan counts them against the device's limits.
    int input_components = 0;
    int output_components = 0;
    std::uint32_t output_vertices = 0;  ///< At most, from one invocation of a geometry shader.
};

/// Where one `Uniform` of the interface stands in its block, in bytes.
struct MemberLayout {
    std::string name;
    ValueType type{};
    std::uint32_t offset = 0;
    std::uint32_t array_stride = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;
};

struct BlockLayout {
    std::string name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0;  ///< Within the binding, in an array of blocks.
    bool push_constant = false;
    /// The whole block before any uniform is set: initialisers, `gl_DepthRange`, and otherwise zero.
    std::vector<std::uint8_t> defaults{};
    std::vector<MemberLayout> members{};
};

/// One `Sampler` of the interface that the modules use.
struct SamplerLayout {
    std::string name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0;
    /// A port may declare a texture and its sampler apart. Both are then listed, under the texture's name.
    enum class Descriptor { combined, image, sampler, texel_buffer } descriptor = Descriptor::combined;
};

/// A vertex input or fragment output that the modules declare. Its columns and elements follow `location`.
struct LocationLayout {
    std::string name;
    ValueType type{};
    std::uint32_t location = 0;
};

/// A program as Vulkan takes it.
struct Compiled {
    std::vector<Module> modules{};  ///< In pipeline order.
    std::vector<BlockLayout> blocks{};
    std::vector<SamplerLayout> samplers{};
    std::vector<LocationLayout> inputs{};   ///< Only those that are read.
    std::vector<LocationLayout> outputs{};  ///< Only those that are written.
    /// The SPIR-V capabilities of all modules, which the device's features must cover.
    std::vector<std::uint32_t> capabilities{};
    bool has_flat_varyings = false;
};

/// Turns OpenGL GLSL into Vulkan SPIR-V, and reads ported programs. It needs no device, remembers recent
/// programs so that `compile` after `inspect` parses nothing again, and may be called from several threads.
class Compiler {
public:
    Compiler();
    ~Compiler();
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;

    /// Reads shaders as this OpenGL driver does, from `DeviceInfo::driver` and `DeviceInfo::limits`.
    /// Constants such as `gl_MaxVertexAttribs` get its values.
    void set_opengl_driver(std::string_view version, const std::map<std::string, std::int64_t>& limits);

    /// An `Inspect`.
    std::optional<ProgramInterface> inspect(const ProgramSource& source, Diagnostics& diagnostics);
    /// Null after an error. `ProgramSource::captured` goes to transform feedback buffer 0, in a port too.
    std::shared_ptr<const Compiled> compile(const ProgramSource& source, const Options& options,
                                            Diagnostics& diagnostics);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// 22 for "4.5 (Core Profile) Mesa 22.3.6", and 0 for a driver that is not Mesa's.
int mesa_release(std::string_view version);

/// Compiles one of our own Vulkan GLSL 450 shaders. Throws `std::logic_error` if it does not compile.
std::vector<std::uint32_t> compile_own(Stage stage, const std::string& text);

}  // namespace gsplay::glsl
