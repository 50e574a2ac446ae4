#pragma once

#include <cstdint>
#include <vector>

#include "common/plan/via.hpp"
#include "glsl/compiler.hpp"
#include "glsl/reflect/strips.hpp"

namespace gsplay::glsl {

// Runs a geometry shader with no geometry stage. A *run* is one invocation of it for one input primitive,
// with the vertex shader for each corner before it. Runs are numbered in OpenGL's order: by instance,
// primitive and invocation. docs/routes.md shows the routes side by side.

/// Where one location of the vertex shader's inputs is read. Sizes are in words.
struct PulledAttribute {
    std::uint32_t location = 0;
    std::uint32_t components = 4;
    bool integer = false;
    bool per_instance = false;
    bool from_feedback = false;  ///< Otherwise from the attributes' buffer.
    std::uint32_t array = 0;     ///< Which of the starts that follow `Batch` it counts from.
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    bool operator==(const PulledAttribute&) const = default;
};

struct MeshLimits {
    std::uint32_t vertices = 256;
    std::uint32_t primitives = 256;
    std::uint32_t output_bytes = 32768;
    std::uint32_t granularity = 32;  ///< Memory goes to so many vertices or primitives at a time.
    bool operator==(const MeshLimits&) const = default;
};

/// How primitives reach the layer that `gl_Layer` names. The same ways lead to a viewport.
enum class Layering {
    none,          ///< The target has one layer.
    written,       ///< The last stage writes `gl_Layer`.
    one_at_a_time  ///< Each layer gets a draw of its own, which leaves out the others' primitives.
};

/// All of a draw that its lowered shaders depend on.
struct Lowering {
    Via via = Via::compute;
    Primitive input = Primitive::points;
    std::vector<PulledAttribute> attributes{};
    bool indexed = false;
    bool instanced = false;
    /// Where a feedback buffer says how many vertices there are: the words of one.
    std::uint32_t counted_stride = 0;
    bool first_vertex_provokes = false;
    Layering layering = Layering::none;
    MeshLimits mesh_limits{};
    Layering viewporting = Layering::none;
    std::uint32_t viewports = 1;  ///< Drawn one at a time. The last also stands for all higher indices.
    bool operator==(const Lowering&) const = default;
};

/// The push constants of lowered shaders. The start of each attribute's array follows.
struct Batch {
    std::uint32_t first_run = 0;
    std::uint32_t runs = 0;
    std::uint32_t primitives = 0;  ///< Of one instance.
    std::uint32_t first = 0;       ///< Where the indices start in their buffer, or else the first vertex.
    std::uint32_t runs_per_instance = 0;  ///< Of the vertex route's own draw.
    std::uint32_t layer = 0;  ///< Where they are drawn one at a time. The upper half is the viewport.
    std::uint32_t read_counter =
        0;  ///< Where each feedback buffer has its count of bytes, after its vertices.
    std::uint32_t capture_counter = 0;
    std::uint32_t zero = 0;  ///< Unknown to the driver, which therefore fuses no arithmetic across stages.
};

/// The storage buffers of lowered shaders are, by binding: indices, attributes, the feedback buffer that is
/// read, the one that captures, and the compute route's vertices and lists.
inline constexpr std::uint32_t route_buffer_count = 6;

/// The compute route's `lists` buffer starts with an indirect draw, two counts of primitives, and one sum for
/// each workgroup. For each run it then has a count, the ends of its primitives, and their indices.
inline constexpr std::uint32_t runs_in_workgroup = 128;
inline constexpr std::uint32_t most_workgroups = 2048;
inline constexpr std::uint32_t first_sum_word = 8;

struct Lowered {
    /// A vertex or mesh shader with no inputs, and the fragment shader. The compute route has two shaders
    /// before them: one stores what each run emits, and one lists or captures the primitives.
    Compiled program{};
    std::uint32_t set = 0;  ///< Of the storage buffers, after the program's own.
    std::uint32_t pushed_bytes = 0;
    Strips strips{};
    std::uint32_t invocations = 1;
    int input_components = 0;  ///< Of the geometry shader, for one vertex.
    bool one_layer_at_a_time = false;
    bool one_viewport_at_a_time = false;
    bool writes_viewport = false;

    /// The vertex route: the indices of one run's primitives among its `vertices_per_run`.
    std::vector<std::uint32_t> pattern{};
    std::uint32_t vertices_per_run = 0;

    std::uint32_t vertex_bytes = 0;  ///< As the compute route stores one.
    std::uint32_t runs_per_mesh = 0;

    /// Whether each draw leaves out the primitives of other layers or viewports.
    [[nodiscard]] bool picks_primitives() const { return one_layer_at_a_time || one_viewport_at_a_time; }
};

/// A program with no geometry shader passes its primitives on, which serves to capture them. The program has
/// no tessellation stage. Throws `Refusal` with the id `device_lacks` where the route cannot run it.
Lowered lower(const Compiled& program, const Lowering& how);

}  // namespace gsplay::glsl
