#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/programs.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Each as "id:line".
std::vector<std::string> findings_of(const ProgramSource& source) {
    std::vector<std::string> list;
    for (const ProgramInterface::Finding& finding : inspected(source).findings)
        list.push_back(fmt::format("{}:{}", finding.diagnostic.id, finding.diagnostic.where.line));
    return list;
}

/// The body starts on line 3.
std::vector<std::string> fragment_findings(const std::string& body) {
    return findings_of(program("", "",
                               "uniform float x; out float y; void set(out float v) { v = x; } "
                               "void reset(inout float v) { v = x; } void main() {\n" +
                                   body + "}"));
}

std::vector<std::string> geometry_findings(const std::string& body) {
    return findings_of(
        program("",
                "layout(points) in; layout(line_strip, max_vertices = 4) out; out vec2 v; uniform int n;"
                "void emit() { gl_Position = vec4(0); EmitVertex(); } void main() {\n" +
                    body + "}",
                ""));
}

TEST(GlslInterface, ListsUniformsAsOpenGLFlattensThem) {
    const ProgramInterface interface =
        inspected(program("", "",
                          "struct Lamp { vec3 hue; bool on[2]; };\n"
                          "uniform Lamp lamps[2];\n"
                          "uniform mat2x3 unread;\n"
                          "uniform Fog { bvec2 thick; } fog[2];\n"
                          "uniform Plain { float depth; };\n"
                          "out vec3 color; void main() { color = lamps[1].hue * depth; }"));
    const std::vector<Uniform>& uniforms = interface.uniforms;
    ASSERT_THAT(names_of(uniforms), ElementsAre("lamps[0].hue", "lamps[0].on", "lamps[1].hue", "lamps[1].on",
                                                "unread", "Fog[0].thick", "Fog[1].thick", "depth"));
    EXPECT_EQ(name_of(uniforms[1].type), "bool[2]");
    EXPECT_EQ(name_of(uniforms[4].type), "mat2x3");
    EXPECT_EQ(name_of(uniforms[6].type), "bvec2");
    EXPECT_FALSE(uniforms[0].read);
    EXPECT_TRUE(uniforms[2].read);
    EXPECT_EQ(uniforms[4].where.line, 4);
    EXPECT_EQ(uniforms[6].block, "Fog[1]");
    EXPECT_EQ(uniforms[6].instance, "fog");
    EXPECT_EQ(uniforms[7].block, "Plain");
    EXPECT_EQ(uniforms[7].binding, std::nullopt);
}

TEST(GlslInterface, TakesAnInitialiserFromEitherStage) {
    const ProgramInterface interface = inspected(
        program("uniform ivec2 step2; void main() { gl_Position = vec4(step2, 0, 1); }", "",
                "uniform ivec2 step2 = ivec2(-1, 2); uniform mat2 turn = mat2(1, 2, 3, 4); void main() {}"));
    ASSERT_EQ(interface.uniforms.size(), 2U);
    EXPECT_THAT(interface.uniforms[0].initialiser, ElementsAre(-1, 2));
    EXPECT_TRUE(interface.uniforms[0].read);
    EXPECT_THAT(interface.uniforms[1].initialiser, ElementsAre(1, 2, 3, 4));
}

TEST(GlslInterface, ListsEachSamplerWithItsKindAndBinding) {
    const ProgramInterface interface =
        inspected(program("", "",
                          "#version 420\nstruct Skin { usampler2DArray map; }; uniform Skin skin;\n"
                          "layout(binding = 3) uniform sampler2DRectShadow maps[2];\n"
                          "out float y; void main() { y = texture(maps[1], vec3(0)); }"));
    const std::vector<Sampler>& samplers = interface.samplers;
    ASSERT_THAT(names_of(samplers), ElementsAre("skin.map", "maps[0]", "maps[1]"));
    EXPECT_EQ(samplers[0].kind, TextureKind::d2_array);
    EXPECT_EQ(samplers[0].scalar, Scalar::unsigned_integer);
    EXPECT_EQ(samplers[0].binding, std::nullopt);
    EXPECT_FALSE(samplers[1].read);
    EXPECT_TRUE(samplers[2].read && samplers[2].shadow);
    EXPECT_EQ(samplers[2].kind, TextureKind::rectangle);
    EXPECT_EQ(samplers[2].binding, 4);
}

TEST(GlslInterface, DescribesALoneGeometryShader) {
    const ProgramInterface interface = inspected(
        program("",
                "layout(lines_adjacency) in;\n"
                "layout(triangle_strip, max_vertices = 7) out;\n"
                "in float unread[]; in Data { flat ivec2 id; vec3 hues[2]; } data[];\n"
                "out vec3 hue;\n"
                "void main() { hue = data[0].hues[1]; gl_PointSize = 2.0; gl_ClipDistance[2] = 1.0; }",
                ""));
    const StageInterface& stage = interface.stages.at(0);
    ASSERT_THAT(names_of(stage.inputs), ElementsAre("unread", "Data.id", "Data.hues"));
    EXPECT_FALSE(stage.inputs[0].used);
    EXPECT_TRUE(stage.inputs[1].flat);
    EXPECT_EQ(name_of(stage.inputs[2].type), "vec3[2]");
    EXPECT_EQ(stage.outputs.at(0).where.line, 5);
    const GeometryLayout layout = interface.geometry.value_or(GeometryLayout{});
    EXPECT_EQ(layout.input, Primitive::lines_adjacency);
    EXPECT_EQ(layout.output, Primitive::triangles);
    EXPECT_EQ(layout.max_vertices, 7);
    EXPECT_EQ(layout.output_where.line, 3);
    EXPECT_TRUE(interface.writes_point_size);
    EXPECT_EQ(interface.clip_distances, 3);
}

TEST(GlslLink, RefusesStagesThatDisagreeAtTheDeclaration) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"out vec3 a; void main() { a = vec3(1); }", "in vec2 a;"},
        {"out B { vec2 b; }; void main() {}", "in C { vec2 a; };"},
        {"uniform vec3 a; void main() {}", "uniform vec2 a;"},
        {"uniform vec2 a = vec2(1); void main() {}", "uniform vec2 a = vec2(2);"},
        {"uniform B { float b; vec2 a; }; void main() {}", "uniform B { vec2 a; };"},
    };
    for (const auto& [vertex, declaration] : cases) {
        const Diagnostic error =
            first_error(program(vertex, "", "out vec2 y;\n" + declaration + "\nvoid main() { y = a; }"));
        EXPECT_EQ(error.id, "shader-link") << declaration;
        EXPECT_EQ(error.where, (Location{"a.frag", 3, declaration}));
    }
}

TEST(GlslFindings, NameASineHashButNotAWave) {
    EXPECT_THAT(fragment_findings("y = fract(sin(x * 12.9) * 43758.5);"), ElementsAre("sin-hash:3"));
    EXPECT_THAT(fragment_findings("float big = 43758.5, s = sin(x);\ny = fract(big * s + x);"),
                ElementsAre("sin-hash:4"));
    EXPECT_THAT(fragment_findings("y = fract(sin(x * 5000.0) * 3.0);"), IsEmpty());
}

TEST(GlslFindings, NameAnOutputThatIsNeededAndNeverWritten) {
    const std::string fragment = "in float a; out float y; void main() { y = a; }";
    EXPECT_THAT(findings_of(program("out float spare;\nout float a; void main() { gl_Position = vec4(0); }",
                                    "", fragment)),
                ElementsAre("output-never-written:3"));
    EXPECT_THAT(findings_of(program("void main() { gl_Position = vec4(0); }", "", fragment)),
                ElementsAre("output-never-written:2"));
    EXPECT_THAT(findings_of(program("out float a; void main() { a = 1.0; }", "", fragment)),
                ElementsAre("output-never-written:2"));
    EXPECT_THAT(fragment_findings(""), ElementsAre("output-never-written:2"));
}

TEST(GlslFindings, NameAnOutputThatIsKeptAcrossEmitVertex) {
    EXPECT_THAT(geometry_findings("v = vec2(1); emit();\ngl_Position = vec4(1);\nEmitVertex();"),
                ElementsAre("kept-outputs:5"));
    EXPECT_THAT(geometry_findings("v = vec2(1); for (int i = 0; i < 2; ++i) emit();"),
                ElementsAre("kept-outputs:2"));
    EXPECT_THAT(geometry_findings("v = vec2(1); emit(); v.x = 2.0; emit();"), ElementsAre("kept-outputs:2"));
    EXPECT_THAT(geometry_findings("for (int i = 0; i < 2; ++i) { if (i == 0) v = vec2(1); emit(); }"),
                ElementsAre("kept-outputs:2"));
}

TEST(GlslFindings, LeaveOutputsAloneThatAreWrittenForEachVertex) {
    for (const char* body : {
             "for (int i = 0; i < n; ++i) { v = vec2(i); emit(); }",
             "v.x = 1.0; v.y = 1.0; emit(); v.y = 2.0; v.x = 2.0; emit();",
             "for (int i = 0; i < 2; ++i) { for (int k = 0; k < 2; ++k) v[k] = 1.0; emit(); }",
             "for (int i = 0; i < 2; ++i) { if (i == 0) v = vec2(0); else if (i == 1) v = vec2(1); emit(); }",
             "v = vec2(1); if (n > 0) emit(); else emit();",
         })
        EXPECT_THAT(geometry_findings(body), IsEmpty()) << body;
}

TEST(GlslFindings, NameEmittedPointsWithNoSize) {
    const auto emitting = [](const std::string& size) {
        return findings_of(program("",
                                   "layout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() { "
                                   "gl_Position = vec4(0); " +
                                       size + " EmitVertex(); }",
                                   "out float y; void main() { y = 1.0; }"));
    };
    EXPECT_THAT(emitting(""), ElementsAre("point-size:3"));
    EXPECT_THAT(emitting("gl_PointSize = 1.0;"), IsEmpty());
}

}  // namespace
}  // namespace gsplay::test
