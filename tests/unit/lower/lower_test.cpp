#include "glsl/lower/lower.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/programs.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A geometry shader on points, with `emit(n)` for n vertices, and an integer `u` that is not known.
glsl::Compiled emitting(const std::string& body, int max_vertices = 16,
                        const char* output = "triangle_strip") {
    return compiled(program("void main() { gl_Position = vec4(0, 0, 0, 1); }",
                            fmt::format(R"(layout(points) in; layout({}, max_vertices = {}) out;
        uniform int u; int global;
        void emit(int n) {{ for (int i = 0; i < n; ++i) {{ gl_Position = vec4(i); EmitVertex(); }} }}
        void set(out int n) {{ n = u; }}
        void set_global() {{ global = u; }}
        void main() {{ {} }})",
                                        output, max_vertices, body),
                            "out vec4 color; void main() { color = vec4(1); }"));
}

glsl::Strips strips(const std::string& body, int max_vertices = 16, const char* output = "triangle_strip") {
    return glsl::strips_of(
        {emitting(body, max_vertices, output).modules.at(1).spirv, spv::ExecutionModelGeometry});
}

TEST(Strips, AreCountedThroughLoopsAndCalls) {
    const glsl::Strips found = strips("for (int n = 3; n < 6; ++n) { emit(n); EndPrimitive(); }");
    EXPECT_THAT(found.lengths, ElementsAre(3, 4, 5));
    EXPECT_EQ(found.vertices, 12U);
    EXPECT_EQ(found.primitives(), 6U);
    EXPECT_TRUE(found.always_all);
}

TEST(Strips, KeepTheirShapeWhereOnlyWholeOnesAreLeftOut) {
    const glsl::Strips early = strips("if (u == 0) return; emit(5); EndPrimitive(); if (u == 1) emit(4);");
    EXPECT_THAT(early.lengths, ElementsAre(5, 4));
    EXPECT_FALSE(early.always_all);
    EXPECT_THAT(strips("for (int i = 0; i < u; ++i) { emit(3); EndPrimitive(); }", 11).lengths,
                ElementsAre(3, 3, 3, 2));
    EXPECT_THAT(strips("emit(u);", 3, "points").lengths, ElementsAre(1, 1, 1));
}

TEST(Strips, HaveNoShapeWhereALengthDependsOnData) {
    for (const char* body :
         {"emit(u);", "emit(3); if (u == 0) emit(1);", "int n = 4; set(n); emit(n);",
          "global = 4; set_global(); emit(global);", "int n[1] = int[](4); n[0] = u; emit(n[0]);",
          "emit(3); if (u == 0) EndPrimitive(); emit(3);",
          "switch (u) { case 0: emit(1); case 1: emit(3); }"})
        EXPECT_THAT(strips(body).lengths, IsEmpty()) << body;
}

TEST(Strips, AreBoundedByTheCodeAndNotOnlyByMaxVertices) {
    const glsl::Strips found = strips("emit(3); if (u == 0) emit(1);", 256);
    EXPECT_EQ(found.vertices, 4U);
    EXPECT_EQ(found.primitives(), 2U);
}

TEST(VertexRoute, SharesVerticesAndKeepsTheProvokingOneInItsPlace) {
    const glsl::Compiled house = emitting("emit(5);");
    const glsl::Lowered last = glsl::lower(house, {.via = Via::vertex});
    EXPECT_EQ(last.vertices_per_run, 5U);
    EXPECT_THAT(last.pattern, ElementsAre(0, 1, 2, 2, 1, 3, 2, 3, 4));
    EXPECT_THAT(glsl::lower(house, {.via = Via::vertex, .first_vertex_provokes = true}).pattern,
                ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4));
}

TEST(Routes, AskForNoGeometryStage) {
    const glsl::Compiled layered = compiled(program(
        "in vec2 at; out mat2 m; void main() { m = mat2(at, at); gl_Position = vec4(at, gl_VertexID, 1); }",
        R"(layout(lines) in; layout(points, max_vertices = 2) out; in mat2 m[]; out Block { vec3 a[2]; flat int b; } o;
        void main() { gl_Position = gl_in[1].gl_Position; gl_Layer = 1; gl_PrimitiveID = gl_PrimitiveIDIn;
                      gl_PointSize = 2.0; o.a[1] = vec3(m[0][1], 1); o.b = 2; EmitVertex(); })",
        "in Block { vec3 a[2]; flat int b; } o; out vec4 c; void main() { c = vec4(o.a[1], gl_PrimitiveID + "
        "o.b); }"));
    for (const Via via : {Via::vertex, Via::compute, Via::mesh}) {
        const glsl::Lowered lowered = glsl::lower(
            layered,
            {.via = via,
             .input = Primitive::lines,
             .attributes = {{.components = 2, .stride = 2}},
             .layering = via == Via::mesh ? glsl::Layering::written : glsl::Layering::one_at_a_time});
        EXPECT_THAT(lowered.program.capabilities,
                    testing::Each(testing::AnyOf(spv::CapabilityShader, spv::CapabilityMeshShadingEXT)));
        EXPECT_EQ(lowered.program.modules.size(), via == Via::compute ? 4U : 2U);
        EXPECT_EQ(lowered.one_layer_at_a_time, via != Via::mesh);
    }
}

TEST(MeshRoute, NamesTheLimitThatAShaderIsPast) {
    const glsl::Compiled many = emitting("emit(u);", 100);
    EXPECT_EQ(glsl::lower(many, {.via = Via::mesh}).runs_per_mesh, 2U);
    EXPECT_THAT([&] { glsl::lower(many, {.via = Via::mesh, .mesh_limits = {.vertices = 64}}); },
                testing::ThrowsMessage<Refusal>(testing::HasSubstr("maxMeshOutputVertices is 64")));
}

}  // namespace
}  // namespace gsplay::test
