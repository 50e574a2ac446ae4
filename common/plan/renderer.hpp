#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "common/image/image.hpp"
#include "common/plan/frame.hpp"
#include "common/plan/plan.hpp"

namespace gsplay {

enum class Api { gl, vk };

constexpr std::string_view name_of(Api api) {
    return api == Api::gl ? "OpenGL" : "Vulkan";
}

using DeviceUuid = std::array<std::uint8_t, 16>;

struct DeviceOptions {
    std::string name{};     ///< Part of the device's name, in any letter case.
    bool software = false;  ///< llvmpipe and lavapipe.
    bool validate = false;
    int frames_in_flight = 2;
    /// Vulkan does not check the bounds of buffers, since OpenGL's context does not either.
    bool for_timing = false;
};

struct DeviceInfo {
    std::string name{};
    std::string driver{};
    int version = 0;       ///< Of the API: 45 for 4.5, 13 for 1.3.
    int glsl_version = 0;  ///< OpenGL only: 450.
    bool software = false;
    std::optional<DeviceUuid> uuid{};
    std::vector<std::string> extensions{};
    std::vector<Via> routes{};  ///< Vulkan only: those that it can run, the best first.
    /// By the API's own names: "GL_MAX_GEOMETRY_OUTPUT_VERTICES", "maxGeometryOutputVertices".
    std::map<std::string, std::int64_t> limits{};
};

struct DrawOptions {
    /// Leaves out the draws and passes after this index in `Plan::draws`. Resolves still happen.
    std::optional<std::size_t> last_draw{};
    bool count_samples = false;
    bool count_primitives = false;
    bool timed = false;

    bool operator==(const DrawOptions&) const = default;
};

/// What `DrawOptions` asked for. The lists go by index in `Plan::draws`.
struct FrameStats {
    std::vector<std::uint64_t> samples{};     ///< Zero only for a draw that left no sample.
    std::vector<std::uint64_t> primitives{};  ///< That reached the clipper. Empty if the device cannot count.
    std::optional<double> gpu_seconds{};
};

/// One API, drawing offscreen. One thread uses it at a time; OpenGL's stays on its context's thread.
class Renderer {
public:
    virtual ~Renderer() = default;

    [[nodiscard]] virtual const DeviceInfo& device() const = 0;

    /// Takes all of the plan, or keeps the one before and says why. What the two share is not made again.
    /// `conventions` are those that Vulkan may follow; OpenGL needs none.
    virtual bool load(std::shared_ptr<const Plan> plan, Conventions conventions,
                      Diagnostics& diagnostics) = 0;
    /// Puts targets and feedback buffers back as they were when loaded.
    virtual void rewind() = 0;

    /// Submits a frame and does not wait for it.
    virtual void draw(const Frame& frame, const DrawOptions& options) = 0;
    /// Waits for the last frame.
    virtual FrameStats finish() = 0;

    /// Queues a copy of a single-sampled target as the last frame leaves it, and does not wait.
    virtual void start_read(std::size_t target) = 0;
    /// Waits for that copy. The view holds until the target's next `start_read`, or the next `load`. Layers
    /// of level 0 are stacked, the last on top, in the `readback_layout`.
    virtual ImageView finish_read(std::size_t target) = 0;
    /// Draws another plan once, and returns its screen. Its first targets are the loaded plan's, as they now
    /// stand, and it has no uniforms. The loaded plan stays loaded. Throws `Refusal`.
    virtual Image draw_on_top(const std::shared_ptr<const Plan>& plan) = 0;
    /// Waits, and returns the vertices that a feedback buffer now holds.
    virtual std::vector<std::uint32_t> read_buffer(std::size_t buffer) = 0;

    /// Errors and reports of undefined behaviour from `--validate` since the last call.
    virtual std::vector<std::string> take_validation_messages() = 0;
};

/// How many loads a compiled program outlives. Inspection goes to and fro between a scene's programs and
/// instrumented copies of them.
inline constexpr int program_idle_loads = 4;

struct ProgramSourceHash {
    std::size_t operator()(const ProgramSource& source) const {
        std::size_t hash = source.captured.size();
        for (const ShaderSource& shader : source.shaders)
            hash = hash * 31 + std::hash<std::string>()(shader.text);
        return hash;
    }
};

/// The pixels of a target once it is read back.
ImageLayout readback_layout(const TextureShape& shape);
/// Those pixels, from raw texels of the format `stored`: the texels themselves, or else converted into
/// `room`.
const void* readback_pixels(const TextureShape& shape, Format stored, const void* texels, Image& room);

/// Adds a renderer's refusal under the name of its API.
void report(const Refusal& refusal, Api api, Diagnostics& diagnostics);

/// Does work, and gives this place to a refusal that names none.
template <typename Work>
auto for_place(const Location& where, const Work& work) {
    try {
        return work();
    } catch (Refusal& refusal) {
        if (refusal.diagnostic.where.file.empty()) refusal.diagnostic.where = where;
        throw;
    }
}

/// By UUID where both have one, else by name.
bool is_same_device(const DeviceInfo& gl, const DeviceInfo& vk);

/// Whether `part` stands in `name`, in any letter case.
bool names_device(std::string_view part, std::string_view name);

}  // namespace gsplay
