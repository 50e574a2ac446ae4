// What OpenGL takes, Vulkan draws: constants, extensions, and shaders at their limits.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "glsl/compiler.hpp"
#include "tests/render/shading.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

constexpr Rgb yes{0, 255, 0};

bool on_mesa() {
    return glsl::mesa_release(session().gl()->device().driver) > 0;
}

TEST(Parity, ScenesAreIdenticalAndPassTheirProbes) {
    for (const auto& folder : std::filesystem::directory_iterator(source_folder() / "tests/faults/parity")) {
        SCOPED_TRACE(folder.path().filename().string());
        const Pictures pictures = draw_file(folder.path() / "scene.toml");
        EXPECT_EQ(pictures.differing(), 0);
        const Probe& probe = pictures.loaded.plan->probes.at(0);
        for (std::size_t channel = 0; channel < 3; ++channel)
            EXPECT_EQ(pictures.at(probe.x, probe.y).at(channel), probe.color[channel] * 255);
    }
}

// In single precision 0.29 * 100 is 29. In double precision it is just below.
TEST(Constants, AreSinglePrecisionWhereverTheyStand) {
    EXPECT_EQ(
        shade({.fragment = "const vec2 a = floor(vec2(0.29) * vec2(100.0)); float list[int(0.29 * 100.0)];"
                           "uniform vec2 u = floor(vec2(0.29) * 100);",
               .color = "a.x, u.y, list.length()"}),
        (Rgb{29, 29, 29}));
    EXPECT_EQ(
        shade(
            {.fragment = "uniform int n = 29; uniform sampler2D t; float g = floor(0.29 * 100);"
                         "int pick() { switch (n) { case int(0.29 * 100.0): return 1; case 28: return 2; } "
                         "return 3; }",
             .color = "pick(), g, texelFetchOffset(t, ivec2(0), 0, ivec2(0.29 * 100.0 - 28.0, 0)).r * 255.0",
             .draw = "textures.t.texels = [[0], [0.4]]"}),
        (Rgb{1, 29, 102}));
}

TEST(Constants, PassThroughStructsListsAndLengths) {
    EXPECT_EQ(
        shade({.version = "420",
               .fragment =
                   "struct S { float a; mat2 m; }; const S s = {0.29, {{1, 2}, {3, 4}}}; uniform float l[3];"
                   "const float both[] = float[](s.a, 100); float sized[int(determinant(mat2(l.length())))];"
                   "const S u = S(floor(both[0] * both[1]), transpose(s.m));",
               .color = "u.a, u.m[0].y, sized.length()"}),
        (Rgb{29, 3, 9}));
}

TEST(Constants, AreComparedWholeAndIncludeTheDriversLimits) {
    const Rgb drawn =
        shade({.version = "410",
               .fragment = "const float a[2] = float[](0.29 * 100.0, 1), b[2] = float[](29, 1);",
               .color = "a == b, gl_MaxVaryingVectors * 4 == gl_MaxVaryingComponents, "
                        "gl_MaxTessControlTextureImageUnits"});
    EXPECT_EQ(drawn, (Rgb{1, 1,
                          static_cast<int>(session().gl()->device().limits.at(
                              "GL_MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS"))}));
}

TEST(Constants, AreHiddenByParametersMembersAndLoopVariables) {
    EXPECT_EQ(
        shade({.fragment =
                   "const float x = 0.29; struct Q { float x; }; uniform Q q = Q(2.0);"
                   "float scaled(const float x) { return x * 100.0; }"
                   "float sum() { float s = 0.0; for (float x = 1.0; x < 3.0; x++) if (s < 0.0) s = 0.0;"
                   "else s += x * 2.0; return s + floor(x * 100.0); }"
                   "float inner() { { float y = x, x = 2.0; return x * 2.0; } }",
               .color = "scaled(1.0), sum(), inner() + q.x * 2.0 + floor(x * 100.0)"}),
        (Rgb{100, 35, 37}));
}

TEST(Constants, MayBeInfiniteOrDouble) {
    EXPECT_EQ(shade({.version = "400",
                     .fragment = "const float far = -1e30 * 1e30; const int least = -2147483647 - 1; uniform "
                                 "float big = -1e38;"
                                 "const double d = floor(0.29lf * 100.0lf) + determinant(dmat2(2));",
                     .color = "far < big, least < 0, d"}),
              (Rgb{1, 1, 32}));
}

// OpenGL's side is the driver's own reading. Only Mesa's is followed to the last bit.
TEST(Constants, OfEveryBuiltInFunctionHaveTheDriversValue) {
    const std::string calls =
        "radians(45.0), degrees(0.7), sin(1.3), cos(2.9), tan(0.77), asin(0.3), acos(-0.7), acos(-1.0), "
        "atan(0.4), atan(1.0,-2.0), pow(1.7,2.2), exp(1.1), log(7.7), exp2(0.3), log2(11.), sqrt(2.0), "
        "inversesqrt(3.0), sinh(0.9), cosh(0.9), tanh(0.4), asinh(-1.4), acosh(2.5), atanh(0.3), "
        "abs(-0.1), sign(-3.0), fract(12.34), mod(5.3,0.7), mod(-5.3,2.0), round(2.5), trunc(-2.7), "
        "ceil(0.1*30.), mix(0.1,0.9,0.37), mix(1.,2.,true), step(0.3,0.1+0.2), smoothstep(0.1,0.9,0.37), "
        "clamp(0.7,0.0,0.3), length(vec3(.1,.2,.3)), distance(vec2(.1,.7),vec2(.9,.2)), "
        "dot(vec4(.1,.2,.3,.4),vec4(.7,.9,1.1,1.3)), cross(vec3(.1,.2,.3),vec3(.7,.5,.11)).y, "
        "normalize(vec3(1,2,3)).z, faceforward(vec2(.3),vec2(1),vec2(1)).x, "
        "reflect(vec2(.3,.4),vec2(.6,.8)).y, refract(vec2(.6,-.8),vec2(0,1),0.7).y, "
        "(mat2(.1,.2,.3,.4)*vec2(.7,.9)).y, (vec3(.7,.9,.2)*mat2x3(.1,.2,.3,.4,.5,.6)).y, "
        "(mat3x2(.1,.2,.3,.4,.5,.6)*mat2x3(.1,.2,.3,.4,.5,.7))[1].x, "
        "outerProduct(vec2(.1,.3),vec3(.7,.9,.2))[2].y, matrixCompMult(mat2(.1),mat2(.7))[1][1], "
        "determinant(M3), determinant(M4), inverse(mat2(.1,.7,.3,.9))[1].x, inverse(M3)[2].y, "
        "inverse(M3)[0].y, inverse(M4)[1].z, inverse(M4)[3].x, mat4(M3)[3].w, "
        "transpose(mat2x3(1,2,3,4,5,6))[2].x, fma(.1,.7,.3), ldexp(.3,5), float(bitCount(-5)), "
        "float(findLSB(48)), float(findLSB(0)), float(findMSB(-9)), float(bitfieldExtract(-77,2,5)), "
        "float(bitfieldInsert(255u,2u,3,4)), float(bitfieldReverse(6u)), "
        "float(packUnorm4x8(vec4(.1,.2,.3,.9))%65521u), float(packSnorm4x8(vec4(-.1,.2,.3,-.9))%65521u), "
        "float(packUnorm2x16(vec2(.1,.9))%65521u), float(packSnorm2x16(vec2(.1,-.9))%65521u), "
        "float(packHalf2x16(vec2(.1,-900.3))%65521u), unpackHalf2x16(0x3555c248u).x, "
        "unpackUnorm4x8(0x12345678u).z, unpackSnorm4x8(0x92345678u).w, unpackSnorm2x16(0x92345678u).y, "
        "unpackUnorm2x16(0x92345678u).y, intBitsToFloat(floatBitsToInt(0.1)+3), float(-7/2), "
        "float(-8>>1), float(~5u), float(any(lessThan(vec2(.1+.2,1),vec2(.3,0)))), "
        "float(all(bvec2(true,false))), float(16777217), float(int(-2.9)), 1.0/3.0*3.0, "
        "float(isinf(1e38*10.)), float(uint(3e9)), float(true^^false), (1>0?1:2.5)/2 ";
    const auto drawn_bits = [&](std::size_t first) {
        return drawn_alike(files_of(
            {.version = "420",
             .fragment = fmt::format("const mat3 M3 = mat3(.1, .7, .3, .9, .2, .5, .4, .8, .6);"
                                     "const mat4 M4 = mat4(.1, .7, .3, .9, .2, .5, .4, .8, .6, .11, .13, "
                                     ".17, .19, .23, .29, .31);"
                                     "const float list[] = float[]({}); float x = list[({} + "
                                     "int(dot(floor(gl_FragCoord.xy), vec2(1, 8)))) % {}];"
                                     "uint b = {};",
                                     calls, first, "list.length()",
                                     on_mesa() ? "floatBitsToUint(x)" : "floatBitsToUint(x) + 0x1234u >> 14"),
             .color = "uvec3(b, b >> 8, (b >> 16) + (b >> 24)) & 255u"}));
    };
    for (const std::size_t first : {0, 64}) EXPECT_LT(drawn_bits(first).count({0, 0, 0}), 16);
}

TEST(Extensions, GiveTheirFunctionsToOlderVersions) {
    struct Case {
        std::string version, extensions, condition;
        std::string declarations{}, draw{};
    };
    const std::string flat = "textures.t.texels = [[0.5]]";
    const std::vector<Case> cases{
        {"140", "MESA_shader_integer_functions",
         "bitCount(i) == 2 && bitfieldExtract(i, 2, 2) == -1 && ldexp(x, 1) == 1.0"},
        {"140", "ARB_shading_language_packing",
         "unpackHalf2x16(k).y == 1.0 && packUnorm4x8(vec4(x * 2.0)) == ~0u",
         "const uint k = packHalf2x16(vec2(1));"},
        {"140", "ARB_shader_bit_encoding", "floatBitsToUint(x) == 0x3f000000u"},
        {"140", "AMD_shader_trinary_minmax",
         "min3(i, 1, 20) == 1 && mid3(vec2(x), vec2(0), vec2(1)).y == x && l.length() == 3",
         "float l[max3(1, 3, 2)];"},
        {"140", "EXT_shader_integer_mix", "mix(i, 3, x > 0.0) == 3"},
        {"140", "ARB_texture_gather", "textureGather(t, vec2(x)).w > 0.4", "uniform sampler2D t;", flat},
        {"330", "AMD_texture_texture4", "texture4(t, vec2(x)).w > 0.4", "uniform sampler2D t;", flat},
        {"140", "ARB_texture_query_lod ARB_texture_query_levels",
         "textureQueryLOD(t, gl_FragCoord.xy * 2.0).y > 0.9 && textureQueryLevels(t) == 1",
         "uniform sampler2D t;", flat},
        {"150", "ARB_gpu_shader5", "fma(x, 2.0, 1.0) == 2.0 && findMSB(i) == 3"},
        {"150", "ARB_derivative_control", "dFdxFine(gl_FragCoord.x) == 1.0"},
        {"150", "ARB_fragment_layer_viewport", "gl_Layer == 0"},
        {"330", "ARB_shader_group_vote", "anyInvocationARB(x > 0.0) && !allInvocationsARB(i < 0)"},
        {"400", "ARB_shader_ballot ARB_gpu_shader_int64",
         "readFirstInvocationARB(x) == x && gl_SubGroupSizeARB > 1u && ballotARB(true) != 0ul"},
        {"400", "AMD_gpu_shader_int64", "int(int64_t(i) << 40 >> 41) == 6"},
        {"330", "ARB_shader_clock", "clock2x32ARB().y != ~0u"},
        {"330", "AMD_shader_stencil_export", "(gl_FragStencilRefAMD = i) == 12"},
        {"330", "EXT_texture_shadow_lod",
         "textureLod(t, vec4(0.25, x, 0, x), 0.0) == 1.0 && texture(t, vec4(0.25, x, 1, x), 1.0) == 0.0 && "
         "textureLodOffset(t, vec4(0.25, x, 0, x), 0.0, ivec2(1, 0)) == 0.0",
         "uniform sampler2DArrayShadow t;",
         "textures.t = { size = [2, 1, 2], texels = [[1], [0], [0], [0]], filter = 'nearest' }"},
    };
    for (const Case& each : cases) {
        std::string header;
        std::string present = "1";
        std::istringstream names(each.extensions);
        for (std::string name; names >> name;) {
            header += "#extension GL_" + name + " : enable\n";
            present += " && defined(GL_" + name + ")";
        }
        // Another driver may lack the extension. Mesa has them all.
        EXPECT_EQ(shade({.version = each.version,
                         .fragment = fmt::format(
                             "{}#if {}\nuniform int i = 12; uniform float x = 0.5; {}\n"
                             "bool holds() {{ return {}; }}\n#else\nbool holds() {{ return {}; }}\n#endif",
                             header, present, each.declarations, each.condition, !on_mesa()),
                         .color = "!holds(), holds() ? 255 : 0, 0",
                         .draw = each.draw}),
                  yes)
            << each.extensions;
    }
}

TEST(Extensions, LeaveTheUsersOwnFunctionsAlone) {
    EXPECT_EQ(
        shade({.fragment =
                   "#extension GL_AMD_shader_trinary_minmax : enable\n#extension GL_AMD_gcn_shader : enable\n"
                   "float min3(vec3 v) { return v.z; } int bitCount(int v) { return 9; }\n"
                   "#ifndef GL_AMD_gcn_shader\nfloat cubeFaceIndexAMD(vec3 v) { return 1.0; }\n#endif",
               .color = "min3(vec3(1, 2, 3)), bitCount(1), cubeFaceIndexAMD(vec3(-1, 0, 0))"}),
        (Rgb{3, 9, 1}));
}

TEST(Extensions, LetAVertexOrEvaluationShaderChooseTheLayer) {
    const auto layered = [&](const std::string& keys, const std::string& vertex,
                             const std::string& evaluation) {
        Files files = files_of(
            {.fragment = "uniform sampler2DArray sheets;",
             .color =
                 "texelFetch(sheets, ivec3(0), 0).g, texelFetch(sheets, ivec3(0, 0, 1), 0).g * 255.0, 0"});
        files["scene.toml"] =
            "size = [8, 8]\n[targets.sheets]\nkind = 'array'\nlayers = 2\n[[draw]]\ntarget = 'sheets'\ncount "
            "= 3\n" +
            keys + "\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ncount = 3";
        files["b.vert"] = vertex;
        files["b.tese"] = evaluation;
        files["b.frag"] = "#version 330\nout vec4 color; void main() { color = vec4(0, 1, 0, 1); }";
        return drawn_alike(files).at(0, 0);
    };
    for (const std::string name : {"ARB_shader_viewport_layer_array", "AMD_vertex_shader_layer"})
        EXPECT_EQ(
            layered("shaders = ['b.vert', 'b.frag']",
                    fmt::format("#version 330\n#extension GL_{} : require\nvoid main() {{ gl_Layer = 1;{}}}",
                                name, cover),
                    ""),
            yes)
            << name;
    EXPECT_EQ(
        layered("shaders = ['b.vert', 'b.tese', 'b.frag']\ntopology = 'patches'",
                "#version 330\nvoid main() {}",
                "#version 410\n#extension GL_ARB_shader_viewport_layer_array : require\nlayout(triangles) in;"
                "void main() { gl_Layer = 1; gl_Position = vec4(gl_TessCoord.xy * 4.0 - 1.0, 0, 1); }"),
        yes);
}

TEST(Attributes, MayShareALocation) {
    const std::string three = "[[1, 2, 3, 4], [1, 2, 3, 4], [1, 2, 3, 4]]";
    EXPECT_EQ(
        shade({.vertex =
                   "layout(location = 1) in vec4 wide; layout(location = 1) in vec2 narrow; flat out vec3 v;"
                   "uniform bool first = true;",
               .vertex_body = "v = first ? wide.yzw : vec3(narrow, 0);",
               .fragment = "flat in vec3 v;",
               .color = "v",
               .draw = "attributes.wide = " + three}),
        (Rgb{2, 3, 4}));
    EXPECT_EQ(
        shade(
            {.vertex = "layout(location = 0) in mat2 turn; layout(location = 1) in vec2 at; flat out vec3 v;",
             .vertex_body = "v = vec3(turn[0].y, turn[1].x, at.y);",
             .fragment = "flat in vec3 v;",
             .color = "v",
             .draw = "attributes.turn = " + three + "\nattributes.at = [[5, 6], [5, 6], [5, 6]]"}),
        (Rgb{2, 5, 6}));
}

TEST(Samplers, MayShareAParameterWithMembersThatChange) {
    const Files files = files_of({.fragment = "struct S { sampler2D t; float f; }; uniform S s;"
                                              "float read(S p) { return p.f * texture(p.t, vec2(0.5)).a; }\n"
                                              "float change(S p) { p.f += 1.0; return read(p); }",
                                  .color = "change(s), change(s), read(s)",
                                  .draw = "uniforms.'s.f' = 3\ntextures.'s.t' = '@checker'"});
    EXPECT_EQ(drawn_alike(files).at(0, 0), (on_mesa() ? Rgb{3, 3, 3} : Rgb{4, 4, 3}));
}

Files geometry_scene(const std::string& layout, const std::string& body, const std::string& keys = "") {
    return {
        {"scene.toml",
         "size = [16, 16]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\ncount = 1\nblend = 'add'\n" +
             keys},
        {"a.vert", "#version 400\nvoid main() {}"},
        {"a.geom",
         "#version 400\n" + layout +
             "\nout vec4 tint; void at(int x, int y, vec3 color) { tint = vec4(color / 255.0, 1);"
             "gl_Position = vec4((vec2(x, y) + 0.5) / 8.0 - 1.0, 0, 1); EmitVertex(); } void main() {" +
             body + "}"},
        {"a.frag", "#version 400\nin vec4 tint; out vec4 color; void main() { color = tint; }"}};
}

TEST(OutputBudget, HasRoomForThePointSizeInEveryInvocation) {
    const Pictures pictures = drawn_alike(
        geometry_scene("layout(points, invocations = 2) in; layout(points, max_vertices = 128) out;",
                       "for (int i = 0; i < 128; ++i) at(i % 16, i / 16 + 8 * gl_InvocationID, vec3(0, 100 + "
                       "gl_InvocationID, 0));"));
    EXPECT_EQ(pictures.count({0, 100, 0}), 128);
    EXPECT_EQ(pictures.count({0, 101, 0}), 128);
}

// Each vertex is a corner of three triangles, but at the ends of its strip.
TEST(OutputBudget, KeepsStripsWholeWhereTheirCornersArePoints) {
    const Pictures pictures = drawn_alike(geometry_scene(
        "layout(points) in; layout(triangle_strip, max_vertices = 128) out;",
        "for (int i = 0; i < 128; ++i) { int n = i + 11; at(n % 32 / 2, n / 32 * 2 + n % 2, vec3(0, 10, 0));"
        "if (n % 32 == 31) EndPrimitive(); }",
        "polygon_mode = 'point'"));
    EXPECT_EQ(pictures.count({0, 10, 0}), 5 * 2);
    EXPECT_EQ(pictures.count({0, 30, 0}), 128 - 5 * 4);
}

TEST(OutputBudget, IsTheDevicesOwn) {
    for (const int vertices : {300, 5000}) {
        const Diagnostics found = diagnose(
            geometry_scene(fmt::format("layout(points) in; layout(points, max_vertices = {}) out;", vertices),
                           "at(0, 0, vec3(1));"));
        const auto error = std::ranges::find(found.all(), Severity::error, &Diagnostic::severity);
        ASSERT_NE(error, found.all().end());
        EXPECT_THAT(error->cause, HasSubstr("1024"));
        EXPECT_EQ(error->where.line, 2);
    }
}

}  // namespace
}  // namespace gsplay::test
