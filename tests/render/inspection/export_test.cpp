#include <gtest/gtest.h>

#include <cstring>

#include "tests/render/inspection/scenes.hpp"
#include "tools/port/description.hpp"
#include "tools/port/pipeline_state.hpp"

namespace gsplay::test {
namespace {

/// A plan whose draws are made of what `pipeline.json` says, for the topologies that these tests meet.
Plan as_exported(const std::shared_ptr<const Plan>& original) {
    const FolderContents files = port::describe({session(), original}).files;
    const Json description = Json::parse(files.at("pipeline.json"));
    const Json& draws = description.at("draws");
    const std::map<std::string, Topology> topologies{
        {"VK_PRIMITIVE_TOPOLOGY_LINE_LIST", Topology::lines},
        {"VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST", Topology::triangles},
        {"VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY", Topology::line_strip_adjacency}};
    Plan plan = *original;
    for (std::size_t index = 0; index < plan.draws.size(); ++index) {
        const Json& json = draws.at(index);
        Draw& draw = plan.draws[index];
        draw.topology = topologies.at(json["pipeline"]["inputAssembly"]["topology"]);
        draw.restart = json["pipeline"]["inputAssembly"]["primitiveRestartEnable"];
        draw.first = json.at("first");
        draw.count = json.at("count");
        draw.instances = json.at("instances");
        draw.indices = nullptr;
        if (!json.at("indexed")) continue;
        const std::string& bytes = files.at(description.at("buffers")
                                                .at(json.at("indices").get<std::string>())
                                                .at("file")
                                                .get<std::string>());
        std::vector<std::uint32_t> words(bytes.size() / 4);
        std::memcpy(words.data(), bytes.data(), bytes.size());
        draw.indices = std::make_shared<std::vector<std::uint32_t>>(words);
    }
    return plan;
}

Image on_vulkan(const Plan& plan) {
    Diagnostics diagnostics;
    EXPECT_TRUE(session().load(std::make_shared<Plan>(plan), {}, diagnostics)) << to_text(diagnostics);
    session().draw_frame({});
    return session().read(Api::vk, plan.screen);
}

TEST(ExportedDraws, OfThickLinesAreTheStripsThatTheRendererDraws) {
    const auto plan = plan_in(source_folder() / "examples/19-thick-lines.toml");
    const Plan exported = as_exported(plan);
    EXPECT_EQ(exported.draws.back().topology, Topology::line_strip_adjacency);
    const Image picture = on_vulkan(*plan);
    EXPECT_NE(std::ranges::count(picture.bytes, 255), picture.width * picture.height);
    EXPECT_TRUE(on_vulkan(exported) == picture);
}

TEST(ExportedDraws, OfALineLoopAreAListWithItsIndices) {
    const auto plan =
        plan_of({{"scene.toml",
                  "size = [16, 16]\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'line_loop'\n"
                  "attributes.position = [[0, 0, 0], [0.5, 0, 0], [0, 0.5, 0]]\n"},
                 {"a.vert", passing_vertex_shader},
                 {"a.frag", green_fragment_shader}});
    const Draw draw = as_exported(plan).draws.at(0);
    EXPECT_EQ(draw.topology, Topology::lines);
    EXPECT_EQ(draw.count, 6U);
    EXPECT_EQ(*draw.indices, (std::vector<std::uint32_t>{0, 1, 1, 2, 2, 0}));
}

TEST(ExportedConstants, HaveTheNamesOfVulkansHeader) {
    using port::constant;
    EXPECT_EQ(constant("VK_FORMAT", vk::Format::eD32SfloatS8Uint), "VK_FORMAT_D32_SFLOAT_S8_UINT");
    EXPECT_EQ(constant("VK_FORMAT", vk::Format::eR8G8B8A8Srgb), "VK_FORMAT_R8G8B8A8_SRGB");
    EXPECT_EQ(constant("VK_IMAGE_VIEW_TYPE", vk::ImageViewType::e2DArray), "VK_IMAGE_VIEW_TYPE_2D_ARRAY");
    EXPECT_EQ(constant("VK_BLEND_FACTOR", vk::BlendFactor::eOneMinusSrc1Color),
              "VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR");
}

}  // namespace
}  // namespace gsplay::test
