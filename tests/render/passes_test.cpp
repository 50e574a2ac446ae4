#include <algorithm>
#include <cstring>

#include "tests/render/small_scene.hpp"

namespace gsplay::test::small {
namespace {

std::string showing(const std::string& declarations, const std::string& color) {
    return glsl(declarations + " in vec2 uv; out vec4 color; void main() { color = " + color + "; }");
}

/// A named target of the loaded plan, which must be the same on both APIs.
Image target_named(const Pictures& drawn, const std::string& name) {
    const std::vector<Target>& targets = drawn.loaded.plan->targets;
    const std::size_t index =
        std::ranges::find_if(targets,
                             [&](const Target& target) { return target.compared && target.name == name; }) -
        targets.begin();
    Image image = session().read(Api::gl, index);
    EXPECT_TRUE(image == session().read(Api::vk, index)) << name;
    return image;
}

float stored(const Pictures& drawn, const std::string& name, int x, int y) {
    Image image = target_named(drawn, name);
    float value = 0;
    std::memcpy(&value, image.row(y) + x * image.pixel_bytes(), sizeof value);
    return value;
}

TEST(Passes, ALaterPassSamplesATargetTheRightWayUp) {
    const Pictures drawn = draw_alike(
        "[targets.first]\n" + box("target = 'first'\nuniforms.box = [-1, -1, 0, 0]") + box("", "'a.frag'"),
        {{"a.frag", showing("uniform sampler2D first;", "texture(first, uv)")}});
    EXPECT_EQ(drawn.count(white), 64);
    EXPECT_EQ(drawn.at(2, 13), white);
}

TEST(Passes, FloatTargetsKeepValuesPastOne) {
    for (const std::string format : {"rgba16f", "rgba32f", "r32f"}) {
        const Pictures drawn = draw_alike(
            "[targets.bright]\nformat = '" + format + "'\n" +
                box("target = 'bright'\nuniforms.paint = [8, 0, 0, 1]\nuniforms.box = [-1, -1, 1, 0]") +
                box("", "'a.frag'"),
            {{"a.frag",
              showing("uniform sampler2D bright;", "vec4(texture(bright, uv).r / 10.0, 0, 0, 1)")}});
        EXPECT_EQ(drawn.at(3, 12), (Rgb{204, 0, 0})) << format;
        EXPECT_EQ(stored(drawn, "bright", 3, 12), 8);
        EXPECT_EQ(stored(drawn, "bright", 3, 3), 0);
    }
}

TEST(Passes, AnIntegerTargetIsClearedAndWrittenWhole) {
    const Pictures drawn = draw_alike(
        "[targets.ids]\nformat = 'rgba32i'\n" +
            box("target = 'ids'\nuniforms.box = [-1, -1, 0, 1]", "'id.frag'") + box("", "'a.frag'"),
        {{"id.frag", glsl("out ivec4 id; void main() { id = ivec4(-16777217); }")},
         {"a.frag", showing("uniform isampler2D ids;",
                            "vec4(texture(ids, uv).r == -16777217, texture(ids, uv).r == 0, 0, 1)")}});
    EXPECT_EQ(drawn.at(3, 3), red);
    EXPECT_EQ(drawn.at(12, 3), green);
}

TEST(Passes, AnSrgbTargetEncodesOnWritingAndDecodesOnReading) {
    const Pictures drawn =
        draw_alike("[targets.lit]\nformat = 'srgb8_alpha8'\n" +
                       box("target = 'lit'\nuniforms.paint = [0.2, 0, 1, 1]") + box("", "'a.frag'"),
                   {{"a.frag", showing("uniform sampler2D lit;", "texture(lit, uv)")}});
    // 0.2 is stored as 123.55, and 124 reads as 51.4 of 255. Neither spec asks for exact curves.
    EXPECT_NEAR(drawn.at(3, 3)[0], 51.4, 1);
    EXPECT_NEAR(target_named(drawn, "lit").bytes[0], 123.55, 0.6);
}

TEST(Passes, OutputsGoToTheirColoursByLocationOrInOrder) {
    for (const std::string outputs :
         {"out vec4 a; out vec4 b;", "layout(location = 1) out vec4 b; layout(location = 0) out vec4 a;"}) {
        const Pictures drawn = draw_alike(
            "[targets.one]\n[targets.two]\n" + box("target = ['one', 'two']", "'two.frag'") +
                box("", "'a.frag'"),
            {{"two.frag", glsl(outputs + " void main() { b = vec4(0.4); a = vec4(0.2); }")},
             {"a.frag",
              showing("uniform sampler2D one, two;", "vec4(texture(one, uv).r, texture(two, uv).r, 0, 1)")}});
        EXPECT_EQ(drawn.count({51, 102, 0}), 256) << outputs;
    }
}

TEST(Passes, ADepthOnlyPassNeedsNoFragmentShaderAndFeedsAShadowSampler) {
    const Pictures drawn = draw_alike(
        "[targets.shadow]\nformat = 'depth'\n" +
            box("target = 'shadow'\ndepth_test = true\nuniforms.z = -0.5\nuniforms.box = [-1, -1, 0, 1]",
                "") +
            box("", "'a.frag'"),
        {{"a.frag", showing("uniform sampler2DShadow shadow;", "vec4(texture(shadow, vec3(uv, 0.5)))")}});
    EXPECT_EQ(drawn.at(3, 3), black);
    EXPECT_EQ(drawn.at(12, 3), white);
    EXPECT_EQ(stored(drawn, "shadow", 3, 3), 0.25F);
    EXPECT_EQ(stored(drawn, "shadow", 12, 3), 1);
}

const Files layer_shaders{
    {"layers.geom",
     glsl(R"(layout(triangles) in; layout(triangle_strip, max_vertices = 18) out; flat out int layer;
        void main() { for (int l = 0; l < 6; ++l) {
            for (int i = 0; i < 3; ++i) { gl_Layer = layer = l; gl_Position = gl_in[i].gl_Position; EmitVertex(); }
            EndPrimitive(); } })")},
    {"layer.frag", glsl("flat in int layer; out vec4 color; void main() { color = vec4(layer / 5.0); }")},
    {"cube.frag", glsl(R"(uniform samplerCube stack; out vec4 color;
        float at(int x, int y, int z) { return texture(stack, vec3(x, y, z)).r; }
        void main() { color = vec4(at(-1, 0, 0), at(0, 1, 0), at(0, 0, 1), 1); })")},
    {"array.frag", glsl(R"(uniform sampler2DArray stack; out vec4 color;
        float at(int layer) { return texture(stack, vec3(0.5, 0.5, layer)).r; }
        void main() { color = vec4(at(1), at(2), at(4), 1); })")}};

TEST(Passes, GlLayerPicksACubesFaceOrAnArraysLayer) {
    const std::string fill = box("target = 'stack'", "'layers.geom', 'layer.frag'");
    EXPECT_EQ(draw_alike("[targets.stack]\nkind = 'cube'\nsize = 8\n" + fill + box("", "'cube.frag'"),
                         layer_shaders)
                  .count({51, 102, 204}),
              256);
    const Pictures drawn = draw_alike(
        "[targets.stack]\nkind = 'array'\nlayers = 6\nformat = 'r32f'\n" + fill + box("", "'array.frag'"),
        layer_shaders);
    EXPECT_EQ(drawn.count({51, 102, 204}), 256);
    EXPECT_EQ(stored(drawn, "stack", 0, 0), 1);
    EXPECT_EQ(stored(drawn, "stack", 0, 95), 0);
}

TEST(Passes, AMultisampleSamplerReadsEachSample) {
    const Pictures drawn =
        draw_alike("[targets.edge]\nsamples = 4\n" +
                       box("target = 'edge'\nuniforms.box = [-1, -1, 0.0625, 1]") + box("", "'a.frag'"),
                   {{"a.frag", showing("uniform sampler2DMS edge; float at(int i) { return texelFetch(edge, "
                                       "ivec2(gl_FragCoord.xy), i).r; }",
                                       "vec4((at(0) + at(1) + at(2) + at(3)) / 5.0, 0, 0, 1)")}});
    EXPECT_EQ(drawn.at(7, 3), (Rgb{204, 0, 0}));
    EXPECT_EQ(drawn.at(8, 3), (Rgb{102, 0, 0}));
}

TEST(Passes, ThePreviousFrameAddsUpAndStartsOverEachTime) {
    const Pictures drawn =
        draw_alike(box("textures.last = '@previous'", "'a.frag'"),
                   {{"a.frag", showing("uniform sampler2D last;", "texture(last, uv) + vec4(0.2, 0, 0, 0)")}},
                   {.input = {.index = 2}});
    EXPECT_EQ(drawn.count({153, 0, 0}), 256);
    session().draw_frame({});
    for (const Api api : {Api::gl, Api::vk})
        EXPECT_EQ(pixel(session().read(api, drawn.loaded.plan->screen), 3, 3), (Rgb{51, 0, 0}));
}

/// Each frame every point becomes two: one two pixels to the right, and one two pixels up.
const Files spark_shaders{
    {"spark.vert",
     glsl("in vec2 place; out vec2 at; void main() { at = place; gl_Position = vec4(place, 0, 1); }")},
    {"split.geom",
     glsl(R"(layout(points) in; layout(points, max_vertices = 2) out; in vec2 at[]; out vec2 place;
        void main() { place = at[0] + vec2(0.25, 0); EmitVertex(); place = at[0] + vec2(0, 0.25); EmitVertex(); })")}};

std::string sparks(int capacity) {
    return "[buffers.sparks]\ncapacity = " + std::to_string(capacity) + R"(
        initial.place = [[-0.9375, -0.9375]]
        [[draw]]
        shaders = ['spark.vert', 'split.geom']
        from = 'sparks'
        capture = 'sparks'
        [[draw]]
        shaders = ['spark.vert', 'paint.frag']
        topology = 'points'
        from = 'sparks')";
}

TEST(Passes, CapturedVerticesAreTheNextFramesInput) {
    const Pictures drawn = draw_alike(sparks(100), spark_shaders, {.input = {.index = 2}});
    EXPECT_EQ(drawn.count(white), 4);
    for (const int step : {0, 2, 4, 6}) EXPECT_EQ(drawn.at(step, 9 + step), white);
    const std::vector<std::uint32_t> words = session().gl()->read_buffer(0);
    EXPECT_EQ(words.size(), 8U * 2);
    EXPECT_EQ(words, session().vk()->read_buffer(0));
}

TEST(Passes, AFullBufferDropsWhatDoesNotFit) {
    EXPECT_EQ(draw_alike(sparks(3), spark_shaders, {.input = {.index = 3}}).count(white), 2);
    EXPECT_EQ(session().gl()->read_buffer(0).size(), 3U * 2);
    EXPECT_EQ(session().gl()->read_buffer(0), session().vk()->read_buffer(0));
}

TEST(Passes, TessellatedQuadsFaceFrontAndCoverTheirPatch) {
    const Pictures drawn = draw_alike(
        "[[draw]]\nshaders = ['box.vert', 'a.tesc', 'a.tese', 'paint.frag']\npatch_vertices = 1\ncount = "
        "1\ncull = 'back'",
        {{"a.tesc", R"(#version 400 core
            layout(vertices = 1) out;
            void main() { gl_TessLevelOuter = float[4](2, 2, 2, 2); gl_TessLevelInner = float[2](2, 2); })"},
         {"a.tese", R"(#version 400 core
            layout(quads, ccw) in; void main() { gl_Position = vec4(gl_TessCoord.xy, 0, 1); })"}});
    EXPECT_EQ(drawn.count(white), 64);
    EXPECT_EQ(drawn.at(12, 3), white);
}

TEST(Sampling, WrapModesDecideWhatLiesPastTheEdge) {
    const std::map<std::string, Rgb> beyond{
        {"repeat", red}, {"mirrored_repeat", green}, {"clamp_to_edge", green}, {"clamp_to_border", white}};
    for (const auto& [wrap, color] : beyond)
        EXPECT_EQ(draw_alike(box("textures.t = { texels = [[1, 0, 0], [0, 1, 0]], border = 'white', filter = "
                                 "'nearest', wrap = '" +
                                     wrap + "' }",
                                 "'a.frag'"),
                             {{"a.frag", showing("uniform sampler2D t;", "texture(t, vec2(1.25, 0.5))")}})
                      .count(color),
                  256)
            << wrap;
}

TEST(Sampling, LinearFilteringAndMipmapsAverageTexels) {
    const std::string texels = "textures.t = { texels = [[0.8, 0, 0], [0, 0.4, 0]]";
    const auto color = [&](const std::string& keys, const std::string& lookup) {
        return draw_alike(box(texels + keys + " }", "'a.frag'"),
                          {{"a.frag", showing("uniform sampler2D t;", lookup)}})
            .at(3, 3);
    };
    EXPECT_EQ(color("", "texture(t, vec2(0.5))"), (Rgb{102, 51, 0}));
    EXPECT_EQ(color(", mipmaps = true", "textureLod(t, vec2(0.25), 1.0)"), (Rgb{102, 51, 0}));
    EXPECT_EQ(color("", "textureLod(t, vec2(0.25), 1.0)"), (Rgb{204, 0, 0}));
}

}  // namespace
}  // namespace gsplay::test::small
