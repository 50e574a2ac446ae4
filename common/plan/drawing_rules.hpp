#pragma once

#include <cstring>
#include <span>

#include "common/plan/renderer.hpp"

/// What follows from a plan on either API.
namespace gsplay {

/// The primitives that a topology is made of.
Primitive assembled_primitive(Topology topology);
/// What leaves the last stage before the rasteriser: points, lines or triangles.
Primitive final_primitive(Topology topology, const ProgramInterface& interface);
/// The same after the polygon mode.
Primitive rasterised_primitive(const Draw& draw, const ProgramInterface& interface);

/// Those of the allowed conventions that Vulkan follows in a draw. A first vertex provokes there by default.
Conventions conventions_of(const Draw& draw, Conventions allowed);

/// The indices of the steps of a frame. After the pass that holds `last_draw`, only resolves are left.
std::vector<std::size_t> steps_to_run(const Plan& plan, std::optional<std::size_t> last_draw);

/// A target that gives a pass its size, layers and samples.
const Target& first_attachment(const Plan& plan, const Pass& pass);

/// A clear colour that every driver stores alike: 0.1 is 25.5 of 255, and neither spec says which way that
/// rounds.
std::array<float, 4> exact_clear(std::array<float, 4> color, Format format);
/// A clear colour for a target of signed or unsigned integers.
std::array<std::uint32_t, 4> integer_clear(const std::array<float, 4>& color);

/// The nearest sampling that a texture of this shape can have. Integers are not filtered, and a rectangle
/// does not repeat.
Sampling fitted_sampling(Sampling sampling, const TextureShape& shape);

/// The pixels of a target once it is read back.
ImageLayout readback_layout(const TextureShape& shape);

/// How the members of a uniform block are spread out, in bytes.
struct Spread {
    std::uint32_t offset = 0;
    std::uint32_t array_stride = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;
};

/// The copies that take values from `Frame::words` to uniform blocks, worked out once.
class BlockWriter {
public:
    /// The value at word `from` goes to a member of the block that starts at byte `block`.
    void add(std::size_t from, const ValueType& type, std::size_t block, const Spread& spread);

    void write(std::span<const std::uint32_t> words, std::uint8_t* blocks) const {
        for (const Run& run : runs_) std::memcpy(blocks + run.to, words.data() + run.from, run.bytes);
    }

private:
    struct Run {
        std::size_t from;
        std::size_t to;
        std::size_t bytes;
    };
    std::vector<Run> runs_;
};

constexpr std::size_t round_up(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/// Adds a renderer's refusal under the name of its API.
void report(const Refusal& refusal, Api api, Diagnostics& diagnostics);

/// By UUID where both have one, else by name.
bool is_same_device(const DeviceInfo& gl, const DeviceInfo& vk);

/// Whether `part` stands in `name`, in any letter case.
bool names_device(std::string_view part, std::string_view name);

}  // namespace gsplay
