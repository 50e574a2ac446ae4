#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

TEST(TraceCommand, GivesStepsAsJsonWithWordsForWhatIsNoNumber) {
    const Scratch folder;
    const auto shader = folder.write("a.frag",
                                     "#version 330 core\nuniform float time; out vec4 color;\nvoid main() {\n"
                                     "    vec2 odd = vec2(time - 2.0, -1.0) / (time - 2.0);\n"
                                     "    color = vec4(gl_FragCoord.xy, time, 1);\n}\n");
    const Finished run = run_gsplay({"trace", shader, "--pixel", "1,0", "--size", "8x8", "--time", "2",
                                     "--json", "--software", "--validate"});
    ASSERT_EQ(run.exit_code, 0) << run;
    const auto trace = nlohmann::json::parse(run.out);
    EXPECT_EQ(trace.at("stage"), "fragment");
    EXPECT_EQ(trace.at("primitives").at(0).at("won"), true);
    const auto& steps = trace.at("steps");
    ASSERT_EQ(steps.size(), 2U);
    EXPECT_EQ(steps[0].at("file"), shader.generic_string());
    EXPECT_EQ(steps[0].at("line"), 4);
    EXPECT_EQ(steps[0].at("emits"), false);
    EXPECT_EQ(steps[0].at("sets"), nlohmann::json::parse(R"({"odd": ["nan", "-inf"]})"));
    EXPECT_EQ(steps[1].at("sets"), nlohmann::json::parse(R"({"color": [1.5, 7.5, 2, 1]})"));
}

/// A further draw, over the left half.
std::string left_half(const std::string& keys = "") {
    return "\n[[draw]]\nshaders = ['fill.vert', 'fill.frag']\nattributes.position = [[0, -9], [0, 9], [-9, "
           "0]]\n" +
           keys;
}

/// The draws that reach a pixel, each with its fate, and then how the pixel arrives.
std::string pixel_story(const std::string& top, const std::string& rest,
                        const std::vector<std::string>& options) {
    const SceneFolder folder;
    std::vector<std::string> words{"trace", folder.scene("a.toml", top, rest), "--json", "--software",
                                   "--validate"};
    words.insert(words.end(), options.begin(), options.end());
    const Finished run = folder.gsplay(words);
    if (run.exit_code != 0) return run.err;
    const auto trace = nlohmann::json::parse(run.out);
    std::string story;
    for (const auto& hit : trace.at("primitives"))
        story += hit.at("draw").dump() + " " + hit.at("fate").get<std::string>() + "; ";
    return story + trace.value("arrives_by", "");
}

TEST(TraceCommand, FollowsAPixelThroughWorkingCopies) {
    const std::string top = "color_format = 'srgb8'";
    const std::string rest = left_half("srgb_write = false");
    EXPECT_EQ(pixel_story(top, rest, {"--pixel", "6,1"}), "1 won; ");
    EXPECT_EQ(pixel_story(top, rest, {"--pixel", "1,1"}), "1 drawn over; 2 won; ");
    EXPECT_EQ(pixel_story(top, rest, {"--pixel", "1,1", "--draw", "1"}), "1 drawn over; 2 won; ");
}

TEST(TraceCommand, FollowsAPixelPastCopiesOfThePicture) {
    const std::string rest = "[[draw]]\nblit = 'screen'\ntarget = 'kept'" + left_half();
    EXPECT_EQ(pixel_story("targets.kept = {}", rest, {"--pixel", "6,1"}), "1 won; ");
    EXPECT_EQ(pixel_story("targets.kept = {}", rest, {"--pixel", "1,1"}), "1 drawn over; 3 won; ");
}

TEST(TraceCommand, SaysWhereAPixelArrivesByABlitOrAnUpload) {
    const std::string top = "targets.small = { size = 4 }";
    const std::string rest =
        "target = 'small'\n[[draw]]\nblit = 'small'\nto_box = [0, 4, 8, 4]\n"
        "[[draw]]\nupload = { texels = [[1, 1, 1, 1]] }\nat = [7, 0]" +
        left_half();
    EXPECT_EQ(pixel_story(top, rest, {"--pixel", "6,1"}), "blit");
    EXPECT_EQ(pixel_story(top, rest, {"--pixel", "1,1"}), "4 won; blit");
    EXPECT_EQ(pixel_story(top, rest, {"--pixel", "7,7"}), "upload");
    EXPECT_EQ(pixel_story(top, rest, {"--pixel", "5,7"}), "");
    const SceneFolder folder;
    EXPECT_THAT(
        folder.gsplay({"trace", folder.scene("a.toml", top, rest), "--pixel", "6,1", "--software"}).out,
        testing::ContainsRegex("arrives by a blit.*--draw"));
}

TEST(TraceCommand, RefusesWhatNamesNoOneInvocation) {
    for (const auto& [option, value, word] : {std::array{"--frame", "0", "one of"},
                                              {"--primitive", "4", "4 input primitives"},
                                              {"--pixel", "3", "400,300"},
                                              {"--pixel", "9000,0", "outside"}}) {
        const Finished run = run_gsplay({"trace", "5", option, value, "--software"});
        EXPECT_EQ(run.exit_code, 2) << run;
        EXPECT_THAT(run.err, testing::HasSubstr(word));
    }
}

TEST(ExplainCommand, GivesTheFileAndLineOfAWrongPort) {
    const auto folder = source_folder() / "tests" / "faults" / "wrong-ports" / "shadow-depth-remapped-twice";
    const Finished run = run_gsplay({"explain", folder / "scene.toml", "--json", "--software"});
    ASSERT_EQ(run.exit_code, 1) << run;
    const auto first = nlohmann::json::parse(run.out).at("first_difference");
    EXPECT_THAT(first.at("file").get<std::string>(), testing::EndsWith("port.frag"));
    EXPECT_EQ(first.at("line"), 6);
}

}  // namespace
}  // namespace gsplay::test
