#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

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
