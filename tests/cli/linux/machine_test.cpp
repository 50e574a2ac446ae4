// Machines that Linux's loaders and Mesa's variables can pretend to be, and the installed copy.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Launch with_variables(const SceneFolder& folder, const std::map<std::string, std::string>& variables) {
    Launch launch = folder.launch();
    for (const auto& [name, value] : variables) launch.environment[name] = value;
    return launch;
}

Launch with_vulkan_loader(const SceneFolder& folder, const std::string& library) {
    folder.write("lib/libvulkan.so", library);
    folder.write("lib/libvulkan.so.1", library);
    const char* const path = std::getenv("LD_LIBRARY_PATH");
    return with_variables(
        folder, {{"LD_LIBRARY_PATH", (folder / "lib").string() + ":" + (path != nullptr ? path : "")}});
}

Launch with_vulkan_fault(const SceneFolder& folder, const std::string& fault) {
    Launch launch =
        with_vulkan_loader(folder, contents(gsplay_program().parent_path() / "mocks/libvulkan.so"));
    launch.environment["GSPLAY_TEST_FAULT"] = fault;
    return launch;
}

/// `compare` has no answer and names the cure, while the other API still draws.
void expect_one_api_left(const Launch& launch, const std::string& left, const std::string& package) {
    const Finished compared = run_gsplay({"compare", "2", "--software", "--json"}, launch);
    EXPECT_EQ(compared.exit_code, 2) << compared;
    EXPECT_THAT(verdicts_of(compared), ElementsAre("error"));
    EXPECT_THAT(compared.err, HasSubstr(package));
    EXPECT_THAT(run_gsplay({"info", "--software"}, launch).out, HasSubstr(package));
    const Finished shot = run_gsplay({"shot", "2", "--software", "--api", left, "-o", "a.png"}, launch);
    EXPECT_EQ(shot.exit_code, 0) << shot;
    EXPECT_THAT(shot.out, HasSubstr("4 drawn"));
}

TEST(RunTimeFaults, ThatCrashTheDriverLeaveTheVerdictAndFailUnderStrict) {
    const SceneFolder folder;
    const Launch launch = with_vulkan_fault(folder, "deadly-storage");
    const Finished compared = run_gsplay({"compare", "2", "5", "--software", "--json"}, launch);
    EXPECT_EQ(compared.exit_code, 0) << compared;
    EXPECT_THAT(verdicts_of(compared), ElementsAre("identical", "identical"));
    EXPECT_THAT(diagnostic_ids(scenes_of(compared).at(0)), ElementsAre("not-checked"));
    EXPECT_EQ(run_gsplay({"check", "5", "--software", "--strict"}, launch).exit_code, 1);
}

TEST(BareMachine, WithNoVulkanDriverNamesThePackage) {
    const SceneFolder folder;
    expect_one_api_left(
        with_variables(folder, {{"VK_DRIVER_FILES", "none.json"}, {"VK_ICD_FILENAMES", "none.json"}}), "gl",
        "mesa-vulkan-drivers");
}

TEST(BareMachine, WithNoVulkanLoaderStillStarts) {
    const SceneFolder folder;
    expect_one_api_left(with_vulkan_loader(folder, ""), "gl", "libvulkan1");
}

TEST(BareMachine, ALostDeviceCostsOnlyThatScene) {
    const SceneFolder folder;
    const Finished result = run_gsplay(
        {"compare", "--software", "--json", "-j1", folder.scene("a.toml", "", "instances = 13"), "2"},
        with_vulkan_fault(folder, "lost-device"));
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(verdicts_of(result), ElementsAre("error", "identical"));
    EXPECT_THAT(result.err, AllOf(StartsWith("a.toml: error: "), HasSubstr("DeviceLost")));
}

TEST(BareMachine, AFailedSubmitIsAnErrorAndNoEndlessWait) {
    const SceneFolder folder;
    const Finished result =
        run_gsplay({"compare", "2", "--software"}, with_vulkan_fault(folder, "failing-submit"));
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr("OutOfDeviceMemory"));
}

TEST(BareMachine, AFullHeapIsPassedOverForTheNext) {
    const SceneFolder folder;
    const Finished result =
        run_gsplay({"compare", "2", "--software"}, with_vulkan_fault(folder, "full-heap"));
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_THAT(result.out, AllOf(HasSubstr("identical"), HasSubstr("4 drawn")));
}

TEST(BareMachine, OnlyBenchLeavesOutRobustBufferAccess) {
    const SceneFolder folder;
    const Launch launch = with_vulkan_fault(folder, "no-robustness");
    EXPECT_THAT(run_gsplay({"compare", "2", "--software"}, launch).err, HasSubstr("FeatureNotPresent"));
    const Finished timed = run_gsplay({"bench", "2", "--software", "--size", "8x8", "--frames", "2"}, launch);
    EXPECT_EQ(timed.exit_code, 0) << timed;
}

/// RADV's null device looks like a fast GPU, and draws nothing.
TEST(BareMachine, WithASecondGpuTheDefaultOneDoesNotChangeWithTheApi) {
    const SceneFolder folder;
    const Launch launch = with_variables(folder, {{"RADV_FORCE_FAMILY", "navi21"}});
    const auto device = [&](const std::string& api) {
        const Finished result =
            run_gsplay({"bench", "2", "--size", "8x8", "--frames", "2", "--json", "--api", api}, launch);
        return nlohmann::json::parse(result.out).at("devices").at("vk");
    };
    EXPECT_EQ(device("vk"), device("both"));
}

TEST(BareMachine, TwoDifferentDevicesAreNoted) {
    const SceneFolder folder;
    const Finished result = run_gsplay({"compare", "2", "--device", "llvmpipe", "--json"},
                                       with_vulkan_fault(folder, "another-device"));
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_EQ(nlohmann::json::parse(result.out)["devices"]["same"], false);
    EXPECT_THAT(result.err, HasSubstr("different devices"));
}

TEST(BareMachine, WithNoOpenGlDriverNamesThePackage) {
    const SceneFolder folder;
    expect_one_api_left(with_variables(folder, {{"__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"}}), "vk",
                        "libegl-mesa0");
}

TEST(BareMachine, WithAnOpenGlThatHasNoGeometryShadersNamesTheVersion) {
    const SceneFolder folder;
    expect_one_api_left(with_variables(folder, {{"MESA_GL_VERSION_OVERRIDE", "3.1"}}), "vk", "3.3");
}

TEST(BenchCommand, SkipsAnExampleThatTheDeviceCannotDraw) {
    const Launch old{{{"MESA_GL_VERSION_OVERRIDE", "3.3"}, {"MESA_GLSL_VERSION_OVERRIDE", "330"}}};
    const Finished run = run_gsplay({"bench", "29", "5", "--software", "--json", "--frames", "2"}, old);
    ASSERT_EQ(run.exit_code, 0) << run;
    const nlohmann::json printed = nlohmann::json::parse(run.out);
    EXPECT_EQ(printed.at("skipped").at(0).at("name"), "29-terrain");
    EXPECT_EQ(printed.at("results").size(), 2U);
    EXPECT_EQ(run_gsplay({"bench", "29", "--software"}, old).exit_code, 2);
}

TEST(BareMachine, WithPlainOpenGl33SendsEachOutputToItsTarget) {
    const SceneFolder folder;
    folder.write("many.frag",
                 "#version 330 core\nlayout(location = 1) out ivec4 ids[2];\nout vec4 color;\n"
                 "void main() { color = vec4(0, 1, 0, 1); ids[0] = ivec4(3); ids[1] = ivec4(4); }");
    folder.write("old.frag", "#version 140\nvoid main() { gl_FragColor = vec4(0, 0, 1, 1); }");
    const std::string fill = "topology = 'triangles'\nattributes.position = [[-1, -1], [3, -1], [-1, 3]]\n";
    folder.write(
        "a.toml",
        "size = [8, 8]\ntargets = { a = {}, b.format = 'rgba32i', c.format = 'rgba32i' }\n"
        "probe = [{ at = [1, 1], color = [0, 0, 1] }, { at = [1, 1], target = 'a', color = [0, 1, 0] }]\n"
        "[[draw]]\nshaders = ['fill.vert', 'many.frag']\ntarget = ['a', 'b', 'c']\n" +
            fill + "[[draw]]\nshaders = ['fill.vert', 'old.frag']\n" + fill);
    const Finished result =
        run_gsplay({"compare", "a.toml", "9", "--software", "--validate", "--json"},
                   with_variables(folder, {{"MESA_GL_VERSION_OVERRIDE", "3.3"},
                                           {"MESA_EXTENSION_OVERRIDE", "-GL_ARB_program_interface_query"}}));
    EXPECT_EQ(verdicts_of(result), std::vector<std::string>(2, "identical")) << result;
}

TEST(BareMachine, WithNoValidationLayerNeverClaimsToHaveValidated) {
    const SceneFolder folder;
    const Finished result = run_gsplay({"compare", "2", "--software", "--validate"},
                                       with_variables(folder, {{"VK_LAYER_PATH", "none"}}));
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, HasSubstr("vulkan-validationlayers"));
}

TEST(BareMachine, WithNoDisplayRefusesOnlyWhatNeedsOne) {
    const SceneFolder folder;
    for (const std::vector<std::string>& words :
         {std::vector<std::string>{"run", "2"}, {"compare", "2", "--present"}}) {
        const Finished result = folder.gsplay(words);
        EXPECT_EQ(result.exit_code, 2) << result;
        EXPECT_THAT(result.err, HasSubstr("display"));
    }
    const Finished info = folder.gsplay({"info", "--software", "--json"});
    ASSERT_EQ(info.exit_code, 0) << info;
    const nlohmann::json described = nlohmann::json::parse(info.out);
    EXPECT_TRUE(described["surface"].contains("unavailable"));
    EXPECT_EQ(described["same_device"], true);
    EXPECT_GE(described["gl"]["limits"]["GL_MAX_GEOMETRY_OUTPUT_VERTICES"], 256);
    EXPECT_GE(described["vk"]["limits"]["maxGeometryOutputVertices"], 256);
}

TEST(Usage, BashCompletesCommandsOptionsValuesAndExamples) {
    const SceneFolder folder;
    folder.write("completion", run_gsplay({"completion", "bash"}).out);
    const auto completed = [&](const std::string& words) {
        return run_program({"bash", "-c",
                            "PATH=${0%/*}:$PATH; . ./completion; COMP_WORDS=(gsplay " + words +
                                "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gsplay; echo ${COMPREPLY[*]}",
                            gsplay_program()},
                           folder.launch())
            .out;
    };
    EXPECT_EQ(completed("sh"), "shot\n");
    EXPECT_EQ(completed("compare --ju"), "--junit\n");
    EXPECT_EQ(completed("shot --api ''"), "gl vk\n");
    EXPECT_EQ(completed("run coloured-h"), "coloured-houses\n");
    EXPECT_EQ(completed("run fill.v"), "fill.vert\n");
}

TEST(InstalledCopy, FindsItsOwnExamplesWhereverItIsMoved) {
    const SceneFolder folder;
    const Finished installed =
        run_program({"cmake", "--install", gsplay_program().parent_path(), "--prefix", folder / "first"});
    ASSERT_EQ(installed.exit_code, 0) << installed;
    const std::filesystem::path prefix = folder / "moved here";
    std::filesystem::rename(folder / "first", prefix);
    std::filesystem::create_symlink(prefix / "bin/gsplay", folder / "link");

    const nlohmann::json examples =
        nlohmann::json::parse(run_program({folder / "link", "list", "--json"}).out)["examples"];
    EXPECT_EQ(examples.at(0)["file"],
              std::filesystem::canonical(prefix / "share/gsplay/examples/01-clear.toml").string());
    const Finished compared = run_program({folder / "link", "compare", "5", "--software"}, folder.launch());
    EXPECT_EQ(compared.exit_code, 0) << compared;
    EXPECT_THAT(contents(prefix / "share/man/man1/gsplay.1"), StartsWith(".TH GSPLAY 1"));
    EXPECT_THAT(contents(prefix / "share/gsplay/scene.schema.json"), HasSubstr("$schema"));
}

}  // namespace
}  // namespace gsplay::test
