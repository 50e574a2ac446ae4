#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "tools/inspect/experiment.hpp"

/// What one invocation of a shader did, with the Vulkan driver's own values. A draw that has a port is traced
/// in the port's shaders.
namespace gsplay::inspection {

/// A variable or a part of one, as the shader spells it: "p", "weights[2]", "lamp.hue", "gs_in[1].normal". A
/// struct comes member by member. A vector or matrix comes whole, even where only a component was set.
struct TracedValue {
    std::string name;
    ValueType type{};
    std::vector<double> values{};  ///< Column by column.
    bool cut = false;              ///< It is a long array, and `type` is that of its first elements.
    std::vector<bool> unset{};     ///< The components that nothing has written, which are 0 here. Or empty.
    bool global = false;           ///< It is no local variable and no parameter.
};

/// To six digits: "0.5", "(1, ?, 0)", and in square brackets for a matrix or an array.
std::string text_of(const TracedValue& value);

/// A vertex that enters or leaves a geometry shader.
struct TracedVertex {
    std::optional<glm::vec4> position{};  ///< None if unused. An output's is in OpenGL's clip space.
    std::vector<TracedValue> values{};    ///< `gl_Position` too.
    std::optional<std::uint32_t> id{};    ///< An input's `gl_VertexID`, unless it comes from tessellation.
    bool adjacent = false;                ///< An input that is only a neighbour of the primitive.
    bool dropped = false;                 ///< An output past `max_vertices`.
};

/// One run of one line. A line has a further step after each call, and for each emit or lap of a loop in it.
struct TraceStep {
    Location where{};
    std::string function{};
    int depth = 0;                    ///< 0 in `main`.
    std::vector<TracedValue> sets{};  ///< A function's first step sets its parameters.
    std::optional<bool> condition{};  ///< What the line's last `if` or loop test gave.
    std::string calls{};              ///< The function that the next step is in.
    bool returns = false;
    std::vector<TracedValue> returned{};  ///< Under the name "return".
    std::optional<TracedVertex> emits{};
    bool ends_primitive = false;  ///< After the emit, if it has both.
    bool discards = false;
    std::size_t laps_left_out = 0;  ///< Of a long loop, just before this step.
};

/// A primitive that reached a pixel.
struct PixelHit {
    std::size_t draw = 0;         ///< Index in `Plan::draws`.
    std::uint64_t primitive = 0;  ///< The input primitive that it is, or that made it, through all instances.
    std::uint32_t invocation = 0;
    float depth = 0;
    enum class Fate {
        won,        ///< The last one that was drawn.
        drawn,      ///< A later one was drawn over it, or blended with it.
        hidden,     ///< It failed the depth or stencil test.
        discarded,  ///< By the shader.
        masked,     ///< It passed the tests, but its draw writes no colour, as a shadow volume does.
    } fate = Fate::won;
};

/// "won", "drawn over", "hidden", "discarded" or "masked".
std::string_view name_of(PixelHit::Fate fate);

/// How a value came to a pixel with no primitive: by a blit that moves or scales, or by an upload.
enum class Arrival { blit, upload };

struct TraceRequest {
    Stage stage = Stage::vertex;  ///< Vertex, geometry or fragment.
    /// Indices in `Plan::draws` to choose from, rising. With none, a vertex or primitive is of the first draw
    /// that has it, and a pixel is of the screen. With some, a pixel is of their pass's target.
    std::vector<std::size_t> draws{};
    std::uint32_t vertex = 0;      ///< `gl_VertexID`,
    std::uint32_t instance = 0;    ///< and `gl_InstanceID`.
    std::uint64_t primitive = 0;   ///< The input primitive, from 0 through all instances,
    std::uint32_t invocation = 0;  ///< and `gl_InvocationID`.
    glm::ivec2 pixel{};            ///< From the top left.
    std::uint32_t layer = 0;
    /// Which of `Trace::hits` to trace. By default the last of `draws` that was drawn, else their last.
    std::optional<std::size_t> hit{};
    std::size_t most_steps = 10'000;
    std::size_t most_laps = 100;  ///< After so many, only a loop's last lap is listed, and those that emit.
};

struct Trace {
    Stage stage = Stage::vertex;
    std::size_t draw = 0;  ///< Index in `Plan::draws`.
    std::vector<TracedValue>
        inputs{};  ///< The inputs and built-ins that the shader reads, but for `corners`.
    std::vector<TracedVertex> corners{};  ///< Of a geometry shader's input primitive, as in `gl_in`.
    std::vector<TraceStep> steps{};       ///< Empty for a pixel that nothing reached.
    /// Of a vertex or fragment shader, as it ends. They are there even if the steps are cut.
    std::vector<TracedValue> outputs{};
    bool cut = false;                  ///< The invocation went on after the last step.
    std::vector<PixelHit> hits{};      ///< In the order of drawing.
    std::optional<std::size_t> hit{};  ///< The one that the steps are of.
    std::optional<Arrival> arrival{};  ///< Of what lay under the hits, where that cuts their list short.
};

/// Draws an instrumented copy of the frame on Vulkan, and leaves the inspected frame's plan loaded, with its
/// targets in no particular state. Throws `Refusal` where there is no such invocation ("no-such-invocation")
/// or the device cannot trace (`device_lacks`), and `MachineError` where Vulkan is not open.
Trace trace(const InspectedFrame& inspected, const TraceRequest& request);

}  // namespace gsplay::inspection
