// Each shader works out a colour in 255ths, which the test has worked out by hand.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/render/shading.hpp"

namespace gsplay::test {
namespace {

TEST(LooseUniforms, OfEveryScalarTypeArrive) {
    EXPECT_EQ(
        shade({.fragment = "uniform bvec3 on; uniform uvec2 big; uniform int low; uniform bool yes;",
               .color = "on.y && !on.z && yes ? 10 : 0, big.y - 3999999980u, -low",
               .draw =
                   "uniforms = { on = [false, true, false], big = [1, 4000000000], low = -30, yes = true }"}),
        (Rgb{10, 20, 30}));
}

TEST(LooseUniforms, HoldMatricesOfAnyShape) {
    EXPECT_EQ(shade({.fragment = "uniform mat2x3 wide; uniform mat3x2 tall[2];",
                     .color = "wide * vec2(1, 10) + vec3(tall[1][2], 0)",
                     .draw = "uniforms.wide = [[1, 2, 3], [4, 5, 6]]\n"
                             "uniforms.tall = [[[0, 0], [0, 0], [0, 0]], [[9, 9], [9, 9], [100, 200]]]"}),
              (Rgb{141, 252, 63}));
}

TEST(LooseUniforms, NestAndAreCopiedWhole) {
    EXPECT_EQ(
        shade({.fragment =
                   "struct Bulb { bool on; float watts[2]; }; struct Lamp { vec2 at; Bulb bulbs[2]; };"
                   "uniform Lamp lamps[2]; uniform int which;"
                   "float lit(Lamp lamp) { return lamp.bulbs[1].on ? lamp.bulbs[1].watts[1] : 1.0; }",
               .color = "lit(lamps[which]), lamps[which].at.y, lamps[0] == lamps[1] ? 0 : 5",
               .draw =
                   "uniforms.which = 1\nuniforms.'lamps[1].at' = [1, 2]\n"
                   "uniforms.'lamps[1].bulbs[1].on' = true\nuniforms.'lamps[1].bulbs[1].watts' = [40, 60]"}),
        (Rgb{60, 2, 5}));
}

TEST(LooseUniforms, AreSharedByStagesAndKeepTheirInitialisers) {
    EXPECT_EQ(
        shade({.vertex = "uniform float first = 3.0; uniform vec2 both = vec2(5, 7); flat out float sum;",
               .vertex_body = "sum = first + both.x;",
               .fragment = "struct S { int a; bool b[2]; }; uniform S s = S(4, bool[](false, true));"
                           "uniform vec2 both; uniform float set = 1.0; flat in float sum;",
               .color = "sum, both.y + set, s.b[1] ? s.a : 0",
               .draw = "uniforms.set = 20"}),
        (Rgb{8, 27, 4}));
}

TEST(UniformBlocks, AreSetByNameInEveryLayout) {
    for (const std::string layout :
         {"", "layout(std140)", "layout(shared)", "layout(packed)", "layout(row_major)"})
        EXPECT_EQ(
            shade({.fragment = layout + " uniform Look { float pad; mat2x3 m; bvec2 on; vec3 hues[2]; };",
                   .color = "on.y ? m[1] + hues[1] : vec3(0)",
                   .draw = "uniforms = { m = [[1, 2, 3], [4, 5, 6]], on = [false, true], hues = [[0, 0, 0], "
                           "[10, 20, 30]] }"}),
            (Rgb{14, 25, 36}))
            << layout;
}

TEST(UniformBlocks, ComeInArraysAndHoldStructs) {
    EXPECT_EQ(shade({.vertex = "struct S { mat2 m; bool b; }; layout(row_major) uniform Fog { S s; } "
                               "mist[2]; flat out float v;",
                     .vertex_body = "S copy = mist[0].s; v = copy.b ? copy.m[0][1] : 0.0;",
                     .fragment = "struct S { mat2 m; bool b; }; layout(row_major) uniform Fog { S s; } "
                                 "fog[2]; flat in float v;",
                     .color = "v, fog[1].s.m[1]",
                     .draw = "uniforms.'Fog[0].s.m' = [[1, 2], [3, 4]]\nuniforms.'Fog[0].s.b' = true\n"
                             "uniforms.'Fog[1].s.m' = [[5, 6], [7, 8]]"}),
              (Rgb{2, 7, 8}));
}

TEST(UniformBlocks, HaveStructsAndArraysThatAreChosenAndComparedWhole) {
    EXPECT_EQ(
        shade({.fragment = "struct S { bool on; vec2 at; }; uniform Set { S lamps[2]; float w[2]; };"
                           "uniform S spare = S(true, vec2(3, 4)); uniform bool first = false;",
               .color = "(first ? spare : lamps[1]).at.y, (!first ? w : float[](0, 0))[1],"
                        "int(lamps[1] == spare) + 2 * int(spare == lamps[0]) + 4 * int(lamps[0] != spare)",
               .draw = "uniforms = { lamps = [{ on = false, at = [3, 4] }, { on = true, at = [3, 4] }], w = "
                       "[5, 6] }"}),
        (Rgb{4, 6, 5}));
}

TEST(UniformBlocks, HaveStructsWithBooleansThatConstructorsTake) {
    EXPECT_EQ(
        shade({.fragment = "struct S { bool on; bvec2 pair; bool list[2]; float f; }; uniform Set { S s; };"
                           "struct T { S inner; };"
                           "vec3 look() { T t = T(s); S both[2] = S[](s, t.inner);"
                           "return vec3(t.inner.on ? t.inner.f : 0.0, dot(vec2(t.inner.pair), vec2(1, 2)),"
                           "int(both[0].list[0]) + 2 * int(both[0].list[1])); }",
               .color = "look()",
               .draw = "uniforms.s = { on = true, pair = [false, true], list = [true, false], f = 40 }"}),
        (Rgb{40, 2, 1}));
}

TEST(Samplers, StandInStructsArraysAndArguments) {
    EXPECT_EQ(
        shade({.fragment =
                   "struct Skin { float gain; sampler2D maps[2]; }; uniform Skin skins[2]; uniform int which;"
                   "vec3 tap(sampler2D map) { return texture(map, vec2(0.5)).rgb; }"
                   "vec3 second(sampler2D maps[2]) { return tap(maps[1]); }"
                   "vec3 look(Skin skin) { return second(skin.maps) * skin.gain; }"
                   "float gain(Skin skin) { return skin.gain; }",
               .color = "look(skins[0]) + look(skins[1]) + tap(skins[1].maps[0]) * gain(skins[which])",
               .draw = "uniforms = { which = 1, skins = [{ gain = 10 }, { gain = 20 }] }\n"
                       "textures.'skins[0].maps[1]'.texels = [[1, 0, 0]]\n"
                       "textures.'skins[1].maps[0]'.texels = [[0, 1, 0]]\n"
                       "textures.'skins[1].maps[1]'.texels = [[0, 0, 1]]"}),
        (Rgb{10, 20, 20}));
}

TEST(Samplers, OfRectanglesTakeTexelsAsCoordinates) {
    const std::string texels =
        " = { size = [3, 2], texels = [[0], [0.2], [0.4], [0.6], [0.8], [1]], filter = 'nearest' }\n";
    EXPECT_EQ(shade({.fragment = "uniform sampler2DRect rect; uniform sampler2D plain;",
                     .color = "vec3(texture(rect, vec2(1.5, 1.5)).r, textureProj(rect, vec3(5, 1, 2)).r, "
                              "texelFetch(rect, ivec2(0, 1)).r + texture(plain, vec2(0.5, 0.25)).r) * 255.0 "
                              "+ vec3(textureSize(rect), 0)",
                     .draw = "textures.rect" + texels + "textures.plain" + texels}),
              (Rgb{207, 104, 204}));
}

TEST(Samplers, OfEveryOtherKindAreRead) {
    struct Case {
        std::string type, call, texture;
    };
    const std::vector<Case> cases{
        {"sampler1D", "texture(s, 0.75).r * 255.0", "texels = [[0], [0.4]]"},
        {"sampler1DArray", "texture(s, vec2(0.5, 1)).r * 255.0", "size = [1, 1, 2], texels = [[0], [0.4]]"},
        {"sampler2DArray", "texture(s, vec3(0.5, 0.5, 1)).r * 255.0",
         "size = [1, 1, 2], texels = [[0], [0.4]]"},
        {"sampler3D", "texture(s, vec3(0.75)).r * 255.0", "size = [1, 1, 2], texels = [[0], [0.4]]"},
        {"samplerCube", "texture(s, vec3(-1, 0, 0)).r * 255.0",
         "size = [1, 1, 6], texels = [[0], [0.4], [0], [0], [0], [0]]"},
        {"samplerBuffer", "texelFetch(s, 1).r * 255.0", "texels = [[0], [0.4]]"},
        {"isampler2D", "-texelFetch(s, ivec2(1, 0), 0).r", "texels = [[0], [-102]]"},
        {"usampler2DRect", "texture(s, vec2(1.5, 0.5)).r", "texels = [[0], [102]]"},
        {"sampler2DShadow", "texture(s, vec3(0.75, 0.5, 0.3)) * 102.0", "texels = [[0], [0.4]]"},
        {"sampler1DShadow", "texture(s, vec3(0.75, 0, 0.3)) * 102.0", "texels = [[0], [0.4]]"},
        {"sampler2DRectShadow", "(texture(s, vec3(1.5, 0.5, 0.3)) - texture(s, vec3(1.5, 0.5, 0.5))) * 102.0",
         "texels = [[0], [0.4]]"},
    };
    for (const Case& each : cases) {
        SCOPED_TRACE(each.type);
        EXPECT_EQ(shade({.fragment = "uniform " + each.type + " s;",
                         .color = each.call,
                         .draw = "textures.s = { filter = 'nearest', " + each.texture + " }"}),
                  (Rgb{102, 102, 102}));
    }
}

TEST(OldSpellings, OfTextureCallsAndNoiseWork) {
    EXPECT_EQ(shade({.vertex = "attribute float unfed; varying vec2 uv;",
                     .vertex_body = "uv = vec2(0.5 + unfed);",
                     .fragment = "varying vec2 uv; uniform sampler2D texture; uniform sampler2DShadow depth;",
                     .color = "texture2DProj(texture, vec3(uv, 1)).g * 10.0, dot(shadow2D(depth, vec3(uv, "
                              "0.1)), vec4(1, 2, 4, 8)), "
                              "noise1(uv) + noise3(uv).z + 3.0",
                     .draw = "textures.texture.texels = [[0, 1, 0]]\ntextures.depth.texels = [[0.5]]"}),
              (Rgb{10, 9, 3}));
}

TEST(Names, ThatOnlyVulkanOrLaterVersionsReserveAreFree) {
    EXPECT_EQ(shade({.fragment = "uniform float shared, sampler, buffer; uniform float gsplay_x;"
                                 "float texture2DArray(float sample) { return sample + 1.0; }",
                     .color = "shared + gsplay_x, sampler, texture2DArray(buffer)",
                     .draw = "uniforms = { shared = 1, sampler = 2, buffer = 3, gsplay_x = 10 }"}),
              (Rgb{11, 2, 4}));
}

TEST(Names, MayFollowACommaOrBeThatOfAnArraysMethod) {
    EXPECT_EQ(shade({.fragment = "struct Hair { float length; }; uniform Hair hairs[2];"
                                 "float one = 1.0, shared = 2.0, patch = 3.0;",
                     .color = "hairs[1].length, hairs.length() * length(vec2(0, shared)), patch",
                     .draw = "uniforms.'hairs[1].length' = 7"}),
              (Rgb{7, 4, 3}));
}

TEST(Functions, OfVersion140IncludeInverse) {
    EXPECT_EQ(shade({.version = "140",
                     .fragment = "uniform mat3 m = mat3(0.25);",
                     .color = "inverse(m) * vec3(1, 2, 3)"}),
              (Rgb{4, 8, 12}));
}

TEST(Functions, OfTheUserReplaceThoseOfGlsl) {
    EXPECT_EQ(shade({.fragment = "float round(float x) { return 7.0; }; int sign(float x) { return 8; }"
                                 "float noise2(vec2 p) { return 9.0; } uniform float x = 1.0;",
                     .color = "round(1.0) + round(x), sign(x), noise2(vec2(x))"}),
              (Rgb{14, 8, 9}));
}

TEST(Constants, MayComeFromAnyBuiltInFunction) {
    EXPECT_EQ(
        shade({.fragment =
                   "const mat2 turned = transpose(mat2(1, 2, 3, 4)); const vec2 parts[1] = vec2[](turned[0]);"
                   "const float last = parts[0].y + uintBitsToFloat(0x40000000u); const int n = 2; float "
                   "pair[n];",
               .color = "parts[0], last"}),
        (Rgb{1, 3, 5}));
}

// In single precision 0.29 * 100 is 29, and 2^24 + 1 is 2^24. In double precision the first is just below 29.
TEST(Constants, AreWorkedOutInSinglePrecision) {
    EXPECT_EQ(shade({.color = "floor(0.29 * 100.0), -int(-0.29 * 100), 16777216.0 + 1.0 - 16777216.0"}),
              (Rgb{29, 29, 0}));
    EXPECT_EQ(
        shade({.fragment = "const float part = 0.29, whole = 100.0; const vec2 both = vec2(part, 1);"
                           "const float list[2] = float[](1, 2);",
               .color = "floor(part * whole) * list[0], floor(both * whole).x, fract(16777216.5) * 10.0"}),
        (Rgb{29, 29, 0}));
}

TEST(Constants, RoundHalvesToEvenNumbers) {
    EXPECT_EQ(shade({.fragment = "const vec2 even = round(vec2(0.5, 3.5));", .color = "round(2.5), even"}),
              (Rgb{2, 0, 4}));
}

TEST(Constants, StayConstantWhereGlslNeedsThem) {
    EXPECT_EQ(shade({.fragment = "int pick(int n) { const float two = 4.0 / 2.0; int list[int(two * 1.5)];"
                                 "switch (n) { case int(2.0 * 3.0): return list.length(); } return 9; }",
                     .color = "pick(6), pick(5), 0"}),
              (Rgb{3, 9, 0}));
}

TEST(Names, DeclaredAsTheBodyOfADoLoopEndBeforeItsCondition) {
    EXPECT_EQ(
        shade({.fragment =
                   "int turns() { int x = 1, n = 0; do int x = ++n; while (x == 1 && n < 5); return n; }"
                   "int count() { int n = 0; do n += 2; while (n < 5); return n; }",
               .color = "turns(), count(), 0"}),
        (Rgb{5, 6, 0}));
}

TEST(Constants, MayFillLargeTables) {
    std::string corners = "-1";
    for (int i = 1; i < 2048; ++i) corners += fmt::format(", {}", i % 251 - 1);
    std::string cells = "Cell(false, vec3(0), 0u)";
    for (int i = 1; i < 40; ++i)
        cells += fmt::format(", Cell({}, vec3(0, 0.5, {}), {}u)", i % 2 == 1, i, 2 * i);
    EXPECT_EQ(
        shade({.vertex = "uniform int n = 7; const int corners[] = int[](" + corners + "); flat out int v;",
               .vertex_body = "v = corners[n * 200] + corners[n - 7] + corners[n];",
               .fragment = "struct Cell { bool on; vec3 at; uint id; }; uniform int n; flat in int v;"
                           "Cell cells[] = Cell[](" +
                           cells + "), changed[] = Cell[](" + cells +
                           ");"
                           "uint id() { changed[n].id += 100u; return changed[n].id; }"
                           "float depth(Cell cell) { return cell.on ? cell.at.y * cell.at.z * 4.0 : 0.0; }",
               .color = "v, depth(cells[n]) + depth(cells[n + 1]), cells[n + 2].id + id()"}),
        (Rgb{144 - 1 + 6, 14, 18 + 114}));
}

TEST(Arithmetic, OfRemaindersAgreesOnNegativeNumbers) {
    // GLSL leaves the first two open.
    EXPECT_EQ(shade({.fragment = "uniform ivec3 a = ivec3(-7, 7, 7), b = ivec3(3, -3, 4);",
                     .color = "a % b + 10"})[2],
              13);
}

TEST(Arrays, AreChosenWholeByACondition) {
    EXPECT_EQ(shade({.fragment = "uniform bool first = false; vec3 a[2] = vec3[](vec3(1), vec3(2)), b[2] = "
                                 "vec3[](vec3(3), vec3(4, 5, 6));",
                     .color = "(first ? a : b)[1]"}),
              (Rgb{4, 5, 6}));
}

TEST(Varyings, OfEveryShapeMatchByName) {
    const std::string types = "struct S { float a; vec2 b[2]; };";
    EXPECT_EQ(
        shade({.vertex = types + "out S s; out mat2x3 m; out Data { flat ivec2 id; float w[2]; } one[2];",
               .vertex_body = "s = S(1.0, vec2[](vec2(2), vec2(3, 4))); m = mat2x3(0, 0, 0, 10, 20, 30);"
                              "one[0].id = ivec2(0); one[1].id = ivec2(0, 100); one[0].w = float[](0, 50);",
               .fragment = types + "in Data { flat ivec2 id; float w[2]; } other[2]; in mat2x3 m; in S s;",
               .color = "m[1] + vec3(s.b[1].y, other[1].id.y, other[0].w[1])"}),
        (Rgb{14, 120, 80}));
}

TEST(Varyings, MatchByLocationUnderOtherNames) {
    EXPECT_EQ(
        shade({.version = "410",
               .vertex = "layout(location = 1) out float a; layout(location = 0) out float b; out float c;",
               .vertex_body = "a = 1.0; b = 2.0; c = 3.0;",
               .fragment = "layout(location = 0) in float a; layout(location = 1) in float z; in float c;",
               .color = "a, z, c"}),
        (Rgb{2, 1, 3}));
}

TEST(Varyings, KeepTheirInterpolationPackedOrNot) {
    for (const int filler : {1, 40}) {
        const auto declared = [&](const std::string& way) {
            return fmt::format(
                "smooth {0} float s; noperspective {0} float n; flat {0} float f; centroid {0} float "
                "filler[{1}];",
                way, filler);
        };
        const Pictures pictures = drawn_alike(
            files_of({.vertex = declared("out"),
                      .vertex_body = "gl_Position.xy = min(gl_Position.xy, 1.0); s = n = f = filler[0] = 0.0;"
                                     "if (gl_VertexID == 2) { gl_Position *= 3.0; s = n = f = 176.0; }",
                      .fragment = declared("in"),
                      .color = "s, n, f + filler[0]"}));
        // Here the last corner weighs 13/16, or 13/22 once its w of 3 is counted.
        EXPECT_EQ(pictures.at(0, 1), (Rgb{104, 143, 176}));
    }
}

TEST(Varyings, MoreThanVulkanHasLocationsForArePacked) {
    EXPECT_EQ(shade({.vertex = "out float many[70]; flat out ivec3 ids[9];",
                     .vertex_body = "for (int i = 0; i < 70; ++i) many[i] = float(i); for (int i = 0; i < 9; "
                                    "++i) ids[i] = ivec3(i);",
                     .fragment = "in float many[70]; flat in ivec3 ids[9]; uniform int at = 69;",
                     .color = "many[at], many[at - 32], ids[at - 61].z"}),
              (Rgb{69, 37, 8}));
}

TEST(Varyings, ThatNothingWritesReadZero) {
    const Pictures pictures = draw(files_of({.vertex = "out float unwritten;",
                                             .fragment = "in float unwritten; in float undeclared;",
                                             .color = "unwritten + 1.0, undeclared + 2.0, 3"}));
    EXPECT_EQ(pixel(pictures.vk, 0, 0), (Rgb{1, 2, 3}));
}

TEST(Attributes, MayBeIntegersMatricesOrUnfed) {
    EXPECT_EQ(shade({.vertex = "in uvec2 id; in mat2 m; in vec4 unfed; flat out vec3 v;",
                     .vertex_body = "v = vec3(id.y, m[1].x, unfed.w + unfed.x);",
                     .fragment = "flat in vec3 v;",
                     .color = "v",
                     .draw = "attributes.id = [[0, 0], [0, 0], [1, 2]]\n"
                             "attributes.m = [[[0, 0], [0, 0]], [[0, 0], [0, 0]], [[3, 4], [5, 6]]]"}),
              (Rgb{2, 5, 1}));
}

TEST(BuiltIns, FragCoordFollowsItsLayout) {
    const auto top_left = [](const std::string& layout) {
        return shade({.fragment = layout + " in vec4 gl_FragCoord;", .color = "gl_FragCoord.xyz * 10.0"});
    };
    EXPECT_EQ(top_left(""), (Rgb{5, 75, 5}));
    EXPECT_EQ(top_left("layout(origin_upper_left)"), (Rgb{5, 5, 5}));
    EXPECT_EQ(top_left("layout(pixel_center_integer)"), (Rgb{0, 70, 5}));
    EXPECT_EQ(top_left("layout(origin_upper_left, pixel_center_integer)"), (Rgb{0, 0, 5}));
}

TEST(BuiltIns, DepthRangeFacingAndIdsHaveOpenGLsValues) {
    EXPECT_EQ(shade({.version = "140",
                     .vertex = "flat out int instance;",
                     .vertex_body = "instance = gl_InstanceID;",
                     .fragment = "flat in int instance;",
                     .color = "gl_DepthRange.near + gl_DepthRange.far * 10.0 + gl_DepthRange.diff, "
                              "gl_FrontFacing, instance",
                     .draw = "instances = 3"}),
              (Rgb{11, 1, 2}));
}

TEST(BuiltIns, TheLimitsAreThoseOfTheDriver) {
    const Rgb limits = shade(
        {.color = "gl_MaxDrawBuffers, gl_MaxVertexTextureImageUnits, gl_MaxFragmentUniformComponents / 128"});
    EXPECT_GE(limits[0], 8);
    EXPECT_GE(limits[1], 16);
}

TEST(BuiltIns, FragColorGoesToEveryTargetAndFragDataToItsOwn) {
    const auto reds_after = [](const std::string& statement) {
        Files files =
            files_of({.fragment = "uniform sampler2D one, two;",
                      .color = "texture(one, vec2(0.5)).r * 255.0, texture(two, vec2(0.5)).r * 255.0, 9"});
        files["scene.toml"] =
            "size = [8, 8]\n[targets.one]\n[targets.two]\n"
            "[[draw]]\nshaders = ['a.vert', 'b.frag']\ncount = 3\ntarget = ['one', 'two']\n"
            "[[draw]]\nshaders = ['a.vert', 'a.frag']\ncount = 3\n";
        files["b.frag"] = "#version 150\nvoid main() { " + statement + " }";
        return drawn_alike(files).at(0, 0);
    };
    EXPECT_EQ(reds_after("gl_FragColor = vec4(0.2);"), (Rgb{51, 51, 9}));
    EXPECT_EQ(reds_after("for (int i = 0; i < 2; ++i) gl_FragData[i] = vec4(0.2 + 0.2 * float(i));"),
              (Rgb{51, 102, 9}));
}

TEST(BuiltIns, ClipDistancesCutTheTriangle) {
    const Pictures pictures = drawn_alike(files_of(
        {.vertex_body = "gl_ClipDistance[0] = gl_Position.x; gl_ClipDistance[1] = gl_Position.y + 0.5;",
         .color = "1, 2, 3"}));
    EXPECT_EQ(pictures.count({1, 2, 3}), 4 * 6);
}

TEST(Arithmetic, OfVectorsAndMatricesAgreesToTheLastBit) {
    const std::string values =
        "vec4 r(int k) { uvec4 h = uvec4(gl_FragCoord.x * 64.0 + gl_FragCoord.y * 4096.0 + k * 4) + uvec4(0, "
        "1, 2, 3);"
        "h *= 2654435761u; h = (h ^ h >> 15) * 2246822519u; return uintBitsToFloat(h & 0x81ffffffu | "
        "0x3e000000u); }"
        "vec4 a = r(0), b = r(1), c = r(2); mat4 m = mat4(r(3), r(4), r(5), r(6)), n = mat4(r(7), r(8), "
        "r(9), r(10));"
        "uvec3 last_bits(vec4 v) { return floatBitsToUint(v.xyz) & 255u; }";
    for (const std::string expression :
         {"m * a", "a * m", "m * n * a", "m * n * m * a", "m * (n * m) * a", "m * n * (m * a)", "(m * n)[1]",
          "sqrt(abs(a))", "normalize(a) * dot(b, c) + distance(a, b)", "mix(a, b, c.x)", "reflect(a, b)",
          "inverse(m)[1]", "cross(a.xyz, b.xyz).xyzz"}) {
        SCOPED_TRACE(expression);
        const Pictures pictures =
            drawn_alike(files_of({.fragment = values, .color = "last_bits(" + expression + ")"}));
        EXPECT_LT(pictures.count(pictures.at(0, 0)), 4);
    }
}

TEST(Stages, MayHaveSeveralFiles) {
    const Pictures pictures = drawn_alike(
        {{"scene.toml",
          "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'b.geom', 'a.frag', 'b.frag']\ncount = "
          "3\n"},
         {"a.vert", "#version 330\nout float v; void main() { v = float(gl_VertexID); " + cover + " }"},
         {"a.geom",
          "#version 330\nlayout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void emit(int "
          "i);"
          "vec4 position(int i) { return gl_in[i].gl_Position; }"
          "void main() { for (int i = 0; i < 3; ++i) emit(i); }"},
         {"b.geom",
          "#version 150\nin float v[]; flat out float g; vec4 position(int i);"
          "void emit(int i) { g = v[2]; gl_Position = position(i); EmitVertex(); }"},
         {"a.frag",
          "#version 330\nuniform float u = 4.0; float other(); out vec4 c; flat in float g;"
          "void main() { c = vec4(u, other(), g, 255) / 255.0; }"},
         {"b.frag",
          "#version 330\nlayout(pixel_center_integer) in vec4 gl_FragCoord; uniform float u;"
          "float other() { return u + gl_FragCoord.y * 2.0; }"}});
    EXPECT_EQ(pictures.at(0, 0), (Rgb{4, 18, 2}));
}

TEST(LaterVersions, HaveDoublesAndArraysOfArrays) {
    EXPECT_EQ(
        shade(
            {.version = "430",
             .vertex = "uniform dvec3 far[2]; flat out double rest;",
             .vertex_body = "rest = far[1].z - 1e12lf;",
             .fragment =
                 "flat in double rest; uniform float grid[2][3]; uniform dmat2 m = dmat2(1, 2, 3, 4);",
             .color = "rest, grid[1][2], m[1].x",
             .draw = "uniforms.far = [[0, 0, 0], [0, 0, 1000000000007.0]]\nuniforms.'grid[1]' = [4, 5, 6]"}),
        (Rgb{7, 6, 3}));
}

TEST(LaterVersions, ComeAsExtensionsToo) {
    EXPECT_EQ(shade({.version = "330 core\n#extension GL_ARB_gpu_shader5 : require",
                     .fragment = "uniform int bits = 7;",
                     .color = "bitCount(bits), findMSB(bits), GL_ARB_gpu_shader5"}),
              (Rgb{3, 2, 1}));
}

TEST(LaterVersions, RunAGeometryShaderOnceForEachInvocation) {
    const Pictures pictures = drawn_alike(
        {{"scene.toml", "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\ncount = 1\n"},
         {"a.vert", "#version 400\nvoid main() { gl_Position = vec4(-0.875, 0.875, 0, 1); }"},
         {"a.geom",
          "#version 400\nlayout(points, invocations = 3) in; layout(points, max_vertices = 1) out;"
          "void main() { for (int i = 0; i < 2; ++i) { gl_PrimitiveID = gl_InvocationID + 1;"
          "gl_Position = gl_in[0].gl_Position + vec4(gl_InvocationID, -i, 0, 0) / 4.0; EmitStreamVertex(0); "
          "} }"},
         {"a.frag",
          "#version 400\nout vec4 c; void main() { c = vec4(gl_PrimitiveID, 0, 0, 255) / 255.0; }"}});
    EXPECT_EQ(pictures.at(0, 0), (Rgb{1, 0, 0}));
    EXPECT_EQ(pictures.at(2, 0), (Rgb{3, 0, 0}));
    EXPECT_EQ(pictures.count({0, 0, 0}), 61);
}

TEST(LaterVersions, PassPatchesThroughTessellation) {
    const Pictures pictures = drawn_alike(
        {{"scene.toml",
          "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.tesc', 'a.tese', 'a.frag']\ncount = 3\n"},
         {"a.vert", "#version 400\nout float v; void main() { v = float(gl_VertexID); " + cover + " }"},
         {"a.tesc",
          "#version 400\nlayout(vertices = 3) out; in float v[]; patch out float count; out Data { float w; "
          "} data[];"
          "void main() { gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;"
          "data[gl_InvocationID].w = v[gl_InvocationID] * 10.0; count = float(gl_PatchVerticesIn);"
          "gl_TessLevelOuter = float[](2, 2, 2, 2); gl_TessLevelInner = float[](2, 2); }"},
         {"a.tese",
          "#version 400\nlayout(triangles) in; in Data { float w; } data[]; patch in float count; flat out "
          "vec3 hue;"
          "void main() { hue = vec3(data[2].w, count, gl_TessLevelOuter[1]);"
          "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * "
          "gl_TessCoord; }"},
         {"a.frag",
          "#version 400\nflat in vec3 hue; out vec4 c; void main() { c = vec4(hue / 255.0, 1); }"}});
    EXPECT_EQ(pictures.count({20, 3, 2}), 64);
}

// This is about Vulkan alone. The OpenGL drivers of Mesa 25.0 and NVIDIA get it wrong.
TEST(LaterVersions, LetEachInvocationWriteOneComponentOfAPatchOutput) {
    const Pictures pictures = draw(
        {{"scene.toml",
          "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.tesc', 'a.tese', 'a.frag']\ncount = 3\n"},
         {"a.vert", "#version 400\nvoid main() { " + cover + " }"},
         {"a.tesc",
          "#version 400\nlayout(vertices = 3) out; patch out vec3 shared_hue;"
          "void main() { gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;"
          "bool set = gl_InvocationID < 3 && (shared_hue[gl_InvocationID] = 10 * gl_InvocationID + 10) > 0;"
          "gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](int(set), 1); }"},
         {"a.tese",
          "#version 400\nlayout(triangles) in; patch in vec3 shared_hue; flat out vec3 hue;"
          "void main() { hue = shared_hue;"
          "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * "
          "gl_TessCoord; }"},
         {"a.frag",
          "#version 400\nflat in vec3 hue; out vec4 c; void main() { c = vec4(hue / 255.0, 1); }"}});
    for (int at = 0; at < 64; ++at) EXPECT_EQ(pixel(pictures.vk, at % 8, at / 8), (Rgb{10, 20, 30}));
}

TEST(LaterVersions, NeedNoControlShader) {
    const Pictures pictures = drawn_alike(
        {{"scene.toml",
          "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.tese', 'a.frag']\ncount = 5\npatch_vertices = "
          "5\n"},
         {"a.vert",
          "#version 400\nout float v; out Data { float unread; int n; } data;"
          "void main() { v = 10.0 * gl_VertexID; data.n = 100 + gl_VertexID; " +
              cover + " }"},
         {"a.tese",
          "#version 400\nlayout(triangles) in; in float v[]; in Data { float unread; int n; } data[]; flat "
          "out vec3 hue;"
          "void main() { hue = vec3(v[4], data[3].n, gl_PatchVerticesIn + 10.0 * gl_TessLevelOuter[1]);"
          "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * "
          "gl_TessCoord; }"},
         {"a.frag",
          "#version 400\nflat in vec3 hue; out vec4 c; void main() { c = vec4(hue / 255.0, 1); }"}});
    EXPECT_EQ(pictures.count({40, 103, 15}), 64);
}

}  // namespace
}  // namespace gsplay::test
