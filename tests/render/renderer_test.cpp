#include <glad/gl.h>

#include <thread>

#include "tests/render/small_scene.hpp"
#include "tests/support/places.hpp"
#include "vk/memory.hpp"

namespace gsplay::test::small {
namespace {

const std::string two_halves = box("uniforms.box = [-1, -1, 0, 1]\nuniforms.paint = [1, 0, 0, 1]") +
                               box("uniforms.box = [0, -1, 1, 0]\nuniforms.paint = [0, 1, 0, 1]");

TEST(Renderer, ARefusedPlanLeavesTheLastOneDrawing) {
    const Pictures good = draw_alike(two_halves);
    const Diagnostics refused = diagnose(
        small_scene(box("", "'big.geom', 'paint.frag'"),
                    {{"big.geom", glsl("layout(triangles) in;\nlayout(points, max_vertices = 1000) out;\n"
                                       "void main() { gl_Position = vec4(0); EmitVertex(); }")}}));
    ASSERT_TRUE(refused.failed());
    session().draw_frame({});
    for (const Api api : {Api::gl, Api::vk})
        EXPECT_TRUE(session().read(api, good.loaded.plan->screen) == good.gl);
}

TEST(Renderer, AFrameCanStopAfterADraw) {
    const std::size_t screen = draw_alike("samples = 4\n" + two_halves).loaded.plan->screen;
    session().draw_frame({}, {.last_draw = 0});
    for (const Api api : {Api::gl, Api::vk}) {
        EXPECT_EQ(pixel(session().read(api, screen), 3, 12), red);
        EXPECT_EQ(pixel(session().read(api, screen), 12, 12), black);
    }
}

TEST(Renderer, CountsTheSamplesAndPrimitivesOfEachDraw) {
    draw_alike(two_halves + box("cull = 'front'"));
    session().draw_frame({}, {.count_samples = true, .count_primitives = true, .timed = true});
    for (const Api api : {Api::gl, Api::vk}) {
        const FrameStats stats = session().require(api).finish();
        EXPECT_EQ(stats.samples, (std::vector<std::uint64_t>{128, 64, 0})) << name_of(api);
        EXPECT_EQ(stats.primitives, (std::vector<std::uint64_t>{2, 2, 2})) << name_of(api);
        EXPECT_TRUE(stats.gpu_seconds.has_value());
    }
}

TEST(Renderer, EachFrameInFlightKeepsItsOwnUniforms) {
    const Pictures first =
        draw_alike("clear = false\n" + box("blend = 'add'\nuniforms.paint = [0, 0, 0, 0]"));
    const Plan& plan = *first.loaded.plan;
    for (int frame = 1; frame <= 5; ++frame)
        session().vk()->draw(evaluate(plan, {.uniforms = {{"paint", {frame / 255.0, 0, 0, 0}}}}), {});
    EXPECT_EQ(pixel(session().read(Api::vk, plan.screen), 3, 3)[0], 1 + 2 + 3 + 4 + 5);
}

TEST(Renderer, LaterFramesFollowWhatIsCulledAndCounted) {
    const Pictures first = draw_alike(two_halves);
    const Plan& plan = *first.loaded.plan;
    for (const Api api : {Api::gl, Api::vk})
        for (int index = 0; index < 12; ++index) {
            const bool culled = index / 4 == 1;
            const bool counted = index > 5;
            Frame frame = evaluate(plan, {});
            frame.culled = {culled};
            session().require(api).draw(frame, {.count_samples = counted});
            const FrameStats stats = session().require(api).finish();
            if (counted) {
                EXPECT_EQ(stats.samples, (std::vector<std::uint64_t>{culled ? 0U : 128U, 64}));
            }
            const Image picture = session().read(api, plan.screen);
            EXPECT_EQ(pixel(picture, 3, 12), culled ? black : red) << name_of(api) << index;
            EXPECT_EQ(pixel(picture, 12, 12), green) << name_of(api) << index;
        }
}

TEST(Renderer, ASampleCountThatTheDeviceLacksIsRefused) {
    auto plan = std::make_shared<Plan>();
    plan->targets = {{.name = "screen", .samples = 3}};
    for (const Api api : {Api::gl, Api::vk}) {
        Diagnostics found;
        EXPECT_FALSE(session().require(api).load(plan, {}, found));
        EXPECT_TRUE(found.has(device_lacks));
    }
}

TEST(Renderer, OpenGlAloneDrawsAProgramThatOnlyItsDriverTakes) {
    const Scratch folder;
    for (const auto& [name, text] :
         small_scene(box("uniforms.level = 0.4", "'a.frag'"), {{"a.frag", R"(#version 400 core
            subroutine float Pick(); subroutine uniform Pick pick; subroutine(Pick) float half_of() { return 0.5; }
            uniform float level; uniform float gain = 2.0; out vec4 color;
            void main() { color = vec4(level * pick(), level * gain, 0, 1); })"}}))
        folder.write(name, text);
    std::thread([&] {
        Session alone({.device = {.software = std::getenv("GSPLAY_TEST_GPU") == nullptr}, .vk = false});
        const Loaded loaded = alone.load({SceneRef::Kind::scene_file, "scene", {folder / "scene.toml"}}, {});
        ASSERT_FALSE(loaded.diagnostics.failed()) << to_text(loaded.diagnostics);
        alone.draw_frame({});
        EXPECT_EQ(pixel(alone.read(Api::gl, loaded.plan->screen), 3, 3), (Rgb{51, 204, 0}));
    }).join();
}

TEST(Validation, CatchesAPlantedHazard) {
    vulkan::Instance instance(true);
    vulkan::Device device(instance, {});
    const vulkan::Buffer buffer(device, 64, vk::BufferUsageFlagBits::eTransferDst, vulkan::Access::device);
    const auto fill_twice = [&](bool barrier) {
        vulkan::run_once(device, [&](const vk::raii::CommandBuffer& commands) {
            commands.fillBuffer(*buffer.handle, 0, 64, 1);
            if (barrier) vulkan::full_barrier(commands);
            commands.fillBuffer(*buffer.handle, 0, 64, 2);
        });
        return instance.take_validation_messages();
    };
    EXPECT_EQ(fill_twice(true), std::vector<std::string>{});
    const std::vector<std::string> messages = fill_twice(false);
    ASSERT_FALSE(messages.empty());
    EXPECT_NE(messages.front().find("WRITE_AFTER_WRITE"), std::string::npos) << messages.front();
}

TEST(Validation, CatchesAPlantedOpenGlError) {
    Session& both = session();
    glEnable(GL_TEXTURE_2D);
    Diagnostics found;
    both.collect_validation(found);
    EXPECT_TRUE(found.has("validation"));
}

}  // namespace
}  // namespace gsplay::test::small
