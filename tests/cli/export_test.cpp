#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "tests/support/process.hpp"

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* covering_vertex_shader = R"(#version 330 core
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place * 2.0 - 1.0, -0.5, 1.0);
}
)";

/// GoogleTest's own patterns have no brackets on Windows.
auto has_pattern(const char* pattern) {
    return testing::Truly(
        [pattern](const std::string& text) { return std::regex_search(text, std::regex(pattern)); });
}

/// A scene in a folder of its own, and its export.
class Exporting : public testing::Test {
protected:
    /// Expects that `glslc` alone compiles each shader, and that the port draws OpenGL's picture, which is
    /// not blank. Returns what `export` said on standard error.
    std::string exported(const fs::path& scene, std::vector<std::string> options = {}, bool can_draw = true) {
        options.insert(options.begin(),
                       {"export", scene.string(), "-o", (folder / "port").string(), "--force", "--software"});
        const Finished run = run_gsplay(options);
        EXPECT_EQ(run.exit_code, 0) << run;
        for (const auto& entry : fs::directory_iterator(folder / "port")) {
            if (entry.path().extension() != ".spv") continue;
            const Finished compiled =
                run_program({"glslc", "--target-env=vulkan1.2", "-Werror",
                             fs::path(entry).replace_extension(), "-o", folder / "spv"});
            EXPECT_EQ(compiled.exit_code, 0) << compiled;
        }
        const Finished compared =
            run_gsplay({"compare", folder / "port/scene.toml", "--software", "--validate"});
        EXPECT_EQ(compared.exit_code, can_draw ? 0 : 2) << compared;
        return run.err;
    }

    /// A scene of one fragment shader that fills the picture. Its port is `cover.frag`.
    fs::path filled_by(std::string_view fragment_shader, const std::string& keys = "") const {
        folder.write("cover.vert", covering_vertex_shader);
        folder.write("a.frag", fragment_shader);
        return folder.write(
            "a.toml", "size = [32, 32]\n[[draw]]\nshaders = ['cover.vert', 'a.frag']\ncount = 3\n" + keys);
    }

    [[nodiscard]] std::string port(const fs::path& file) const { return contents(folder / "port" / file); }

    Scratch folder;
};

TEST_F(Exporting, KeepsCommentsMacrosAndBranchesAndGathersUniforms) {
    const std::string said = exported(filled_by(R"(#version 330 core
// A header.
#define STEPS 2
uniform float gain = 0.5;  // how bright
in vec2 place;

// The fog's own.
#ifdef FOG
uniform vec3 fogColor;
#endif
/* two at once */ uniform float steps[STEPS], bias;
#ifdef FOG
uniform sampler2D haze;
out vec4 pixel, extra;
#else
out vec4 pixel;
#endif

void main() {
#ifdef FOG
    extra = texture(haze, place) + vec4(fogColor, 1.0);
#endif
    pixel = vec4(place * gain, steps[1] + bias, 1.0);
}
)",
                                                "uniforms = { steps = [0, 0.25], bias = 0.5 }\n"));
    EXPECT_EQ(said, "");
    EXPECT_EQ(port("cover.frag"), R"(#version 450
// A header.
#define STEPS 2
layout(binding = 1) uniform FragmentUniforms {
    float gain;  // how bright; initially 0.5
#ifdef FOG
    vec3 fogColor;
#endif
    /* two at once */ float steps[STEPS], bias;
};
layout(location = 0) in vec2 place;

// The fog's own.
#ifdef FOG
layout(binding = 0) uniform sampler2D haze;
layout(location = 0) out vec4 pixel;
layout(location = 1) out vec4 extra;
#else
layout(location = 0) out vec4 pixel;
#endif

void main() {
#ifdef FOG
    extra = texture(haze, place) + vec4(fogColor, 1.0);
#endif
    pixel = vec4(place * gain, steps[1] + bias, 1.0);
}
)");
    EXPECT_EQ(run_program({"glslc", "-DFOG", folder / "port/cover.frag", "-o", folder / "spv"}).exit_code, 0);
}

TEST_F(Exporting, MovesNoUniformAheadOfItsType) {
    EXPECT_EQ(exported(filled_by("#version 330 core\nuniform float a = 1.0;\nfloat red() { return a; }\n"
                                 "struct Lamp { float green; };\nuniform Lamp lamp;\nout vec4 c;\n"
                                 "void main() { c = vec4(red(), lamp.green, 0, 1); }\n",
                                 "uniforms.lamp.green = 0.5\n")),
              "");
}

TEST_F(Exporting, KeepsTheUsersBindingsThoughABlockAndASamplerShareOne) {
    exported(
        filled_by("#version 420 core\nlayout(binding = 3) uniform sampler2D map;\n"
                  "layout(shared, binding = 3) uniform Tint { vec4 tint; };\nuniform float gain = 1.0;\n"
                  "in vec2 place;\nout vec4 c;\nvoid main() { c = texture(map, place) * tint * gain; }\n",
                  "uniforms.tint = [1, 0.5, 1, 1]\ntextures.map = '@checker'\n"));
    EXPECT_THAT(port("cover.frag"), AllOf(HasSubstr("layout(binding = 3, set = 1) uniform sampler2D map;"),
                                          HasSubstr("layout(std140, binding = 3) uniform Tint"),
                                          HasSubstr("layout(binding = 0) uniform FragmentUniforms")));
}

TEST_F(Exporting, KeepsIncludesAsFilesAndTheScenesDefinesAsLines) {
    folder.write("engine/lib/tint.glsl",
                 "#pragma once\n#include <deep/scale.glsl>\nuniform float tint = SCALE;\n");
    folder.write("engine/deep/scale.glsl", "#define SCALE (LEVEL / 4.0)");
    const fs::path scene = filled_by(
        "#version 330 core\n#include \"lib/tint.glsl\"\n#include \"lib/tint.glsl\"\n"
        "out vec4 c;\nvoid main() { c = vec4(tint); }\n");
    EXPECT_EQ(exported(scene, {"-I", (folder / "engine").string(), "-D", "LEVEL=3"}), "");
    EXPECT_THAT(port("cover.frag"), HasSubstr("#version 450\n#define LEVEL 3\n#include \"lib/tint.glsl\"\n"));
    EXPECT_THAT(port("lib/tint.glsl"),
                HasSubstr("#include \"deep/scale.glsl\"\nlayout(binding = 0) uniform TintUniforms"));
    EXPECT_EQ(port("lib/deep/scale.glsl"), "#define SCALE (LEVEL / 4.0)");
}

TEST_F(Exporting, GivesAnIncludedFileASecondNameWhereItNeedsOtherEdits) {
    folder.write("out.glsl", "out vec4 c;\n");
    folder.write("b.frag",
                 "#version 330 core\nout vec4 first;\n#include \"out.glsl\"\nvoid main() { first = c = "
                 "vec4(0.5); }\n");
    exported(filled_by("#version 330 core\n#include \"out.glsl\"\nvoid main() { c = vec4(1); }\n",
                       "[[draw]]\nshaders = ['cover.vert', 'b.frag']\ncount = 3\ndepth_test = false\n"));
    EXPECT_EQ(port("out.glsl"), "layout(location = 0) out vec4 c;\n");
    EXPECT_EQ(port("out-2.glsl"), "layout(location = 1) out vec4 c;\n");
    EXPECT_THAT(port("cover-2.frag"), HasSubstr("#include \"out-2.glsl\""));
}

TEST_F(Exporting, KeepsLineEndsTabsAndOtherScriptsAndItsDiffIsAPatch) {
    const std::string said = exported(
        filled_by("\xef\xbb\xbf#version 330 core\r\n// 色 цвет\r\nuniform float a = 1.0; // 明るさ\r\n"
                  "out vec4 c;\r\nvoid main() {\r\n\tc = vec4(a);\r\n}"));
    EXPECT_THAT(said, HasSubstr("byte order mark"));
    EXPECT_EQ(port("cover.frag"),
              "#version 450\r\n// 色 цвет\r\nlayout(binding = 0) uniform FragmentUniforms {\r\n"
              "\tfloat a; // 明るさ; initially 1.0\r\n};\r\nlayout(location = 0) out vec4 c;\r\n"
              "void main() {\r\n\tc = vec4(a);\r\n}");
    const std::string diff = port("changes.diff");
    folder.write("a.diff", diff.substr(diff.find("--- a.frag")));
    ASSERT_EQ(run_program({"patch", "--binary", folder / "a.frag", folder / "a.diff"}).exit_code, 0);
    EXPECT_EQ(contents(folder / "a.frag"), port("cover.frag"));
}

TEST_F(Exporting, RewordsOldGlslAndNamesThatVulkanReserves) {
    folder.write("a.vert",
                 "#version 120\nattribute vec2 p;\nvarying vec2 uv;\nvoid main() { uv = p; gl_Position = "
                 "vec4(p, 0, 1); }\n");
    folder.write("a.frag",
                 "#version 120\nuniform sampler2D texture;\nuniform float sampler;\nvarying vec2 uv;\n"
                 "void main() { gl_FragColor = texture2D(texture, uv) * sampler; }\n");
    EXPECT_EQ(exported(folder.write(
                  "a.toml",
                  "size = [32, 32]\n[[draw]]\nshaders = ['a.vert', 'a.frag']\nuniforms.sampler = 0.5\n"
                  "textures.texture = '@checker'\nattributes.p = [[-1, -1], [1, -1], [0, 1]]\n")),
              "");
    EXPECT_THAT(port("a.frag"), HasSubstr("frag_color = texture(texture_, uv) * sampler_;"));
}

TEST_F(Exporting, DecompilesOnlyTheStageThatItCannotEditAndSaysWhy) {
    const fs::path scene = filled_by(
        "#version 330 core\n#define BOTH(a, b) in vec2 a; out vec4 b;\nBOTH(place, c)\n"
        "void main() { c = vec4(place, gl_FragCoord.y / 32.0, 1); }\n");
    for (const char* flip : {"none", "shader"}) {
        EXPECT_THAT(exported(scene, {"--flip", flip}),
                    HasSubstr("cover.frag is decompiled, since the macro BOTH"));
        EXPECT_THAT(port("cover.vert"),
                    HasSubstr("place = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;"));
    }
}

TEST_F(Exporting, DecompilesAStageWhoseTextWouldDrawSomethingElse) {
    EXPECT_THAT(
        exported(filled_by(
            "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(float(__VERSION__) / 660.0); }\n")),
        AllOf(HasSubstr("cover.frag is decompiled, since its edited text changes 1024 pixels"),
              Not(HasSubstr("cover.vert"))));
}

TEST_F(Exporting, TakesTheSamplersOutOfAStruct) {
    EXPECT_EQ(exported(filled_by("#version 330 core\nstruct Material {\n    sampler2D diffuse;\n    float "
                                 "gain;\n};\nuniform Material material;\n"
                                 "in vec2 place;\nout vec4 c;\nvoid main() { c = texture(material.diffuse, "
                                 "place) * material.gain; }\n",
                                 "uniforms.material.gain = 0.5\ntextures.'material.diffuse' = '@checker'\n")),
              "");
    EXPECT_THAT(port("cover.frag"), HasSubstr("texture(material_diffuse, place) * material.gain"));
}

TEST_F(Exporting, TakesTheSamplersOutOfAnIncludedStruct) {
    folder.write("material.glsl", "struct Material { sampler2D diffuse; float gain; };\n");
    EXPECT_EQ(exported(filled_by("#version 330 core\n#include \"material.glsl\"\nuniform Material material;\n"
                                 "in vec2 place;\nout vec4 c;\n"
                                 "void main() { c = texture(material.diffuse, place) * material.gain; }\n",
                                 "uniforms.material.gain = 0.5\ntextures.'material.diffuse' = '@checker'\n")),
              "");
    EXPECT_THAT(port("cover.frag"), HasSubstr("texture(material_diffuse, place)"));
}

TEST_F(Exporting, RenamesAFunctionThatLaterGlslHasBuiltIn) {
    EXPECT_EQ(exported(filled_by("#version 330 core\nin vec2 place;\nout vec4 c;\n"
                                 "float fma(float a, float b, float c) { return a * b - c; }\n"
                                 "void main() { c = vec4(fma(place.x, 0.5, -0.25)); }\n")),
              "");
    EXPECT_THAT(port("cover.frag"), HasSubstr("c = vec4(fma_(place.x"));
}

TEST_F(Exporting, CountsVerticesOnlyWhereTheyCanPassTheLimit) {
    exported(source_folder() / "examples/28-isosurface.toml", {"--size", "64x48"});
    EXPECT_THAT(port("march.geom"), AllOf(HasSubstr("    EmitVertex();"), Not(HasSubstr("emit_vertex"))));
    exported(source_folder() / "tests/cases/more-than-max-vertices/scene.toml");
    EXPECT_THAT(port("a.geom"), HasSubstr("if (++emitted_vertices > "));
}

TEST_F(Exporting, AllowsTheLonePixelsOfPlainArithmeticAndSaysSo) {
    EXPECT_THAT(exported(source_folder() / "examples/24-shadow-volumes.toml", {"--size", "256x192"}),
                HasSubstr("which scene.toml allows: plain arithmetic"));
    EXPECT_THAT(port("scene.toml"), has_pattern("max_pixels = [0-9]{1,2}\nreason = \"plain arithmetic"));
}

TEST_F(Exporting, FailsWhereNoPortDrawsThePicture) {
    // Mesa's OpenGL takes both operands as unsigned, which GLSL does not promise.
    const Finished run = run_gsplay({"export", "--software", "-o", folder / "port",
                                     filled_by("#version 330 core\nuniform int a = -7, b = 5;\nout vec4 c;\n"
                                               "void main() { c = vec4(float(a % b) / 5.0); }\n")});
    EXPECT_EQ(run.exit_code, 1) << run;
    EXPECT_THAT(run.err, HasSubstr("changes 1024 pixels"));
}

/// The same for an engine with plain Vulkan state, whichever way it flips.
class ExportingPlainly : public Exporting, public testing::WithParamInterface<const char*> {
protected:
    /// Also expects that no pixel had to be allowed for, and that the port needs no extension.
    void expect_exact(const fs::path& scene) {
        EXPECT_THAT(exported(scene, {"--flip", GetParam()}),
                    AllOf(Not(HasSubstr("differs")), Not(HasSubstr("decompiled"))));
        EXPECT_EQ(nlohmann::json::parse(port("pipeline.json")).at("extensions"), nlohmann::json::array());
    }

    /// The second shader samples `first`, which has a white line in a low row.
    fs::path line_sampled_by(const std::string& second, const std::string& target_keys = "") const {
        folder.write("line.frag",
                     "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(int(gl_FragCoord.y) == 5); }\n");
        filled_by("#version 330 core\nin vec2 place;\nout vec4 c;\n" + second);
        return folder.write(
            "a.toml", "size = [32, 32]\n[targets.first]\n" + target_keys +
                          "[[draw]]\ntarget = 'first'\ncount = 3\nshaders = ['cover.vert', 'line.frag']\n"
                          "[[draw]]\nshaders = ['cover.vert', 'a.frag']\ncount = 3\n");
    }
};

TEST_P(ExportingPlainly, MendsDepthWindingFragmentCoordinatesAndFlatVaryings) {
    for (const char* name : {"near-half-of-depth", "frag-coord-and-slope", "flat-takes-last-vertex",
                             "winding", "output-set-once"}) {
        expect_exact(source_folder() / "tests/cases" / name / "scene.toml");
        EXPECT_THAT(port("scene.toml"), HasSubstr("vulkan.conventions = []"));
    }
}

TEST_P(ExportingPlainly, MendsEveryWayToSampleATarget) {
    folder.write("cover.vert", covering_vertex_shader);
    folder.write("first.frag",
                 "#version 330 core\nin vec2 place;\nout vec4 c;\nvoid main() { c = vec4(place, place.y * "
                 "place.y, 1); }\n");
    folder.write("a.frag", R"(#version 400 core
uniform sampler2D first, picture;
in vec2 place;
out vec4 c;
#define FETCH(from) texelFetchOffset(from, ivec2(place * 24.0), 0, ivec2(1, 5))
vec4 projected(sampler2D from) { return textureProj(from, vec3(place, 2.0)); }
void main() {
    c = vec4(FETCH(first).g, projected(first).g, textureGather(first, place + 0.01, 1).x, 1.0);
    c.b += 0.2 * texture(picture, place).r * textureLodOffset(first, place, 0.0, ivec2(0, 4)).b;
}
)");
    expect_exact(folder.write(
        "a.toml",
        "size = [32, 32]\n[targets.first]\n[[draw]]\ntarget = 'first'\ncount = 3\nshaders = ['cover.vert', "
        "'first.frag']\n"
        "[[draw]]\nshaders = ['cover.vert', 'a.frag']\ncount = 3\ntextures.picture = '@checker'\n"));
    EXPECT_THAT(port("cover-2.frag"), HasSubstr("texture(picture, place)"));
}

TEST_P(ExportingPlainly, MendsASamplerThatHasAnotherNameOrHasSamples) {
    expect_exact(
        line_sampled_by("#define Source (Input)\n#define Input first\nuniform sampler2D first;\n"
                        "void main() { c = texture(Source, place); }\n"));
    expect_exact(
        line_sampled_by("uniform sampler2DMS first;\n"
                        "void main() { c = texelFetch(first, ivec2(gl_FragCoord), 1); }\n",
                        "samples = 4\n"));
}

TEST_P(ExportingPlainly, DoesNotTakeAThinLineInTheWrongPlaceForATie) {
    const Finished run =
        run_gsplay({"export", "--software", "--flip", GetParam(), "-o", folder / "port",
                    line_sampled_by("#define JOIN(a, b) a##b\nuniform sampler2D first;\n"
                                    "void main() { c = texture(JOIN(fir, st), place); }\n")});
    EXPECT_EQ(run.exit_code, 1) << run;
    EXPECT_THAT(run.err, HasSubstr("differs from OpenGL in 64 pixels, and not only along edges"));
    EXPECT_THAT(port("scene.toml"), Not(HasSubstr("max_pixels")));
}

TEST_P(ExportingPlainly, MendsTheBranchesThatOtherDefinesTake) {
    expect_exact(
        filled_by("#version 330 core\n#ifdef FADE\nfloat fade() { return gl_FragCoord.y / 32.0; }\n#endif\n"
                  "float slope(float v) {\n#ifdef SLOPE\n    v = dFdy(v) * 16.0;\n#endif\n    return v;\n}\n"
                  "in vec2 place;\nout vec4 c;\nvoid main() {\n    c = vec4(slope(place.y));\n"
                  "#ifdef FADE\n    c.g = fade() * 0.5;\n#endif\n}\n"));
    for (const char* define : {"FADE", "SLOPE"}) {
        const Finished compared =
            run_gsplay({"compare", folder / "port/scene.toml", "--software", "-D", define});
        EXPECT_EQ(compared.exit_code, 0) << compared;
    }
}

TEST_P(ExportingPlainly, GivesAPortInWhichExplainBlamesALaterMistakeAndNotTheFlip) {
    expect_exact(
        line_sampled_by("uniform sampler2DArray first;\nvoid main() {\n"
                        "    float layer = 0.0;\n    c = texture(first, vec3(place, layer));\n}\n",
                        "kind = 'array'\nlayers = 2\n"));
    std::string shader = port("cover-2.frag");
    folder.write("port/cover-2.frag", shader.replace(shader.find("layer = 0.0"), 11, "layer = 1.0"));
    EXPECT_THAT(run_gsplay({"explain", folder / "port/scene.toml", "--software"}).out,
                HasSubstr("  float layer = 1.0;"));
}

TEST_P(ExportingPlainly, GivesEachTriangleOfAGeometryShadersStripsItsOwnFlatColour) {
    folder.write("a.vert", "#version 330 core\nin vec2 p;\nvoid main() { gl_Position = vec4(p, 0, 1); }\n");
    folder.write("a.geom", R"(#version 330 core
layout(triangles) in;
layout(triangle_strip, max_vertices = 10) out;
flat out float shade;
out float level;
void main() {
    level = gl_in[1].gl_Position.x + 0.9;
    for (int i = 0; i < 9; ++i) {
        shade = float(i) / 8.0;
        gl_Position = gl_in[0].gl_Position + vec4(0.061 * float(i), 0.27 * float(i % 2), 0, 0);
        EmitVertex();
        if (i == 4) EndPrimitive();
    }
}
)");
    folder.write("a.frag",
                 "#version 330 core\nflat in float shade;\nin float level;\nout vec4 c;\nvoid main() { c = "
                 "vec4(shade, level, 0, 1); }\n");
    expect_exact(folder.write(
        "a.toml",
        "size = [64, 64]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\ntopology = 'triangle_strip'\n"
        "attributes.p = [[-0.9, -0.9], [-0.8, 0.11], [0.13, -0.8], [0.2, 0.3], [0.3, -0.3]]\n"));
}

TEST_P(ExportingPlainly, LeavesOutATargetOfSamplesAndAllowsThePictureNothingForIt) {
    folder.write("slope.vert",
                 "#version 330 core\nvoid main() {\n    vec2 at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * "
                 "4.0 - 1.0;\n"
                 "    gl_Position = vec4(at, at.y * 0.3, 1);\n}\n");
    folder.write("white.frag", "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1); }\n");
    const fs::path scene =
        filled_by("#version 330 core\nin vec2 place;\nout vec4 c;\nvoid main() { c = vec4(place, 0, 1); }\n",
                  "[[draw]]\nshaders = ['slope.vert', 'white.frag']\ncount = 3\ndepth_test = true\ntarget = "
                  "['color', 'z']\n"
                  "[targets]\ncolor = { samples = 4 }\nz = { samples = 4, format = 'depth' }\n");
    EXPECT_THAT(exported(scene, {"--flip", GetParam()}), HasSubstr("comparing no 'z'"));
    EXPECT_THAT(port("scene.toml"), Not(HasSubstr("max_pixels")));
}

TEST_P(ExportingPlainly, NamesTheLineRuleAsWhatRemains) {
    EXPECT_THAT(exported(source_folder() / "tests/cases/thin-lines/scene.toml", {"--flip", GetParam()}),
                HasSubstr("(line-rule)"));
}

TEST_P(ExportingPlainly, DrawsCubeMapsUnflippedAndTurnsPatchesRound) {
    exported(source_folder() / "examples/25-point-shadows.toml", {"--flip", GetParam(), "--size", "96x72"});
    EXPECT_THAT(port("faces.geom"), Not(HasSubstr("-gl_Position.y")));
    exported(source_folder() / "docs/differences/tess-origin.toml", {"--flip", GetParam()});
}

INSTANTIATE_TEST_SUITE_P(Flip, ExportingPlainly, testing::Values("viewport", "shader"),
                         [](const auto& each) { return std::string(each.param); });

/// The same with no geometry stage.
class ExportingRoutes : public Exporting, public testing::WithParamInterface<const char*> {
protected:
    /// Both shaders declare `gain`, `Lamp` and `STEP`, and each has a `color` and a `shifted` of its own.
    fs::path clashing_scene() const {
        folder.write("half.glsl", "float halved(float x) { return x / 2.0; }\n");
        folder.write("a.vert", R"(#version 400 core
#include "half.glsl"
#define STEP 0.25
struct Lamp { float color; };
uniform Lamp lamp;
uniform float gain;
in vec2 p;
in float lift, unfed;
out vec3 color;
float calls = 0.0;
vec2 shifted(vec2 at) { return at + vec2(unfed, lift); }
void main() {
    calls += STEP;
    color = vec3(gain * calls, lamp.color, halved(float(gl_VertexID + gl_InstanceID) / 4.0));
    gl_Position = vec4(shifted(p), -0.5, 1);
}
)");
        folder.write("a.geom", R"(#version 400 core
#include "half.glsl"
#define STEP 0.0625
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 6) out;
struct Lamp { float color; };
uniform Lamp lamp;
uniform float width, gain;
in vec3 color[];
out Paint { flat float shade; vec3 hue; };
vec4 shifted(int i) { return gl_in[0].gl_Position + vec4(STEP * i, width * (i % 2) + 0.21 * gl_InvocationID, 0, 0); }
void main() {
    hue = color[1] * gain * halved(lamp.color + 1.0);
    for (int i = 0; i < 4 + gl_PrimitiveIDIn * 2; ++i) {
        shade = float(i) / 8.0;
        gl_PrimitiveID = gl_PrimitiveIDIn + 1;
        gl_Position = shifted(i);
        EmitVertex();
    }
}
)");
        folder.write("a.frag",
                     "#version 400 core\nin Paint { flat float shade; vec3 hue; };\nout vec4 c;\n"
                     "void main() { c = vec4(hue + vec3(shade, gl_PrimitiveID / 8.0, 0), 1); }\n");
        return folder.write(
            "a.toml",
            "size = [64, 64]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\ntopology = "
            "'triangle_strip'\n"
            "uniforms = { gain = 0.9, width = 0.17, lamp.color = 0.5 }\ninstance_attributes.lift = [0, "
            "0.9]\ninstances = 2\n"
            "attributes.p = [[-0.9, -0.9], [-0.4, -0.8], [0.1, -0.83], [0.5, -0.7], [0.3, -0.3]]\n");
    }

    /// A device with no mesh shaders can only compile that route's.
    void expect_exact(const fs::path& scene, std::vector<std::string> options = {}) {
        options.insert(options.end(), {"--via", GetParam()});
        const auto routes = run_gsplay({"info", "--software", "--json"}).out;
        const bool runs = routes.find(std::string("\"") + GetParam() + "\"") != std::string::npos;
        EXPECT_THAT(exported(scene, options, runs),
                    AllOf(Not(HasSubstr("differs")), Not(HasSubstr("decompiled"))));
        EXPECT_THAT(port("pipeline.json"), Not(HasSubstr("geometryShader")));
    }
};

TEST_P(ExportingRoutes, KeepsTheUsersFunctionsAndGivesTheDrawCall) {
    expect_exact(source_folder() / "examples/05-coloured-houses.toml", {"--size", "64x64"});
    EXPECT_THAT(port("houses.geom.glsl"),
                HasSubstr("void corner(float right, float up) {\n    gl_Position = gl_in[0].gl_Position + "
                          "vec4(right, up, 0.0, 0.0);\n    EmitVertex();\n}"));
    EXPECT_THAT(port("houses.vert") + port("houses.mesh"),
                has_pattern("vkCmdDraw(\\(9 \\* primitives|MeshTasksEXT)"));
}

TEST_P(ExportingRoutes, JoinsShadersWhoseNamesClashWhicheverWayItFlips) {
    for (const char* flip : {"none", "shader"}) expect_exact(clashing_scene(), {"--flip", flip});
}

TEST_P(ExportingRoutes, PassesOnAStructOfStructs) {
    const std::string head =
        "#version 330 core\nstruct Tint { vec2 hue; };\nstruct Paint { Tint tint; float gain; };\n";
    folder.write("cover.vert", covering_vertex_shader);
    folder.write(
        "a.geom",
        head +
            "layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n"
            "in vec2 place[];\nout Paint paint;\nvoid main() { for (int i = 0; i < 3; ++i) {\n"
            "paint = Paint(Tint(place[i]), 0.5); gl_Position = gl_in[i].gl_Position; EmitVertex(); } }\n");
    folder.write(
        "a.frag",
        head + "in Paint paint;\nout vec4 c;\nvoid main() { c = vec4(paint.tint.hue, paint.gain, 1); }\n");
    expect_exact(folder.write(
        "a.toml", "size = [32, 32]\n[[draw]]\nshaders = ['cover.vert', 'a.geom', 'a.frag']\ncount = 3\n"));
}

TEST_P(ExportingRoutes, DrawsMeshesOfSeveralSizesIntoTheFacesOfACube) {
    expect_exact(source_folder() / "examples/25-point-shadows.toml", {"--size", "64x64"});
}

TEST_P(ExportingRoutes, CanBeExplainedAndChecked) {
    expect_exact(source_folder() / "examples/04-houses.toml", {"--size", "64x64"});
    if (run_gsplay({"compare", folder / "port/scene.toml", "--software"}).exit_code != 0) return;
    EXPECT_EQ(run_gsplay({"check", folder / "port/scene.toml", "--software", "--strict"}).exit_code, 0);
    EXPECT_EQ(run_gsplay({"explain", folder / "port/scene.toml", "--software"}).exit_code, 0);
    std::string shader = port("houses.geom.glsl");
    folder.write("port/houses.geom.glsl", shader.replace(shader.find("0.4"), 3, "0.6"));
    const Finished explained = run_gsplay({"explain", folder / "port/scene.toml", "--software"});
    EXPECT_EQ(explained.exit_code, 1) << explained;
    const Finished listed = run_gsplay({"emitted", folder / "port/scene.toml", "--api", "vk", "--software"});
    EXPECT_THAT(listed.out + listed.err,
                HasSubstr(GetParam() == std::string("mesh") ? "cannot record" : "gl_Position"));
}

INSTANTIATE_TEST_SUITE_P(Via, ExportingRoutes, testing::Values("vertex", "compute", "mesh"),
                         [](const auto& each) { return std::string(each.param); });

TEST_F(Exporting, RefusesARouteForCapturedVertices) {
    const Finished run =
        run_gsplay({"export", "particles", "--via", "compute", "--software", "-o", folder / "port"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr("has captured vertices"));
}

/// Counts the lines of code and comment that are no declaration, and those of them that a diff takes out.
struct Survival {
    int lines = 0;
    int changed = 0;

    static bool counts(const std::string& line) {
        static const std::regex other(R"(^\s*$|^#version|^(layout|uniform|in|out|flat|noperspective)\b)");
        return !std::regex_search(line, other);
    }

    void add(const fs::path& home, const std::string& diff) {
        std::istringstream text(diff);
        for (std::string line; std::getline(text, line);) {
            if (line.starts_with("--- ")) {
                std::istringstream original(contents(home / line.substr(4)));
                while (std::getline(original, line)) lines += counts(line) ? 1 : 0;
            } else if (line.starts_with('-') && counts(line.substr(1))) {
                ++changed;
            }
        }
    }
};

TEST(ExportedGallery, KeepsNineInTenOfItsLinesPassesSpirvValAndGlslcAndComesBackTheSame) {
    const Scratch folder;
    Survival survival;
    std::vector<std::string> glslc{"glslc", "-c"};
    std::vector<std::string> compare{"compare", "--software", "--validate", "--time", "1.5", "--frame", "3"};
    for (const auto& example : fs::directory_iterator(source_folder() / "examples")) {
        if (example.path().extension() != ".toml") continue;
        const fs::path port = folder / example.path().stem();
        const Finished run = run_gsplay({"export", example.path(), "-o", port, "--size", "200x150",
                                         "--software", "--time", "1.5", "--frame", "3"});
        ASSERT_EQ(run.exit_code, 0) << run;
        EXPECT_THAT(run.err, Not(HasSubstr("decompiled")));
        survival.add(example.path().parent_path(), contents(port / "changes.diff"));
        compare.push_back((port / "scene.toml").string());
        for (fs::path file : fs::directory_iterator(port)) {
            if (file.extension() != ".spv") continue;
            const Finished checked = run_program({"spirv-val", "--target-env", "vulkan1.2", file});
            EXPECT_EQ(checked.exit_code, 0) << file << checked;
            glslc.push_back(file.replace_extension().string());
        }
    }
    std::cout << survival.changed << " of " << survival.lines << " lines change\n";
    EXPECT_GT(survival.lines, 1000);
    EXPECT_LE(survival.changed * 10, survival.lines);
    ASSERT_GT(glslc.size(), 20U);
    const Finished compiled = run_program(glslc, {.folder = folder.path()});
    EXPECT_EQ(compiled.exit_code, 0) << compiled;
    const Finished compared = run_gsplay(compare);
    EXPECT_EQ(compared.exit_code, 0) << compared;
}

TEST(ExplainCommand, SaysThatAPlainPortIsUpsideDown) {
    const Finished run = run_gsplay({"explain", "4", "--software"});
    EXPECT_THAT(run.out, AllOf(HasSubstr("row-order: "), HasSubstr("enough to flip y")));
    const Finished harder = run_gsplay(
        {"explain", source_folder() / "tests/cases/frag-coord-and-slope/scene.toml", "--software"});
    EXPECT_THAT(harder.out, HasSubstr("with y flipped there is still"));
}

}  // namespace
}  // namespace gsplay::test
