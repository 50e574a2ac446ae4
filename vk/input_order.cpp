// OpenGL fixes the order in which a geometry shader sees a triangle's corners. Vulkan lets the driver start
// at any of them and has no way to ask which, so this measures it.

#include "vk/input_order.hpp"

#include <fmt/core.h>

namespace gsplay::vulkan {
namespace {

constexpr int probed_triangles = 4;

/// Colours pixel i with the place of triangle i's `gl_in[0]` in the list, counted from 1.
ProgramSource order_probe(bool adjacency) {
    const std::string geometry =
        fmt::format(R"(#version 330 core
layout({}) in;
layout(points, max_vertices = 1) out;
flat in int number[];
flat out int first;
void main() {{
    first = number[0] % gl_in.length() + 1;
    gl_Position = vec4((gl_PrimitiveIDIn + 0.5) * 2.0 / {}.0 - 1.0, 0.0, 0.5, 1.0);
    EmitVertex();
}})",
                    adjacency ? "triangles_adjacency" : "triangles", probed_triangles);
    return {{{Stage::vertex, "order.vert",
              "#version 330 core\nflat out int number;\nvoid main() { number = gl_VertexID; gl_Position = "
              "vec4(0.0); }"},
             {Stage::geometry, "order.geom", geometry},
             {Stage::fragment, "order.frag",
              "#version 330 core\nflat in int first;\nout vec4 color;\nvoid main() { color = vec4(first / "
              "255.0); }"}}};
}

}  // namespace

int measure_rotation(gsplay::Renderer& renderer, glsl::Compiler& compiler, Primitive input) {
    const bool adjacency = input == Primitive::triangles_adjacency;
    const int vertices_per_corner = adjacency ? 2 : 1;
    const ProgramSource source = order_probe(adjacency);
    Diagnostics diagnostics;

    auto plan = std::make_shared<Plan>();
    plan->targets = {{"order", {.width = probed_triangles}}};
    plan->draws = {{.name = "the test of gl_in's order",
                    .bindings = {std::make_shared<Program>(
                        Program{source, compiler.inspect(source, diagnostics).value()})},
                    .topology = adjacency ? Topology::triangles_adjacency : Topology::triangles,
                    .count = static_cast<std::uint32_t>(probed_triangles * 3 * vertices_per_corner)}};
    plan->steps = {Pass{.colors = {0}, .draws = {0}}};
    if (!renderer.load(plan, {}, diagnostics)) throw Refusal(diagnostics.all().back());
    renderer.draw({}, {});
    renderer.start_read(0);
    const std::uint8_t* const pixels = renderer.finish_read(0).row(0);

    const int first = pixels[0] - 1;
    for (int triangle = 0; triangle < probed_triangles; ++triangle)
        if (first < 0 || first % vertices_per_corner != 0 || pixels[triangle * 4] != pixels[0])
            refuse(device_lacks, {},
                   "the device gives a geometry shader its triangles' corners in no fixed order");
    return first / vertices_per_corner;
}

}  // namespace gsplay::vulkan
