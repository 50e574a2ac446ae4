#include <gtest/gtest.h>

#include <spirv/unified1/spirv.hpp>

#include "vk/support.hpp"

namespace gsplay::vulkan {
namespace {

/// A draw on a device that has no optional feature.
struct DeviceSupport : testing::Test {
    /// The cause of the refusal, or nothing.
    std::string refusal() {
        route.program = std::make_shared<glsl::Compiled>(compiled);
        const Draw draw{.bindings = {std::make_shared<Program>(program)}, .state = state};
        const PipelineDescription pipeline =
            describe_pipeline({.targets = {{"screen"}}}, {.colors = {0}}, draw, route, features);
        try {
            check_support(features, limits, draw, route, pipeline);
            return {};
        } catch (const Refusal& refused) {
            EXPECT_EQ(refused.diagnostic.id, device_lacks);
            return refused.diagnostic.cause;
        }
    }
    bool refuses(const std::string& name) { return refusal().find(name) != std::string::npos; }

    Features features;
    vk::PhysicalDeviceLimits limits;
    Program program;
    glsl::Compiled compiled;
    DrawState state;
    Route route;
};

TEST_F(DeviceSupport, PlainTrianglesNeedNoExtension) {
    EXPECT_EQ(refusal(), "");
}

TEST_F(DeviceSupport, LinesNeedTheLineRuleUnlessItIsOff) {
    route.rasterised = Primitive::lines;
    EXPECT_TRUE(refuses("VK_EXT_line_rasterization"));
    route.conventions = Conventions().without(Convention::line_rule);
    EXPECT_EQ(refusal(), "");
    state.line_width = 2;
    EXPECT_TRUE(refuses("wideLines"));
}

TEST_F(DeviceSupport, FlatVaryingsNeedTheLastProvokingVertex) {
    compiled.has_flat_varyings = true;
    EXPECT_TRUE(refuses("VK_EXT_provoking_vertex"));
    features.provoking_vertex_last = true;
    EXPECT_EQ(refusal(), "");
}

TEST_F(DeviceSupport, AShadersCapabilityNamesItsFeature) {
    compiled.capabilities = {spv::CapabilityShader, spv::CapabilityFloat64};
    EXPECT_TRUE(refuses("shaderFloat64"));
}

TEST_F(DeviceSupport, BlocksAreCountedForEachStageApart) {
    using enum vk::ShaderStageFlagBits;
    constexpr auto block = vk::DescriptorType::eUniformBuffer;
    limits.maxPerStageDescriptorUniformBuffers = 12;
    EXPECT_NO_THROW(check_bindings(limits, {{{0, block, 12, eVertex}, {1, block, 12, eFragment}}}));
    EXPECT_THROW(check_bindings(limits, {{{0, block, 12, eVertex | eFragment}}, {{0, block, 1, eFragment}}}),
                 Refusal);
}

TEST_F(DeviceSupport, AGeometryStageIsHeldToEachLimit) {
    compiled.modules = {{.stage = Stage::geometry, .input_components = 68}};
    program.interface = {.stages = {{Stage::geometry}}, .geometry = GeometryLayout{.max_vertices = 300}};
    limits.maxGeometryInputComponents = 64;
    limits.maxGeometryOutputVertices = 256;
    limits.maxGeometryShaderInvocations = 1;
    EXPECT_TRUE(refuses("maxGeometryInputComponents"));
    limits.maxGeometryInputComponents = 68;
    EXPECT_TRUE(refuses("maxGeometryOutputVertices"));
    limits.maxGeometryOutputVertices = 300;
    limits.maxGeometryTotalOutputComponents = 1199;
    EXPECT_TRUE(refuses("maxGeometryTotalOutputComponents"));
    limits.maxGeometryTotalOutputComponents = 1200;
    EXPECT_EQ(refusal(), "");
}

}  // namespace
}  // namespace gsplay::vulkan
