#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/render/inspection/scenes.hpp"
#include "tools/inspect/explanation.hpp"

namespace gsplay::test {
namespace {

using inspection::Divergence;
using inspection::Explanation;
using inspection::Phase;
using testing::ElementsAre;

Explanation explained(const std::shared_ptr<const Plan>& plan, Conventions conventions = {}, int frame = 0) {
    return inspection::explain({session(), plan, {.index = frame}, conventions});
}

std::vector<std::string_view> depends_on(const Explanation& explanation) {
    std::vector<std::string_view> names;
    for (const inspection::Dependence& each : explanation.dependences)
        if (each.needed()) names.push_back(info(each.convention).name);
    return names;
}

/// Three draws of two flags each, with a hand-made port for each draw: "1.vert" to "3.frag".
Files ported_flags() {
    Files files{
        {"a.vert",
         "#version 330 core\nin vec3 position; in vec3 color; out vec3 dye;\n"
         "void main() { gl_Position = vec4(position, 1); dye = color; }\n"},
        {"a.geom",
         "#version 330 core\nlayout(points) in; layout(triangle_strip, max_vertices = 4) out;\n"
         "in vec3 dye[]; out vec3 tint;\nvoid main() { for (int i = 0; i < 4; ++i) {\n"
         "vec4 at = gl_in[0].gl_Position + vec4(i & 1, i >> 1, 0, 0) * 0.25;\n"
         "gl_Position = at; tint = dye[0]; EmitVertex(); } }\n"},
        {"a.frag",
         "#version 330 core\nin vec3 tint; out vec4 pixel;\nvoid main() { pixel = vec4(tint, 1); }\n"},
        {"scene.toml", "size = [64, 64]\n"}};
    for (const std::string n : {"1", "2", "3"}) {
        const std::string y = n == "1" ? "-0.75" : n == "2" ? "0" : "0.5";
        files["scene.toml"]
            .append("[[draw]] # ")
            .append(n)
            .append("\nshaders = ['a.vert', 'a.geom', 'a.frag']\n")
            .append(fmt::format("vk_shaders = ['{0}.vert', '{0}.geom', '{0}.frag']\n"
                                "attributes.position = [[-0.5, {1}, -0.5], [0.25, {1}, -0.5]]\n"
                                "attributes.color = [[1, 0, 0], [0, 1, 0]]\n",
                                n, y));
        files[n + ".vert"] =
            "#version 450\nlayout(location = 0) in vec3 position; layout(location = 1) in vec3 color;\n"
            "layout(location = 0) out vec3 dye;\nvoid main() { gl_Position = vec4(position, 1); dye = color; "
            "}\n";
        files[n + ".geom"] =
            "#version 450\nlayout(points) in; layout(triangle_strip, max_vertices = 4) out;\n"
            "layout(location = 0) in vec3 dye[]; layout(location = 0) out vec3 shade;\n"
            "void main() { for (int i = 0; i < 4; ++i) {\n"
            "vec4 at = gl_in[0].gl_Position + vec4(i & 1, i >> 1, 0, 0) * 0.25;\n"
            "gl_Position = vec4(at.x, -at.y, (at.z + at.w) / 2, at.w); shade = dye[0]; EmitVertex(); } }\n";
        files[n + ".frag"] =
            "#version 450\nlayout(location = 0) in vec3 shade; layout(location = 0) out vec4 pixel;\n"
            "void main() { pixel = vec4(shade, 1); }\n";
    }
    return files;
}

Divergence traced(const std::string& file, std::string_view from, std::string_view to,
                  Files files = ported_flags()) {
    files[file] = replaced(files[file], from, to);
    const Explanation explanation = explained(plan_of(files));
    EXPECT_EQ(explanation.verdict, Verdict::different);
    return explanation.divergence.value();
}

TEST(Explain, FindsNothingWrongWithAPortThatFlipsAndRemaps) {
    const Explanation explanation = explained(plan_of(ported_flags()));
    EXPECT_EQ(explanation.verdict, Verdict::identical);
    EXPECT_FALSE(explanation.divergence);
    EXPECT_THAT(depends_on(explanation), ElementsAre());
}

TEST(Explain, TracesAFaultToTheVertexStage) {
    const Divergence found = traced("2.vert", "dye = color", "dye = color.rbg");
    EXPECT_EQ(found.draw, 1U);
    ASSERT_EQ(found.phase, Phase::vertex_output);
    EXPECT_EQ(found.output->vertex, 1U);
    EXPECT_EQ(found.output->values->varying, "dye");
    EXPECT_THAT(found.output->values->gl, ElementsAre(0, 1, 0));
    EXPECT_THAT(found.output->values->vk, ElementsAre(0, 0, 1));
}

TEST(Explain, TracesAFaultToOneVertexOfTheGeometryStageThoughTheVaryingWasRenamed) {
    const Divergence found =
        traced("3.geom", "shade = dye[0]", "shade = i == 3 && gl_PrimitiveIDIn == 1 ? vec3(0.5) : dye[0]");
    EXPECT_EQ(found.draw, 2U);
    ASSERT_EQ(found.phase, Phase::geometry_output);
    EXPECT_EQ(found.output->input_primitive, 1U);
    EXPECT_EQ(found.output->primitive, 1U);
    EXPECT_EQ(found.output->vertex, 2U);
    EXPECT_EQ(found.output->values->varying, "tint");
    EXPECT_THAT(found.output->values->vk, ElementsAre(0.5, 0.5, 0.5));
}

TEST(Explain, NamesTheInputThatMakesTooFewPrimitives) {
    const Divergence found = traced("1.geom", "i < 4", "i < 4 - gl_PrimitiveIDIn");
    EXPECT_EQ(found.draw, 0U);
    ASSERT_EQ(found.phase, Phase::geometry_output);
    EXPECT_EQ(found.output->input_primitive, 1U);
    EXPECT_FALSE(found.output->values);
}

TEST(Explain, TracesAFaultToShadingAndGivesTheWorstRegion) {
    const Divergence found = traced("3.frag", "vec4(shade, 1)", "vec4(shade.rgg, 1)");
    EXPECT_EQ(found.draw, 2U);
    EXPECT_EQ(found.phase, Phase::shading);
    // The green flag covers x from 40 to 48, and y from 8 to 16.
    EXPECT_EQ(found.region.value().corner, glm::ivec2(32, 0));
    EXPECT_EQ(found.region->differing, 64U);
    EXPECT_EQ(found.region->pixel, glm::ivec2(40, 8));
    EXPECT_THAT(found.region->vk, ElementsAre(0, 255, 255));
}

TEST(Explain, SaysWhenAPortForgotToFlipOrRemap) {
    const Divergence unflipped = traced("2.geom", "-at.y", "at.y");
    EXPECT_EQ(unflipped.phase, Phase::geometry_output);
    EXPECT_THAT(unflipped.output.value().values->expected, ElementsAre(-0.5, -0.25, 0.25, 1));

    const Divergence unmapped = traced("2.geom", "(at.z + at.w) / 2", "at.z");
    EXPECT_EQ(unmapped.phase, Phase::geometry_output);
    EXPECT_THAT(unmapped.output.value().values->expected, ElementsAre(-0.5, 0, 0.25, 1));
}

TEST(Explain, DoesNotBlameADifferenceThatALaterStageUndoes) {
    Files files = ported_flags();
    files["2.vert"] = replaced(files["2.vert"], "dye = color", "dye = color * 2");
    files["2.geom"] = replaced(files["2.geom"], "dye[0]", "dye[0] / 2");
    EXPECT_EQ(traced("2.frag", "shade, 1", "shade / 2, 1", files).phase, Phase::shading);
}

TEST(Explain, TellsRoundingApartFromAFault) {
    Files files = ported_flags();
    files["2.vert"] = replaced(files["2.vert"], "dye = color", "dye = color * 1.000001");
    const Divergence found = traced("2.frag", "shade, 1", "shade / 2, 1", files);
    EXPECT_EQ(found.phase, Phase::shading);
    EXPECT_EQ(found.rounding.value().stage, Stage::vertex);
}

TEST(Explain, NamesRowOrderForAFlippedPortThatReadsFragCoord) {
    Files files = ported_flags();
    files["scene.toml"].erase(files["scene.toml"].find("[[draw]] # 2"));
    files["a.frag"] = replaced(files["a.frag"], "tint, 1", "tint * gl_FragCoord.y / 64.0, 1");
    const Divergence found = traced("1.frag", "shade, 1", "shade * gl_FragCoord.y / 64.0, 1", files);
    EXPECT_EQ(found.phase, Phase::shading);
    ASSERT_EQ(found.missing_conventions.size(), 1U);
    EXPECT_EQ(found.missing_conventions[0].convention, Convention::row_order);
    EXPECT_TRUE(found.missing_conventions[0].in_shaders);
}

TEST(Explain, ListsWhatVariesInTheSourceOfThatStage) {
    const Divergence found = traced("1.frag", "vec4(shade, 1)", "vec4(fract(sin(shade.x * 12.5) * 4000.5))");
    EXPECT_THAT(ids_of(found.suspects), ElementsAre("sin-hash"));
}

TEST(Explain, FollowsADifferenceBackThroughTheDepthBuffer) {
    Files files = ported_flags();
    std::string& scene = files["scene.toml"];
    scene = replaced(scene, "# 1", "\ndepth_test = true\ncolor_mask = false");
    scene =
        replaced(replaced(scene, "# 3", "\ndepth_test = true"), "[-0.5, 0.5, -0.5]", "[-0.5, -0.75, 0.5]");
    const Divergence found = traced("1.vert", "vec4(position, 1)", "vec4(position.xy, 0.75, 1)", files);
    EXPECT_EQ(found.draw, 0U);
    EXPECT_EQ(found.phase, Phase::vertex_output);
}

TEST(Explain, FindsTheFirstOfManyDrawsInAMultisampledPicture) {
    Files files = ported_flags();
    std::string& scene = files["scene.toml"];
    const std::size_t first = scene.find("[[draw]] # 1");
    const std::string good = scene.substr(first, scene.find("[[draw]] # 2") - first);
    for (int copy = 0; copy < 40; ++copy) scene.insert(first, good);
    scene.insert(0, "samples = 4\n");
    const Divergence found = traced("2.frag", "shade, 1", "shade / 2, 1", files);
    EXPECT_EQ(found.draw, 41U);
    EXPECT_EQ(found.phase, Phase::shading);
}

Files counting_cells(const std::string& ported_step) {
    return {{"scene.toml",
             "size = [16, 16]\n[buffers.cells]\ninitial.outAge = [0, 10]\n[[draw]]\nshaders = ['a.vert']\n"
             "vk_shaders = ['port.vert']\ntopology = 'points'\nfrom = 'cells'\ncapture = 'cells'\n"},
            {"a.vert",
             "#version 330 core\nin float inAge; out float outAge;\nvoid main() { outAge = inAge + 1.0; }\n"},
            {"port.vert",
             "#version 450\nlayout(location = 0) in float inAge; layout(location = 0) out float outAge;\n"
             "void main() { gl_PointSize = 1; outAge = inAge + " +
                 ported_step + "; }\n"}};
}

TEST(Explain, JudgesADrawThatOnlyCapturesByItsVertices) {
    const Explanation same = explained(plan_of(counting_cells("1")), {}, 9);
    EXPECT_EQ(same.verdict, Verdict::identical);
    EXPECT_EQ(same.difference.captures.vertices, 2U);

    const Explanation apart = explained(plan_of(counting_cells("(inAge == 13 ? 2 : 1)")), {}, 9);
    EXPECT_EQ(apart.verdict, Verdict::different);
    EXPECT_EQ(apart.difference.captures.beyond_tolerance, 1U);
    EXPECT_EQ(apart.divergence.value().frame, 3);
    EXPECT_EQ(apart.divergence->phase, Phase::vertex_output);
}

/// The scenes that docs/differences.md shows.
class EachConvention : public testing::TestWithParam<ConventionInfo> {
protected:
    static std::filesystem::path scene() {
        return source_folder() / "docs/differences" / (std::string(GetParam().name) + ".toml");
    }
};

INSTANTIATE_TEST_SUITE_P(Conventions, EachConvention, testing::ValuesIn(all_conventions),
                         [](const auto& test) {
                             std::string name(test.param.name);
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

TEST_P(EachConvention, IsNamedForASceneThatNeedsIt) {
    const Explanation explanation = explained(plan_in(scene()));
    EXPECT_EQ(to_text(explanation.validation), "");
    EXPECT_EQ(explanation.difference.pixels.beyond_tolerance, 0U);
    EXPECT_THAT(depends_on(explanation), testing::Contains(GetParam().name));
}

TEST(Explain, NamesNoConventionForASceneThatNeedsNone) {
    const Files square{
        {"scene.toml",
         "size = [16, 16]\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'triangle_strip'\n"
         "attributes.position = [[0, -0.5, 0.5], [0.5, -0.5, 0.5], [0, 0.5, 0.5], [0.5, 0.5, 0.5]]\n"},
        {"a.vert", passing_vertex_shader},
        {"a.frag", green_fragment_shader}};
    const Explanation explanation = explained(plan_of(square));
    EXPECT_EQ(explanation.verdict, Verdict::identical);
    EXPECT_EQ(explanation.dependences.size(), all_conventions.size());
    EXPECT_THAT(depends_on(explanation), ElementsAre());
}

struct Damage {
    Convention convention;
    Phase phase;
};

// Drivers keep outputs anyway, so the compiler's tests look for `kept-outputs` in the SPIR-V.
TEST(Conventions, ThePicturesDifferWhenOneIsOffAndExplainNamesItAsTheCure) {
    for (const Damage damage : {Damage{Convention::row_order, Phase::shading},
                                {Convention::depth_range, Phase::coverage},
                                {Convention::provoking_vertex, Phase::shading},
                                {Convention::line_rule, Phase::coverage},
                                {Convention::point_coord, Phase::shading},
                                {Convention::point_size, Phase::coverage},
                                {Convention::tess_origin, Phase::tessellation_output},
                                {Convention::arithmetic_order, Phase::shading}}) {
        const std::string name(info(damage.convention).name);
        SCOPED_TRACE(name);
        const Explanation explanation =
            explained(plan_in(source_folder() / "docs/differences" / (name + ".toml")),
                      gsplay::Conventions().without(damage.convention));
        ASSERT_EQ(explanation.verdict, Verdict::different);
        const Divergence& found = explanation.divergence.value();
        EXPECT_EQ(name_of(found.phase), name_of(damage.phase));
        ASSERT_EQ(found.missing_conventions.size(), 1U);
        EXPECT_EQ(found.missing_conventions[0].convention, damage.convention);
        EXPECT_EQ(found.missing_conventions[0].faults_left, 0U);
    }
}

}  // namespace
}  // namespace gsplay::test
