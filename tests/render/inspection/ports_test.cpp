#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/render/inspection/scenes.hpp"
#include "tools/inspect/explanation.hpp"

namespace gsplay::test {
namespace {

using inspection::Explanation;
using inspection::Phase;
using testing::ElementsAre;
using testing::HasSubstr;

/// A triangle goes into a target, and a second pass fills the picture with it. The port is written as Vulkan
/// programs are: it flips the triangle, and leaves the second pass as it is.
Files two_ported_passes() {
    return {
        {"scene.toml",
         "size = [64, 64]\nuniforms = { tint = [1, 0.5, 0], gain = 1 }\n[targets.lit]\n"
         "[[draw]]\ntarget = 'lit'\nshaders = ['a.vert', 'a.frag']\nvk_shaders = ['1.vert', '1.frag']\n"
         "depth_test = true\nattributes.position = [[-0.9, -0.8, 0.5], [0.9, -0.8, 0.5], [0.1, 0.6, 0.5]]\n"
         "[[draw]]\nshaders = ['b.vert', 'b.frag']\nvk_shaders = ['2.vert', '2.frag']\ncount = 3\n"},
        {"a.vert", passing_vertex_shader},
        {"a.frag",
         "#version 330 core\nuniform vec3 tint; out vec4 pixel;\nvoid main() { pixel = vec4(tint, 1); }\n"},
        {"b.vert",
         "#version 330 core\nout vec2 uv;\nvoid main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * "
         "2.0;\n"
         "gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }\n"},
        {"b.frag",
         "#version 330 core\nuniform sampler2D lit; uniform float gain; in vec2 uv; out vec4 pixel;\n"
         "void main() { pixel = texture(lit, uv) * gain; }\n"},
        {"1.vert",
         "#version 450\nlayout(location = 0) in vec4 p;\n"
         "void main() { gl_Position = vec4(p.x, -p.y, (p.z + p.w) / 2, p.w); }\n"},
        {"1.frag",
         "#version 450\nlayout(push_constant) uniform P { vec3 tint; }; layout(location = 0) out vec4 "
         "pixel;\n"
         "void main() { pixel = vec4(tint, 1); }\n"},
        {"2.vert",
         "#version 450\nlayout(location = 0) out vec2 uv;\n"
         "void main() { uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;\n"
         "gl_Position = vec4(uv * 2.0 - 1.0, 0.5, 1); /* end */ }\n"},
        {"2.frag",
         "#version 450\nlayout(binding = 1) uniform sampler2D lit; layout(push_constant) uniform P { float "
         "gain; };\n"
         "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 pixel;\n"
         "void main() { pixel = texture(lit, uv) * gain; }\n"}};
}

struct Edit {
    std::string file;
    std::string from;
    std::string to;
};

Explanation explained_with(const std::vector<Edit>& edits) {
    Files files = two_ported_passes();
    for (const Edit& edit : edits) files[edit.file] = replaced(files[edit.file], edit.from, edit.to);
    return inspection::explain({session(), plan_of(files)});
}

const Edit darker{"2.frag", "* gain", "* gain / 2"};
const Edit flips_y{"2.vert", "/*", "gl_Position.y *= -1; /*"};
const Edit flips_t{"2.vert", "*/", "*/ uv.y = 1 - uv.y;"};

TEST(AHandPort, MayTurnASampledTargetOverInEitherWay) {
    EXPECT_EQ(explained_with({}).verdict, Verdict::identical);
    EXPECT_EQ(explained_with({flips_y, flips_t}).verdict, Verdict::identical);
    EXPECT_EQ(explained_with({darker}).divergence.value().phase, Phase::shading);
    EXPECT_EQ(explained_with({darker, flips_y, flips_t}).divergence.value().phase, Phase::shading);
}

TEST(AHandPort, MayReadATargetThroughAPositionInVulkansClipSpace) {
    std::vector<Edit> edits{flips_y,
                            {"b.vert", "out vec2 uv;", "vec2 uv; out vec4 clip;"},
                            {"b.vert", "}", "clip = gl_Position; }"},
                            {"b.frag", "in vec2 uv;", "in vec4 clip;"},
                            {"b.frag", "lit, uv", "lit, clip.xy * 0.5 + 0.5"},
                            {"2.vert", "out vec2 uv;", "out vec4 clip; vec2 uv;"},
                            {"2.vert", "*/", "*/ clip = gl_Position;"},
                            {"2.frag", "in vec2 uv;", "in vec4 clip;"},
                            {"2.frag", "lit, uv", "lit, clip.xy * 0.5 + 0.5"}};
    EXPECT_EQ(explained_with(edits).verdict, Verdict::identical);
    edits.push_back(darker);
    EXPECT_EQ(explained_with(edits).divergence.value().phase, Phase::shading);
}

TEST(AHandPort, IsBlamedInItsVertexStageForTurningItOverTwice) {
    const inspection::Divergence found = explained_with({flips_t}).divergence.value();
    EXPECT_EQ(found.draw, 1U);
    EXPECT_EQ(found.phase, Phase::vertex_output);
}

TEST(AHandPort, HasItsLargeFaultFoundBehindASmallOne) {
    const Explanation explanation = explained_with(
        {darker, {"1.frag", "(tint, 1)", "(ivec2(gl_FragCoord) == ivec2(32) ? tint.gbr : tint, 1)"}});
    EXPECT_EQ(explanation.divergence.value().draw, 0U);
    EXPECT_EQ(explanation.divergence->faults, 1U);
    EXPECT_EQ(explanation.main_divergence.value().draw, 1U);
    EXPECT_EQ(explanation.main_divergence->phase, Phase::shading);
    EXPECT_FALSE(explained_with({darker}).main_divergence);
}

TEST(AHandPort, IsCautionedOfADepthRangeThatThePictureHides) {
    EXPECT_THAT(ids_of(explained_with({}).hidden_faults), ElementsAre());
    const Edit keeps_z{"1.vert", "(p.z + p.w) / 2", "p.z"};
    EXPECT_THAT(explained_with({keeps_z}).divergence.value().detail, HasSubstr("z is not remapped"));
    const Explanation explanation =
        explained_with({keeps_z, {"scene.toml", "[targets.lit]", "[targets.lit]\ncompare = false"}});
    EXPECT_EQ(explanation.verdict, Verdict::identical);
    EXPECT_THAT(ids_of(explanation.hidden_faults), ElementsAre("depth-range"));
}

TEST(AHandPort, MayRenameTheOnlyUniformOfAType) {
    EXPECT_EQ(explained_with({{"a.frag", "uniform vec3 tint;", "uniform vec3 tint; uniform float unread;"},
                              {"1.frag", "vec3 tint;", "vec3 colour;"},
                              {"1.frag", "(tint", "(colour"}})
                  .verdict,
              Verdict::identical);
}

TEST(AHandPort, KeepsTheValueThatTheSceneGivesItsOwnName) {
    EXPECT_EQ(explained_with({{"a.frag", "uniform vec3 tint;", "uniform vec3 tint; uniform float unread;"},
                              {"1.frag", "vec3 tint;", "vec3 colour;"},
                              {"1.frag", "(tint", "(colour"},
                              {"scene.toml", "gain = 1", "gain = 1, colour = [0, 0, 1]"}})
                  .verdict,
              Verdict::different);
}

TEST(AHandPort, GetsTheVulkanTablesProjectionUnderAnotherUsualName) {
    const Explanation explanation =
        explained_with({{"a.vert", "void main() { gl_Position =",
                         "uniform mat4 projection; uniform float one = 1.0;\nvoid main() { gl_Position = one "
                         "* projection *"},
                        {"1.vert", "void", "layout(binding = 0) uniform Camera { mat4 proj; };\nvoid"},
                        {"1.vert", "vec4(p.x, -p.y, (p.z + p.w) / 2, p.w)", "proj * p"},
                        {"scene.toml", "gain = 1", "gain = 1, projection = '@scale(vec3(0.5))'"},
                        {"scene.toml", "depth_test",
                         "vulkan.uniforms.projection = '@vulkan_clip*scale(vec3(0.5))'\ndepth_test"}});
    EXPECT_EQ(explanation.verdict, Verdict::identical);
}

Files three_corners(const std::string& corner) {
    const std::string geometry =
        "layout(points) in; layout(triangle_strip, max_vertices = 3) out;\n"
        "void main() { for (int i = 0; i < COUNT; ++i) { int k = CORNER;\n"
        "gl_Position = vec4(k & 1, k >> 1, 0.5, 2); EmitVertex(); } }\n";
    return {
        {"scene.toml",
         "size = [16, 16]\nvulkan.conventions = 'all'\n[[draw]]\ncount = 1\ncull = 'back'\n"
         "shaders = ['a.vert', 'a.geom', 'a.frag']\nvk_shaders = ['1.vert', '1.geom', '1.frag']\n"},
        {"a.vert", "#version 330 core\nvoid main() {}\n"},
        {"a.geom", "#version 330 core\n#define COUNT 3\n#define CORNER i\n" + geometry},
        {"a.frag", green_fragment_shader},
        {"1.vert", "#version 450\nvoid main() {}\n"},
        {"1.geom", "#version 450\n#define COUNT 3\n#define CORNER " + corner + "\n" + geometry},
        {"1.frag",
         "#version 450\nlayout(location = 0) out vec4 pixel;\nvoid main() { pixel = vec4(0, 1, 0, 1); }\n"}};
}

TEST(AHandPort, IsToldThatItsTrianglesWindTheOtherWay) {
    const auto detail = [](const std::string& corner) {
        return inspection::explain({session(), plan_of(three_corners(corner))}).divergence.value().detail;
    };
    EXPECT_THAT(detail("2 - i"), HasSubstr("winds the other way"));
    EXPECT_THAT(detail("i + 1"), testing::Not(HasSubstr("winds")));
}

TEST(Explain, CautionsThatOnlyOpenGLDropsVerticesPastTheMaximum) {
    Files files = three_corners("i");
    files["scene.toml"] = replaced(files["scene.toml"], "vk_shaders", "# vk_shaders");
    files["a.geom"] = replaced(files["a.geom"], "COUNT 3", "COUNT 4");
    const inspection::InspectedFrame frame{session(), plan_of(files)};
    inspection::Explanation explanation = inspection::explain(frame);
    blame_faults(frame, inspection::find_faults(frame), explanation);
    EXPECT_THAT(ids_of(explanation.hidden_faults), ElementsAre("dropped-vertices"));
}

}  // namespace
}  // namespace gsplay::test
