#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "tests/render/routes/routes.hpp"
#include "tests/render/small_scene.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test::small {
namespace {

/// In OpenGL's row order and with a flipped viewport. The scenes have no ties on edges.
Pictures draw_both_ways(const std::string& scene, const Files& files = {}) {
    draw_alike(scene, files, {.conventions = Conventions().without(Convention::row_order)});
    return draw_alike(scene, files);
}

/// The box around the pixels of one colour, from the bottom left, if they fill it.
std::optional<Box> box_of(const Pictures& drawn, Rgb color) {
    int left = 16, bottom = 16, right = 0, top = 0;
    for (int y = 0; y < 16; ++y)
        for (int x = 0; x < 16; ++x) {
            if (drawn.at(x, 15 - y) != color) continue;
            left = std::min(left, x), right = std::max(right, x + 1);
            bottom = std::min(bottom, y), top = std::max(top, y + 1);
        }
    const Box box{left, bottom, right - left, top - bottom};
    return box.width * box.height == drawn.count(color) ? std::optional(box) : std::nullopt;
}

Files shading(const std::string& color, const std::string& declarations = "") {
    return {{"a.frag", glsl(declarations + "out vec4 color; void main() { color = vec4(" + color + "); }")}};
}

std::string first_error(const std::string& scene, const Files& files = {}) {
    const Diagnostics diagnostics = diagnose(small_scene(scene, files));
    for (const Diagnostic& each : diagnostics.all())
        if (each.severity == Severity::error) return each.id + ": " + each.cause;
    return "";
}

using testing::HasSubstr;

TEST(Viewports, AndScissorsCountFromTheBottomLeft) {
    EXPECT_EQ(box_of(draw_both_ways(box("viewport = [1, 2, 6, 4]")), white), (Box{1, 2, 6, 4}));
    EXPECT_EQ(box_of(draw_both_ways(box("scissor = [-3, 9, 8, 2147483647]")), white), (Box{0, 9, 5, 7}));
    // The top right quarter of a viewport that starts outside.
    EXPECT_EQ(box_of(draw_both_ways(box("viewport = [-8, -20, 20, 48]\nuniforms.box = [0, 0, 1, 1]")), white),
              (Box{2, 4, 10, 12}));
    EXPECT_EQ(draw_both_ways(box("viewport = [4, 4, 0, 4]") + box("scissor = [20, 0, 4, 4]")).count(black),
              256);
}

TEST(Viewports, DoNotReachTheNextDrawOrItsClear) {
    const std::string small = box("viewport = [0, 0, 4, 4]\nscissor = [0, 0, 2, 2]");
    EXPECT_EQ(draw_both_ways(small + box("uniforms.paint = [1, 0, 0, 1]")).count(red), 256);
    EXPECT_EQ(draw_both_ways(small + box("clear = [0, 1, 0]\nscissor = [0, 0, 1, 1]")).count(green), 255);
}

TEST(Viewports, GiveTheirSizeToShadersAndLeaveFragCoordAlone) {
    const Files files =
        shading("vec3(gl_FragCoord.y + 0.5 + resolution.x, viewport.y + viewport.w, aspect) / 255, 1",
                "uniform vec2 resolution; uniform vec4 viewport; uniform float aspect;");
    EXPECT_EQ(draw_alike(box("viewport = [2, 5, 12, 4]", "'a.frag'"), files).at(3, 15 - 6), (Rgb{23, 9, 3}));
}

TEST(Viewports, AreChosenByTheGeometryShaderOnEveryRoute) {
    Files files = shading("1, vec2(gl_FragCoord.z * 240 / 255), 1");
    files["a.geom"] = glsl(R"(#extension GL_ARB_viewport_array : require
        layout(triangles) in; layout(triangle_strip, max_vertices = 9) out;
        void main() {
            for (int i = 0; i < 9; ++i) {
                gl_Position = gl_in[i % 3].gl_Position * vec4(vec2(i < 6 ? 1 : 0.125), 1, 1);
                gl_ViewportIndex = i < 6 ? i / 3 : 9;
                EmitVertex();
                if (i % 3 == 2) EndPrimitive();
            }
        })");
    const Pictures drawn =
        draw_both_ways(box("viewports = [[0, 0, 4, 4], [10, 8, 6, 8]]\nscissors = [false, [0, 0, 12, 12]]\n"
                           "depth_ranges = [[0, 0.5], [1, 0.5]]",
                           "'a.geom', 'a.frag'"),
                       files);
    EXPECT_EQ(box_of(drawn, {255, 60, 60}), (Box{0, 0, 4, 4}));
    EXPECT_EQ(box_of(drawn, {255, 180, 180}), (Box{10, 8, 2, 4}));
    EXPECT_EQ(box_of(drawn, {255, 120, 120}), (Box{7, 7, 2, 2}));
    for (const Via via : other_routes()) {
        auto plan = std::make_shared<Plan>(*drawn.loaded.plan);
        plan->via = via;
        Diagnostics diagnostics;
        ASSERT_TRUE(session().load(plan, {}, diagnostics)) << to_text(diagnostics);
        session().draw_frame({});
        EXPECT_EQ(pixels_apart(session().read(Api::vk, plan->screen), drawn.gl), 0) << name_of(via);
    }
}

TEST(Viewports, LetAWidePointReachPastThemButDropOneWhoseCentreIsOutside) {
    const std::string point =
        "[[draw]]\nshaders = ['box.vert', 'paint.frag']\ntopology = 'points'\ncount = 1\npoint_size = 4\n"
        "viewport = [4, 4, 8, 8]\n";
    EXPECT_EQ(box_of(draw_both_ways(point + "uniforms.box = [-0.75, 0, 0, 0]"), white), (Box{3, 6, 4, 4}));
    EXPECT_EQ(draw_both_ways(point + "uniforms.box = [-1.25, 0, 0, 0]").count(black), 256);
}

TEST(Viewports, LetAWideLineReachPastThem) {
    const Pictures drawn = draw_both_ways(
        "[[draw]]\nshaders = ['box.vert', 'paint.frag']\ntopology = 'lines'\ncount = 2\nline_width = 3\n"
        "viewport = [4, 4, 8, 8]\nuniforms.box = [-0.375, -0.875, 0.625, 0]");
    EXPECT_EQ(box_of(drawn, white), (Box{6, 3, 4, 3}));
}

TEST(DepthRange, MayBeReversedAndShadersSeeIt) {
    const Files files =
        shading("vec3(gl_FragCoord.z, gl_DepthRange.near, -gl_DepthRange.diff) * 240 / 255, 1");
    EXPECT_EQ(draw_both_ways(box("depth_range = [0.75, 0.25]\nuniforms.z = 0.5", "'a.frag'"), files).at(3, 3),
              (Rgb{90, 180, 120}));
}

TEST(ClipControl, TurnsThePictureOverButNotItsFacesAndTakesZFromZero) {
    const Pictures turned = draw_both_ways(box(
        "clip_origin = 'upper_left'\ncull = 'back'\nviewport = [0, 2, 8, 8]\nuniforms.box = [-1, -1, 1, 0]"));
    EXPECT_EQ(box_of(turned, white), (Box{0, 6, 8, 4}));
    const Files files = shading("gl_FragCoord.z * 240 / 255, 0, 0, 1");
    const std::string from_zero = "clip_depth = 'zero_to_one'\nuniforms.z = ";
    EXPECT_EQ(draw_both_ways(box(from_zero + "0.25", "'a.frag'"), files).at(3, 3), (Rgb{60, 0, 0}));
    EXPECT_EQ(draw_both_ways(box(from_zero + "-0.25")).count(black), 256);
}

TEST(ShaderSwitches, ClipDistancesPointSizeAndPointOriginFollowTheScene) {
    Files files = shading("gl_PointCoord.y < 0.5, gl_PointCoord.y > 0.5, 0, 1");
    files["a.vert"] = glsl(R"(uniform float spread = 0.0; void main() {
        gl_Position = vec4(spread * (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1), 0, 1);
        gl_PointSize = 4; gl_ClipDistance[0] = gl_Position.x; gl_ClipDistance[1] = gl_Position.y; })");
    const std::string quad =
        "[[draw]]\nshaders = ['a.vert', 'paint.frag']\ntopology = 'triangle_strip'\n"
        "count = 4\nuniforms.spread = 1\n";
    EXPECT_EQ(box_of(draw_both_ways(quad + "clip_distances = [1]", files), white), (Box{0, 8, 16, 8}));
    EXPECT_EQ(box_of(draw_both_ways(quad, files), white), (Box{8, 8, 8, 8}));
    const std::string point =
        "[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'points'\ncount = 1\nclip_distances = []\n";
    EXPECT_EQ(box_of(draw_both_ways(point, files), red), (Box{6, 8, 4, 2}));
    EXPECT_EQ(box_of(draw_both_ways(point + "point_origin = 'lower_left'\nprogram_point_size = false\n"
                                            "point_size = 2",
                                    files),
                     red),
              (Box{7, 7, 2, 1}));
}

TEST(Blending, TakesAConstantAndASaturatedAlphaAndItsOwnOperationForAlpha) {
    const auto over = [](const std::string& blend) {
        return draw_alike(
            "clear = [0.2, 0.2, 0.2, 0.8]\n" +
            box("uniforms.paint = [1, 1, 1, 0.6]\nblend = { color = [0.2, 0.4, 0.6, 0.8], " + blend + " }"));
    };
    EXPECT_EQ(over("source = 'constant_color'").at(3, 3), (Rgb{51, 102, 153}));
    EXPECT_EQ(over("source = 'one_minus_constant_color'").at(3, 3), (Rgb{204, 153, 102}));
    EXPECT_EQ(over("source = 'constant_alpha'").at(3, 3), (Rgb{204, 204, 204}));
    EXPECT_EQ(over("source = 'GL_ONE_MINUS_CONSTANT_ALPHA', destination = 'one'").at(3, 3),
              (Rgb{102, 102, 102}));
    EXPECT_EQ(over("source = 'src_alpha_saturate'").at(3, 3), (Rgb{51, 51, 51}));
    const Pictures apart = over("destination = 'one', op = 'subtract', op_alpha = 'reverse_subtract'");
    EXPECT_EQ(apart.at(3, 3), (Rgb{204, 204, 204}));
    EXPECT_EQ(apart.gl.bytes[3], 51);
}

TEST(Blending, ReadsASecondSourceThatTheSceneBinds) {
    const Files files{{"a.frag", glsl("out vec4 cover, color; void main() { color = vec4(1); "
                                      "cover = vec4(0.2, 0.4, 0.6, 0.8); }")}};
    const std::string bound = "outputs = { color = 0, cover = { index = 1 } }\n";
    EXPECT_EQ(draw_alike(box(bound + "blend.source = 'src1_color'", "'a.frag'"), files).at(3, 3),
              (Rgb{51, 102, 153}));
    EXPECT_EQ(draw_alike(box(bound + "blend.source = 'one_minus_src1_alpha'", "'a.frag'"), files).at(3, 3),
              (Rgb{51, 51, 51}));
    EXPECT_THAT(first_error(box("blend.source = 'src1_color'")), HasSubstr("no fragment output has index 1"));
}

TEST(Blending, AndMasksMayDifferByTargetWhoseOutputsTheSceneBinds) {
    Files files = shading("texelFetch(other, ivec2(0), 0)", "uniform sampler2D other;");
    files["two.frag"] =
        glsl("out vec4 second, first; void main() { first = vec4(0.4); second = vec4(0.6); }");
    const Pictures drawn = draw_alike(
        "clear = [0.2, 0.2, 0.2]\n[targets.other]\nclear = [1, 1, 1]\n" +
            box("target = ['screen', 'other']\noutputs = { first = 0, second = 1 }\nblend = ['add', 'min']\n"
                "color_mask = ['rg', 'b']",
                "'two.frag'") +
            box("uniforms.box = [0, -1, 1, 1]", "'a.frag'"),
        files);
    EXPECT_EQ(drawn.at(3, 3), (Rgb{153, 153, 51}));
    EXPECT_EQ(drawn.at(12, 3), (Rgb{255, 255, 153}));
}

TEST(LogicOps, EachGivesItsTruthTableAndNoBlending) {
    // The source is 0x33 and the destination 0x55, so each nibble of the result is the operation's number.
    const std::array names{
        "clear", "and",   "and_reverse", "copy",       "and_inverted",  "noop",        "xor",  "or",
        "nor",   "equiv", "invert",      "or_reverse", "copy_inverted", "or_inverted", "nand", "set"};
    std::string scene = "clear = [0.3333, 0, 0]\n";
    for (int x = 0; x < 16; ++x)
        scene +=
            box(fmt::format("uniforms.paint = [0.2, 0, 0, 1]\nblend = 'add'\nscissor = [{}, 0, 1, 16]\n"
                            "logic_op = '{}'",
                            x, names.at(x)));
    const Pictures drawn = draw_alike(scene);
    for (int x = 0; x < 16; ++x) EXPECT_EQ(drawn.at(x, 3)[0], x * 0x11) << names.at(x);
}

TEST(SampleState, ChoosesSamplesOnlyWhereThereAreSeveral) {
    const std::map<std::string, int> reds{{"sample_mask = 0b0100", 51},
                                          {"sample_coverage = 0.5", 102},
                                          {"sample_coverage = { value = 0.25, invert = true }", 153},
                                          {"sample_coverage = 0.5\nsample_mask = 0b1110", 51},
                                          {"alpha_to_coverage = true", 0}};
    for (const auto& [keys, sum] : reds) {
        const std::string draw = box("uniforms.paint = [0.8, 0, 0, 0]\n" + keys);
        EXPECT_EQ(draw_alike("samples = 4\n" + draw).count({sum, 0, 0}), 256) << keys;
        EXPECT_EQ(draw_alike(draw).count({204, 0, 0}), 256) << keys;
    }
    const std::string to_one = box("uniforms.paint = [0.8, 0, 0, 0]\nblend = 'alpha'\nalpha_to_one = true");
    EXPECT_EQ(draw_alike("samples = 4\n" + to_one).count({204, 0, 0}), 256);
    EXPECT_EQ(draw_alike(to_one).count(black), 256);
}

TEST(StateThatVulkanLacks, IsRefusedByNameWhereItWouldShow) {
    EXPECT_THAT(first_error("samples = 4\n" + box("multisample = false")), HasSubstr("multisample = false"));
    EXPECT_THAT(first_error(box("polygon_smooth = true")), HasSubstr("polygon_smooth"));
    EXPECT_THAT(first_error(box("line_smooth = true\npolygon_mode = 'line'")), HasSubstr("line_smooth"));
    EXPECT_EQ(draw_alike(box("multisample = false\nline_smooth = true")).count(white), 256);
}

TEST(StateKeys, ThatContradictOrDoNotFitAreRefused) {
    EXPECT_THAT(first_error(box("viewport = [0, 0, -1, 4]")), HasSubstr("'width'"));
    EXPECT_THAT(first_error(box("scissor = [0, 0, 4, 4]\nscissors = []")), HasSubstr("conflicting-keys"));
    EXPECT_THAT(first_error(box("blend = ['add', 'add']")), HasSubstr("one entry for each colour target"));
    EXPECT_THAT(first_error(box("depth_range = [0, 2]")), HasSubstr("bad-value"));
}

TEST(StateScenes, AreIdenticalAndPassTheirProbes) {
    for (const auto& folder : std::filesystem::directory_iterator(source_folder() / "tests/faults/state")) {
        SCOPED_TRACE(folder.path().filename().string());
        const Pictures drawn = draw_file(folder.path() / "scene.toml");
        EXPECT_EQ(drawn.differing(), 0);
        for (const Probe& probe : drawn.loaded.plan->probes)
            for (std::size_t channel = 0; channel < 3; ++channel)
                EXPECT_EQ(drawn.at(probe.x, probe.y).at(channel), probe.color[channel] * 255);
    }
}

// Raw files.

template <typename Number>
std::string raw(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

/// Each vertex, or each instance, paints the next pixel of the bottom row with `shown` in 255ths.
Files showing(const std::string& inputs, const std::string& shown, const std::string& bytes,
              const std::string& place = "gl_VertexID") {
    return {{"a.bin", bytes},
            {"a.vert", glsl(fmt::format("{}; flat out vec3 shown; void main() {{ shown = vec3({}); "
                                        "gl_Position = vec4(({} + 0.5) / 8 - 1, -0.9375, 0, 1); }}",
                                        inputs, shown, place))},
            {"a.frag",
             glsl("flat in vec3 shown; out vec4 color; void main() { color = vec4(shown / 255, 1); }")}};
}

const std::string showing_points = "[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'points'\n";

TEST(RawAttributes, OfEveryTypeAreConvertedAsTheSpecSays) {
    struct Case {
        std::string keys, bytes, input, shown;
        Rgb wanted;
    };
    const std::string packed = raw<std::uint32_t>({0x3ffU | 0x200U << 10 | 5U << 20 | 2U << 30});
    const std::vector<Case> cases{
        {"type = 'byte'", raw<std::int8_t>({-3, 4, 5}), "vec3", "v + 10", {7, 14, 15}},
        {"type = 'byte', normalized = true",
         raw<std::int8_t>({-128, 0, 127}),
         "vec3",
         "v * 100 + 100",
         {0, 100, 200}},
        {"type = 'unsigned_byte', normalized = true, components = 'bgra'",
         "\x01\x02\xff\x04",
         "vec4",
         "v * 255",
         {255, 2, 1}},
        {"type = 'short', components = 2",
         raw<std::int16_t>({-300, 2}),
         "ivec4",
         "v.x + 400, v.yw",
         {100, 2, 1}},
        {"type = 'unsigned_short', normalized = true",
         raw<std::uint16_t>({65535, 13107, 0}),
         "vec3",
         "v * 255",
         {255, 51, 0}},
        {"type = 'int', normalized = true",
         raw<std::int32_t>({INT32_MIN, 1 << 30}),
         "vec2",
         "v * 100 + 100, 0",
         {0, 150, 0}},
        {"type = 'unsigned_int'",
         raw<std::uint32_t>({0xfffffff1}),
         "uint",
         "v >> 24, v & 255u, 0",
         {255, 241, 0}},
        {"type = 'half_float'",
         raw<std::uint16_t>({0x3c00, 0xc500, 0x0001}),
         "vec3",
         "v * vec3(9, -9, 1 << 24)",
         {9, 45, 1}},
        {"type = 'double', components = 1", raw<double>({12}), "vec4", "v.xyw", {12, 0, 1}},
        {"type = 'unsigned_int_2_10_10_10_rev'", packed, "vec4", "v.x - 1000, v.zw", {23, 5, 2}},
        {"type = 'int_2_10_10_10_rev', normalized = true",
         packed,
         "vec4",
         "-v.xyw * vec3(511, 9, 7)",
         {1, 9, 7}},
        {"", raw<float>({1, 2, 3, 4}), "mat2", "v[0].y, v[1]", {2, 3, 4}}};
    for (const Case& each : cases) {
        // The second value, at an odd offset and with a gap before it.
        const std::string keys =
            fmt::format("attributes.v = {{ file = 'a.bin', offset = 1, stride = 21{}{} }}",
                        each.keys.empty() ? "" : ", ", each.keys);
        const Pictures drawn =
            draw_alike(showing_points + keys,
                       showing("in " + each.input + " v", each.shown, std::string(22, '\0') + each.bytes));
        EXPECT_EQ(drawn.at(1, 15), each.wanted) << each.keys;
    }
}

TEST(RawAttributes, OfAMatrixMayComeFromSeveralPlacesOrBeConstant) {
    const Files files = showing("in mat2 m; in ivec2 k", "m[0].x, m[1].y, k.y", "\x05\x06\x07");
    const Pictures drawn = draw_alike(
        showing_points +
            "attributes.m = [{ file = 'a.bin', type = 'byte', components = 1 }, { value = [8, 9] }]\n"
            "attributes.k = { value = [1, 2, 0, 1] }",
        files);
    EXPECT_EQ(drawn.at(0, 15), (Rgb{5, 9, 2}));
    EXPECT_EQ(drawn.at(2, 15), (Rgb{7, 9, 2}));
    EXPECT_EQ(drawn.at(3, 15), black);
}

TEST(RawAttributes, AdvanceByTheirDivisorFromTheBaseInstance) {
    const Files files = showing("in float a, b", "a, b, gl_InstanceID", "\x0a\x14\x1e\x28", "gl_InstanceID");
    const Pictures drawn = draw_alike(
        showing_points +
            "count = 1\ninstances = 4\nbase_instance = 1\ninstance_attributes.b = [1, 2, 3, 4, 5]\n"
            "attributes.a = { file = 'a.bin', type = 'byte', divisor = 3 }",
        files);
    EXPECT_EQ(drawn.at(0, 15), (Rgb{20, 2, 0}));
    EXPECT_EQ(drawn.at(2, 15), (Rgb{20, 4, 2}));
    EXPECT_EQ(drawn.at(3, 15), (Rgb{30, 5, 3}));
}

TEST(RawIndices, AreTestedForRestartBeforeTheBaseVertexIsAdded) {
    const std::map<std::string, std::string> widths{{"byte", raw<std::uint8_t>({9, 9, 4, 3, 6})},
                                                    {"short", raw<std::uint16_t>({9, 4, 3, 6})},
                                                    {"int", raw<std::uint32_t>({4, 3, 6})}};
    for (const auto& [type, bytes] : widths) {
        Files files = showing("in float v", "v, gl_VertexID, 0", "\x0a\x14\x1e\x28\x32");
        files["i.bin"] = "?" + bytes;
        const Pictures drawn = draw_alike(
            showing_points +
                fmt::format(
                    "attributes.v = {{ file = 'a.bin', type = 'byte' }}\nrestart = 3\nbase_vertex = -2\n"
                    "indices = {{ file = 'i.bin', type = 'unsigned_{}', offset = 1 }}\nfirst = {}",
                    type,
                    type == "byte"    ? 2
                    : type == "short" ? 1
                                      : 0),
            files);
        EXPECT_EQ(drawn.at(2, 15), (Rgb{30, 2, 0})) << type;
        EXPECT_EQ(drawn.at(4, 15), (Rgb{50, 4, 0})) << type;
        EXPECT_EQ(drawn.count(black), 254) << type;
    }
    const Pictures listed =
        draw_alike(showing_points + "attributes.v = [7, 8, 9]\nindices = [0]\nbase_vertex = 2",
                   showing("in float v", "v", ""));
    EXPECT_EQ(listed.at(2, 15), (Rgb{9, 9, 9}));
}

TEST(RawFiles, ThatDrawsShareAreConvertedOnceInWhateverOrderTheyAreRead) {
    std::string bytes;
    for (int i = 0; i < 4000; ++i) bytes += static_cast<char>(i % 100);
    std::string scene;
    for (int offset = 1000; offset >= 0; offset -= 10)
        scene += showing_points + fmt::format(
                                      "count = 3000\nattributes.v = {{ file = 'a.bin', type = 'byte', "
                                      "offset = {} }}\nscissor = [0, 0, {}, 1]\n",
                                      offset, offset >= 30 ? 2 : 1);
    const Pictures drawn = draw_alike(scene, showing("in float v", "v + 1", bytes));
    EXPECT_EQ(drawn.at(0, 15), (Rgb{1, 1, 1}));
    EXPECT_EQ(drawn.at(1, 15), (Rgb{32, 32, 32}));
    std::set<Words> arrays;
    for (const Draw& draw : drawn.loaded.plan->draws) arrays.insert(draw.bindings.attributes[0].words);
    EXPECT_LE(arrays.size(), 3U);
}

TEST(RawFiles, ThatAreTooShortOrOfTheWrongKindAreRefusedWithTheNumbers) {
    const Files files = showing("in float v", "v", "\x01\x02\x09");
    const std::string bytes = showing_points + "attributes.v = { file = 'a.bin', type = 'byte' }\n";
    const std::string indexed = bytes + "indices = { file = 'a.bin', type = 'unsigned_byte' }\n";
    EXPECT_THAT(first_error(bytes + "count = 4", files),
                HasSubstr("reads 4 values of 'v', and a.bin holds only 3"));
    EXPECT_THAT(first_error(indexed, files), HasSubstr("reads 10 values"));
    EXPECT_THAT(first_error(indexed + "count = 4", files),
                HasSubstr("reaches 4 indices, and a.bin has only 3"));
    EXPECT_THAT(first_error(indexed + "base_vertex = -2", files), HasSubstr("'base_vertex' makes it -1"));
    EXPECT_THAT(first_error(showing_points + "attributes.v.file = 'a.bin'", files), HasSubstr("hold only 0"));
    EXPECT_THAT(first_error(showing_points + "attributes.v.file = 'a.bin'", showing("in int v", "v", "1234")),
                HasSubstr("cannot take float"));
}

TEST(RawBlocks, FillMembersAtTheirOffsetsUnderTheDrawsOwnValues) {
    Files files = shading("vec3(lamps[1].power + rest, turn[1].x, on ? tint : 0.0) / 255, 1",
                          "struct Lamp { float power; }; layout(std140, row_major) uniform Data { bool on; "
                          "float tint; Lamp lamps[2]; mat2 turn; float rest; };");
    files["a.bin"] = "?" + raw<float>({2, 3, 0, 0, 4, 0, 0, 0, 5, 0, 0, 0, 6, 7});
    const std::string block = "blocks.Data = { file = 'a.bin', offset = 1 }\n";
    const Pictures drawn =
        draw_alike("uniforms.tint = 99\n" + box(block, "'a.frag'") +
                       box(block + "uniforms.tint = 8\nscissor = [8, 0, 8, 16]", "'a.frag'"),
                   files);
    EXPECT_EQ(drawn.at(3, 3), (Rgb{5, 7, 3}));
    EXPECT_EQ(drawn.at(12, 3), (Rgb{5, 7, 8}));
}

TEST(ModelProperties, FeedInputsByNameAndKeepEqualVerticesApart) {
    Files files = showing("in float aQuality; in vec2 flow; in ivec2 k", "aQuality, flow.y, k.y", "");
    files["a.ply"] =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
        "property uchar Quality\nproperty float flow_x\nproperty float flow_y\nproperty int kind\n"
        "end_header\n0 0 1 2 3 4\n0 0 1 2 3 4\n0 0 5 6 7 8\n";
    const Pictures drawn =
        draw_alike(showing_points + "mesh = 'a.ply'\nattributes.k = ['quality', 'kind']", files);
    EXPECT_EQ(drawn.at(0, 15), (Rgb{1, 3, 4}));
    EXPECT_EQ(drawn.at(1, 15), (Rgb{5, 7, 8}));
    EXPECT_THAT(first_error(showing_points + "mesh = 'a.ply'\nattributes.k = 'kinds'", files),
                HasSubstr("no property 'kinds'"));
}

}  // namespace
}  // namespace gsplay::test::small
