#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>

#include "common/assets/assets.hpp"
#include "common/scene/scene.hpp"
#include "tests/unit/refused.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;

std::vector<float> as_floats(const std::vector<std::uint32_t>& words, std::size_t first, std::size_t count) {
    std::vector<float> values(count);
    for (std::size_t index = 0; index < count; ++index)
        values[index] = std::bit_cast<float>(words.at(first + index));
    return values;
}

struct ShaderTestFile : testing::Test {
    std::unique_ptr<Scene> read(const std::string& text) {
        return parse_shader_test(text, "a.shader_test", {}, diagnostics);
    }
    /// `[test]` is on line 4, where `before` is empty.
    std::optional<Plan> plan(const std::string& commands, const std::string& before = "") {
        Assets assets;
        FileSet files;
        diagnostics = {};
        return read("[require]\nGLSL >= 1.50\n[vertex shader passthrough]\n" + before + "[test]\n" + commands)
            ->plan([&](const ProgramSource&, Diagnostics&) { return interface; }, assets, files, diagnostics);
    }
    std::string fault(const std::string& commands, const std::string& before = "") {
        const Diagnostic thrown = refused([&] { plan(commands, before); });
        return diagnostics.failed() ? diagnostics.all()[0].id : thrown.id;
    }

    ProgramInterface interface {
        .uniforms = {{"f", {Scalar::real, 1, 1, 3}, "", "", {7, 8, 9}},
                     {"Block[1].on", {Scalar::boolean}, "Block[1]"}},
        .stages = {
            {Stage::vertex, {{"piglit_vertex", {Scalar::real, 4}}}}
        }
    };
    Diagnostics diagnostics;
};

TEST_F(ShaderTestFile, RequirementsAndVersionComeFromItsHead) {
    const auto scene = read(
        "Any words\r\n[require]\r\nGL CORE >= 3.2\r\nGLSL >= 1.50 # why\r\n!GL_X\r\n"
        "GL_MAX_Y < 9\r\n[vertex shader]\r\nint a;\r\n[test]\r\nlink error");
    const auto asks = [](const std::string& name, Comparison comparison, int value) {
        return testing::FieldsAre(testing::_, testing::Eq(name), comparison, value, testing::_);
    };
    EXPECT_THAT(scene->requirements,
                ElementsAre(asks("", Comparison::greater_equal, 32), asks("", Comparison::greater_equal, 150),
                            asks("GL_X", Comparison::equal, 0), asks("GL_MAX_Y", Comparison::less, 9)));
    const ShaderSource& shader = scene->must_not_link.value().shaders.at(0);
    EXPECT_EQ(shader.text, "#version 150\nint a;\n");
    EXPECT_EQ(shader.locate(2).line, 8);
    EXPECT_EQ(refused([&] { read("[require]\nGL COMPAT >= 3.2\n"); }).id, device_lacks);
}

TEST_F(ShaderTestFile, EachDrawKeepsTheUniformsOfItsMoment) {
    const Plan made = plan(
                          "draw rect 0 0 1 1\nuniform float f[1] 0x3f000000\nubo array index 1\n"
                          "uniform int Block.on 5\ndraw instanced rect ortho 3 0 125 50 125")
                          .value();
    EXPECT_THAT(as_floats(made.uniform_words, made.draws[0].bindings.uniforms[0].offset, 3),
                ElementsAre(7, 8, 9));
    const Draw& second = made.draws.at(1);
    EXPECT_THAT(as_floats(made.uniform_words, second.bindings.uniforms[0].offset, 3), ElementsAre(7, 0.5, 9));
    EXPECT_EQ(made.uniform_words.at(second.bindings.uniforms[1].offset), 1U);
    EXPECT_EQ(second.instances, 3U);
    EXPECT_THAT(as_floats(*second.bindings.attributes.at(0).words, 8, 8),
                ElementsAre(-1, 1, 0, 1, -0.6F, 1, 0, 1));
}

TEST_F(ShaderTestFile, AProbeBeforeALaterDrawReadsACopy) {
    const Plan made =
        plan(
            "draw rect 0 0 1 1\nprobe rgb 1 2 0 1 0\nrelative probe rgba (1, 0.5) (0, 1, 0, 1);\n"
            "clear color 1 0 0 1\nclear\ntolerance 0.1 0.1 0.1 0.1\nprobe rect rgba (1, 2, 3, 4) (1, 0, 0, "
            "1)")
            .value();
    EXPECT_THAT(
        made.probes,
        ElementsAre(testing::FieldsAre(testing::_, 1, 1, 247, 1, 1, ElementsAre(0, 1, 0), 0.01F),
                    testing::FieldsAre(testing::_, 1, 249, 124, 1, 1, testing::SizeIs(4), 0.01F),
                    testing::FieldsAre(testing::_, 0, 1, 244, 3, 4, testing::SizeIs(4), 26.25F / 255)));
    ASSERT_EQ(made.steps.size(), 3U);
    EXPECT_EQ(std::get<Copy>(made.steps[1]).to, 1U);
    EXPECT_EQ(std::get<Pass>(made.steps[2]).clear_color, (std::array<float, 4>{1, 0, 0, 1}));
    EXPECT_TRUE(made.targets.at(1).compared);
}

TEST_F(ShaderTestFile, VertexDataIsPaddedAsOpenGlDoesIt) {
    const std::string data = "[vertex data]\n# c\npiglit_vertex/float/vec2\n1 2 # d\n3\t4\n";
    const Draw draw = plan("enable GL_CLIP_PLANE2\ndraw arrays GL_POINTS 1 1", data).value().draws.at(0);
    EXPECT_THAT(as_floats(*draw.bindings.attributes.at(0).words, 0, 8), ElementsAre(1, 2, 0, 1, 3, 4, 0, 1));
    EXPECT_EQ(draw.first, 1U);
    EXPECT_EQ(draw.state.clip_planes, 4U);
    EXPECT_EQ(fault("draw arrays GL_POINTS 1 2", data), "out-of-range");
    EXPECT_EQ(fault("", data + "5\n"), "bad-vertex-data");
    EXPECT_EQ(fault("", "[vertex data]\nother/float/1\n1\n"), "unknown-input");
}

TEST_F(ShaderTestFile, WhatItCannotFollowIsAnErrorAndNeverAPass) {
    EXPECT_EQ(fault("link error\ndance"), "unknown-command");
    EXPECT_EQ(fault("clear stencil 1"), "unknown-command");
    EXPECT_EQ(fault("enable GL_FOG"), "unknown-command");
    EXPECT_EQ(fault("draw arrays GL_QUADS 0 4"), "unknown-command");
    EXPECT_EQ(fault("", "[compute shader]\n"), "unknown-section");
    EXPECT_EQ(fault("probe all rgba 1 1 1"), "bad-command");
    EXPECT_EQ(fault("link error\nprobe all rgb 1 1 1"), "bad-command");
    EXPECT_EQ(fault("probe rgb 250 0 1 1 1"), "out-of-range");
    EXPECT_EQ(fault("uniform float f[3] 1"), "unknown-uniform");
    EXPECT_EQ(fault("uniform vec2 f 1 1"), "wrong-shape");
    interface.geometry = GeometryLayout{Primitive::lines};
    EXPECT_EQ(fault("draw rect 0 0 1 1"), "wrong-topology");
    EXPECT_EQ(diagnostics.all().at(0).where.line, 5);
}

}  // namespace
}  // namespace gsplay::test
