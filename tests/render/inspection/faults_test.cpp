#include "tools/inspect/faults.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/render/inspection/scenes.hpp"
#include "tests/render/routes/routes.hpp"
#include "tools/inspect/blank.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// "id: cause" for each warning, after "elsewhere" for one whose line is not marked as the fault.
std::vector<std::string> marked(const Diagnostics& warnings) {
    std::vector<std::string> texts;
    for (const Diagnostic& each : warnings.all()) {
        const bool at_mark = each.where.text.find("// the fault") != std::string::npos;
        texts.push_back((at_mark ? "" : "elsewhere, " + each.where.text + ", ") + each.id + ": " +
                        each.cause);
    }
    return texts;
}

std::vector<std::string> faults_of(const std::shared_ptr<const Plan>& plan, const FrameInput& input = {}) {
    Diagnostics warnings = inspection::find_faults({session(), plan, input}).warnings();
    session().collect_validation(warnings);
    return marked(warnings);
}

std::vector<std::string> faults_of(const Files& files, const FrameInput& input = {}) {
    return faults_of(plan_of(files), input);
}

/// One triangle over 4 by 4 pixels. `x` runs from 0 to 3 with the columns.
Files checked_fragment(const std::string& body, const std::string& before = "",
                       const std::string& keys = "") {
    return {
        {"scene.toml",
         "size = [4, 4]\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'triangles'\n"
         "attributes.position = [[-1, -1], [3, -1], [-1, 3]]\n" +
             keys},
        {"a.vert", passing_vertex_shader},
        {"a.frag", "#version 400 core\nout vec4 pixel;\n" + before +
                       "\nvoid main() {\nint x = int(gl_FragCoord.x);\npixel = vec4(1);\n" + body + "\n}\n"}};
}

/// Three points, each of which `body` turns into triangles with `at(x, y)`.
Files checked_geometry(const std::string& body, const std::string& before = "",
                       const std::string& keys = "") {
    return {
        {"scene.toml",
         "size = [16, 16]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\ntopology = 'points'\n"
         "attributes.position = [[-0.5, 0], [0, 0], [0.5, 0]]\n" +
             keys},
        {"a.vert", passing_vertex_shader},
        {"a.geom", "#version 400 core\nlayout(points) in;\nlayout(triangle_strip, max_vertices = 4) out;\n" +
                       before +
                       "\nvoid at(float x, float y) { gl_Position = gl_in[0].gl_Position + vec4(x, y, 0, 0); "
                       "EmitVertex(); }\n"
                       "void main() {\n" +
                       body + "\n}\n"},
        {"a.frag", green_fragment_shader}};
}

Files with_file(Files files, const std::string& name, const std::string& text) {
    files[name] = text;
    return files;
}

const std::string one_triangle = "at(0, 0); at(0.4, 0); at(0, 0.4);";

struct Mistake {
    const char* scene;
    const char* warning;
};
const std::array mistakes{
    Mistake{"depth-written-on-one-path",
            "depth-not-written: gl_FragDepth is written on some paths, and left undefined, for pixel 32,63"},
    Mistake{"layer-past-the-target",
            "layer-out-of-range: gl_Layer is 2 in a target of 2 layers, for input primitive 1 in draw 1"},
    Mistake{"normalize-of-zero",
            "nan-position: normalize of (0, 0) is NaN, for input primitive 0, and reaches gl_Position"},
    Mistake{"one-vertex-too-many",
            "dropped-vertices: vertex 4 of 4 is past max_vertices = 3 and is dropped, for input primitive 0"},
    Mistake{"past-the-inputs",
            "index-out-of-range: gl_in[2] is outside the 2 elements of gl_in, for input primitive 0"},
    Mistake{"primitive-id-not-passed",
            "output-never-written: gl_PrimitiveID is read, but the geometry shader did not write it"},
    Mistake{"primitive-id-read-as-input", "uninitialised-value: gl_PrimitiveID is read before"},
    Mistake{"sampler-index-from-varying",
            "varying-index: the index into maps must be the same across the draw, but is 1 elsewhere and 0 "
            "for pixel 0,63"},
    Mistake{"sum-never-zeroed",
            "uninitialised-value: light is read before anything gives it a value, for pixel 0,63, and "
            "reaches color"},
    Mistake{"varying-partly-written",
            "output-never-written: tint.z is read, but the vertex shader did not write it"},
    Mistake{"w-of-zero", "zero-w: gl_Position is (-0.5, 0.4, 0, 0), with a w of 0, for input primitive 0"}};

std::shared_ptr<const Plan> plan_of_mistake(const char* name) {
    return plan_in(source_folder() / "tests/faults/mistakes" / name / "scene.toml");
}

TEST(Faults, AreFoundAtTheMarkedLineOfEachMistake) {
    for (const auto& [scene, warning] : mistakes)
        EXPECT_THAT(faults_of(plan_of_mistake(scene)), ElementsAre(testing::StartsWith(warning)));
}

TEST(Faults, AreTheSameWithNoGeometryStage) {
    for (const Via via : other_routes()) {
        for (const std::size_t index : {1, 2, 3, 5}) {
            const auto plan = std::make_shared<Plan>(*plan_of_mistake(mistakes.at(index).scene));
            plan->via = via;
            EXPECT_THAT(faults_of(plan), ElementsAre(testing::StartsWith(mistakes.at(index).warning)))
                << name_of(via);
        }
    }
}

TEST(Faults, AreNotFoundInTheCasesButForTheOneThatDropsAVertex) {
    for (const auto& folder : std::filesystem::directory_iterator(source_folder() / "tests/cases")) {
        const std::vector<std::string> found = faults_of(plan_in(folder.path() / "scene.toml"));
        if (folder.path().filename() == "more-than-max-vertices")
            EXPECT_THAT(found, ElementsAre(HasSubstr("dropped-vertices")));
        else
            EXPECT_THAT(found, IsEmpty()) << folder.path();
    }
}

struct FragmentCase {
    const char* before;
    const char* body;
    const char* warning;
};

void expect_one_fault_each(std::initializer_list<FragmentCase> cases) {
    for (const auto& [before, body, warning] : cases)
        EXPECT_THAT(faults_of(checked_fragment(body, before)), ElementsAre(testing::StartsWith(warning)))
            << body;
}

TEST(Faults, NameWhatWasNeverWrittenWhereItIsRead) {
    expect_one_fault_each({
        {"", "float v;\nif (x < 2) v = 1.0;\npixel.g = v; // the fault",
         "uninitialised-value: v is read before anything gives it a value, for pixel 2,3, and reaches pixel"},
        {"", "float a[4];\nfor (int i = 0; i < 3; ++i) a[i] = 0.5;\npixel.g = a[x]; // the fault",
         "uninitialised-value: a[3] is read"},
        {"", "vec4 v;\nv.zx = vec2(1);\npixel = v; // the fault", "uninitialised-value: v.yw is read"},
        {"struct Lamp { vec3 hue; float power; };\nLamp made() { Lamp l; l.hue = vec3(1); return l; }",
         "Lamp lamp = made();\npixel.rgb = lamp.hue;\npixel.r *= lamp.power; // the fault",
         "uninitialised-value: lamp.power is read"},
        {"void pick(int x, out float v) { if (x != 1) v = 0.5; }",
         "float v = 1.0;\npick(0, v);\npick(x, v);\npixel.g = v; // the fault",
         "uninitialised-value: v is read before anything gives it a value, for pixel 1,3"},
        {"void add(inout float sum) {\nsum += 0.5; // the fault\n}", "float v;\nadd(v);\npixel.g = v;",
         "uninitialised-value: sum is read"},
        {"",
         "for (int i = 0; i < 2; ++i) {\nfloat u = 1.0, w;\nif (i == 0) w = u;\npixel.g *= w; // the "
         "fault\n}",
         "uninitialised-value: w is read"},
        {"", "int k;\npixel.g = 0.5;\nswitch (k) { // the fault\ncase 0: discard;\n}",
         "uninitialised-value: k is read"},
        {"", "float u;\npixel.g = 0.5 *\nu + // the fault\n0.1;", "uninitialised-value: u is read"},
        {"bool lit;", "if (lit && x > 0) discard; // the fault",
         "uninitialised-value: lit is read before anything gives it a value, for pixel 1,3, and decides a "
         "branch"},
        {"float shade(int x) { if (x < 3) return 0.5; } // the fault", "pixel.g = shade(x);",
         "uninitialised-value: shade() ends without returning a value, for pixel 3,3"},
    });
}

TEST(Faults, NameTheFirstNanOrInfinityThatReachesAnOutput) {
    expect_one_fault_each({
        {"",
         "float unused = sqrt(-1.0 - x);\nfloat v = sqrt(2.0 - x); // the fault\npixel.g = v * 2.0 + 1.0;",
         "nan-output: sqrt of -1 is NaN, for pixel 3,3, and reaches pixel"},
        {"float over(float d) {\nreturn 3.0 / d; // the fault\n}",
         "mat2 m = mat2(over(x - 1));\npixel.rg = m * vec2(1, 0);",
         "nan-output: 3 / 0 is infinite, for pixel 1,3"},
        {"", "float v = 1e38 * (x + 1); // the fault\npixel.b = v;", "nan-output: v is infinite"},
        {"", "vec2 p = gl_FragCoord.xy;\npixel.rg = normalize(p - p); // the fault",
         "nan-output: normalize of (0, 0) is NaN"},
        {"", "vec2 d = gl_FragCoord.xy - gl_FragCoord.xy;\npixel.rg = d / length(d); // the fault",
         "nan-output: (0, 0) / (0, 0) is NaN"},
    });
}

TEST(Faults, NameABadIndexOrDivisor) {
    expect_one_fault_each({
        {"const float steps[3] = float[](0.1, 0.2, 0.3);", "pixel.g = steps[x]; // the fault",
         "index-out-of-range: the index 3 is outside the 3 elements"},
        {"", "vec3 v = vec3(0);\nv[x - 1] = 1.0; // the fault",
         "index-out-of-range: v[-1] is outside the 3 elements of v, for pixel 0,3"},
        {"struct Lamp { float w[2]; };\nuniform Lamps { Lamp lamps[4]; };",
         "pixel.g = lamps[x].w[x]; // the fault", "index-out-of-range: lamps[2].w[2] is outside"},
        {"", "int n = 7 % (x - 2); // the fault\npixel.g = n;",
         "division-by-zero: 7 % 0 divides an integer by zero, for pixel 2,3"},
    });
}

TEST(Faults, NameTheLoopThatTheDriverCutsShort) {
    if (!session().vk()->device().software) GTEST_SKIP() << "a GPU runs the loop to its end";
    expect_one_fault_each({{"",
                            "float v = 0.0;\nfor (int i = 0; i < 70000 * x; ++i) // the fault\n"
                            "for (int j = 0; j < x; ++j) v += 1e-6;\npixel.g = v;",
                            "loop-cut-short: "}});
    EXPECT_THAT(faults_of(checked_fragment("for (int i = 0; i < 20000 * x; ++i) pixel.g *= 0.99;")),
                IsEmpty());
}

TEST(Faults, NameALoopThatTheCompilerCanProveEndless) {
    if (!session().vk()->device().software) GTEST_SKIP() << "a GPU does not cut loops";
    expect_one_fault_each(
        {{"", "int i = 0;\nwhile (i < 4) // the fault\npixel.g *= 0.5;", "loop-cut-short: "},
         {"", "for (uint i = 3u; i >= 0u; --i) // the fault\npixel.g *= 0.5;", "loop-cut-short: "},
         {"", "while (true) // the fault\npixel.g *= 0.5;", "loop-cut-short: "},
         {"float f() {\nfor (;;) {} // the fault\nreturn 1.0;\n}", "pixel.g = f();", "loop-cut-short: "}});
    EXPECT_THAT(faults_of(checked_geometry("for (float a = 0; a < 1; a += 1 / 8) // the fault\nat(a, 0);")),
                testing::Contains(testing::StartsWith("loop-cut-short: ")));
    EXPECT_THAT(faults_of(checked_fragment("pixel.g = f(x);",
                                           "float f(int n) { while (true) if (++n > 5) return 1.0; }")),
                IsEmpty());
}

TEST(Faults, FollowANanIntoAnIntegerOrATextureCoordinate) {
    expect_one_fault_each(
        {{"", "float a = sqrt(x - 1.0); // the fault\npixel.g = int(a);", "nan-output: sqrt of -1 is NaN"}});
    EXPECT_THAT(
        faults_of(checked_fragment("vec2 uv = normalize(vec2(x)); // the fault\npixel = texture(map, uv);",
                                   "uniform sampler2D map;", "textures.map = { texels = [[0, 1, 0]] }")),
        ElementsAre(testing::StartsWith("nan-output: normalize of (0, 0) is NaN")));
    EXPECT_THAT(faults_of(checked_fragment("int n = int(sqrt(x - 1.0)); if (x > 0) pixel.g = n;")),
                IsEmpty());
    const Files passed = checked_geometry(
        "shade = int(sqrt(-gl_in[0].gl_Position.w)); // the fault\n" + one_triangle, "out float shade;");
    EXPECT_THAT(
        faults_of(with_file(
            passed, "a.frag",
            "#version 400 core\nin float shade;\nout vec4 pixel;\nvoid main() { pixel = vec4(shade); }")),
        ElementsAre(testing::StartsWith("nan-output: sqrt of -1 is NaN")));
}

TEST(Faults, NameAnArrayedInputThatTheStageBeforeNeverWrites) {
    const Files files = checked_geometry(
        "float size = sizes[0]; // the fault\nat(0, 0); at(size, 0); at(0, 0.4);", "in float sizes[];");
    EXPECT_THAT(faults_of(with_file(files, "a.vert",
                                    "#version 400 core\nin vec4 position;\nout float sizes;\nvoid main() { "
                                    "gl_Position = position; }")),
                ElementsAre(testing::StartsWith("output-never-written: sizes[0] is read")));
}

TEST(Faults, LeaveAloneWhatIsNeverUsedOrIsSelectedAway) {
    const char* const before =
        "uniform sampler2D maps[2];\nvoid set(out float v) { v = 1.0; }\nvoid reset(inout float v) { v = "
        "1.0; }";
    for (const char* body : {
             "vec3 n = normalize(vec3(x)); float u; float d = u + 1.0; int q = 1 / x; vec2 v = vec2(1); d = "
             "v[x];",
             "vec3 n = normalize(vec3(x)); float u; if (x > 0) u = 1.0; pixel.rgb = x > 0 ? n : vec3(0); "
             "pixel.a = x > 0 ? u : 0.0;",
             "float v = 1.0 / x; if (isinf(v)) v = 0.0; pixel.r = v; pixel.g = clamp(1.0 / x, 0.0, 1.0) + "
             "exp(log(float(x)));",
             "float v; if (x > 0) v = 1.0; pixel.r = mix(0.5, v, float(x > 0)); bool b; if (x > 0) b = true; "
             "bool c = x > 0; if (c && b) pixel.g = v;",
             "float a, b, c; set(a); reset(b); modf(1.5 * x, c); vec4 v; v.xy = vec2(a, b); v.z = c; "
             "pixel.rgb = v.xyz;",
             "float last, a[4]; for (int i = 0; i < 3; ++i) { if (i > 0) pixel.g += last; last = a[i] = x; } "
             "pixel.r = a[x % 3];",
             "if (x > 0) for (int i = 0; i < 2; ++i) if (x > 2 - i) pixel += texture(maps[i], vec2(0)); "
             "pixel += texture(maps[x / 4], vec2(0));",
             "pixel.g = sqrt(2.0 - x); if (x == 3) discard; if (x == 0) gl_FragDepth = 0.5;",
         })
        EXPECT_THAT(faults_of(checked_fragment(body, before,
                                               "textures.'maps[0]' = { texels = [[0, 1, "
                                               "0]] }\ntextures.'maps[1]' = { texels = [[0, 1, 0]] }")),
                    IsEmpty())
            << body;
}

TEST(Faults, AreFollowedThroughTheStagesToTheirStart) {
    Files files = checked_geometry("shade = 2.0 * given[0].tint.y;" + one_triangle,
                                   "in Given { vec2 tint; } given[];\nout float shade;");
    const auto with = [&](const std::string& vertex, const std::string& fragment) {
        files["a.vert"] =
            "#version 330 core\nin vec4 position;\nout Given { vec2 tint; };\nvoid main() {\ngl_Position = "
            "position;\n" +
            vertex + "\n}";
        files["a.frag"] = "#version 330 core\nin float shade;\nout vec4 pixel;\nvoid main() { pixel = vec4(" +
                          fragment + "); }";
        return faults_of(files);
    };
    EXPECT_THAT(with("tint = normalize(position.xy); // the fault", "shade"),
                ElementsAre("nan-output: normalize of (0, 0) is NaN, for vertex 1, and reaches pixel in the "
                            "fragment shader"));
    EXPECT_THAT(with("tint = normalize(position.xy);", "isnan(shade) ? 0.0 : shade"), IsEmpty());
    EXPECT_THAT(with("float u;\nif (gl_VertexID < 2) u = 1.0;\ntint = vec2(u); // the fault", "shade"),
                ElementsAre(testing::StartsWith(
                    "uninitialised-value: u is read before anything gives it a value, for vertex 2")));
    EXPECT_THAT(with("tint.y = 1.0;", "shade"), IsEmpty());
    files["a.geom"] = replaced(files["a.geom"], ".y;", ".y; // the fault\n");
    EXPECT_THAT(with("if (gl_VertexID != 1) tint = vec2(1);", "shade"),
                ElementsAre(testing::StartsWith("output-never-written: given[0].tint.y is read, but the "
                                                "vertex shader did not write it, for input primitive 1")));
}

TEST(Faults, NameAPositionThatTheVertexShaderNeverWrites) {
    EXPECT_THAT(faults_of(with_file(
                    checked_geometry(one_triangle), "a.vert",
                    "#version 330 core\nin vec4 position;\nout vec4 p;\nvoid main() { p = position; }")),
                ElementsAre(HasSubstr("gl_Position is read, but the vertex shader did not write it")));
}

TEST(Faults, CountAFlatVaryingOnlyAtTheProvokingVertex) {
    const auto with = [](const std::string& body) {
        return faults_of(with_file(checked_geometry(body, "flat out int id;"), "a.frag",
                                   "#version 330 core\nflat in int id;\nout vec4 pixel;\nvoid main() { pixel "
                                   "= vec4(id); } // the fault"));
    };
    EXPECT_THAT(with("at(0, 0); at(0.4, 0); id = 1; at(0, 0.4);"), IsEmpty());
    EXPECT_THAT(with(one_triangle + "id = 1; at(0.4, 0.4);"),
                ElementsAre(testing::StartsWith("output-never-written: id is read")));
}

TEST(Faults, NameAStripThatEndsTooSoonByItsInvocationThroughAllInstances) {
    EXPECT_THAT(faults_of(with_file(
                    checked_geometry("at(0, 0); at(0.4, 0);\nif (copy[0] < 1 || gl_PrimitiveIDIn < 2 || "
                                     "gl_InvocationID < 1) at(0, 0.4);\nEndPrimitive(); // the fault",
                                     "layout(invocations = 2) in;\nflat in int copy[];", "instances = 3"),
                    "a.vert",
                    "#version 330 core\nin vec4 position;\nflat out int copy;\nvoid main() { gl_Position = "
                    "position; copy = gl_InstanceID; }")),
                ElementsAre("short-strip: a strip ends after 2 vertices, too few for a triangle, for "
                            "invocation 1 of input primitive 5"));
}

TEST(Faults, BlameAWOfZeroOnTheStageThatMadeIt) {
    const std::string vertex =
        replaced(passing_vertex_shader, "position; }", "vec4(position.xy, 0, 0); } // the fault");
    EXPECT_THAT(faults_of(with_file(checked_geometry(one_triangle), "a.vert", vertex)),
                ElementsAre("zero-w: gl_Position is (-0.5, 0, 0, 0), with a w of 0, for vertex 0"));
    Files mended = with_file(checked_geometry(one_triangle), "a.vert", vertex);
    mended["a.geom"] = replaced(mended["a.geom"], "y, 0, 0)", "y, 0, 1)");
    EXPECT_THAT(faults_of(mended), IsEmpty());
}

TEST(Faults, LeaveAloneAWOfZeroThatIsMeant) {
    const std::string rest = "EmitVertex(); at(0.4, 0); at(0, 0.4);";
    EXPECT_THAT(faults_of(checked_geometry("gl_Position = vec4(0);" + rest)), IsEmpty());
    EXPECT_THAT(faults_of(checked_geometry(
                    "gl_Position = lens * gl_in[0].gl_Position;" + rest,
                    "uniform mat4 lens = mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0);")),
                IsEmpty());
}

TEST(Faults, AreFoundInAnIncludedFileAtTheirTimeAndInALaterDraw) {
    Files files =
        checked_fragment("pixel.g = root(limit - time);",
                         "#include \"root.glsl\"\nuniform float time, limit;", "uniforms.limit = 9\n");
    files["root.glsl"] =
        "\xEF\xBB\xBF// Saved on Windows.\r\nfloat root(float v) {\r\n    return sqrt(v); // the "
        "fault\r\n}\r\n";
    const std::string draw = files["scene.toml"].substr(files["scene.toml"].find("[[draw]]"));
    files["scene.toml"] += replaced(draw, "= 9", "= 1") + replaced(draw, "= 9", "= 2");
    const auto plan = plan_of(files);
    EXPECT_THAT(faults_of(plan), IsEmpty());
    EXPECT_THAT(faults_of(plan, {.time = 5}),
                ElementsAre("nan-output: sqrt of -4 is NaN, for pixel 0,3 in draw 2, and reaches pixel"));
}

TEST(Faults, AreFoundInTheTessellationStages) {
    const Files files{
        {"scene.toml",
         "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.tesc', 'a.tese', 'a.frag']\ntopology = 'patches'\n"
         "attributes.position = [[-1, -1], [1, -1], [0, 1]]\n"},
        {"a.vert", passing_vertex_shader},
        {"a.tesc",
         "#version 400 core\nlayout(vertices = 3) out;\nvoid main() {\n"
         "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID + 1].gl_Position; // the fault\n"
         "gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = 1.0;\n}"},
        {"a.tese",
         "#version 400 core\nlayout(triangles) in;\nvoid main() {\ngl_Position = vec4(0);\n"
         "for (int i = 0; i < 3; ++i) gl_Position += gl_TessCoord[i] * gl_in[i].gl_Position;\n}"},
        {"a.frag", green_fragment_shader}};
    EXPECT_THAT(
        faults_of(files),
        ElementsAre(testing::StartsWith(
            "index-out-of-range: gl_in[3] is outside the 3 elements of gl_in, for invocation 2 of patch 0")));
    EXPECT_THAT(faults_of(with_file(files, "a.tesc", replaced(files.at("a.tesc"), " + 1]", "]"))), IsEmpty());
}

TEST(Faults, AreFoundInAPortAndInItsOriginal) {
    Files files =
        checked_fragment("pixel.g = log(float(x)); // the fault", "", "vk_shaders = ['p.vert', 'p.frag']");
    files["p.vert"] =
        "#version 450\nlayout(location = 0) in vec4 position;\nvoid main() { gl_Position = position; }";
    files["p.frag"] =
        "#version 450\nlayout(location = 0) out vec4 pixel;\nvoid main() {\nfloat u;\npixel = vec4(u); // "
        "the fault\n}";
    EXPECT_THAT(faults_of(files), ElementsAre(testing::StartsWith("nan-output: log of 0 is infinite"),
                                              testing::StartsWith("uninitialised-value: u is read")));
}

std::vector<std::string> blank_reasons_of(const Files& files) {
    const auto plan = plan_of(files);
    return marked(inspection::why_blank(session(), plan, {}, {}, inspection::find_faults({session(), plan})));
}

TEST(ABlankPicture, IsBlamedOnTheTessellationLevelThatDiscardsItsPatches) {
    const auto with_levels = [](const std::string& levels, const std::string& corners = ", [0, 1]") {
        return Files{
            {"scene.toml",
             "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.tesc', 'a.tese', 'a.frag']\ntopology = "
             "'patches'\n"
             "patch_vertices = 3\nattributes.position = [[-1, -1], [1, -1]" +
                 corners + "]\n"},
            {"a.vert", passing_vertex_shader},
            {"a.tesc",
             "#version 400 core\nlayout(vertices = 3) out;\nvoid main() {\ngl_TessLevelInner[0] = 1.0;\n" +
                 levels + " // the fault\n}"},
            {"a.tese",
             "#version 400 core\nlayout(triangles) in;\nvoid main() { gl_Position = vec4(gl_TessCoord, 1); "
             "}"},
            {"a.frag", green_fragment_shader}};
    };
    const std::string zero = "gl_TessLevelOuter = float[](1.0, 0.0, 1.0, 1.0);";
    EXPECT_THAT(
        blank_reasons_of(with_levels(zero)),
        ElementsAre(testing::StartsWith("nothing-emitted: draw 1: tessellation discards every patch")));
    EXPECT_THAT(blank_reasons_of(with_levels(zero, "")), ElementsAre(HasSubstr("no whole patch")));
    EXPECT_THAT(faults_of(with_levels("gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1.0;")),
                ElementsAre(testing::StartsWith(
                    "output-never-written: the output gl_TessLevelOuter[2] is left unwritten")));
}

TEST(ABlankPicture, IsBlamedOnAColourThatIsNeverWritten) {
    Files files =
        with_file(checked_fragment(""), "a.frag",
                  "#version 400 core\nout vec4 pixel; // the fault\nvoid main() { vec4 pixel = vec4(1); }");
    EXPECT_THAT(blank_reasons_of(files),
                ElementsAre(testing::StartsWith("output-never-written: output 'pixel'")));
    files["a.frag"] = "#version 400 core\nvoid main() {}";
    EXPECT_THAT(blank_reasons_of(files), ElementsAre(HasSubstr("the fragment shader writes no colour")));
}

TEST(ABlankPicture, IsBlamedOnAFaultOnlyWhereThatIsTheCause) {
    const auto reasons = [](const std::shared_ptr<const Plan>& plan) {
        return marked(
            inspection::why_blank(session(), plan, {}, {}, inspection::find_faults({session(), plan})));
    };
    if (session().vk()->device().software) {
        EXPECT_THAT(reasons(plan_of_mistake("primitive-id-not-passed")),
                    ElementsAre(testing::StartsWith("output-never-written")));
    }
    EXPECT_THAT(reasons(plan_of(checked_geometry("float size = sqrt(-gl_in[0].gl_Position.w); // the "
                                                 "fault\nat(size, 0); at(0.4, size); at(size, 0.4);"))),
                ElementsAre(testing::StartsWith("nan-position: sqrt of -1")));
    EXPECT_THAT(reasons(plan_of(checked_geometry("at(5, 5); at(6, 5); at(5, 6); at(6, 6); at(7, 7);"))),
                ElementsAre(testing::AllOf(HasSubstr("void at("), HasSubstr("all-clipped"))));
    EXPECT_THAT(reasons(plan_of(checked_fragment("if (x >= 0) discard; // the fault"))),
                ElementsAre(testing::StartsWith("all-discarded")));
}

}  // namespace
}  // namespace gsplay::test
