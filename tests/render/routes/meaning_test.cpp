// What the geometry stage means, against values worked out by hand, on each route.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/render/routes/routes.hpp"
#include "tests/render/small_scene.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

/// `cell(x, y)` emits a strip over that 4x4 square of the picture, counted from the top left.
std::string cells_geometry(const std::string& layout, const std::string& body, int max_vertices = 16) {
    return fmt::format(R"(#version 400 core
        layout({}) in; layout(triangle_strip, max_vertices = {}) out; flat out vec4 paint;
        void corner(int x, int y) {{ gl_Position = vec4(x * 0.5 - 1.0, 1.0 - y * 0.5, 0, 1); EmitVertex(); }}
        void cell(int x, int y) {{ for (int i = 0; i < 4; ++i) corner(x + i % 2, y + i / 2); EndPrimitive(); }}
        {})",
                       layout, max_vertices, body);
}

Files cells_scene(const std::string& keys, const std::string& geometry, const std::string& before = "",
                  const std::string& vertex = "void main() {}") {
    return small::small_scene(
        before + "\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\n" + keys,
        {{"a.vert", small::glsl(vertex)},
         {"a.geom", geometry},
         {"a.frag", small::glsl("flat in vec4 paint; out vec4 c; void main() { c = paint; }")}});
}

/// Expects OpenGL's pixels from every route, and returns them.
Pictures on_every_route(const Files& files) {
    Pictures pictures;
    for (const Via via : other_routes()) {
        pictures = draw(files, {.options = {.via = via}});
        EXPECT_EQ(pictures.differing(), 0) << name_of(via);
    }
    return pictures;
}

Rgb cell_of(const Pictures& pictures, int x, int y) {
    return pictures.at(4 * x + 1, 4 * y + 1);
}

TEST(EveryRoute, NumbersPrimitivesAnewInEachInstanceAndRunsEachInvocation) {
    const Pictures pictures = on_every_route(cells_scene(
        "count = 2\ninstances = 2", cells_geometry("points, invocations = 2", R"(flat in int instance[];
            void main() { paint = vec4(instance[0], gl_PrimitiveIDIn, gl_InvocationID, 1);
                          cell(2 * gl_PrimitiveIDIn + gl_InvocationID, instance[0]); })"),
        "", "flat out int instance; void main() { instance = gl_InstanceID; }"));
    EXPECT_EQ(cell_of(pictures, 1, 0), (Rgb{0, 0, 255}));
    EXPECT_EQ(cell_of(pictures, 2, 0), small::green);
    EXPECT_EQ(cell_of(pictures, 0, 1), small::red);
    EXPECT_EQ(cell_of(pictures, 3, 1), small::white);
}

TEST(EveryRoute, TakesFlatValuesFromTheLastVertexAndDropsThosePastMaxVertices) {
    const Pictures pictures =
        on_every_route(cells_scene("count = 1", cells_geometry("points", R"(void main() {
        paint = vec4(0, 0, 1, 1); corner(0, 0); corner(4, 0);
        paint = vec4(1, 0, 0, 1); corner(0, 2);
        paint = vec4(0, 1, 0, 1); corner(4, 2); corner(0, 4); })",
                                                               4)));
    EXPECT_EQ(cell_of(pictures, 0, 0), small::red);
    EXPECT_EQ(cell_of(pictures, 3, 1), small::green);
    EXPECT_EQ(cell_of(pictures, 0, 2), small::black);
}

TEST(EveryRoute, ClipsByDistancesAndSamplesTexturesInBothStages) {
    const Pictures pictures = on_every_route(cells_scene(
        "count = 1\ntextures.map = { texels = [[1, 0, 0, 1], [0, 1, 0, 1]], filter = 'nearest' }",
        cells_geometry("points", R"(uniform sampler2D map; in vec4 first[];
            void main() { paint = first[0] + texture(map, vec2(0.75));
                for (int i = 0; i < 4; ++i) { gl_ClipDistance[0] = i % 2 - 0.5; corner(i % 2 * 4, i / 2 * 4); } })"),
        "", "uniform sampler2D map; out vec4 first; void main() { first = texture(map, vec2(0.25)); }"));
    EXPECT_EQ(pictures.count({255, 255, 0}), 128);
    EXPECT_EQ(cell_of(pictures, 1, 0), small::black);
}

TEST(EveryRoute, IndexesArraysOfVaryingsAtRunTime) {
    const Pictures pictures = on_every_route(cells_scene(
        "count = 6", cells_geometry("triangles_adjacency", R"(in Many { flat int numbers[12]; } many[];
            void main() { int sum = 0;
                for (int i = 0; i < 6; ++i) for (int j = i; j < 12; j += 11 - i) sum += many[i].numbers[j] * (i + 1);
                paint = vec4(sum / 256, sum % 256, 0, 255) / 255.0; cell(0, 0); })"),
        "",
        "out Many { flat int numbers[12]; }; void main() { for (int j = 0; j < 12; ++j) numbers[j] = j + "
        "gl_VertexID; }"));
    // Vertex i gives (2i + 11 + i) * (i + 1), which sums to 441.
    EXPECT_EQ(cell_of(pictures, 0, 0), (Rgb{1, 185, 0}));
}

TEST(EveryRoute, SendsEachPrimitiveToItsLayer) {
    Files files = cells_scene(
        "count = 3\ntarget = 'layers'\n" + small::box("textures.layers = '@layers'", "'show.frag'"),
        cells_geometry("points", R"(void main() {
        gl_Layer = 2 - gl_PrimitiveIDIn; paint = vec4(1); cell(gl_PrimitiveIDIn, 0); })"),
        "targets.layers = { kind = 'array', layers = 3 }");
    files["show.frag"] = small::glsl(R"(uniform sampler2DArray layers; in vec2 uv; out vec4 c;
        void main() { for (int i = 0; i < 3; ++i) c[i] = texture(layers, vec3(uv, i)).r; c.a = 1.0; })");
    const Pictures pictures = on_every_route(files);
    EXPECT_EQ(cell_of(pictures, 0, 0), (Rgb{0, 0, 255}));
    EXPECT_EQ(cell_of(pictures, 1, 0), small::green);
    EXPECT_EQ(cell_of(pictures, 2, 0), small::red);
}

TEST(EveryRoute, CapturesWholePrimitivesInOrderAsFarAsTheyFit) {
    const Files files = cells_scene("count = 3\ncapture = 'kept'", cells_geometry("points", R"(out int number;
            void main() { paint = vec4(1); for (int i = 0; i < 4; ++i) { number = 10 * gl_PrimitiveIDIn + i; corner(i % 2, i / 2); } })"),
                                    "buffers.kept = { capacity = 11, outputs = ['number'] }");
    for (const Via via : other_routes()) {
        EXPECT_EQ(draw(files, {.options = {.via = via}}).count(small::white), 16);
        EXPECT_THAT(session().vk()->read_buffer(0), testing::ElementsAre(0, 1, 2, 2, 1, 3, 10, 11, 12));
    }
}

TEST(ComputeRoute, KeepsTheOrderAcrossBatches) {
    // Room for 128 vertices of 32 bytes a run lets a batch hold 32,768 runs. The last of three batches must
    // win.
    const Files files =
        cells_scene("count = 70000\nuniforms.every = 9999", cells_geometry("points", R"(uniform int every;
        void main() { paint = vec4(gl_PrimitiveIDIn / every / 255.0, 1, 0, 1);
                      for (int i = gl_PrimitiveIDIn % every; i < 1; ++i) cell(0, 0); })",
                                                                           128));
    const Pictures pictures = draw(files, {.options = {.via = Via::compute}});
    EXPECT_EQ(pictures.differing(), 0);
    EXPECT_EQ(cell_of(pictures, 0, 0), (Rgb{7, 255, 0}));
}

TEST(EveryRoute, RefusesToFollowTessellationByName) {
    for (const Via via : other_routes()) {
        const Diagnostics refusal =
            session()
                .load({SceneRef::Kind::scene_file, "29", {source_folder() / "examples/29-terrain.toml"}},
                      {.via = via})
                .diagnostics;
        EXPECT_TRUE(refusal.has(device_lacks));
        EXPECT_THAT(to_text(refusal), testing::HasSubstr("tessellation"));
    }
}

}  // namespace
}  // namespace gsplay::test
