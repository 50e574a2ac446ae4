#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/scene/planned.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

std::string repeated_text(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

TEST(SceneFile, ThatIsEmptyIsRefusedSinceASaveMayHaveFailed) {
    EXPECT_EQ(plan_text("").ids(), "empty-scene");
    EXPECT_EQ(plan_text("\n# a comment\n").ids(), "empty-scene");
}

TEST(SceneFile, TakesTheSpellingsOfOpenGl) {
    const Planned planned =
        plan_text(triangle_draw + "depth_function = 'GL_LEQUAL'\nstencil.pass = 'incr_wrap'");
    EXPECT_EQ(planned->draws.at(0).state.depth_function, Comparison::less_equal);
    EXPECT_EQ(planned->draws.at(0).state.stencil.value().back.pass, StencilOp::increment_wrap);
}

TEST(SceneFile, AKeyUnderTheWrongTableIsToldItsPlace) {
    EXPECT_THAT(plan_text(triangle_draw + "size = [8, 8]").first().remedy,
                HasSubstr("above the first table"));
    EXPECT_THAT(plan_text("mesh = 'cube'").first().remedy, HasSubstr("[[draw]]"));
}

TEST(SceneFile, WithOnlyATitleClearsAPictureOf800By600ToBlack) {
    const Planned planned = plan_text("title = 'x'");
    ASSERT_EQ(planned->targets.size(), 1);
    EXPECT_EQ(planned->targets[0].shape, (TextureShape{.width = 800, .height = 600}));
    EXPECT_EQ(planned.pass(0).clear_color, (std::array<float, 4>{0, 0, 0, 1}));
    EXPECT_FALSE(planned->animated);
}

TEST(SceneFile, AnUnknownKeyIsPlacedAndTheNearestIsSuggested) {
    const Planned planned = plan_text("title = 'x'\n" + triangle_draw + "toplogy = 'points'\n");
    EXPECT_EQ(planned.ids(), "unknown-key");
    EXPECT_EQ(planned.first().where.line, 5);
    EXPECT_EQ(planned.first().where.text, "toplogy = 'points'");
    EXPECT_THAT(planned.first().remedy, HasSubstr("'topology'"));
    EXPECT_THAT(plan_text("clear_color = [0, 0, 0]").first().remedy, HasSubstr("'clear'"));
    EXPECT_THAT(plan_text("[[draws]]").first().remedy, HasSubstr("'draw'"));
}

TEST(SceneFile, EachFaultHasItsIdAndItsLine) {
    const std::vector<std::tuple<std::string, std::string, int>> faults{
        {"size = [1, 2\ntitle = 'x'", "toml-syntax", 2},
        {"clear = [.5, 0, 0]", "toml-syntax", 1},
        {"\n# caf\xe9\n", "toml-syntax", 2},
        {std::string("\xff\xfes\0i", 5), "not-utf8", 1},
        {"format = 2\nsomething_new = 1", "newer-format", 1},
        {"size = [0, 10]", "bad-value", 1},
        {"size = '800x600'", "wrong-type", 1},
        {"title = 1979-05-27", "wrong-type", 1},
        {"clear = [209, 95, 238]", "bad-value", 1},
        {"clear = [nan, 0, 0]", "bad-value", 1},
        {"samples = 3", "bad-value", 1},
        {"requirements = ['OpenGL four']", "bad-value", 1},
        {"\n[draw]\ncount = 3", "wrong-type", 2},
        {"\n[[draw]]\ncount = 3", "missing-key", 2},
        {"[[draw]]\nshaders = ['gone.vert']", "missing-file", 2},
        {"[[draw]]\nshaders = [\"glsl\\tex.vert\"]", "bad-value", 2},
        {"[[draw]]\nshaders = ['a.frag']\ncount = 3", "missing-stage", 2},
        {plain_draw, "no-vertices", 1},
        {triangle_draw + "attributes.tint = [1, 2]", "unequal-attributes", 4},
        {triangle_draw + "instances = 3\ninstance_attributes.shift = [1, 2]", "unequal-attributes", 4},
        {triangle_draw + "indices = [0, 1,\n3]", "index-out-of-range", 5},
        {triangle_draw + "count = 4", "index-out-of-range", 4},
        {triangle_draw + "cull = 'bakc'", "bad-value", 4},
        {triangle_draw + "target = 'nowhere'", "unknown-name", 4},
        {plain_draw + "mesh = 'teapot'", "bad-value", 3},
        {plain_draw + "mesh = 'gone.obj'", "missing-file", 3},
        {plain_draw + "mesh = 'cube'\nindices = [0]", "conflicting-keys", 4},
        {"[camera]\nfov = 180", "bad-camera", 2},
        {"[camera]\nnear = 5\nfar = 2", "bad-camera", 3},
        {"[camera]\neye = [0, 0, 0]", "bad-camera", 2},
        {"[targets.screen]", "reserved-name", 1},
        {"[[probe]]\nat = [800, 0]\ncolor = [0, 0, 0]", "probe-outside", 2},
    };
    for (const auto& [text, id, line] : faults) {
        const Planned planned = plan_text(text);
        EXPECT_FALSE(planned.plan) << text;
        ASSERT_EQ(planned.ids(), id) << text;
        EXPECT_EQ(planned.first().where.line, line) << text;
    }
}

TEST(SceneFile, PastALimitIsRefused) {
    const std::string objects = repeated_text("[[objects.all]]\n", 400);
    for (const std::string& text : {
             std::string("size = [16385, 1]"),
             std::string("samples = 32"),
             std::string("[targets.big]\nsize = 16384\nformat = 'rgba32f'"),
             plain_draw + "count = 100_000_001",
             plain_draw + "count = 3\ninstances = 16_000_001",
             plain_draw + "count = 99_999_999\ninstances = 11",
             fmt::format("{}{}", objects, repeated_text(plain_draw + "objects = 'all'\n", 251)),
             "a = " + repeated_text("[", 100'000),
             repeated_text("a.", 100'000) + "a = 1",
             repeated_text("'a,'.", 100'000) + "a = 1",
             camera_draw + "mesh = 'quad'\nuniforms.MVP = '@" + repeated_text("(", 40) + "view'",
             camera_draw + "mesh = 'quad'\nuniforms.MVP = '@" + repeated_text("view*", 1000) + "view'",
             repeated_text(std::string(1024, '#'), 64 * 1024) + "\n",
         })
        EXPECT_EQ(plan_text(text).ids(), "past-limit") << text.substr(0, 80);
    EXPECT_EQ(plan_text("format = 1", {}, {.size = glm::ivec2(20000, 10)}).ids(), "past-limit");
}

TEST(SceneFile, DotsAndBracketsInTextsAndCommentsAreNoNesting) {
    const std::string noise = repeated_text(".[{", 50);
    EXPECT_EQ(plan_text(fmt::format("# {0}\ntitle = \"\\\"{0}\"\nexercise = '''it's\n{0}''''", noise)).ids(),
              "");
}

TEST(SceneFile, SavedOnWindowsMeansTheSame) {
    const Planned planned = plan_text(
        "\xef\xbb\xbf# \xed\x95\x9c\xea\xb8\x80\r\n[[draw]]\r\nshaders = ['my glsl\\a.vert', "
        "'a.frag']\r\ntopology = 'GL_LINE_STRIP'\r\ncount = 2.0",
        {{"my glsl/a.vert", "void main() { gl_Position = vec4(0); }"}});
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(planned->draws.at(0).topology, Topology::line_strip);
    EXPECT_EQ(planned->draws.at(0).count, 2);
}

TEST(SceneFile, ABrokenOneStillListsTheFilesToWatch) {
    const Planned planned = plan_text("[[draw]]\nshaders = ['a.vert', 'gone.frag']");
    std::set<std::string> names;
    for (const std::filesystem::path& file : planned.files) names.insert(file.filename().string());
    EXPECT_THAT(names, testing::ElementsAre("a.vert", "gone.frag", "scene.toml"));
}

TEST(SceneFile, GivesItsTextsAndRequirementsBeforeAnythingIsCompiled) {
    const Scratch folder;
    FileSet files;
    Diagnostics diagnostics;
    const auto scene = read_scene(
        {.files = {folder.write("s.toml",
                                "format = 1\ntitle = 'T'\nrequirements = ['GL 4.1', 'GLSL 4.10', 'GL_X']")}},
        {}, files, diagnostics);
    ASSERT_TRUE(scene);
    EXPECT_EQ(scene->title, "T");
    ASSERT_EQ(scene->requirements.size(), 3);
    EXPECT_EQ(scene->requirements[0].value, 41);
    EXPECT_EQ(scene->requirements[1].value, 410);
    EXPECT_EQ(scene->requirements[2].name, "GL_X");
}

TEST(SceneFile, ShaderTablesPutStageVersionDefinesAndIncludeFoldersInPlace) {
    const Planned planned = plan_text(
        R"(include_folders = ['lib']
[[draw]]
count = 3
shaders = [{ file = 'all.glsl', stage = 'vertex', version = '330 core', defines = { SIDE = 2.0, N = 3 } }, 'a.frag'])",
        {{"all.glsl", "#include <one.glsl>\nuniform float u[N] = float[](SIDE / 4, ONE, 0);\nvoid main() {}"},
         {"lib/one.glsl", "#define ONE 1.0"}});
    EXPECT_EQ(planned.uniform("u"), (Numbers{0.5, 1, 0}));
}

TEST(SceneFile, StateKeysBecomeTheDrawsState) {
    const Planned planned = plan_text(triangle_draw + R"(depth_function = "greater"
depth_write = false
cull = "front"
front_face = "cw"
blend = { source = "src_alpha", destination = "one", op = "subtract" }
color_mask = "ga"
polygon_mode = "line"
polygon_offset = [1, 2]
line_width = 3
stencil = { reference = 7, pass = "replace", back.pass = "invert" })");
    const StencilFace front{.reference = 7, .pass = StencilOp::replace};
    const StencilFace back{.reference = 7, .pass = StencilOp::invert};
    EXPECT_EQ(planned->draws.at(0).state,
              (DrawState{.depth_test = true,
                         .depth_write = false,
                         .depth_function = Comparison::greater,
                         .stencil = Stencil{front, back},
                         .cull = Cull::front,
                         .front_is_clockwise = true,
                         .blend = Blend{BlendFactor::src_alpha, BlendFactor::one, BlendFactor::src_alpha,
                                        BlendFactor::one, BlendOp::subtract},
                         .color_mask = {false, true, false, true},
                         .polygon_mode = PolygonMode::line,
                         .offset_factor = 1,
                         .offset_units = 2,
                         .line_width = 3}));
}

TEST(SceneFile, ProbesAndToleranceReachThePlanButAnotherSizeDropsTheProbes) {
    const std::string text =
        "size = [8, 8]\n[compare]\nmax_delta = 3\nmax_pixels = 9\n[[probe]]\nat = [1, 2]\nsize = [3, "
        "4]\ncolor = [0, 0, 0]";
    const Planned planned = plan_text(text, {}, {.size = glm::ivec2(8, 8)});
    EXPECT_EQ(planned->tolerance.max_delta, 3);
    EXPECT_EQ(planned->tolerance.max_pixels, 9);
    const Probe& probe = planned->probes.at(0);
    EXPECT_EQ(std::tuple(probe.x, probe.y, probe.width, probe.height), std::tuple(1, 2, 3, 4));

    const Planned resized = plan_text(text, {}, {.size = glm::ivec2(16, 4)});
    EXPECT_EQ(resized->targets[0].shape.width, 16);
    EXPECT_TRUE(resized->probes.empty());
    EXPECT_EQ(resized.ids(), "probes-skipped");
}

TEST(SceneFile, TwoThousandDrawsShareOneProgramAndTheirEqualUniforms) {
    std::string text;
    for (int i = 0; i < 2000; ++i)
        text += fmt::format(
            "[[draw]]\nshaders = ['v.vert', 'a.frag']\nmesh = 'quad'\ntranslate = [{}, 0, 0]\n", i);
    const Planned planned = plan_text(text, {{"v.vert",
                                              "in vec4 position; uniform mat4 view, model; void main() { "
                                              "gl_Position = view * model * position; }"}});
    EXPECT_EQ(planned.inspections, 1);
    EXPECT_EQ(planned->draws.at(0).bindings.program, planned->draws.at(1999).bindings.program);
    EXPECT_EQ(planned->uniform_words.size(), 16 + 2000 * 16);
    EXPECT_EQ(planned.uniform("model", {}, 1999).at(12), 1999);
    EXPECT_EQ(planned.pass(0).draws.size(), 2000);
}

}  // namespace
}  // namespace gsplay::test
