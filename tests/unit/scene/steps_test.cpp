#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/scene/planned.hpp"

namespace gsplay::test {
namespace {

Planned plan_sampling(const std::string& head, const std::string& texture,
                      const std::string& sampler = "sampler2D") {
    const std::string lookup = sampler == "samplerBuffer" ? "texelFetch(map, 0)" : "texture(map, vec2(0))";
    return plan_text(
        head + "\n" + triangle_draw + texture,
        {{"a.frag", "uniform " + sampler + " map; out vec4 c; void main() { c = vec4(" + lookup + "); }"},
         {"four.bin", "abcd"}});
}

TEST(SceneTextures, FaultsAreRefusedWithTheirCause) {
    const std::vector<std::array<std::string, 3>> faults{
        {"source = 'four.bin', format = 'rg8', size = [3, 1]", "sampler2D",
         "has 4 bytes, and 3x1x1 texels of rg8 take 6"},
        {"source = 'four.bin', size = 1", "sampler2D", "need a 'format'"},
        {"levels = ['four.bin', 'four.bin'], format = 'rgba8', size = 1", "sampler2D", "has at most 1"},
        {"texels = [1], format = 'r8ui'", "sampler2D", "the sampler reads float"},
        {"texels = [1], format = 'compressed_red_rgtc1'", "sampler2D", "takes raw blocks"},
        {"texels = [1], format = 'rgb565'", "samplerBuffer", "no such buffer texture"},
        {"texels = [1], swizzle = 'rgbx'", "sampler2D", "four of r, g, b, a"},
        {"texels = [1], base_level = 1", "sampler2D", "last level is 0"},
        {"texels = [1], min_lod = 2, max_lod = 1", "sampler2D", "above 'max_lod'"},
        {"texels = [1], anisotropy = 0", "sampler2D", "from 1 to 16"},
        {"texels = [1], min_filter = 'linear'", "isampler2D", "cannot be filtered"}};
    for (const auto& [keys, sampler, cause] : faults) {
        const Planned planned = plan_sampling("", "textures.map = { " + keys + " }", sampler);
        EXPECT_FALSE(planned.plan) << keys;
        EXPECT_THAT(planned.first().cause, testing::HasSubstr(cause));
        EXPECT_GT(planned.first().where.line, 0) << keys;
    }
}

TEST(SceneTextures, DrawsThatNameOneFileShareItsTexelsWhateverTheirSampling) {
    const std::string source = "textures.map = { source = 'four.bin', format = 'GL_RG8', size = 2";
    const Planned planned = plan_sampling(triangle_draw + source + " }", source + ", swizzle = 'ggr1' }");
    EXPECT_EQ(planned->draws.at(0).bindings.textures.at(0).source,
              planned->draws.at(1).bindings.textures.at(0).source);
}

TEST(SceneTextures, AStructOfSamplersMayHaveMembersNamedLikeTheNewerKeys) {
    const Planned planned = plan_text(triangle_draw + "textures.m = { anisotropy = '@checker' }",
                                      {{"a.frag",
                                        "struct M { sampler2D anisotropy; }; uniform M m; out vec4 c;"
                                        "void main() { c = texture(m.anisotropy, vec2(0)); }"}});
    EXPECT_EQ(planned->draws.at(0).bindings.textures.at(0).name, "m.anisotropy");
}

TEST(SceneSteps, FaultsAreRefusedWithTheirCause) {
    const std::string targets =
        "[targets]\nmap = { size = 2, levels = 2 }\nids = { format = 'r8ui' }\ndeep = { format = 'depth' "
        "}\nboth = { format = 'depth24_stencil8' }\n[[draw]]\n";
    const std::vector<std::array<std::string, 2>> faults{
        {"blit = 'ids'", "cannot go from 'ids'"},
        {"blit = 'deep'\ntarget = 'deep'\nfilter = 'linear'", "cannot be filtered"},
        {"blit = 'deep'\ntarget = 'deep'\nplanes = 'stencil'", "no such plane"},
        {"blit = 'both'\ntarget = 'deep'\nplanes = 'stencil'", "'deep' has no such plane"},
        {"blit = 'deep'", "cannot go from 'deep'"},
        {"blit = { name = 'map', level = 2 }", "has no level 2"},
        {"blit = 'map'\nclear = [0, 0, 0]", "a blit cannot have 'clear'"},
        {"clear = [0, 0, 0]\ncount = 3", "cannot have 'count'"},
        {"upload = { texels = [1, 1] }\ntarget = 'map'\nat = [1, 0]", "reach outside level 0 of 'map'"},
        {"upload = '@map'", "is filled from files"},
        {"generate_mipmaps = 'screen'", "only one level"},
        {"clear_stencil = 1\ntarget = 'deep'", "has no stencil"}};
    for (const auto& [step, cause] : faults) {
        const Planned planned = plan_text(targets + step);
        EXPECT_FALSE(planned.plan) << step;
        EXPECT_THAT(planned.first().cause, testing::HasSubstr(cause));
    }
}

TEST(SceneSteps, AWholeClearIsTheStartOfTheNextDrawsPassAndHasANumber) {
    const Planned planned = plan_text("[[draw]]\nclear = [1, 0, 0]\n" + triangle_draw);
    ASSERT_EQ(planned->steps.size(), 1U);
    EXPECT_EQ(planned.pass(0).clear_color, (std::array<float, 4>{1, 0, 0, 1}));
    EXPECT_EQ(planned->draws.at(0).name, "draw 2");
}

TEST(SceneSteps, ADrawMayNotReadTheLevelThatItWrites) {
    const std::string head = "[targets]\nmap = { size = 2, levels = 2, initial = { texels = [1] } }";
    const std::string draw =
        "target = { name = 'map', level = 1 }\ntextures.map = { source = '@map', mipmaps = true";
    EXPECT_EQ(plan_sampling(head, draw + " }").ids(), "samples-own-target");
    EXPECT_EQ(plan_sampling(head, draw + ", max_level = 0 }").ids(), "");
}

TEST(SceneSteps, AFrameThatStopsAtADrawStillCopiesItsLevelBack) {
    const Planned planned =
        plan_text("[targets]\nmap = { size = 2, levels = 2, clear = false }\n" + triangle_draw +
                  "target = 'map'\n[[draw]]\ngenerate_mipmaps = 'map'\n" + triangle_draw);
    EXPECT_EQ(planned->steps.size(), 5U);
    EXPECT_THAT(steps_to_run(*planned.plan, 0), testing::ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace gsplay::test
