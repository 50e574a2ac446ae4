#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/render/small_scene.hpp"
#include "tests/support/places.hpp"
#include "tools/inspect/faults.hpp"
#include "tools/inspect/trace.hpp"
#include "vk/device.hpp"
#include "vk/route.hpp"

namespace gsplay::test::small {
namespace {

/// A Vulkan device from which a test takes features away before it loads a scene.
struct LesserDevice : testing::Test {
    Loaded load(const Files& files) {
        for (const auto& [name, text] : files) folder.write(name, text);
        return lesser.load({SceneRef::Kind::scene_file, "scene", {folder / "scene.toml"}}, {});
    }

    Pictures drawn(const Files& files, const DrawOptions& how = {}) {
        Loaded loaded = load(files);
        if (loaded.diagnostics.failed()) throw std::runtime_error(to_text(loaded.diagnostics));
        lesser.draw_frame({}, how);
        Pictures pictures{loaded, draw(files).gl, lesser.read(Api::vk, loaded.plan->screen)};
        EXPECT_THAT(instance.take_validation_messages(), testing::IsEmpty());
        return pictures;
    }

    const Scratch folder;
    const DeviceOptions options{.software = std::getenv("GSPLAY_TEST_GPU") == nullptr};
    vulkan::Instance instance{true};
    vulkan::Device device{instance, options};
    Session lesser{{.device = options, .gl = false, .vk_device = &device}};
};

TEST_F(LesserDevice, WithNoRectangularLinesDrawsMultisampledOnesInItsDefaultMode) {
    device.features.rectangular_lines = false;
    const Pictures pictures = drawn(small_scene(
        "samples = 4\n[[draw]]\nshaders = ['box.vert', 'paint.frag']\ntopology = 'lines'\ncount = 2\n"
        "uniforms.box = [-1, 0.0625, 1, 1]\n"));
    EXPECT_EQ(pictures.count(white), 16);
    EXPECT_EQ(pictures.differing(), 0);
}

TEST_F(LesserDevice, WithNoStoresRefusesToTraceByTheFeaturesName) {
    device.features.core.fragmentStoresAndAtomics = VK_FALSE;
    const inspection::InspectedFrame inspected{lesser, load(small_scene(box(""))).plan};
    EXPECT_EQ(inspection::trace(inspected, {.vertex = 3}).steps.size(), 2U);
    EXPECT_THAT([&] { inspection::trace(inspected, {.stage = Stage::fragment}); },
                testing::ThrowsMessage<Refusal>(testing::HasSubstr("fragmentStoresAndAtomics")));
}

TEST_F(LesserDevice, ThatCannotStoreFromAVertexShaderSaysOnceThatItChecksNothing) {
    device.features.core.vertexPipelineStoresAndAtomics = false;
    const std::string draw =
        "[[draw]]\nshaders = ['box.vert', 'paint.frag']\ntopology = 'lines'\ncount = 2\n";
    const Diagnostics warnings =
        inspection::find_faults({lesser, load(small_scene(draw + draw)).plan}).warnings();
    ASSERT_EQ(warnings.all().size(), 1);
    EXPECT_EQ(warnings.all()[0].id, "not-checked");
    EXPECT_THAT(warnings.all()[0].cause, testing::HasSubstr("vertexPipelineStoresAndAtomics"));
}

TEST_F(LesserDevice, WithNoDepthClipControlKeepsOpenGlsRangeOfDepth) {
    device.features.depth_clip_control = false;
    // z runs from -2 to 2 across the picture, so only its middle half lies in clip space.
    const std::string corner =
        "vec4 corner(int i) { vec2 p = vec2(i & 1, i >> 1) * 2.0 - 1.0; return vec4(p, 2.0 * p.x, 1) * 3.0; "
        "}";
    const Files files{
        {"slope.vert", glsl(corner + "void main() { gl_Position = corner(gl_VertexID); }")},
        {"slope.geom",
         glsl("layout(points) in; layout(triangle_strip, max_vertices = 4) out;" + corner +
              "void main() { for (int i = 0; i < 4; ++i) { gl_Position = corner(i); EmitVertex(); } }")},
        {"depth.frag",
         glsl("out vec4 color; void main() { color = vec4(gl_FragCoord.z * 240.0 / 255.0, 1, 0, 1); }")}};
    for (const std::string draw : {"'depth.frag']\ntopology = 'triangle_strip'\ncount = 4",
                                   "'slope.geom', 'depth.frag']\ncount = 1"}) {
        const Pictures pictures = drawn(small_scene("[[draw]]\nshaders = ['slope.vert', " + draw, files));
        for (int x = 0; x < 16; ++x)
            EXPECT_EQ(pixel(pictures.vk, x, 5), (x < 4 || x > 11 ? black : Rgb{15 + 30 * (x - 4), 255, 0}))
                << draw << x;
        EXPECT_EQ(pictures.differing(), 0);
    }
}

TEST_F(LesserDevice, WithOneViewportDrawsEachApartUnlessTheyOverlap) {
    device.features.core.multiViewport = VK_FALSE;
    const Files files{{"a.geom", glsl(R"(#extension GL_ARB_viewport_array : require
        layout(triangles) in; layout(triangle_strip, max_vertices = 6) out;
        void main() {
            for (int i = 0; i < 6; ++i) {
                gl_Position = gl_in[i % 3].gl_Position;
                gl_ViewportIndex = i / 3;
                EmitVertex();
                if (i == 2) EndPrimitive();
            }
        })")}};
    const auto scene = [&](const std::string& second) {
        return small_scene(box("viewports = [[0, 0, 4, 4], " + second + "]", "'a.geom', 'paint.frag'"),
                           files);
    };
    for (const Via via : {Via::vertex, Via::compute}) {
        device.features.best_route = via;
        const Pictures pictures = drawn(scene("[8, 4, 8, 8]"));
        EXPECT_EQ(pictures.count(white), 16 + 64);
        EXPECT_EQ(pictures.differing(), 0);
        EXPECT_THAT(to_text(load(scene("[2, 2, 8, 8]")).diagnostics),
                    testing::HasSubstr("overlapping viewports"));
    }
}

TEST_F(LesserDevice, WithNoLayerFromTheVertexStageDrawsEachLayerApart) {
    device.features.extensions.erase("VK_EXT_shader_viewport_index_layer");
    // One strip, whose two triangles go to different layers.
    const Files files{{"split.geom", glsl(R"(layout(points) in; layout(triangle_strip, max_vertices = 4) out;
            void main() { for (int i = 0; i < 4; ++i) {
                gl_Layer = i / 3; gl_Position = vec4(vec2(i & 1, i >> 1) * 2.0 - 1.0, 0, 1); EmitVertex(); } })")},
                      {"show.frag", glsl(R"(uniform sampler2DArray layers; in vec2 uv; out vec4 c;
            void main() { c = vec4(texture(layers, vec3(uv, 0)).r, texture(layers, vec3(uv, 1)).r, 0, 1); })")}};
    for (const Via via : {Via::vertex, Via::compute}) {
        device.features.best_route = via;
        const Pictures pictures = drawn(small_scene(
            "targets.layers = { kind = 'array', layers = 2 }\n[[draw]]\ntarget = 'layers'\ncount = 1\n"
            "shaders = ['box.vert', 'split.geom', 'paint.frag']\n" +
                box("textures.layers = '@layers'", "'show.frag'"),
            files));
        EXPECT_EQ(pixel(pictures.vk, 2, 13), red) << name_of(via);
        EXPECT_EQ(pixel(pictures.vk, 13, 2), green) << name_of(via);
        EXPECT_EQ(pixel(pictures.vk, 2, 13)[1] + pixel(pictures.vk, 13, 2)[0], 0);
    }
}

TEST_F(LesserDevice, WithNoTransformFeedbackCapturesAndDrawsVerticesAllTheSame) {
    device.features.transform_feedback = device.features.transform_feedback_draw = false;
    const Pictures pictures = drawn(small_scene(
        "[buffers.kept]\noutputs = ['gl_Position']\n" +
            box("capture = 'kept'\ndiscard = true\nuniforms.box = [-1, -1, 0, 1]") +
            "[[draw]]\nshaders = ['kept.vert', 'number.frag']\nfrom = 'kept'\n",
        {{"kept.vert", glsl("in vec4 position; void main() { gl_Position = position; }")},
         {"number.frag",
          glsl("out vec4 c; void main() { c = vec4(gl_PrimitiveID == 0, gl_PrimitiveID == 1, 0, 1); }")}}));
    EXPECT_EQ(pictures.count(red), 64);
    EXPECT_EQ(pictures.count(green), 64);
    EXPECT_EQ(pictures.differing(), 0);
    EXPECT_EQ(lesser.vk()->read_buffer(0), session().gl()->read_buffer(0));
}

TEST_F(LesserDevice, WithThePortabilitySubsetGetsNoFanAndRefusesWhatItLacksByName) {
    device.features.portable = {.triangle_fans = false, .point_polygons = false};
    const std::string fan =
        "[[draw]]\nshaders = ['box.vert', 'paint.frag']\ntopology = 'triangle_fan'\nindices = [0, 1, 3, 2]\n";
    const Pictures pictures = drawn(small_scene(fan));
    EXPECT_EQ(pictures.count(white), 256);
    EXPECT_EQ(pictures.differing(), 0);
    const Plan& plan = *pictures.loaded.plan;
    vulkan::Router router(plan, {}, device.features, lesser.compiler());
    EXPECT_EQ(router.route(plan.draws[0], std::get<Pass>(plan.steps[0])).call.topology, Topology::triangles);
    EXPECT_THAT(to_text(load(small_scene(fan + "polygon_mode = 'point'")).diagnostics),
                testing::HasSubstr("pointPolygons"));
}

TEST_F(LesserDevice, RefusesMoreLayersThanItsFramebuffersHave) {
    device.limits.maxFramebufferLayers = 4;
    const auto refusal = [&](const std::string& layers) {
        const std::string target = "[targets.deep]\nkind = 'array'\nsize = 4\nlayers = " + layers + "\n";
        return to_text(load(small_scene(target + box("target = 'deep'"))).diagnostics);
    };
    EXPECT_THAT(refusal("5"), testing::HasSubstr("maxFramebufferLayers is 4"));
    EXPECT_THAT(refusal("4"), testing::Not(testing::HasSubstr("error")));
}

TEST_F(LesserDevice, WithNoClockGivesNoTime) {
    drawn(small_scene(box("")), {.timed = true});
    EXPECT_TRUE(lesser.vk()->finish().gpu_seconds);
    device.features.timestamp_bits = 0;
    drawn(small_scene(box("")), {.timed = true});
    EXPECT_FALSE(lesser.vk()->finish().gpu_seconds);
}

}  // namespace
}  // namespace gsplay::test::small
