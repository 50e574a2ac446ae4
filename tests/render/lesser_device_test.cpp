#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/render/small_scene.hpp"
#include "tests/support/places.hpp"
#include "vk/device.hpp"

namespace gsplay::test::small {
namespace {

/// Both APIs, on a Vulkan device from which a test takes features away before it loads a scene.
struct LesserDevice : testing::Test {
    Loaded load(const Files& files) {
        for (const auto& [name, text] : files) folder.write(name, text);
        return both.load({SceneRef::Kind::scene_file, "scene", {folder / "scene.toml"}}, {});
    }

    Pictures drawn(const Files& files, const DrawOptions& how = {}) {
        Loaded loaded = load(files);
        if (loaded.diagnostics.failed()) throw std::runtime_error(to_text(loaded.diagnostics));
        both.draw_frame({}, how);
        Pictures pictures{loaded, both.read(Api::gl, loaded.plan->screen),
                          both.read(Api::vk, loaded.plan->screen)};
        EXPECT_THAT(instance.take_validation_messages(), testing::IsEmpty());
        return pictures;
    }

    const Scratch folder;
    const DeviceOptions options{.software = std::getenv("GSPLAY_TEST_GPU") == nullptr};
    vulkan::Instance instance{true};
    vulkan::Device device{instance, options};
    Session both{{.device = options, .vk_device = &device}};
};

TEST_F(LesserDevice, WithNoRectangularLinesDrawsMultisampledOnesInItsDefaultMode) {
    device.features.rectangular_lines = false;
    const Pictures pictures = drawn(small_scene(
        "samples = 4\n[[draw]]\nshaders = ['box.vert', 'paint.frag']\ntopology = 'lines'\ncount = 2\n"
        "uniforms.box = [-1, 0.0625, 1, 1]\n"));
    EXPECT_EQ(pictures.count(white), 16);
    EXPECT_EQ(pictures.differing(), 0);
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
    EXPECT_TRUE(both.vk()->finish().gpu_seconds);
    device.features.timestamp_bits = 0;
    drawn(small_scene(box("")), {.timed = true});
    EXPECT_FALSE(both.vk()->finish().gpu_seconds);
}

}  // namespace
}  // namespace gsplay::test::small
