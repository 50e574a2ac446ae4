#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/scene/planned.hpp"

namespace gsplay::test {
namespace {

using TargetList = std::vector<std::size_t>;

const std::string sampling_draw =
    "[[draw]]\nshaders = ['a.vert', 'reads.frag']\nmesh = 'quad'\ndepth_test = false\n";

Texts reading_with(const std::string& sampler) {
    return {{"reads.frag",
             "uniform " + sampler + " map; out vec4 c; void main() { c = vec4(textureSize(map, 0).x); }"}};
}

std::vector<std::uint8_t> texels_of(const TextureBinding& binding) {
    return std::get<std::shared_ptr<const Texture>>(binding.source)->levels.at(0);
}

TEST(ScenePasses, TheScreenGetsDepthOrStencilOnlyWhereADrawNeedsIt) {
    EXPECT_FALSE(plan_text(triangle_draw).pass(0).depth);
    const Planned depth = plan_text(triangle_draw + triangle_draw + "depth_test = true");
    EXPECT_EQ(depth->targets.at(1).shape.format, Format::depth32f);
    EXPECT_FALSE(depth->targets.at(1).compared);
    EXPECT_EQ(depth.pass(0).clear_depth, 1);
    EXPECT_EQ(depth.pass(0).draws, (TargetList{0, 1}));
    const Planned stencil = plan_text(triangle_draw + "stencil.test = 'equal'");
    EXPECT_EQ(stencil->targets.at(1).shape.format, Format::depth32f_stencil8);
    EXPECT_EQ(stencil.pass(0).clear_stencil, 0);
}

TEST(ScenePasses, ATargetIsClearedOnceAndSampledByItsName) {
    const Planned planned =
        plan_text("[targets.map]\nclear = [1, 0, 0]\n" + triangle_draw + "target = 'map'\n" + sampling_draw +
                      triangle_draw + "target = 'map'",
                  reading_with("sampler2D"));
    EXPECT_EQ(planned.ids(), "");
    EXPECT_TRUE(planned->targets.at(1).compared);
    EXPECT_EQ(planned.pass(0).clear_color, (std::array<float, 4>{1, 0, 0, 1}));
    EXPECT_EQ(planned.pass(1).colors, TargetList{planned->screen});
    EXPECT_FALSE(planned.pass(2).clear_color);
    const TextureBinding& map = planned->draws[1].bindings.textures.at(0);
    EXPECT_EQ(std::get<std::size_t>(map.source), 1);
    EXPECT_EQ(map.sampling.wrap, all_axes(Wrap::clamp_to_edge));
    EXPECT_FALSE(planned->has_history);
}

TEST(ScenePasses, TargetsOfOneDrawKeepTheirOwnClearColours) {
    const Planned planned = plan_text("[targets]\none.clear = [1, 0, 0]\ntwo.clear = [0, 1, 0]\n" +
                                      triangle_draw + "target = ['two', 'one']");
    EXPECT_EQ(planned.pass(0).clear_color, (std::array<float, 4>{0, 1, 0, 1}));
    EXPECT_EQ(planned.pass(1).clear_color, (std::array<float, 4>{1, 0, 0, 1}));
    EXPECT_EQ(planned.pass(2).colors, (TargetList{2, 1}));
    EXPECT_FALSE(planned.pass(2).clear_color);
}

TEST(ScenePasses, SamplesAreResolvedBeforeThePictureIsKeptForTheNextFrame) {
    const Planned planned =
        plan_text("samples = 4\n" + sampling_draw + "textures.map = '@previous'", reading_with("sampler2D"));
    const std::size_t samples = planned.pass(0).colors.at(0);
    EXPECT_EQ(planned->targets[samples].samples, 4);
    const Copy resolve = std::get<Copy>(planned->steps.at(1));
    const Copy keep = std::get<Copy>(planned->steps.at(2));
    EXPECT_EQ(std::pair(resolve.from, resolve.to), std::pair(samples, planned->screen));
    EXPECT_EQ(
        std::pair(keep.from, keep.to),
        std::pair(planned->screen, std::get<std::size_t>(planned->draws[0].bindings.textures.at(0).source)));
    EXPECT_TRUE(planned->has_history);
}

TEST(ScenePasses, FaultsAreRefused) {
    const std::string fills = triangle_draw + "target = 'map'\n";
    const std::vector<std::array<std::string, 3>> faults{
        {"[targets.map]\n" + sampling_draw + "target = 'map'", "sampler2D", "samples-own-target"},
        {sampling_draw + "textures.map = '@screen'", "sampler2D", "samples-own-target"},
        {sampling_draw, "sampler2D", "missing-texture"},
        {sampling_draw + "textures.map = 'gone.png'", "sampler2D", "missing-file"},
        {sampling_draw + "textures.map = '@nowhere'", "sampler2D", "unknown-name"},
        {sampling_draw + "textures.map = { texels = [1, 2, 3], size = [2, 2] }", "sampler2D", "wrong-shape"},
        {"[targets.map]\n" + sampling_draw, "sampler2D", "never-drawn"},
        {"[targets.map]\n" + fills + sampling_draw, "samplerCube", "wrong-sampler"},
        {"[targets.map]\n" + fills + sampling_draw, "isampler2D", "wrong-sampler"},
        {"[targets.map]\n" + fills + sampling_draw, "sampler2DShadow", "wrong-sampler"},
        {"[targets.map]\n" + fills + sampling_draw + "textures.map.mipmaps = true", "sampler2D",
         "wrong-sampler"},
        {"[targets.map]\nformat = 'rgba32i'\n" + fills, "sampler2D", "wrong-output"},
        {"[targets.map]\nformat = 'depth'\n" + fills + "stencil = {}", "sampler2D", "no-stencil"},
        {"[targets.map]\nsamples = 4\n" + triangle_draw + "target = ['screen', 'map']", "sampler2D",
         "unequal-targets"},
    };
    for (const auto& [text, sampler, id] : faults) {
        const Planned planned = plan_text(text, reading_with(sampler));
        EXPECT_FALSE(planned.plan) << text;
        EXPECT_EQ(planned.ids(), id) << text;
    }
    EXPECT_EQ(plan_text("[targets.map]\n" + sampling_draw + fills, reading_with("sampler2D")).ids(),
              "read-before-drawn");
}

TEST(SceneTextures, ReachSamplersInArraysAndStructs) {
    const Planned planned = plan_text(
        sampling_draw +
            "textures = { maps = ['a.ppm', 'b.ppm'], skin.diffuse = { texels = [[1, 0, 0]], filter = "
            "'nearest', wrap = 'mirrored_repeat' } }",
        {{"a.ppm", "P6 1 1 255 abc"},
         {"b.ppm", "P6 1 1 255 def"},
         {"reads.frag",
          "struct Skin { sampler2D diffuse; }; uniform sampler2D maps[2]; uniform Skin skin; out vec4 c;"
          "void main() { c = texture(maps[0], vec2(0)) + texture(maps[1], vec2(0)) + texture(skin.diffuse, "
          "vec2(0)); }"}});
    EXPECT_EQ(planned.ids(), "");
    std::map<std::string, TextureBinding> bound;
    for (const TextureBinding& binding : planned->draws.at(0).bindings.textures)
        bound[binding.name] = binding;
    EXPECT_THAT(texels_of(bound.at("maps[1]")), testing::ElementsAre('d', 'e', 'f', 255));
    EXPECT_THAT(texels_of(bound.at("skin.diffuse")), testing::ElementsAre(255, 0, 0, 255));
    EXPECT_EQ(bound.at("skin.diffuse").sampling,
              (Sampling{.filter = Filter::nearest, .wrap = all_axes(Wrap::mirrored_repeat)}));
}

TEST(SceneTextures, EachMaterialsColourGoesToTheOnlySampler) {
    Texts texts = reading_with("sampler2D");
    texts.insert(
        {{"m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\nusemtl blue\nf 3 2 1\n"},
         {"m.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n"}});
    const Planned planned = plan_text("[[draw]]\nshaders = ['a.vert', 'reads.frag']\nmesh = 'm.obj'", texts);
    ASSERT_EQ(planned->draws.size(), 2);
    EXPECT_THAT(texels_of(planned->draws[0].bindings.textures.at(0)), testing::ElementsAre(255, 0, 0, 255));
    EXPECT_THAT(texels_of(planned->draws[1].bindings.textures.at(0)), testing::ElementsAre(0, 0, 255, 255));
}

const Texts stepping{{"step.vert",
                      "in vec2 inPlace; in float inAge; out vec2 outPlace; out float outAge; void main() { "
                      "outPlace = inPlace; outAge = inAge + 1; }"}};
const std::string stepping_draw = "[[draw]]\nshaders = ['step.vert']\nfrom = 'sparks'\ncapture = 'sparks'\n";

TEST(SceneBuffers, RecordTheOutputsAndFeedThemBackByName) {
    const Planned planned =
        plan_text("[buffers.sparks]\ncapacity = 9\ninitial.outAge = [5, 6]\n" + stepping_draw, stepping);
    EXPECT_EQ(planned.ids(), "");
    const FeedbackBuffer& buffer = planned->buffers.at(0);
    EXPECT_EQ(std::pair(buffer.stride, buffer.capacity), std::pair(3, std::size_t{9}));
    EXPECT_EQ(from_words({Scalar::real, 6}, buffer.initial->data()), (Numbers{0, 0, 5, 0, 0, 6}));
    const Draw& draw = planned->draws.at(0);
    EXPECT_THAT(draw.bindings.program->source.captured, testing::ElementsAre("outPlace", "outAge"));
    EXPECT_EQ(std::pair(planned.attribute("inAge").offset, planned.attribute("inAge").stride),
              std::pair(2, 3));
    EXPECT_EQ(draw.topology, Topology::points);
    EXPECT_TRUE(draw.state.discard);
    EXPECT_TRUE(planned->has_history);
}

TEST(SceneBuffers, AnOutputMayBeItsInputsNameWithANumber) {
    const Planned planned = plan_text(
        "[buffers.sparks]\ncount = 1\n[[draw]]\nshaders = 'a.vert'\nfrom = 'sparks'\ncapture = 'sparks'",
        {{"a.vert",
          "in float Age; out vec2 Place1; out float Age1; void main() { Place1 = vec2(0); Age1 = Age; }"}});
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(planned.attribute("Age").offset, 2);
}

TEST(SceneBuffers, FaultsAreRefused) {
    for (const auto& [text, id] :
         Texts{{"[buffers.sparks]\n", "never-captured"},
               {"[buffers.sparks]\noutputs = ['outAeg']\n" + stepping_draw, "unknown-name"},
               {"[buffers.sparks]\ninitial.age = [1]\n" + stepping_draw, "unknown-name"},
               {"[buffers.sparks]\ncapacity = 100_000_000\n" + stepping_draw, "past-limit"},
               {"[buffers.sparks]\n" + stepping_draw + "topology = 'line_strip'", "topology-mismatch"}})
        EXPECT_EQ(plan_text(text, stepping).ids(), id) << text;
}

const Texts ported_texts{
    {"a.vert",
     "layout(location = 0) in vec2 corner; layout(location = 1) in float lift; uniform float span; uniform "
     "bool on; uniform mat4 MVP;"
     "void main() { gl_Position = MVP * vec4(corner * span, lift, on); }"},
    {"port/a.vert",
     "layout(location = 1) in float up; layout(location = 5) in vec2 inCorner; layout(push_constant) uniform "
     "Push { mat4 mvp; uint on; float uSpan; } push;"
     "void main() { gl_Position = push.mvp * vec4(inCorner * push.uSpan, up, push.on); }"},
    {"port/a.frag", "layout(location = 0) out vec4 c; void main() { c = vec4(1); }"}};
const std::string ported_draw =
    plain_draw +
    "vk_shaders = ['port/a.vert', 'port/a.frag']\ntopology = 'points'\nattributes = { corner = [[1, 2]], "
    "lift = [3] }\nuniforms = { span = 4, on = true }\n";

TEST(ScenePorts, TakeTheOriginalsValuesByNameElseByLocationUnderPlainState) {
    const Planned planned = plan_text(ported_draw, ported_texts);
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(numbers_in(planned.attribute("inCorner")), (Numbers{1, 2}));
    EXPECT_EQ(numbers_in(planned.attribute("up")), Numbers{3});
    EXPECT_EQ(planned.uniform("Push.uSpan"), Numbers{4});
    EXPECT_EQ(planned.uniform("Push.on"), Numbers{1});
    EXPECT_EQ(planned.uniform("Push.uSpan", {.uniforms = {{"span", {8}}}}), Numbers{8});
    EXPECT_EQ(planned->draws[0].port->conventions, Conventions::none());
    EXPECT_FALSE(planned->draws[0].port->flipped_viewport);
}

TEST(ScenePorts, TheVulkanTableChangesThatSideOfPortedDrawsAlone) {
    const Planned planned = plan_text(
        "[vulkan]\nflip_viewport = true\nconventions = ['depth-range']\nuniforms = { span = 5, projection = "
        "'@vulkan_clip*projection' }\n" +
            ported_draw + "vulkan.conventions = ['line-rule']\n" + camera_draw + "mesh = 'quad'",
        ported_texts);
    EXPECT_EQ(planned.ids(), "");
    const Port& port = planned->draws.at(0).port.value();
    EXPECT_TRUE(port.flipped_viewport);
    EXPECT_EQ(port.conventions, Conventions::none().with(Convention::line_rule));
    EXPECT_EQ(planned.uniform("Push.uSpan"), Numbers{5});
    EXPECT_EQ(planned.uniform("Push.mvp").at(5), -planned.uniform("MVP", {}, 1).at(5));
    EXPECT_FALSE(planned->draws.at(1).port);
}

TEST(ScenePorts, RenamedBlocksAndSamplersGoByBindingAndOrder) {
    const Planned planned =
        plan_text(triangle_draw +
                      "vk_shaders = ['port/a.vert', 'port/a.frag']\nuniforms = { gain = 2, bias = 3 "
                      "}\ntextures = { first.texels = [0], second.texels = [1] }",
                  {{"a.frag",
                    "uniform Tone { float gain, bias; }; uniform sampler2D first, second; out vec4 c; void "
                    "main() { c = texture(first, vec2(gain)) + texture(second, vec2(bias)); }"},
                   {"port/a.vert", "layout(location = 0) in vec4 p; void main() { gl_Position = p; }"},
                   {"port/a.frag",
                    "layout(binding = 0) uniform B { float x, y; }; layout(binding = 2) uniform sampler2D "
                    "s2; layout(binding = 1) uniform sampler2D s1;"
                    "layout(location = 0) out vec4 c; void main() { c = texture(s1, vec2(x)) + texture(s2, "
                    "vec2(y)); }"}});
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(planned.uniform("y"), Numbers{3});
    const std::vector<TextureBinding>& textures = planned->draws[0].port->bindings.textures;
    ASSERT_EQ(textures.size(), 2);
    for (const TextureBinding& binding : textures)
        EXPECT_EQ(texels_of(binding).at(0), binding.name == "s2" ? 255 : 0);
}

}  // namespace
}  // namespace gsplay::test
