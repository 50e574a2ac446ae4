#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/base/files.hpp"
#include "common/image/png.hpp"
#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* piglit_shaders =
    "[vertex shader]\nout vec2 unlike;\nvoid main() { unlike = vec2(0); gl_Position = vec4(0); }\n"
    "[fragment shader]\nin vec4 unlike;\nout vec4 color;\nvoid main() { color = unlike; }\n";

Finished compare_in(const SceneFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"compare", "--software", "--json"});
    return folder.gsplay(arguments);
}

TEST(Compare, FindsTheFourPointsIdentical) {
    const Finished result = compare_in(SceneFolder(), {"2", "--validate", "--strict"});
    ASSERT_EQ(result.exit_code, 0) << result;
    const nlohmann::json scene = scenes_of(result).at(0);
    EXPECT_EQ(scene["name"], "02-points");
    EXPECT_EQ(scene["verdict"], "identical");
    EXPECT_EQ(scene["differing"], 0);
    EXPECT_EQ(scene["max_delta"], 0);
    EXPECT_EQ(scene["drawn"], 4);
}

TEST(Compare, FailsWhenOnePixelDiffersAndShowsWhich) {
    const SceneFolder folder;
    const Finished result =
        compare_in(folder, {folder.differing_scene("one.toml"), "--out", "out", "--validate"});
    ASSERT_EQ(result.exit_code, 1) << result;
    const nlohmann::json scene = scenes_of(result).at(0);
    EXPECT_EQ(scene["verdict"], "different");
    EXPECT_EQ(scene["differing"], 1);
    EXPECT_EQ(scene["beyond_tolerance"], 1);
    EXPECT_EQ(scene["max_delta"], 255);
    EXPECT_EQ(scene["drawn"], 64);
    EXPECT_THAT(folder.files_in("out"),
                ElementsAre("one-diff.png", "one-gl.png", "one-vk.png", "report.html"));
    EXPECT_THAT(file_pixel(folder / "out/one-gl.png", 3, 5), ElementsAre(0, 255, 0));
    EXPECT_THAT(file_pixel(folder / "out/one-vk.png", 3, 5), ElementsAre(255, 0, 0));
    EXPECT_THAT(file_pixel(folder / "out/one-diff.png", 3, 5), ElementsAre(255, 0, 0));
}

TEST(Compare, GivesEachSceneTheFirstVerdictThatApplies) {
    const SceneFolder folder;
    const std::string red_probe = "[[probe]]\nat = [0, 0]\ncolor = [1, 0, 0]\n";
    const std::string red_spot = "[vulkan]\nuniforms.spot = [1, 0, 0, 1]\n";
    folder.differing_scene("all/a-one-step.toml", "[0.00392, 1, 0, 1]");
    folder.differing_scene("all/b-two-steps.toml", "[0.00784, 1, 0, 1]");
    folder.scene("all/c-allowed.toml", red_spot + "[compare]\nmax_pixels = 1\nreason = 'planted'");
    folder.scene("all/d-probed.toml", red_spot + red_probe);
    folder.scene("all/e-probed-on-vulkan.toml", red_spot + "[[probe]]\nat = [3, 5]\ncolor = [0, 1, 0]");
    folder.scene("all/f-culled.toml", "", "cull = 'front'");
    folder.scene("all/g-culled-and-probed.toml", "clear = [1, 0, 0]\n" + red_probe, "cull = 'front'");
    folder.scene("all/h-only-vulkan-draws.toml", red_spot,
                 "uniforms = { tint = [0, 0, 0, 1], spot = [0, 0, 0, 1] }");
    folder.write("all/i-broken.toml", "sizee = [8, 8]");
    folder.write("all/j-no-draws.toml", "size = [8, 8]");
    folder.write("all/.hidden/k.toml", "[");

    const Finished result = compare_in(folder, {"all", "missing.toml"});
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(verdicts_of(result), ElementsAre("close", "different", "close", "wrong", "wrong", "blank",
                                                 "identical", "different", "error", "identical", "error"));
    const nlohmann::json scenes = scenes_of(result);
    EXPECT_THAT(scenes[5]["reason"].get<std::string>(), HasSubstr("cull"));
    EXPECT_THAT(diagnostic_ids(scenes[6]), Contains("no-samples"));
    for (const char* count : {"differing", "beyond_tolerance", "max_delta", "drawn"})
        EXPECT_TRUE(scenes[8].at(count).is_null());
    EXPECT_THAT(result.err, HasSubstr("all/i-broken.toml:1: error: "));
}

TEST(Compare, LooksAtNamedTargetsThatTheScreenDoesNotShow) {
    const SceneFolder folder;
    const auto target_scene = [&](const std::string& name, const std::string& format,
                                  const std::string& spot) {
        folder.scene(name,
                     "[targets.side]\nformat = '" + format + "'\n[[probe]]\nat = [0, 0]\ncolor = [0, 0, 0]",
                     "target = 'side'\nuniforms.spot = [2, 0, 0, 1]\nvulkan.uniforms.spot = " + spot);
    };
    target_scene("all/a-past-one.toml", "rgba32f", "[3, 0, 0, 1]");
    target_scene("all/b-alpha.toml", "rgba8", "[2, 0, 0, 0]");
    target_scene("all/c-same.toml", "rgba16f", "[2, 0, 0, 1]");
    const Finished result = compare_in(folder, {"all", "--out", "out"});
    EXPECT_THAT(verdicts_of(result), ElementsAre("different", "different", "identical")) << result;
    const nlohmann::json targets = scenes_of(result)[0]["targets"];
    EXPECT_EQ(targets[0]["differing"], 0);
    EXPECT_EQ(targets[1]["name"], "side");
    EXPECT_EQ(targets[1]["max_delta"], 85);
}

TEST(Compare, ComparesTheScreensAlphaOnlyWhenAsked) {
    const SceneFolder folder;
    folder.differing_scene("a.toml", "[0, 1, 0, 0]");
    EXPECT_THAT(verdicts_of(compare_in(folder, {"a.toml"})), ElementsAre("identical"));
    EXPECT_THAT(verdicts_of(compare_in(folder, {"a.toml", "--alpha"})), ElementsAre("different"));
}

TEST(Compare, WithoutAConventionShowsTheDamage) {
    const Finished result = compare_in(SceneFolder(), {"lines", "--without", "row-order"});
    EXPECT_EQ(result.exit_code, 1) << result;
    EXPECT_GT(scenes_of(result)[0]["differing"], 0);
}

TEST(Compare, AWarningFailsOnlyUnderStrict) {
    const SceneFolder folder;
    folder.scene("a.toml", "[[probe]]\nat = [0, 0]\ncolor = [0, 0, 0]", "cull = 'front'");
    EXPECT_EQ(compare_in(folder, {"a.toml"}).exit_code, 0);
    EXPECT_EQ(compare_in(folder, {"a.toml", "--strict"}).exit_code, 1);
}

TEST(Compare, SkipsPiglitFilesButNeverAUsersScene) {
    const SceneFolder folder;
    folder.write("skips.shader_test", std::string("[require]\nGLSL >= 1.50\nGL_GSPLAY_nothing\n") +
                                          piglit_shaders + "[test]\nlink error\n");
    folder.write("passes.shader_test",
                 std::string("[require]\nGLSL >= 1.50\n") + piglit_shaders + "[test]\nlink error\n");
    folder.scene("own.toml", "requirements = ['GL_GSPLAY_nothing']");

    const Finished both = compare_in(folder, {"skips.shader_test", "passes.shader_test"});
    EXPECT_EQ(both.exit_code, 0) << both;
    EXPECT_THAT(verdicts_of(both), ElementsAre("skipped", "passed"));
    EXPECT_THAT(scenes_of(both)[0]["reason"].get<std::string>(), HasSubstr("GL_GSPLAY_nothing"));
    EXPECT_EQ(compare_in(folder, {"skips.shader_test", "passes.shader_test", "--no-skips"}).exit_code, 1);
    EXPECT_EQ(compare_in(folder, {"skips.shader_test"}).exit_code, 2);
    EXPECT_THAT(verdicts_of(compare_in(folder, {"own.toml"})), ElementsAre("error"));
}

TEST(Compare, HasNoAnswerForAFolderWithNoScenes) {
    const SceneFolder folder;
    folder.write("empty/notes.txt", "");
    EXPECT_EQ(folder.gsplay({"compare", "empty"}).exit_code, 2);
}

TEST(Golden, IsWrittenOnlyByUpdateAndThenHoldsBothApis) {
    const SceneFolder folder;
    folder.scene("scenes/a.toml");
    const Finished missing = compare_in(folder, {"scenes", "--golden", "gold"});
    EXPECT_EQ(missing.exit_code, 1) << missing;
    EXPECT_EQ(scenes_of(missing)[0]["golden"], "missing");
    EXPECT_THAT(folder.files_in("gold"), IsEmpty());

    folder.differing_scene("scenes/b.toml");
    EXPECT_EQ(compare_in(folder, {"scenes", "--golden", "gold", "--update"}).exit_code, 1);
    ASSERT_THAT(folder.files_in("gold"), ElementsAre("scenes__a.png"));
    const std::string stored = contents(folder / "gold/scenes__a.png");
    EXPECT_EQ(compare_in(folder, {(folder / "scenes/a.toml").string(), "--golden", "./gold/"}).exit_code, 0);

    const Finished changed =
        compare_in(folder, {"scenes/a.toml", "--golden", "gold", "--set", "spot=0,0,1,1", "-o", "out"});
    EXPECT_EQ(changed.exit_code, 1) << changed;
    EXPECT_EQ(scenes_of(changed)[0]["golden"], "differs");
    EXPECT_THAT(file_pixel(folder / "out/a-changes.png", 3, 5), ElementsAre(255, 0, 0));
    EXPECT_EQ(compare_in(folder, {"scenes/a.toml", "--golden", "gold", "--size", "9x8"}).exit_code, 1);
    EXPECT_EQ(contents(folder / "gold/scenes__a.png"), stored);
}

TEST(Shot, IsOpaqueWithTheTopRowFirstOnEitherApi) {
    const SceneFolder folder;
    folder.scene("a.toml", "", "uniforms.spot = [1, 0, 0, 0.2]");
    for (const std::string api : {"gl", "vk"}) {
        const Finished result =
            folder.gsplay({"shot", "a.toml", "--software", "--api", api, "-o", "new/" + api + ".png"});
        ASSERT_EQ(result.exit_code, 0) << result;
        EXPECT_THAT(file_pixel(folder / "new" / (api + ".png"), 3, 5), ElementsAre(255, 0, 0));
    }
    ASSERT_EQ(folder.gsplay({"shot", "a.toml", "--software", "--alpha", "-o", "alpha.png"}).exit_code, 0);
    EXPECT_THAT(file_pixel(folder / "alpha.png", 3, 5), ElementsAre(255, 0, 0, 51));
}

TEST(Shot, SaysWhenNothingWasDrawn) {
    const SceneFolder folder;
    const Finished result =
        folder.gsplay({"shot", folder.scene("a.toml", "", "cull = 'front'"), "--software", "-o", "a.png"});
    EXPECT_EQ(result.exit_code, 1) << result;
    EXPECT_THAT(result.err, HasSubstr("cull"));
    EXPECT_THAT(file_pixel(folder / "a.png", 0, 0), ElementsAre(0, 0, 0));
}

TEST(Shot, NeverOverwritesASourceFile) {
    const SceneFolder folder;
    const std::string picture = encode_png(Image(ImageLayout{2, 2}).view());
    folder.write("wood.png", picture);
    folder.write("fill.frag",
                 "#version 330 core\nuniform sampler2D wood;\nout vec4 c;\nvoid main() { c = texture(wood, "
                 "vec2(0)) + 0.5; }\n");
    folder.scene("a.toml", "textures.wood = 'wood.png'");
    EXPECT_EQ(folder.gsplay({"shot", "a.toml", "--software", "-o", "fill.frag"}).exit_code, 2);
    EXPECT_EQ(folder.gsplay({"shot", "a.toml", "--software", "-o", "./wood.png"}).exit_code, 2);
    EXPECT_EQ(folder.gsplay({"compare", "--junit", "a.toml"}).exit_code, 2);
    EXPECT_EQ(contents(folder / "wood.png"), picture);
    EXPECT_THAT(contents(folder / "fill.frag"), HasSubstr("#version"));
    EXPECT_THAT(contents(folder / "a.toml"), HasSubstr("[[draw]]"));
}

TEST(Check, ShowsWhereEachValueComesFrom) {
    const SceneFolder folder;
    const Finished result =
        folder.gsplay({"check", folder.scene("a.toml"), "--software", "--set", "spot=1,0,0,1", "--json"});
    ASSERT_EQ(result.exit_code, 0) << result;
    std::map<std::string, std::string> sources;
    const nlohmann::json values = scenes_of(result)[0]["values"];
    for (const nlohmann::json& value : values) sources[value["name"]] = value["source"];
    EXPECT_THAT(sources["position"], HasSubstr("a.toml"));
    EXPECT_THAT(sources["spot"], HasSubstr("--set"));
    EXPECT_THAT(sources["tint"], HasSubstr("initialiser"));
}

TEST(Check, TellsAFaultFromAFileThatItCannotRead) {
    const SceneFolder folder;
    folder.write("bad.frag", "#version 330 core\nout vec4 c;\nvoid main() { c = nothing; }\n");
    const Finished fault = folder.gsplay({"check", "--software", "fill.vert", "bad.frag"});
    EXPECT_EQ(fault.exit_code, 1) << fault;
    EXPECT_THAT(fault.err, HasSubstr("bad.frag:3: error: "));
    EXPECT_EQ(folder.gsplay({"check", "--software", "fill.vert", "none.frag"}).exit_code, 2);
    EXPECT_EQ(folder.gsplay({"check", "--software", folder.scene("a.toml"), "--set", "nothing=1"}).exit_code,
              2);
}

TEST(Check, WhatAConventionMakesUpForIsOnlyANote) {
    const SceneFolder folder;
    const Finished kept = folder.gsplay({"check", "5", "--software", "--strict"});
    EXPECT_EQ(kept.exit_code, 0) << kept;
    EXPECT_THAT(kept.err,
                testing::AllOf(HasSubstr(": note: "), HasSubstr("kept-outputs"), Not(HasSubstr("warning"))));
    EXPECT_EQ(folder.gsplay({"check", "5", "--software", "--strict", "--without", "kept-outputs"}).exit_code,
              1);
}

template <typename Channel>
std::string one_pixel_file(const SceneFolder& folder, const std::string& name,
                           const std::vector<Channel>& channels) {
    const ImageLayout layout{1, 1, static_cast<int>(channels.size()),
                             sizeof(Channel) == 1 ? ChannelType::u8 : ChannelType::u16};
    write_file(folder / name, encode_png(ImageView::top_first(layout, channels.data()), Alpha::keep));
    return name;
}

TEST(Diff, ComparesAtFullDepthAndTakesNoAlphaAsOpaque) {
    const SceneFolder folder;
    const auto verdict = [&](const std::string& a, const std::string& b) {
        return nlohmann::json::parse(folder.gsplay({"diff", a, b, "--json"}).out).at("verdict");
    };
    const std::string grey = one_pixel_file<std::uint8_t>(folder, "grey.png", {10});
    const std::string opaque = one_pixel_file<std::uint8_t>(folder, "opaque.png", {10, 10, 10, 255});
    const std::string clear = one_pixel_file<std::uint8_t>(folder, "clear.png", {10, 10, 10, 0});
    EXPECT_EQ(verdict(grey, opaque), "identical");
    EXPECT_EQ(verdict(grey, clear), "different");
    EXPECT_EQ(verdict(opaque, clear), "different");
    EXPECT_EQ(verdict(grey, one_pixel_file<std::uint8_t>(folder, "blue.png", {10, 10, 90})), "different");
    EXPECT_EQ(verdict(opaque, one_pixel_file<std::uint16_t>(folder, "deep.png", {2570, 2570, 2570})),
              "identical");
    EXPECT_EQ(verdict(opaque, one_pixel_file<std::uint16_t>(folder, "deeper.png", {2570, 2571, 2570})),
              "close");

    EXPECT_EQ(folder.gsplay({"diff", opaque, clear, "-o", "diff.png"}).exit_code, 1);
    EXPECT_THAT(file_pixel(folder / "diff.png", 0, 0), ElementsAre(255, 0, 0));
    EXPECT_EQ(folder.gsplay({"diff", opaque, clear, "--max-pixels", "1"}).exit_code, 0);
    EXPECT_EQ(folder.gsplay({"diff", opaque, clear, "-o", clear}).exit_code, 2);
}

TEST(Diff, NamesBothSizesAndTheFileThatItCannotRead) {
    const SceneFolder folder;
    write_file(folder / "a.png", encode_png(Image(ImageLayout{3, 2}).view()));
    write_file(folder / "b.png", encode_png(Image(ImageLayout{2, 3}).view()));
    const Finished sizes = folder.gsplay({"diff", "a.png", "b.png"});
    EXPECT_EQ(sizes.exit_code, 2);
    EXPECT_THAT(sizes.err, testing::AllOf(HasSubstr("3x2"), HasSubstr("2x3")));
    const Finished text = folder.gsplay({"diff", "a.png", "fill.frag"});
    EXPECT_EQ(text.exit_code, 2);
    EXPECT_THAT(text.err, HasSubstr("fill.frag: error: "));
}

TEST(BareShader, WithAMultisampledSamplerGetsOneErrorAtItsLine) {
    const SceneFolder folder;
    for (const std::string type : {"sampler2DMS", "sampler2DMSArray"}) {
        folder.write("a.frag", "#version 330 core\nuniform " + type +
                                   " t;\nout vec4 c;\nvoid main() { c = vec4(textureSize(t).x); }\n");
        const nlohmann::json scene = scenes_of(compare_in(folder, {"a.frag"})).at(0);
        ASSERT_THAT(diagnostic_ids(scene), ElementsAre("wrong-sampler"));
        EXPECT_EQ(scene["diagnostics"][0]["line"], 2);
    }
}

TEST(HiddenParts, OfAModelGetOneWarningAndOnlyWhereNoneShows) {
    const SceneFolder folder;
    const auto diagnostics_with = [&](const std::string& last_face) {
        folder.write("m.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\nnewmtl c\nKd 0 0 1\n");
        folder.write("m.obj",
                     "mtllib m.mtl\nv 5 5 0\nv 6 5 0\nv 5 6 0\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n"
                     "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl c\n" +
                         last_face);
        folder.scene("a.toml", "", "[[draw]]\nshaders = ['fill.vert', 'fill.frag']\nmesh = 'm.obj'");
        const nlohmann::json scene = scenes_of(compare_in(folder, {"a.toml"})).at(0);
        return scene.at("diagnostics");
    };
    EXPECT_EQ(diagnostics_with("f 4 5 6\n").size(), 0U);
    const nlohmann::json hidden = diagnostics_with("f 1 2 3\n");
    ASSERT_EQ(hidden.size(), 1U) << hidden;
    EXPECT_EQ(hidden[0]["cause"], "draw 2 leaves no sample");
}

TEST(UnseenDraws, GetNoWarningInAFrameOfMany) {
    const SceneFolder folder;
    const auto warnings_with = [&](int unseen) {
        std::string draws;
        for (int draw = 0; draw < unseen; ++draw)
            draws +=
                "[[draw]]\nshaders = ['fill.vert', 'fill.frag']\nattributes.position = [[5, 5], [6, 5], [5, "
                "6]]\n";
        return diagnostic_ids(scenes_of(compare_in(folder, {folder.scene("a.toml", "", draws)})).at(0));
    };
    EXPECT_EQ(warnings_with(15), std::vector<std::string>(15, "no-samples"));
    EXPECT_THAT(warnings_with(16), IsEmpty());
}

TEST(JsonDiagnostics, HaveOneShapeInEveryCommand) {
    const SceneFolder folder;
    folder.scene("a.toml", "", "uniforms = { tint = [0, 0, 0, 1], spot = [0, 0, 0, 1] }");
    const nlohmann::json compared = scenes_of(compare_in(folder, {"a.toml"})).at(0).at("diagnostics");
    const Finished explained = folder.gsplay({"explain", "a.toml", "--software", "--json"});
    ASSERT_EQ(compared.size(), 1U);
    EXPECT_EQ(nlohmann::json::parse(explained.out).at("blank_reasons"), compared);
}

}  // namespace
}  // namespace gsplay::test
