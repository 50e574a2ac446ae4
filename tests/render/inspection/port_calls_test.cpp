#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/render/inspection/scenes.hpp"
#include "tools/inspect/emitted.hpp"
#include "tools/inspect/explanation.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

constexpr const char* two_points = "attributes.position = [[-0.5, 0.5, 0], [0.5, 0.25, 0]]\n";

/// The original makes a square of 16 by 16 pixels of each point. The port declares `head`, and makes corner
/// `corner` of the square around `centre`. Its table starts at line 7 of the scene.
struct Squares {
    std::string table;
    std::string head;
    std::string centre;
    std::string corner = "int[](0, 1, 2, 1, 3, 2)[gl_VertexIndex % 6]";
    std::string data = two_points;

    [[nodiscard]] Files files() const {
        return {{"scene.toml",
                 "size = [64, 64]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\n"
                 "vk_shaders = ['p.vert', 'p.frag']\n" +
                     data + "[draw.vulkan]\n" + table},
                {"a.vert", passing_vertex_shader},
                {"a.geom",
                 "#version 330 core\nlayout(points) in; layout(triangle_strip, max_vertices = 4) out;\n"
                 "void main() { for (int i = 0; i < 4; ++i) {\n"
                 "gl_Position = vec4(gl_in[0].gl_Position.xy + vec2(i & 1, i >> 1) * 0.5 - 0.25, 0, 1);\n"
                 "EmitVertex(); } }\n"},
                {"a.frag", green_fragment_shader},
                {"p.vert", "#version 450\n" + head +
                               "\nvoid main() { int n = gl_VertexIndex / 6;\nvec2 at = " + centre +
                               ";\nint corner = " + corner +
                               ";\nat += vec2(corner & 1, corner >> 1) * 0.5 - 0.25;\n"
                               "gl_Position = vec4(at.x, -at.y, 0.5, 1); }\n"},
                {"p.frag",
                 "#version 450\nlayout(location = 0) out vec4 pixel;\nvoid main() { pixel = vec4(0, 1, 0, "
                 "1); }\n"}};
    }
};

const Squares instanced{"topology = 'triangle_strip'\ncount = 4\nper_instance = ['position']\n",
                        "layout(location = 0) in vec2 p;", "p", "gl_VertexIndex"};

Squares pulling(const std::string& array, const std::string& centre, const std::string& from = "'position'") {
    return {"topology = 'triangles'\ncount = 12\nstorage.Points = " + from + "\n",
            "struct Xyz { float x, y, z; }; struct Two { vec3 a; vec3 b; };\n"
            "layout(std430, binding = 0) buffer Points { " +
                array + "; };",
            centre};
}

Files edited(Files files, const std::string& file, std::string_view from, std::string_view to) {
    files[file] = replaced(files[file], from, to);
    return files;
}

void expect_squares(const Files& files, int squares = 2) {
    const Pictures pictures = draw(files);
    EXPECT_EQ(pictures.count({0, 255, 0}), squares * 256);
    EXPECT_EQ(pictures.differing(), 0);
}

void expect_error(const Files& files, const std::string& id, const std::string& file, int line) {
    const Diagnostics found = diagnose(files);
    ASSERT_TRUE(found.failed()) << id;
    EXPECT_EQ(found.all().back().id, id) << to_text(found);
    EXPECT_EQ(found.all().back().where.file.filename(), file) << id;
    EXPECT_EQ(found.all().back().where.line, line) << id;
}

inspection::Divergence divergence_of(const Files& files) {
    return inspection::explain({session(), plan_of(files)}).divergence.value();
}

TEST(APortsOwnCall, DrawsTheSamplePorts) {
    for (const auto& folder : std::filesystem::directory_iterator(source_folder() / "tests/faults/ports")) {
        const Pictures pictures = draw_file(folder.path() / "scene.toml");
        EXPECT_GE(pictures.count({0, 255, 0}), 512) << folder;
        EXPECT_EQ(pictures.differing(), 0) << folder;
    }
}

TEST(APortsOwnCall, MakesAnInstanceOfEachVertexFromTheFirstOn) {
    expect_squares(instanced.files());
    expect_squares(edited(instanced.files(), "scene.toml", "[draw.vulkan]", "first = 1\n[draw.vulkan]"), 1);
}

TEST(APortsOwnCall, FillsABlockAtTheOffsetsThatItDeclares) {
    expect_squares(pulling("vec2 v[]", "v[n]").files());
    expect_squares(pulling("vec3 v[]", "v[n].xy * (v.length() - 1)").files());
    expect_squares(pulling("vec4 v[8]", "v[n].xy * v[n].w").files());
    expect_squares(pulling("float v[]", "vec2(v[3 * n], v[3 * n + 1])").files());
    expect_squares(pulling("uint v[]", "uintBitsToFloat(uvec2(v[3 * n], v[3 * n + 1]))").files());
    expect_squares(pulling("Xyz v[]", "vec2(v[n].x, v[n].y)").files());
    expect_squares(pulling("Two v[]", "vec2(v[n].a.x, v[n].b.y)", "['position', 'position']").files());
}

TEST(APortsOwnCall, PullsIndicesAndAMeshsStreams) {
    Squares port = pulling("vec3 v[]", "v[order[n]].xy");
    port.head += "layout(set = 1, binding = 2) readonly buffer Order { uint order[]; };";
    port.table += "storage.Order = '@indices'\n";
    port.data = "attributes.position = [[-0.5, 0.5], [0, 0], [0.5, 0.25]]\nindices = [2, 0]\n";
    expect_squares(port.files());

    port.data = "mesh = 'three.obj'\n";
    port.table = replaced(port.table, "12", "18");
    Files files = port.files();
    files["three.obj"] = "v -0.5 0.5 0\nv 0.5 0.25 0\nv 0 -0.5 0\nf 1 2 3\n";
    expect_squares(files, 3);
}

TEST(APortsOwnCall, ReadsCapturedVertices) {
    for (Squares port : {pulling("vec3 v[]", "v[n].xy"), instanced}) {
        port.data = "from = 'moved'\n";
        if (port.table == instanced.table) port.table += "instances = 2\n";
        Files files = edited(
            port.files(), "scene.toml", "[[draw]]",
            std::string("[buffers.moved]\ncapacity = 4\n[[draw]]\nshaders = 'c.vert'\ncapture = 'moved'\n") +
                two_points + "[[draw]]");
        files["c.vert"] =
            "#version 330 core\nin vec3 position; out float age; out vec3 outPosition;\n"
            "void main() { age = 7.0; outPosition = -position; }\n";
        expect_squares(files);
    }
}

TEST(APortsOwnCall, SetsConstantsOfEveryTypeByNameOrId) {
    Squares port = instanced;
    port.head +=
        "layout(constant_id = 0) const bool on = false; layout(constant_id = 1) const int n2 = 1;\n"
        "layout(constant_id = 7) const float scale = 0;";
    port.centre = "on ? p * scale * -n2 : vec2(9)";
    port.table += "constants = { on = true, n2 = -2, 7 = 0.5 }\n";
    expect_squares(port.files());
}

TEST(APortsOwnCall, HasItsMistakesNamedWithFileAndLine) {
    const Files pulled = pulling("vec2 v[]", "v[n]").files();
    const auto with = [](const Files& files, const char* from, const char* to) {
        return edited(files, "scene.toml", from, to);
    };
    expect_error(with(pulled, ".Points", ".Pints"), "unknown-block", "scene.toml", 9);
    expect_error(with(pulled, "= 'position'", "= 'positon'"), "unknown-name", "scene.toml", 9);
    expect_error(with(pulled, "= 'position'", "= '@indices'"), "no-indices", "scene.toml", 9);
    expect_error(with(pulled, "storage.Points = 'position'", ""), "unfed-storage", "p.vert", 3);
    expect_error(with(pulled, "12", "13"), "index-out-of-range", "scene.toml", 8);
    expect_error(with(pulled, "count", "constants.level = 1\ncount"), "unknown-constant", "scene.toml", 8);
    expect_error(with(pulled, "count", "views = 2\ncount"), "too-few-layers", "scene.toml", 8);
    expect_error(with(pulled, "[draw.vulkan]", "[vulkan]"), "unknown-key", "scene.toml", 7);
    expect_error(with(pulled, "vk_shaders", "#"), "missing-key", "scene.toml", 7);
    expect_error(edited(pulled, "p.vert", "at +=", "v[n] = at; at +="), "writes-storage", "p.vert", 7);
    expect_error(with(instanced.files(), "['position']", "['place']"), "unknown-input", "scene.toml", 9);
    expect_error(with(instanced.files(), "count", "instances = 3\ncount"), "index-out-of-range", "scene.toml",
                 8);
    expect_error(with(instanced.files(), "per_instance", "#"), "index-out-of-range", "scene.toml", 8);
}

TEST(APortsOwnCall, IsListedAsItsOwnTopologyAssemblesIt) {
    const auto draws = inspection::capture_emitted(session(), Api::vk, plan_of(instanced.files()), {});
    ASSERT_EQ(draws.at(0).outputs.size(), 4U);
    EXPECT_EQ(draws[0].outputs.kind, Primitive::triangles);
    EXPECT_EQ(draws[0].outputs.position(6), glm::vec4(0.25, 0, 0.5, 1));
}

TEST(APortsOwnCall, IsPairedWithWhatTheOriginalEmits) {
    const auto moved = divergence_of(pulling("vec2 v[]", "v[n] + n * 0.125").files());
    EXPECT_EQ(moved.phase, inspection::Phase::geometry_output);
    EXPECT_THAT(moved.detail, HasSubstr("input primitive 1, triangle 0, vertex 0: gl_Position"));

    const auto cut_short =
        divergence_of(edited(pulling("vec2 v[]", "v[n]").files(), "scene.toml", "12", "9"));
    EXPECT_THAT(cut_short.detail, HasSubstr("input primitive 1, triangle 1 is missing from the port"));
}

TEST(APortsOwnCall, IsNotBlamedForPaddingWindingOrAnotherDiagonal) {
    const auto in_red = [](const std::string& count, const std::string& corner) {
        Squares port = instanced;
        port.table = "topology = 'triangles'\nper_instance = 'position'\ncount = " + count;
        port.corner = corner + "[gl_VertexIndex]";
        return divergence_of(edited(port.files(), "p.frag", "0, 1, 0", "1, 0, 0"));
    };
    EXPECT_THAT(in_red("12", "int[](0, 1, 2, 1, 2, 3, 3, 3, 3, 3, 3, 3)").detail,
                HasSubstr("the vertices agree, and the same pixels"));
    EXPECT_EQ(in_red("6", "int[](0, 1, 3, 0, 3, 2)").phase, inspection::Phase::shading);
}

/// Each of two layers of three gets the squares, moved by its number.
Files in_two_views() {
    Squares port = instanced;
    port.head = "#extension GL_EXT_multiview : require\n" + port.head;
    port.centre = "p + gl_ViewIndex * 0.125";
    port.table += "views = 2\n[targets.eyes]\nkind = 'array'\nlayers = 3\nclear = [0, 0, 1]\n";
    port.data += "target = 'eyes'\n";
    Files files = port.files();
    files["a.geom"] =
        "#version 330 core\nlayout(points) in; layout(triangle_strip, max_vertices = 8) out;\n"
        "void main() { for (int layer = 0; layer < 2; ++layer) { for (int i = 0; i < 4; ++i) {\n"
        "gl_Position = vec4(gl_in[0].gl_Position.xy + layer * 0.125 + vec2(i & 1, i >> 1) * 0.5 - 0.25, 0, "
        "1);\n"
        "gl_Layer = layer; EmitVertex(); } EndPrimitive(); } }\n";
    return files;
}

TEST(APortsOwnCall, DrawsEachViewIntoALayer) {
    const inspection::Explanation same = inspection::explain({session(), plan_of(in_two_views())});
    EXPECT_FALSE(same.divergence.has_value());
    EXPECT_EQ(to_text(same.validation), "");
    EXPECT_THAT(divergence_of(edited(in_two_views(), "p.vert", "* 0.125", "* 0.25")).detail,
                HasSubstr("input primitive 0, triangle 2, vertex 0: gl_Position"));
}

TEST(APortsOwnCall, MayChooseLayersInItsVertexShader) {
    Files files = edited(in_two_views(), "scene.toml", "per_instance = ['position']\nviews = 2",
                         "instances = 4\nstorage.Points = 'position'");
    files = edited(files, "p.vert", "GL_EXT_multiview", "GL_ARB_shader_viewport_layer_array");
    files = edited(files, "p.vert", "layout(location = 0) in vec2 p;",
                   "layout(binding = 0) buffer Points { vec2 v[]; };");
    files = edited(files, "p.vert", "p + gl_ViewIndex * 0.125",
                   "v[gl_InstanceIndex % 2] + gl_InstanceIndex / 2 * 0.125; gl_Layer = gl_InstanceIndex / 2");
    EXPECT_FALSE(inspection::explain({session(), plan_of(files)}).divergence.has_value());
    EXPECT_THAT(divergence_of(edited(files, "p.vert", "* 0.125", "* 0.25")).detail,
                HasSubstr("input primitive 0, triangle 2, vertex 0: gl_Position"));
}

}  // namespace
}  // namespace gsplay::test
