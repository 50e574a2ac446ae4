#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/render/inspection/scenes.hpp"
#include "tests/render/small_scene.hpp"
#include "tools/inspect/explanation.hpp"

namespace gsplay::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

const std::filesystem::path wrong_ports = source_folder() / "tests/faults/wrong-ports";

inspection::PortLine line_found_in(const std::shared_ptr<const Plan>& plan) {
    const inspection::InspectedFrame inspected{session(), plan};
    const std::optional<inspection::PortLine> line =
        inspection::find_divergence(inspected, compared_images(*plan, {})).line;
    Diagnostics of_experiments;
    session().collect_validation(of_experiments);
    return line.value_or(inspection::PortLine());
}

std::string file_and_line(const Location& where) {
    return fmt::format("{}:{}", where.file.filename().string(), where.line);
}

TEST(PortLine, IsTheOneThatTakesAConvertedValueForOpenGls) {
    const inspection::PortLine line =
        line_found_in(plan_in(wrong_ports / "shadow-depth-remapped-twice/scene.toml"));
    EXPECT_EQ(file_and_line(line.where), "port.frag:6");
    EXPECT_EQ(file_and_line(line.other), "a.frag:6");
    EXPECT_EQ(line.name, "depth");
    EXPECT_THAT(line.port, ElementsAre(DoubleNear(0.625, 1e-6)));
    EXPECT_THAT(line.original, ElementsAre(DoubleNear(0.25, 1e-6)));
}

TEST(PortLine, NamesBothDeclarationsOfAVaryingWhoseLocationsDisagree) {
    const inspection::PortLine line = line_found_in(plan_in(wrong_ports / "location-slip/scene.toml"));
    EXPECT_EQ(file_and_line(line.where), "port.frag:2");
    EXPECT_EQ(file_and_line(line.other), "port.vert:3");
}

TEST(PortLine, IsNotOneThatOnlyAddsToAWrongStartOrFillsAWronglyPickedComponent) {
    const std::string body =
        "void main() {\nvec3 sum = vec3(0.0);\nsum += gl_FragCoord.xxx / 64.0;\nsum.b += 0.25;\n"
        "color = vec4(sum.rgb, 1);\n}\n";
    for (const auto& [right, wrong, line] :
         {std::tuple("vec3(0.0)", "vec3(0.2)", 4), {"sum.rgb", "sum.bgr", 7}}) {
        const Files files{{"a.frag", "#version 330 core\nout vec4 color;\n" + body},
                          {"port.vert",
                           "#version 450\nvoid main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, "
                           "gl_VertexIndex >> 1) * 2.0 - 1.0, 0.5, 1); }\n"},
                          {"port.frag", "#version 450\nlayout(location = 0) out vec4 color;\n" +
                                            replaced(body, right, wrong)}};
        const auto plan = plan_of(
            small::small_scene(small::box("vk_shaders = ['port.vert', 'port.frag']", "'a.frag'"), files));
        EXPECT_EQ(file_and_line(line_found_in(plan).where), fmt::format("port.frag:{}", line));
    }
}

struct PortMistake {
    const char* file;
    int line;
    const char* right;
    const char* wrong;
};

class PortMistakes : public testing::TestWithParam<PortMistake> {};

TEST_P(PortMistakes, AreFoundAtTheirLineAmongRenamedAndReorderedCode) {
    const auto& [file, line, right, wrong] = GetParam();
    Files files;
    for (const auto& each : std::filesystem::directory_iterator(wrong_ports / "rewritten"))
        files[each.path().filename().string()] = contents(each.path());
    files[file] = replaced(files[file], right, wrong);
    if (std::string_view(file) == "instanced.vert") files["scene.toml"] = files["instanced.toml"];
    const inspection::PortLine found = line_found_in(plan_of(files));
    EXPECT_EQ(file_and_line(found.where), fmt::format("{}:{}", file, line)) << wrong << ": " << found.text;
}

INSTANTIATE_TEST_SUITE_P(PortLine, PortMistakes,
                         testing::Values(PortMistake{"port.vert", 9, "scale * position", "position"},
                                         PortMistake{"port.vert", 12, "0.9 * color", "0.9 * color.bgr"},
                                         PortMistake{"port.geom", 11, "= -gl_Position.y", "= gl_Position.y"},
                                         PortMistake{"port.geom", 16, "k < 4", "k < 3"},
                                         PortMistake{"port.geom", 18, "- 0.5", "- 0.4"},
                                         PortMistake{"port.frag", 4, "2) in vec2", "2) flat in vec2"},
                                         PortMistake{"port.frag", 12, "64.0 - gl", "gl"},
                                         PortMistake{"port.frag", 15, "sin(", "cos("},
                                         PortMistake{"port.frag", 17, "x > 0.7", "x > 0.4"},
                                         PortMistake{"port.frag", 19, "> 0.6", "> 0.4"},
                                         PortMistake{"port.frag", 20, "normalize(sun)", "sun"},
                                         PortMistake{"port.frag", 22, "(unit, toSun)", "(inFacing, toSun)"},
                                         PortMistake{"instanced.vert", 11, "0.3 + 0.1", "0.2 + 0.1"},
                                         PortMistake{"instanced.vert", 14, "middle + away",
                                                     "middle - away"}));

/// A hundred draws of a pixel each, in rows of 16. Those that `keys` names, from 0, get more keys and a
/// shader.
Files hundred_draws(const std::map<int, std::pair<std::string, std::string>>& keys, Files files) {
    std::string scene;
    for (int draw = 0; draw < 100; ++draw) {
        const int row = draw / 16;
        const double x = draw % 16 / 8.0 - 1;
        const double y = row / 8.0 - 1;
        const auto own = keys.find(draw);
        const std::string box = fmt::format("uniforms.box = [{}, {}, {}, {}]\n", x, y, x + 0.125, y + 0.125);
        scene +=
            own == keys.end() ? small::box(box) : small::box(box + own->second.first, own->second.second);
    }
    return small::small_scene(scene, std::move(files));
}

TEST(ManyDraws, EachThatStartsADifferenceIsListedAndNoneThatOnlyBlendsOverOne) {
    const std::pair<std::string, std::string> ported{"vk_shaders = ['port.vert', 'port.frag']",
                                                     "'paint.frag'"};
    Files files =
        hundred_draws({{6, ported}, {7, ported}, {71, ported}},
                      {{"port.vert",
                        "#version 450\nlayout(binding = 0) uniform Box { vec4 box; };\nvoid main() {\n"
                        "vec2 at = mix(box.xy, box.zw, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));\n"
                        "gl_Position = vec4(at.x, -at.y, 0.5, 1); }\n"},
                       {"port.frag",
                        "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1, "
                        "0, 1, 1); }\n"}});
    files["scene.toml"] += small::box("uniforms.paint = [0, 0, 1, 0.5]\nblend = 'alpha'");
    const inspection::Explanation explanation = inspection::explain({session(), plan_of(files)});
    std::vector<std::size_t> draws;
    for (const inspection::DifferingDraw& each : explanation.differing_draws) {
        draws.push_back(each.change.draw);
        EXPECT_EQ(each.change.faults, 1U);
    }
    EXPECT_THAT(draws, ElementsAre(6, 7, 71));
}

TEST(ManyDraws, EachConventionHasTheDrawsThatDependOnIt) {
    const std::pair<std::string, std::string> near_half{"uniforms.z = -0.5", "'paint.frag'"};
    const inspection::Explanation explanation = inspection::explain(
        {session(), plan_of(hundred_draws({{0, near_half}, {40, near_half}, {99, near_half}}, {}))});
    ASSERT_EQ(explanation.verdict, Verdict::identical);
    const auto draws_of = [&](Convention convention) {
        return std::ranges::find(explanation.dependences, convention, &inspection::Dependence::convention)
            ->draws;
    };
    EXPECT_THAT(draws_of(Convention::depth_range), ElementsAre(0, 40, 99));
    EXPECT_THAT(draws_of(Convention::row_order), testing::SizeIs(100));
    EXPECT_THAT(draws_of(Convention::line_rule), ElementsAre());
}

}  // namespace
}  // namespace gsplay::test
