#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/base/files.hpp"
#include "common/image/png.hpp"
#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// Scenes that show a picture, and put the uniform `value` where the picture does not show it.
class HiddenValues : public testing::Test {
protected:
    HiddenValues() {
        const std::string start = "#version 330 core\nuniform float value;\n";
        folder.write("color.frag",
                     start + "out vec4 color;\nvoid main() { color = vec4(value, 0.0, 0.0, 1.0); }");
        folder.write("alpha.frag",
                     start + "out vec4 color;\nvoid main() { color = vec4(value < 0.0, 0.0, 0.0, value); }");
        folder.write("rgb.frag", start + "out vec3 color;\nvoid main() { color = vec3(value); }");
        folder.write("depth.frag",
                     start + "out vec4 color;\nvoid main() { color = vec4(1.0); gl_FragDepth = value; }");
        folder.write("cut.frag", start + "void main() { if (value > 0.0) discard; }");
        folder.write("count.vert", start + "out float number;\nvoid main() { number = value; }");
    }

    std::string hide(const std::string& target, const std::string& shader, const std::string& gl,
                     const std::string& vk, const std::string& draw = "") {
        return folder.scene("a.toml", "[targets.data]\n" + target,
                            "[[draw]]\ntarget = 'data'\nshaders = ['fill.vert', '" + shader + ".frag']\n" +
                                corners + "uniforms.value = " + gl + "\nvulkan.uniforms.value = " + vk +
                                "\n" + draw);
    }

    std::string capture(const std::string& gl, const std::string& vk) {
        folder.write("a.toml",
                     "[buffers.numbers]\n[[draw]]\nshaders = ['count.vert']\ntopology = 'points'\ncount = 3\n"
                     "capture = 'numbers'\nuniforms.value = " +
                         gl + "\nvulkan.uniforms.value = " + vk);
        return "a.toml";
    }

    nlohmann::json compared(const std::string& scene, std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"compare", "--json", "--software", "--validate", scene});
        return scenes_of(folder.gsplay(options)).at(0);
    }
    std::string verdict(const std::string& scene, const std::vector<std::string>& options = {}) {
        return compared(scene, options).at("verdict");
    }
    /// `explain` must come to the same.
    std::string shared_verdict(const std::string& scene) {
        std::string found = verdict(scene);
        EXPECT_EQ(nlohmann::json::parse(folder.gsplay({"explain", "--json", "--software", scene}).out)
                      .at("verdict"),
                  found);
        return found;
    }

    const std::string corners = "attributes.position = [[-1, -1], [3, -1], [-1, 3]]\n";
    const SceneFolder folder;
};

TEST(Verdicts, OfPortsThatDifferOutOfSightAreDifferent) {
    const Finished result = run_gsplay(
        {"compare", "--json", "--software", "--validate", source_folder() / "tests/faults/verdicts"});
    EXPECT_THAT(verdicts_of(result), testing::AllOf(testing::SizeIs(3), Each("different"))) << result;
}

TEST_F(HiddenValues, InFloatsAreHeldToTheFormatsPrecision) {
    EXPECT_EQ(verdict(hide("format = 'r32f'", "color", "0.5", "0.5000001")), "close");
    EXPECT_EQ(verdict(hide("format = 'r32f'", "color", "0.5", "0.5001")), "different");
    EXPECT_EQ(verdict(hide("format = 'r32f'", "color", "8000000", "8000001")), "different");
    EXPECT_EQ(verdict(hide("format = 'rgba32f'", "color", "1e-7", "2e-7")), "different");
    EXPECT_EQ(verdict(hide("format = 'rgba16f'", "color", "0.5", "0.50048828125")), "close");
    EXPECT_EQ(verdict(hide("format = 'rgba16f'", "color", "0.5", "0.5009765625")), "different");
    EXPECT_EQ(verdict(hide("format = 'rgba16f'", "color", "2000", "2001")), "different");
}

TEST_F(HiddenValues, InDepthMayDifferByRoundingOrAsFarAsTheSceneSays) {
    EXPECT_EQ(verdict(hide("format = 'depth'", "depth", "0.999", "0.9990001", "depth_test = true")), "close");
    EXPECT_EQ(verdict(hide("format = 'depth'", "depth", "0.99999", "1", "depth_test = true")), "different");
    EXPECT_EQ(verdict("a.toml", {"--max-delta", "0.01"}), "close");
    EXPECT_EQ(verdict(hide("format = 'depth'\n[compare]\nmax_delta = 1", "depth", "0.998", "1",
                           "depth_test = true")),
              "close");
}

TEST_F(HiddenValues, InSamplesStencilAndAGivenDepthBufferCountUnlessTheSceneSaysNo) {
    const std::string marks = "stencil = { pass = 'replace', reference = 1 }";
    EXPECT_EQ(
        shared_verdict(hide("format = 'depth'\nsamples = 4", "depth", "0.2", "0.7", "depth_test = true")),
        "different");
    EXPECT_EQ(shared_verdict(hide("format = 'depth_stencil'", "cut", "0", "1", marks)), "different");
    EXPECT_EQ(verdict("a.toml", {"--max-delta", "9"}), "different");
    EXPECT_EQ(shared_verdict(hide("", "depth", "0.2", "0.7", "depth_test = true")), "different");
    EXPECT_EQ(verdict(hide("compare = false", "depth", "0.2", "0.7", "depth_test = true")), "identical");
    EXPECT_EQ(shared_verdict(hide("format = 'depth_stencil'\nsamples = 4", "cut", "0", "0", marks)),
              "identical");
}

TEST_F(HiddenValues, InAlphaCountThoughAnotherDrawLeavesItUndefined) {
    const std::string other =
        "[[draw]]\ntarget = 'data'\nshaders = ['fill.vert', 'rgb.frag']\nuniforms.value = 1\n"
        "attributes.position = [[-1, -1], [0, -1], [-1, 0]]";
    EXPECT_GT(compared(hide("", "alpha", "0.2", "0.7", other))["beyond_tolerance"], 50);
}

TEST_F(HiddenValues, InCapturedIntegersAreNeverRounding) {
    EXPECT_EQ(shared_verdict(capture("500000", "500001")), "different");
    EXPECT_EQ(verdict(capture("0.5", "0.5000001")), "close");
}

TEST_F(HiddenValues, AreInTheGoldenPicture) {
    const auto holds = [&](const std::function<std::string(const char*)>& scene) {
        EXPECT_EQ(compared(scene("0.25"), {"--golden", "gold", "--update"})["golden"], "updated");
        EXPECT_EQ(verdict(scene("0.25"), {"--golden", "gold"}), "identical");
        EXPECT_EQ(compared(scene("0.251"), {"--golden", "gold"})["golden"], "differs");
        EXPECT_THAT(folder.files_in("gold"), ElementsAre("a.png"));
    };
    holds([&](const char* value) { return capture(value, value); });
    holds([&](const char* value) { return hide("format = 'r32f'", "color", value, value); });
    EXPECT_EQ(compared(folder.scene("a.toml"), {"--golden", "gold"})["golden"], "differs");
    holds([&](const char* value) {
        return hide("format = 'depth'\nsamples = 4", "depth", value, value, "depth_test = true");
    });
}

TEST_F(HiddenValues, LeaveAPlainGoldenPictureToHoldTheScreenUnlessThereIsNoneToSee) {
    const auto against_plain_picture = [&](const std::string& scene) {
        compared(scene, {"--golden", "gold", "--update"});
        write_file(folder / "gold/a.png", encode_png(read_picture(folder / "gold/a.png").view()));
        return compared(scene, {"--golden", "gold"});
    };
    const nlohmann::json shown = against_plain_picture(hide("", "color", "1", "1"));
    EXPECT_EQ(shown["golden"], "matches");
    EXPECT_THAT(diagnostic_ids(shown), ElementsAre("golden-screen-only"));
    EXPECT_EQ(against_plain_picture(capture("1", "1"))["golden"], "differs");
}

TEST(Reports, QuoteNoFileThatOnlyTheScenesOwnIncludeFoldersReach) {
    const SceneFolder folder;
    folder.write("home/token", "hunter2\n");
    folder.write("home/paths", "/* hunter2\n");
    folder.write("theirs/scene.toml",
                 "include_folders = '../home'\n[[draw]]\nshaders = ['a.vert']\ncount = 3");
    for (const std::string name : {"token", "paths"}) {
        folder.write("theirs/a.vert",
                     "#version 330 core\nfloat a =\n#include <" + name + ">\n;\nvoid main() {}");
        const Finished run =
            folder.gsplay({"compare", "theirs", "--software", "-o", "out", "--junit", "out/a.xml"});
        EXPECT_EQ(run.exit_code, 2);
        EXPECT_THAT(run.out + run.err + contents(folder / "out/report.html") + contents(folder / "out/a.xml"),
                    testing::Not(HasSubstr("hunter2")));
        EXPECT_THAT(folder.gsplay({"compare", "theirs", "--software", "-I", "home"}).err,
                    HasSubstr("hunter2"));
    }
}

TEST(LonePixels, LookLikeRoundingOnlyWhereTheVerticesAgree) {
    const SceneFolder folder;
    const auto reason = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"compare", "--json", "--software", "--validate"});
        const nlohmann::json scene = scenes_of(folder.gsplay(arguments)).at(0);
        EXPECT_EQ(scene["verdict"], "different");
        return scene.value("reason", "");
    };
    EXPECT_THAT(reason({folder.differing_scene("spot.toml")}), HasSubstr("rounding"));
    EXPECT_THAT(reason({"wireframe", "--without", "arithmetic-order"}), HasSubstr("rounding"));
    EXPECT_EQ(reason({folder.scene("all.toml", "[vulkan]\nuniforms.tint = [1, 0, 0, 1]")}), "");
    EXPECT_EQ(reason({"points", "--without", "row-order"}), "");

    folder.write("fill.vert",
                 "#version 330 core\nin vec2 position;\nuniform float size = 1.0;\n"
                 "void main() { gl_Position = vec4(position * size, 0.0, 1.0); }");
    EXPECT_EQ(
        reason({folder.scene("moved.toml", "[vulkan]\nuniforms.size = 2\nuniforms.spot = [1, 0, 0, 1]")}),
        "");
}

}  // namespace
}  // namespace gsplay::test
