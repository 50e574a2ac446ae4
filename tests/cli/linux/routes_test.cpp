// SwiftShader is a real device with no geometry stage, no transform feedback and no layer from the vertex
// stage.

#include <gmock/gmock.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

Finished on_swiftshader(const std::vector<std::string>& arguments) {
    return run_gsplay(arguments,
                      {.environment = {{"VK_DRIVER_FILES", "/usr/lib/chromium/vk_swiftshader_icd.json"}}});
}

TEST(SwiftShader, GetsTheComputeRouteAndSaysSo) {
    const Finished info = on_swiftshader({"info", "--json"});
    const auto vulkan = nlohmann::json::parse(info.out)["vk"];
    EXPECT_EQ(vulkan["via"], "compute") << info;
    EXPECT_EQ(vulkan["routes"], nlohmann::json({"compute", "vertex"}));

    const Finished houses =
        on_swiftshader({"compare", "5", "--software", "--json", "--validate", "--size", "256x256"});
    EXPECT_EQ(nlohmann::json::parse(houses.out)["via"], "compute");
    EXPECT_THAT(verdicts_of(houses), testing::ElementsAre("identical"));
    EXPECT_THAT(on_swiftshader({"compare", "5", "--via", "geometry"}).out,
                testing::HasSubstr("geometryShader"));
    EXPECT_THAT(on_swiftshader({"compare", "5", "--via", "mesh"}).out,
                testing::HasSubstr("VK_EXT_mesh_shader"));
}

// It has fewer bits of sub-pixel precision than llvmpipe, so its two routes are held to each other.
TEST(SwiftShader, DrawsTheGalleryAlikeByBothRoutesButForTheTerrainAndWideLines) {
    const Scratch out;
    const auto gallery = [&](const std::string& via) {
        return scenes_of(on_swiftshader({"compare", "--validate", "--json", "--size", "64x64", "--via", via,
                                         "--out", (out / via).string()}));
    };
    const nlohmann::json by_vertex = gallery("vertex");
    std::vector<std::string> skipped;
    for (std::size_t index = 0; const nlohmann::json& scene : gallery("compute")) {
        const std::string name = scene["name"];
        EXPECT_EQ(scene["verdict"], by_vertex.at(index++)["verdict"]) << name;
        if (scene["verdict"] == "skipped") {
            skipped.push_back(name.substr(0, 2));
            EXPECT_THAT(scene["reason"].get<std::string>(),
                        testing::HasSubstr(name == "29-terrain" ? "tessellation" : "wideLines"));
            continue;
        }
        ASSERT_NE(scene["verdict"], "error") << scene;
        const Image picture = read_picture(out / "compute" / (name + "-vk.png"));
        EXPECT_EQ(picture, read_picture(out / "vertex" / (name + "-vk.png"))) << name;
        const bool plain =
            std::equal(picture.bytes.begin() + picture.channels, picture.bytes.end(), picture.bytes.begin());
        EXPECT_EQ(plain, name == "01-clear") << name;
    }
    EXPECT_THAT(skipped, testing::ElementsAre("11", "12", "20", "23", "29"));
}

TEST(SwiftShader, FindsEachMistake) {
    const Finished checked =
        on_swiftshader({"check", "--json", (source_folder() / "tests/faults/mistakes").string()});
    ASSERT_EQ(scenes_of(checked).size(), 11) << checked;
    for (const nlohmann::json& scene : scenes_of(checked)) {
        ASSERT_EQ(scene["diagnostics"].size(), 1) << scene;
        EXPECT_NE(scene["diagnostics"][0]["id"], "not-checked");
    }
}

TEST(SwiftShader, ListsWhatIsEmittedAsOpenGlDoes) {
    const Finished listed = on_swiftshader({"emitted", "6", "--api", "vk", "--csv", "--validate"});
    EXPECT_EQ(listed.out, run_gsplay({"emitted", "6", "--software", "--csv"}).out) << listed;
    EXPECT_EQ(std::ranges::count(listed.out, '\n'), 1 + 4 * 3 * 3);
}

}  // namespace
}  // namespace gsplay::test
