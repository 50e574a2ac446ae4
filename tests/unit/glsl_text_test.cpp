#include <fmt/core.h>
#include <gmock/gmock.h>

#include "glsl/text/preprocessor.hpp"
#include "tests/support/programs.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

std::string preprocessed(std::string_view text, const glsl::DriverMacros& macros = {}) {
    std::string joined;
    for (const auto& token : glsl::preprocess(text, macros).tokens) joined += token.text + " ";
    return joined;
}

std::string repeated_text(std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

Diagnostic fragment_error(const std::string& text) {
    return first_error(program("", "", text));
}

TEST(GlslPreprocessor, ExpandsArgumentsAndPastesTokens) {
    EXPECT_EQ(preprocessed(
                  "#define N 4\n#define GLUE(a, b) a##b\n#define VEC(n) GLUE(vec, n)\nVEC(N) GLUE(vec, N)"),
              "vec4 vecN ");
    EXPECT_EQ(preprocessed("#define F(a, b) a##b+1\nF(,x) F(y,) F(,)"), "x + 1 y + 1 + 1 ");
    EXPECT_EQ(preprocessed("#define F(x) [x]\n#define G F\nG((1, 2)) F"), "[ ( 1 , 2 ) ] F ");
}

TEST(GlslPreprocessor, DoesNotExpandAMacroWithinItself) {
    EXPECT_EQ(preprocessed("#define A B + A\n#define B A\n#define F(x) x\nF(A)"), "A + A ");
}

TEST(GlslPreprocessor, TakesOneBranchOfEachCondition) {
    EXPECT_EQ(preprocessed("#if 1 + 2 * 3 == 9\na\n#elif (8 >> 1) == 4 && !defined(X)\nb\n#else\nc\n#endif"),
              "b ");
    EXPECT_EQ(
        preprocessed("#if 0\n#if 1 / 0\na\n#else\nb\n#endif\n#endif\n#if 0 && 1 / 0 || -1 < 0\nc\n#endif"),
        "c ");
}

TEST(GlslPreprocessor, JoinsContinuedLinesAndKeepsCountingThem) {
    EXPECT_EQ(preprocessed("#define A 1 \\\r\n + 2 /* a\n b */ + 3\r\nA __LINE__ // c \\\n d\n__LINE__"),
              "1 + 2 + 3 4 6 ");
}

TEST(GlslPreprocessor, LineMeansTheNextLineOnlyFromVersion330) {
    EXPECT_EQ(preprocessed("#version 330\n#line 20 3\n__LINE__ __FILE__ __VERSION__"), "20 3 330 ");
    EXPECT_EQ(preprocessed("#version 150\n#line 20\n__LINE__"), "21 ");
}

TEST(GlslPreprocessor, DefinesTheDriversMacrosAndNoneOfVulkans) {
    const char* text = "#version 330\nGL_ARB_gpu_shader5 GL_ARB_shader_ballot VULKAN GL_core_profile";
    EXPECT_EQ(preprocessed(text, {{"GL_ARB_gpu_shader5", 1}}), "1 GL_ARB_shader_ballot VULKAN 1 ");
}

TEST(GlslErrors, PointIntoTheFileThatALineCameFrom) {
    ProgramSource source = program("", "", "out vec4 color;\n#line 90\nvoid main() { color = missing; }\n");
    source.shaders[0].spans = {{4, "lib/light.glsl", 7}};
    const Diagnostic error = first_error(source);
    EXPECT_EQ(error.id, "shader-syntax");
    EXPECT_EQ(error.where, (Location{"lib/light.glsl", 7, "void main() { color = missing; }"}));
    EXPECT_EQ(error.reporter, "Vulkan");
    EXPECT_THAT(error.cause, HasSubstr("missing"));
}

TEST(GlslErrors, NameTheRightOneOfAStagesFiles) {
    ProgramSource source = program("", "", "void main() {}");
    source.shaders.push_back({Stage::fragment, "b.frag", "#version 330\n\nfloat f() { return 1.0 }"});
    EXPECT_EQ(first_error(source).where.file, "b.frag");
    EXPECT_EQ(first_error(source).where.line, 3);
}

TEST(GlslErrors, OfThePreprocessorHaveTheirLine) {
    for (const char* text : {"#if 1", "#endif", "#error no", "#if 1 +\n#endif", "#warn", "/* open", "#define",
                             "#define F(a) a\n#undef", "float \xc2\xa0x;"}) {
        const Diagnostic error = fragment_error(std::string("\n") + text);
        EXPECT_EQ(error.id, "shader-syntax") << text;
        EXPECT_EQ(error.where.file, "a.frag") << text;
        EXPECT_EQ(error.where.line, std::string_view(text).ends_with("undef") ? 4 : 3) << text;
    }
}

TEST(GlslErrors, AMissingMainOrFunctionFailsToLink) {
    EXPECT_EQ(fragment_error("float f() { return 1.0; }").id, "shader-link");
    EXPECT_THAT(fragment_error("void shade(); void main() { shade(); }").cause, HasSubstr("shade"));
}

TEST(GlslErrors, NameWhatIsNotSupported) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"#version 300 es\nvoid main() {}", "GLSL ES"},
        {"void main() { gl_FragColor = gl_TexCoord[0]; }", "gl_TexCoord"},
        {"#version 330 compatibility\nvoid main() { gl_FragColor = gl_ModelViewMatrix[0]; }",
         "compatibility"},
        {"#version 330\ninout vec4 color; void main() {}", "framebuffer fetch"},
        {"#version 400\nsubroutine float F(); void main() {}", "subroutines"},
        {"#version 430\nbuffer B { float x[]; }; void main() {}", "storage buffers"},
        {"#version 430\nlayout(r32f) uniform image2D canvas; void main() {}", "images"},
        {"#version 430\nlayout(binding = 0) uniform atomic_uint n; void main() {}", "atomic counters"},
    };
    for (const auto& [text, named] : cases) {
        const Diagnostic error = fragment_error(text);
        EXPECT_EQ(error.id, "shader-unsupported") << text;
        EXPECT_THAT(error.cause, HasSubstr(named));
        EXPECT_GT(error.where.line, 0) << text;
    }
}

TEST(GlslDialect, WarnsOfAChangeToAParameterWithASampler) {
    const ProgramSource source = program(
        "", "",
        "struct S { sampler2D t; float f[2]; }; uniform S s[2]; out vec4 c; float read(S p) { return p.f[1]; "
        "}\n"
        "float change(S p[2]) { p[1].f[1] += 1.0; return read(p[1]); } void main() { c = vec4(change(s)); }");
    const Diagnostic warning = inspected(source).findings.at(0).diagnostic;
    EXPECT_EQ(warning.id, "changed-parameter");
    EXPECT_EQ(warning.where.line, 3);
    EXPECT_EQ(first_error(source).id, "accepted");
}

TEST(GlslDialect, LeavesWrongConstantsToBeRefused) {
    for (const std::string value :
         {"v", "1.0 % 2.0", "vec2(1, 2, 3).x", "vec2(1).z", "sin(1.0, 2.0)", "mix(1.0, 2.0)", "vec2(1)[2]",
          "true + 1", "(vec2(1) + vec3(1)).x", "arc_(1.0, 1.0, 1.0)", "(1.0", "1.0 +"})
        EXPECT_EQ(fragment_error("float v; uniform float f = " + value + "; void main() {}").id,
                  "shader-syntax")
            << value;
}

TEST(GlslDialect, AUniformWithNoSizeIsAsLongAsAnyStageNeeds) {
    const auto blocks = compiled(program("uniform float a[]; void main() { gl_Position = vec4(a[0]); }", "",
                                         "uniform float a[]; out vec4 c; void main() { c = vec4(a[2]); }"),
                                 {})
                            .blocks;
    EXPECT_EQ(blocks.at(0).members.at(0).type.array_size, 3);
}

TEST(GlslErrors, APortsEvaluationShaderNeedsAControlShader) {
    const ProgramSource source{
        .shaders = {{Stage::vertex, "a.vert", "#version 450\nvoid main() {}"},
                    {Stage::tess_evaluation, "a.tese", "#version 450\nlayout(quads) in; void main() {}"}},
        .ported = true};
    EXPECT_EQ(first_error(source).id, "shader-link");
    EXPECT_EQ(first_error(source).where.file, "a.tese");
}

TEST(GlslLimits, RefuseMacrosThatMultiply) {
    std::string doubling = "#define M0\n";
    for (int i = 1; i < 60; ++i) doubling += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
    EXPECT_EQ(fragment_error(doubling + "M59").id, "past-limit");
    EXPECT_EQ(first_error(port("", "", doubling + "M59")).id, "past-limit");
    const std::string pasting = "#define P(a) a##a\n#define Q(a) P(a)\n";
    EXPECT_EQ(fragment_error(pasting + repeated_text("Q(", 60) + "x" + repeated_text(")", 60)).id,
              "past-limit");
}

TEST(GlslLimits, RefuseNestingThatWouldOverflowAStack) {
    const auto value = [](const std::string& expression) {
        return fragment_error("uniform float x; out float y; void main() { y = " + expression + "; }").id;
    };
    EXPECT_EQ(value(repeated_text("(", 250) + "x" + repeated_text(")", 250)), "accepted");
    EXPECT_EQ(value(repeated_text("(", 5000) + "x" + repeated_text(")", 5000)), "past-limit");
    EXPECT_EQ(value(repeated_text("x + ", 4000) + "x"), "accepted");
    EXPECT_EQ(value(repeated_text("x + ", 5000) + "x"), "past-limit");
    EXPECT_EQ(value(repeated_text("x, ", 5000) + "x"), "past-limit");
    EXPECT_EQ(value("float[](" + repeated_text("-1.0, ", 5000) + "0.0)[int(x)]"), "accepted");
    EXPECT_EQ(fragment_error("#if " + repeated_text("(", 5000)).id, "past-limit");
    EXPECT_EQ(fragment_error(repeated_text("struct S {", 5000)).id, "past-limit");
}

TEST(GlslLimits, RefuseTypesAndCallsThatMultiply) {
    std::string structs = "struct S0 { float x; };\n";
    std::string calls = "void f0() {}\n";
    for (int i = 1; i < 60; ++i) {
        structs += fmt::format("struct S{} {{ S{} a, b; }};\n", i, i - 1);
        calls += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}\n", i, i - 1);
    }
    EXPECT_EQ(fragment_error(structs + "uniform S59 s; void main() {}").id, "past-limit");
    EXPECT_EQ(fragment_error(calls + "void main() { f59(); }").id, "past-limit");
    EXPECT_EQ(fragment_error("uniform vec4 many[1000000000]; void main() {}").id, "past-limit");
    EXPECT_EQ(fragment_error("void main() { float many[1000000000]; many[0] = 1.0; }").id, "past-limit");
}

}  // namespace
}  // namespace gsplay::test
