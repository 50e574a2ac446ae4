#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using nlohmann::json;

class PipelineJson : public testing::Test {
protected:
    json of(const Argument& scene) const {
        const Finished run =
            run_gsplay({"export", scene, "-o", folder.path(), "--size", "64x48", "--software"});
        EXPECT_EQ(run.exit_code, 0) << run;
        return json::parse(contents(folder / "pipeline.json"));
    }

    template <typename Number>
    std::vector<Number> numbers_of(const json& entry) const {
        const std::string bytes = contents(folder / entry.at("file").get<std::string>());
        std::vector<Number> numbers(bytes.size() / sizeof(Number));
        std::memcpy(numbers.data(), bytes.data(), bytes.size());
        return numbers;
    }

    Scratch folder;
};

TEST_F(PipelineJson, ListsPassesInOrderWithTheirClearsAndTheCubeThatTheSecondSamples) {
    const json description = of("25");
    const json& passes = description.at("passes");
    ASSERT_EQ(passes.size(), 3U);
    EXPECT_EQ(passes[0].at("attachments"),
              json::parse(R"([{"image": "nearest", "loadOp": "VK_ATTACHMENT_LOAD_OP_CLEAR",
        "clearValue": {"depthStencil": {"depth": 1, "stencil": 0}}}])"));
    EXPECT_EQ(passes[0].at("draws").size(), 13U);
    EXPECT_EQ(passes[2], json::parse(R"({"resolve": "screen samples", "to": "screen"})"));
    EXPECT_EQ(description.at("picture"), json::parse(R"({"image": "screen", "first_row": "bottom"})"));
    EXPECT_EQ(description.at("images").at("nearest"), json::parse(R"({"format": "VK_FORMAT_D32_SFLOAT",
        "viewType": "VK_IMAGE_VIEW_TYPE_CUBE", "extent": [512, 512, 1], "mipLevels": 1, "arrayLayers": 6, "samples": 1})"));

    const json& lit = description.at("draws").at(passes[1].at("draws").at(0).get<int>());
    EXPECT_EQ(lit.at("textures").at("nearest").at("sampler").at("compareOp"), "VK_COMPARE_OP_LESS_OR_EQUAL");
    EXPECT_EQ(lit.at("attributes").at("position").at("stride"), 12);
    EXPECT_EQ(description.at("programs").at(1).at("descriptor_bindings").back().at("stageFlags"),
              json::array({"VK_SHADER_STAGE_FRAGMENT_BIT"}));
    EXPECT_LT(std::ranges::count(contents(folder / "pipeline.json"), '\n'), 500);
}

TEST_F(PipelineJson, EndsAPassAfterACapture) {
    const json description = of("27");
    EXPECT_EQ(description.at("passes").at(0).at("draws"), json::array({0}));
    EXPECT_EQ(description.at("passes").at(1).at("attachments").at(0).at("loadOp"),
              "VK_ATTACHMENT_LOAD_OP_LOAD");
    const json& sparks =
        description.at("buffers").at(description.at("draws").at(0).at("capture").get<std::string>());
    EXPECT_EQ(sparks.at("capacity"), 8192);
    EXPECT_EQ(numbers_of<float>(sparks), std::vector<float>(48 * 7));
}

TEST_F(PipelineJson, HasBulkDataInFiles) {
    const json description = of(source_folder() / "tests/standalone/awkward.toml");
    const json& strips = description.at("draws").at(0);
    EXPECT_THAT(
        numbers_of<std::uint32_t>(description.at("buffers").at(strips.at("indices").get<std::string>())),
        testing::ElementsAre(0, 1, 2, 0xffffffff, 3, 4, 5));
    const std::string shifts = strips.at("attributes").at("shift").at("buffer");
    EXPECT_THAT(numbers_of<float>(description.at("buffers").at(shifts)), testing::ElementsAre(0, 0.2F));
    EXPECT_THAT(numbers_of<std::uint8_t>(description.at("images").at("volume")),
                testing::ElementsAre(255, 0, 0, 255, 0, 255, 0, 255));
    std::vector<float> list(300);
    list.back() = 0.7F;
    EXPECT_EQ(numbers_of<float>(description.at("draws").at(1).at("uniforms").at("long_list")), list);
}

}  // namespace
}  // namespace gsplay::test
