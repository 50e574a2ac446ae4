#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "app/commands/usage.hpp"
#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(BareMachine, ADeviceThatIsNotThereIsNamed) {
    const Finished result = SceneFolder().gsplay({"compare", "2", "--device", "abacus"});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, AllOf(HasSubstr("abacus"), HasSubstr("llvmpipe")));
}

TEST(PastALimit, IsRefusedUnderACapOnMemoryAndTime) {
    const SceneFolder folder;
    const auto shader_scene = [&](const std::string& name, const std::string& text) {
        folder.write("all/" + name + ".frag", "#version 330 core\n" + text);
        folder.write("all/" + name + ".toml",
                     "[[draw]]\ncount = 3\nshaders = ['../fill.vert', '" + name + ".frag']\n");
    };
    const auto doubling = [](int levels, const std::function<std::string(std::string, std::string)>& step) {
        std::string text;
        for (int level = 1; level <= levels; ++level)
            text += step(std::to_string(level), std::to_string(level - 1));
        return text;
    };
    const std::string main = "out vec4 c;\nvoid main() { c = vec4(";
    shader_scene(
        "macros",
        "#define M0 1.0\n" +
            doubling(40, [](auto n, auto m) { return "#define M" + n + " M" + m + "+M" + m + "\n"; }) + main +
            "M40); }\n");
    shader_scene("brackets", main + std::string(100000, '(') + "1" + std::string(100000, ')') + "); }\n");
    folder.write("all/i0.glsl", "// The bottom of a tree of a billion includes.\n");
    doubling(30, [&](auto n, auto m) {
        return folder
            .write("all/i" + n + ".glsl", "#include \"i" + m + ".glsl\"\n#include \"i" + m + ".glsl\"\n")
            .string();
    });
    shader_scene("includes", "#include \"i30.glsl\"\n" + main + "1); }\n");
    shader_scene("long", "");
    std::filesystem::resize_file(folder / "all/long.frag", std::uintmax_t{3} << 30);
    folder.write("all/size.toml", "size = [100000, 100000]\n");
    folder.scene("all/instances.toml", "", "instances = 2000000000");
    folder.write("all/vertices.toml",
                 "[[draw]]\nshaders = ['../fill.vert', '../fill.frag']\ncount = 2000000000\n");
    folder.scene("all/layers.toml", "[targets.deep]\nkind = 'array'\nsize = 16384\nlayers = 2000",
                 "target = 'deep'");

    Launch capped = folder.launch();
    capped.memory_cap = std::size_t{1} << 30;
    capped.environment["LP_NUM_THREADS"] = "2";
    const Finished result =
        run_gsplay({"compare", "all", "--software", "--json", "--timeout", "20", "-j1"}, capped);
    EXPECT_EQ(result.exit_code, 2);
    const nlohmann::json scenes = scenes_of(result);
    EXPECT_EQ(scenes.size(), 8U);
    for (const nlohmann::json& scene : scenes)
        EXPECT_THAT(diagnostic_ids(scene), ElementsAre("past-limit")) << scene["name"] << scene["reason"];
}

TEST(Usage, ThatIsBadExitsTwoAndNamesTheWord) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{}, "command"},
        {{"compar"}, "'compar'"},
        {{"compare", "--fast"}, "--fast"},
        {{"compare", "99"}, "'99'"},
        {{"compare", "--size", "800"}, "'800'"},
        {{"compare", "--size", "99999x1"}, "16384"},
        {{"compare", "--time", "nan"}, "'nan'"},
        {{"compare", "--frame", "-1"}, "'-1'"},
        {{"compare", "--without", "rows"}, "row-order"},
        {{"compare", "--update"}, "--golden"},
        {{"shot", "5"}, "--out"},
        {{"shot", "5", "6", "-o", "a.png"}, "one scene"},
        {{"shot", "5", "--api", "both", "-o", "a.png"}, "'both'"},
        {{"run", "--frames-in-flight", "4"}, "'4'"},
        {{"diff", "a.png"}, "A B"},
        {{"list", "5"}, "'5'"},
    };
    const SceneFolder folder;
    for (const auto& [words, named] : cases) {
        const Finished result = folder.gsplay(words);
        EXPECT_EQ(result.exit_code, 2) << result;
        EXPECT_EQ(result.out, "");
        EXPECT_THAT(result.err, AllOf(StartsWith("gsplay: error: "), HasSubstr(named)));
    }
}

TEST(Usage, NamesAnExampleByNumberOrName) {
    const Finished result =
        SceneFolder().gsplay({"check", "--software", "--json", "-j1", "2", "02", "points", "02-Points"});
    ASSERT_EQ(scenes_of(result).size(), 4U) << result;
    for (const nlohmann::json& scene : scenes_of(result)) EXPECT_EQ(scene["name"], "02-points");
}

TEST(Usage, HelpManPageCompletionsAndDocsKnowEveryOption) {
    EXPECT_EQ(run_gsplay({"--version"}).out, "gsplay " + std::string(version()) + "\n");
    std::string manual = run_gsplay({"manual"}).out;
    std::erase(manual, '\\');
    const std::string docs = contents(source_folder() / "docs/commands.md");
    const std::string zsh = run_gsplay({"completion", "zsh"}).out;
    for (const CommandUsage& command : all_commands()) {
        const std::string name(command.name);
        const Finished help = run_gsplay({name, "--help"});
        EXPECT_EQ(help.exit_code, 0);
        EXPECT_THAT(help.out.substr(help.out.find("\nExample")), HasSubstr("  gsplay " + name));
        EXPECT_NE(docs.find("| `" + name), std::string::npos) << name;
        for (const OptionUsage& option : command.options)
            for (const std::string& text : {help.out, manual, docs, zsh})
                EXPECT_NE(text.find("--" + std::string(option.name)), std::string::npos) << option.name;
    }
}

}  // namespace
}  // namespace gsplay::test
