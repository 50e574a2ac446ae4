#include "tests/render/small_scene.hpp"

namespace gsplay::test::small {
namespace {

using Corners = std::vector<std::vector<int>>;

/// Draws `gl_in` of primitive p along row p, counted from the top, and reads the vertices' numbers back.
Corners gl_in_of(const std::string& input, const std::string& keys) {
    const Pictures drawn = draw_alike(
        "[[draw]]\nshaders = ['id.vert', 'list.geom', 'id.frag']\n" + keys,
        {{"id.vert", glsl("flat out int id; void main() { id = gl_VertexID; gl_Position = vec4(0); }")},
         {"list.geom", glsl("layout(" + input + R"() in; layout(points, max_vertices = 6) out;
            flat in int id[]; flat out int shown;
            void main() { for (int i = 0; i < gl_in.length(); ++i) {
                shown = id[i];
                gl_Position = vec4((i + 0.5) / 8.0 - 1.0, 1.0 - (gl_PrimitiveIDIn + 0.5) / 8.0, 0, 1);
                EmitVertex(); } })")},
         {"id.frag",
          glsl("flat in int shown; out vec4 color; void main() { color = vec4(shown / 255.0, 1, 0, 1); }")}});
    Corners corners;
    for (int y = 0; drawn.at(0, y)[1] != 0; ++y) {
        corners.emplace_back();
        for (int x = 0; drawn.at(x, y)[1] != 0; ++x) corners.back().push_back(drawn.at(x, y)[0]);
    }
    return corners;
}

Corners gl_in_of(const std::string& input, const std::string& topology, int count) {
    return gl_in_of(input, "topology = '" + topology + "'\ncount = " + std::to_string(count));
}

TEST(Topology, PointsAndLinesArriveInOrder) {
    EXPECT_EQ(gl_in_of("points", "points", 2), (Corners{{0}, {1}}));
    EXPECT_EQ(gl_in_of("lines", "lines", 5), (Corners{{0, 1}, {2, 3}}));
    EXPECT_EQ(gl_in_of("lines", "line_strip", 3), (Corners{{0, 1}, {1, 2}}));
    EXPECT_EQ(gl_in_of("lines", "line_loop", 3), (Corners{{0, 1}, {1, 2}, {2, 0}}));
    EXPECT_EQ(gl_in_of("lines_adjacency", "lines_adjacency", 9), (Corners{{0, 1, 2, 3}, {4, 5, 6, 7}}));
    EXPECT_EQ(gl_in_of("lines_adjacency", "line_strip_adjacency", 5), (Corners{{0, 1, 2, 3}, {1, 2, 3, 4}}));
}

TEST(Topology, TrianglesArriveInOpenGlsOrder) {
    EXPECT_EQ(gl_in_of("triangles", "triangles", 7), (Corners{{0, 1, 2}, {3, 4, 5}}));
    EXPECT_EQ(gl_in_of("triangles", "triangle_strip", 5), (Corners{{0, 1, 2}, {2, 1, 3}, {2, 3, 4}}));
    EXPECT_EQ(gl_in_of("triangles", "triangle_fan", 5), (Corners{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
}

TEST(Topology, TrianglesWithAdjacencyFollowTheSpecsTable) {
    const std::string input = "triangles_adjacency";
    EXPECT_EQ(gl_in_of(input, input, 12), (Corners{{0, 1, 2, 3, 4, 5}, {6, 7, 8, 9, 10, 11}}));
    EXPECT_EQ(gl_in_of(input, "triangle_strip_adjacency", 7), (Corners{{0, 1, 2, 5, 4, 3}}));
    EXPECT_EQ(gl_in_of(input, "triangle_strip_adjacency", 12),
              (Corners{{0, 1, 2, 6, 4, 3}, {4, 0, 2, 5, 6, 8}, {4, 2, 6, 10, 8, 7}, {8, 4, 6, 9, 10, 11}}));
}

TEST(Topology, ARestartBeginsANewStripLoopOrPrimitive) {
    const std::string indices = "\nindices = [0, 1, 2, 3, -1, 4, 5, 6]";
    EXPECT_EQ(gl_in_of("triangles", "topology = 'triangle_strip'" + indices),
              (Corners{{0, 1, 2}, {2, 1, 3}, {4, 5, 6}}));
    EXPECT_EQ(gl_in_of("triangles", "topology = 'triangles'" + indices), (Corners{{0, 1, 2}, {4, 5, 6}}));
    EXPECT_EQ(gl_in_of("lines", "topology = 'line_strip'" + indices),
              (Corners{{0, 1}, {1, 2}, {2, 3}, {4, 5}, {5, 6}}));
    EXPECT_EQ(gl_in_of("lines", "topology = 'line_loop'" + indices),
              (Corners{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 5}, {5, 6}, {6, 4}}));
}

TEST(Topology, AFlatVaryingComesFromTheLastVertexOfStripsAndFans) {
    const Files files{
        {"a.vert",
         glsl("in vec2 p; flat out int id; void main() { id = gl_VertexID; gl_Position = vec4(p, 0, 1); }")},
        {"a.frag", glsl("flat in int id; out vec4 color; void main() { color = vec4(id / 5.0, 0, 0, 1); }")}};
    const std::string draw = "[[draw]]\nshaders = ['a.vert', 'a.frag']\n";
    const Pictures strip = draw_alike(
        draw + "topology = 'triangle_strip'\nattributes.p = [[-1, -1], [1, -1], [-1, 1], [1, 1]]", files);
    EXPECT_EQ(strip.at(1, 14)[0], 102);
    EXPECT_EQ(strip.at(14, 1)[0], 153);
    const Pictures fan = draw_alike(
        draw + "topology = 'triangle_fan'\nattributes.p = [[-1, -1], [1, -1], [1, 1], [-1, 1]]", files);
    EXPECT_EQ(fan.at(14, 14)[0], 102);
    EXPECT_EQ(fan.at(1, 1)[0], 153);
}

}  // namespace
}  // namespace gsplay::test::small
