#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

std::string mistaken_scene(const char* name) {
    return (source_folder() / "tests/faults/mistakes" / name / "scene.toml").string();
}

TEST(RunTimeFaults, WarnAtTheirLineInEachCommandAndFailOnlyUnderStrict) {
    const SceneFolder folder;
    const std::string scene = mistaken_scene("normalize-of-zero");
    for (const std::string command : {"compare", "check", "explain"}) {
        const Finished finished = folder.gsplay({command, scene, "--json"});
        EXPECT_EQ(finished.exit_code, 0) << finished;
        const auto found =
            (command == "explain" ? nlohmann::json::parse(finished.out) : scenes_of(finished).at(0))
                .at("diagnostics");
        ASSERT_EQ(found.size(), 1) << finished;
        EXPECT_EQ(found[0]["id"], "nan-position");
        EXPECT_THAT(found[0]["file"].get<std::string>(), testing::EndsWith("a.geom"));
        EXPECT_EQ(found[0]["line"], 5);
        EXPECT_EQ(folder.gsplay({command, scene, "--strict"}).exit_code, 1) << command;
    }
    EXPECT_EQ(folder.gsplay({"compare", scene, "--strict", "--no-checks"}).exit_code, 0);
}

// Unguarded, Mesa's software drivers write far past their memory on each of these.
TEST(RunTimeFaults, OfStripsWithOneVertexEachCrashNoDriver) {
    const SceneFolder folder;
    folder.write("points.vert", "#version 330 core\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }\n");
    folder.write("white.frag", "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1); }\n");
    folder.write("a.toml",
                 "size = [8, 8]\n[[draw]]\nshaders = ['points.vert', 'a.geom', 'white.frag']\n"
                 "topology = 'points'\ncount = 4000\n");
    // Only the first input's strip is left whole.
    for (const auto& [output, vertices, verdict] : {std::tuple("triangle_strip", 3, "identical"),
                                                    {"triangle_strip", 2, "blank"},
                                                    {"line_strip", 2, "identical"}}) {
        folder.write("a.geom", fmt::format(R"(#version 330 core
layout(points) in;
layout({0}, max_vertices = {1}) out;
void main() {{
    for (int i = 0; i < {1}; ++i) {{
        gl_Position = vec4(vec2(i & 1, i >> 1) * 4.0 - 0.9, 0, 1);
        EmitVertex();
        if (gl_PrimitiveIDIn > 0) EndPrimitive();
    }}
}})",
                                           output, vertices));
        const Finished run = folder.gsplay({"compare", "a.toml", "--software", "--validate", "--json"});
        EXPECT_THAT(verdicts_of(run), testing::ElementsAre(verdict)) << run;
        EXPECT_THAT(diagnostic_ids(scenes_of(run).at(0)), testing::Contains("short-strip")) << run;
    }
}

// Unguarded, lavapipe crashes on what earlier work left in its memory, so this takes a whole example.
TEST(RunTimeFaults, OfAGeometryShaderThatNeverEmitsCrashNoDriver) {
    const SceneFolder folder;
    ASSERT_EQ(folder.gsplay({"new", "curves", "--from", "20"}).exit_code, 0);
    for (const char* emit : {"", "int none = 0; if (none > 0) EmitVertex();"}) {
        folder.write("curves/curve.geom", fmt::format(R"(#version 330 core
layout(lines_adjacency) in;
layout(line_strip, max_vertices = 65) out;
uniform int segments;
in float share[];
out vec3 paint;
void main() {{
    for (int i = 0; i <= segments; ++i) {{
        paint = vec3(share[0]);
        gl_Position = gl_in[0].gl_Position * i;
        {}
    }}
}})",
                                                      emit));
        const Finished run = folder.gsplay({"explain", "curves", "--software", "--size", "48x48"});
        EXPECT_EQ(run.exit_code, 0) << run;
        EXPECT_THAT(run.err, testing::Not(testing::HasSubstr("crashed"))) << run;
    }
}

TEST(RunTimeFaults, AreNotFoundInTheGallery) {
    const Finished finished = SceneFolder().gsplay({"check", "--strict", "--size", "96x72", "--time", "2.5"});
    EXPECT_EQ(finished.exit_code, 0) << finished;
}

TEST(RunTimeFaults, AreNotLookedForInAPiglitFile) {
    const SceneFolder folder;
    folder.write("a.shader_test",
                 "[require]\nGLSL >= 1.50\n[vertex shader passthrough]\n[fragment shader]\n#version 150\n"
                 "out vec4 color;\nuniform float zero;\nvoid main() { color = vec4(0, 1.0 / zero, 0, 1); }\n"
                 "[test]\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1\n");
    const Finished finished = folder.gsplay({"compare", "a.shader_test", "--json"});
    EXPECT_THAT(verdicts_of(finished), testing::ElementsAre("identical")) << finished;
    EXPECT_THAT(diagnostic_ids(scenes_of(finished).at(0)), testing::Not(testing::Contains("nan-output")));
}

}  // namespace
}  // namespace gsplay::test
