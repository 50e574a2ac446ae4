#include "tools/inspect/trace.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/render/inspection/scenes.hpp"
#include "tests/render/small_scene.hpp"

namespace gsplay::test {
namespace {

using inspection::PixelHit;
using inspection::Trace;
using inspection::TraceRequest;
using testing::ElementsAre;
using testing::ElementsAreArray;

Trace trace_of(const std::shared_ptr<const Plan>& plan, const TraceRequest& request,
               const FrameInput& input = {}) {
    Trace trace = inspection::trace({session(), plan, input}, request);
    Diagnostics validation;
    session().collect_validation(validation);
    EXPECT_EQ(to_text(validation), "");
    return trace;
}

std::string values_line(const std::vector<inspection::TracedValue>& values) {
    std::string text;
    for (const inspection::TracedValue& value : values)
        text += fmt::format(" {}={}", value.name, text_of(value));
    return text;
}

/// Such as "a.vert:4 x=1", with a dot for each open call.
std::vector<std::string> step_lines(const Trace& trace) {
    std::vector<std::string> lines;
    for (const inspection::TraceStep& step : trace.steps)
        lines.push_back(fmt::format("{}{}:{}{}{}{}{}{}{}{}", std::string(step.depth, '.'),
                                    step.where.file.filename().string(), step.where.line,
                                    values_line(step.sets),
                                    !step.condition   ? ""
                                    : *step.condition ? " yes"
                                                      : " no",
                                    step.calls.empty() ? "" : " calls " + step.calls,
                                    step.returns ? " returns" + values_line(step.returned) : "",
                                    step.emits ? (step.emits->dropped ? " drops" : " emits") : "",
                                    step.ends_primitive ? " ends" : "", step.discards ? " discards" : ""));
    return lines;
}

std::vector<std::string> hit_lines(const Trace& trace) {
    std::vector<std::string> lines;
    for (const PixelHit& hit : trace.hits)
        lines.push_back(fmt::format("{} {} {}", hit.draw, hit.primitive, name_of(hit.fate)));
    return lines;
}

std::shared_ptr<const Plan> vertex_scene(const std::string& shader, Files files = {}) {
    files["scene.toml"] =
        "size = [16, 16]\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ninstances = 3\nindices = [0, 1, 2, 2, 1, "
        "0, 2, 2, 2]\n"
        "topology = 'triangles'\nattributes.position = [[-1, -1], [1, -1], [0.5, 1]]\n";
    files["a.vert"] = "#version 330 core\nin vec2 position;\n" + shader;
    files["a.frag"] = green_fragment_shader;
    return plan_of(files);
}

TEST(Trace, ListsEachLineOfAVertexUnderTheUsersNames) {
    const auto plan =
        vertex_scene(R"(#include "lamp.glsl"
out Data { vec2 at; } data;
void main() {
    Lamp lamp = Lamp(vec2(1, 2), true);
    float list[3];
    list[gl_VertexID] = position.x;
    mat2 turn = mat2(2.0);
    turn[1].x = float(gl_InstanceID);
    vec3 part;
    part.zx = position;
    float whole, param = 2.75;
    if (lamp.on)
        split(param, whole);
    else
        whole = 0.0;
    data.at = lamp.on ? part.xz : vec2(0);
    gl_Position = vec4(position, 0, 1);
})",
                     {{"lamp.glsl",
                       "struct Lamp { vec2 at; bool on; };\nfloat split(float x, out float whole) {\n"
                       "    float rest = modf(x, whole);\n    return rest;\n}\n"}});
    const Trace trace = trace_of(plan, {.vertex = 2, .instance = 1});
    EXPECT_EQ(values_line(trace.inputs), " gl_VertexID=2 position=(0.5, 1) gl_InstanceID=1");
    EXPECT_THAT(
        step_lines(trace),
        ElementsAreArray({"a.vert:6 lamp.at=(1, 2) lamp.on=true", "a.vert:8 list[2]=0.5",
                          "a.vert:9 turn=[(2, 0), (0, 2)]", "a.vert:10 turn=[(2, 0), (1, 2)]",
                          "a.vert:12 part=(1, ?, 0.5)", "a.vert:13 param=2.75", "a.vert:14 yes",
                          "a.vert:15 calls split", ".lamp.glsl:2 x=2.75", ".lamp.glsl:3 whole=2 rest=0.75",
                          ".lamp.glsl:4 returns return=0.75", "a.vert:15 whole=2",
                          "a.vert:18 data.at=(1, 0.5) yes", "a.vert:19 gl_Position=(0.5, 1, 0, 1)"}));
}

TEST(Trace, PutsEachTestOnItsOwnLineAndNothingOnALineThatDidNotRun) {
    const auto plan = vertex_scene(R"(void main() {
    int n = gl_VertexID; bool odd = n == 1;
    if (odd)
        n = 0;
    switch (n) {
        case 0: n = 4; break;
        default: n = 5;
    }
    int m = odd
        ? abs(n)
        : sign(n);
    for (int i = 0; i < 2; ++i) m += 1;
    gl_Position = vec4(m);
})");
    EXPECT_THAT(step_lines(trace_of(plan, {.vertex = 1})),
                ElementsAreArray({"a.vert:4 n=1 odd=true", "a.vert:5 yes", "a.vert:6 n=0", "a.vert:7",
                                  "a.vert:8 n=4", "a.vert:11 yes", "a.vert:12", "a.vert:11 m=4",
                                  "a.vert:14 i=0 yes", "a.vert:14 m=5 i=1 yes", "a.vert:14 m=6 i=2 no",
                                  "a.vert:15 gl_Position=(6, 6, 6, 6)"}));
}

TEST(Trace, CutsALongLoopAndGoesOnAfterIt) {
    const auto plan = vertex_scene(R"(uniform int laps = 1000;
void main() {
    int sum = 0;
    for (int i = 0; i < laps; ++i)
        sum += i;
    gl_Position = vec4(sum, 0, 0, 1);
})");
    const Trace trace = trace_of(plan, {.most_laps = 2});
    EXPECT_THAT(step_lines(trace),
                ElementsAre("a.vert:5 sum=0", "a.vert:6 i=0 yes", "a.vert:7 sum=0", "a.vert:6 i=1 yes",
                            "a.vert:7 sum=1", "a.vert:6 i=2 yes", "a.vert:7 sum=499500", "a.vert:6 i=1000 no",
                            "a.vert:8 gl_Position=(499500, 0, 0, 1)"));
    EXPECT_EQ(trace.steps.at(6).laps_left_out, 997U);
    EXPECT_FALSE(trace.cut);

    const Trace first_steps = trace_of(plan, {.most_steps = 5});
    EXPECT_EQ(first_steps.steps.size(), 5U);
    EXPECT_TRUE(first_steps.cut);
    EXPECT_EQ(values_line(first_steps.outputs), " gl_Position=(499500, 0, 0, 1)");
}

TEST(Trace, ListsTheFirstLapsOfAnEndlessLoop) {
    if (!session().vk()->device().software) GTEST_SKIP() << "a GPU takes too long over it";
    Files files = small::small_scene(
        "[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'triangles'\n"
        "attributes.position = [[-1, -1], [3, -1], [-1, 3]]\n",
        {{"a.vert", passing_vertex_shader}});
    files["a.frag"] =
        "#version 330 core\nout vec4 pixel;\nvoid main() {\nint i = 0;\nwhile (i < 4)\npixel = vec4(1);\n}";
    const Trace trace = trace_of(plan_of(files), {.stage = Stage::fragment, .most_steps = 3});
    EXPECT_THAT(step_lines(trace),
                ElementsAre("a.frag:4 i=0", "a.frag:5 yes", "a.frag:6 pixel=(1, 1, 1, 1)"));
    EXPECT_TRUE(trace.cut);
}

TEST(Trace, FollowsOneInvocationOfAGeometryShaderOnEachRoute) {
    Plan plan = *plan_of(
        {{"scene.toml",
          "size = [16, 16]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\ninstances = 2\n"
          "topology = 'line_strip_adjacency'\nattributes.position = [[0, 0], [1, 0], [2, 0], [3, 0], [4, "
          "0]]\n"},
         {"a.vert",
          small::glsl(
              "in vec2 position;\nvoid main() { gl_Position = vec4(position.x, gl_InstanceID, 0, 1); }")},
         {"a.geom", R"(#version 400 core
layout(lines_adjacency, invocations = 2) in;
layout(line_strip, max_vertices = 2) out;
void main() {
    gl_Position = gl_in[1].gl_Position; EmitVertex(); gl_Position.z = gl_InvocationID; EmitVertex();
    EndPrimitive();
    EmitVertex();
})"},
         {"a.frag", green_fragment_shader}});
    for (const Via via : {Via::geometry, Via::vertex, Via::compute}) {
        plan.via = via;
        const Trace trace = trace_of(std::make_shared<Plan>(plan),
                                     {.stage = Stage::geometry, .primitive = 3, .invocation = 1});
        EXPECT_THAT(step_lines(trace), ElementsAre("a.geom:5 gl_Position=(2, 1, 0, 1) emits",
                                                   "a.geom:5 gl_Position=(2, 1, 1, 1) emits", "a.geom:6 ends",
                                                   "a.geom:7 drops"));
        ASSERT_EQ(trace.corners.size(), 4U);
        for (std::uint32_t corner = 0; corner < 4; ++corner) {
            EXPECT_EQ(trace.corners[corner].id, corner + 1);
            EXPECT_EQ(trace.corners[corner].position, glm::vec4(corner + 1, 1, 0, 1));
            EXPECT_EQ(trace.corners[corner].adjacent, corner == 0 || corner == 3);
        }
    }
}

TEST(Trace, SaysWhichPrimitivesReachedAPixelAndWhichWon) {
    const auto plan = plan_of(small::small_scene(
        small::box("uniforms.z = 0.5\ndepth_test = true") +
            "[[draw]]\nshaders = ['layers.vert', 'layers.frag']\ncount = 3\ninstances = 5\ntopology = "
            "'triangles'\ndepth_test = true\n" +
            small::box("uniforms.z = 0.9\ndepth_test = true") +
            small::box("uniforms.box = [0.5, 0.5, 1, 1]") + small::box("color_mask = ''"),
        {{"layers.vert", small::glsl(R"(flat out int layer;
void main() {
    layer = gl_InstanceID;
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, float[](0.75, 0.25, -0.5, 0.0, 0.125)[layer], 1);
})")},
         {"layers.frag", small::glsl(R"(flat in int layer; out vec4 color;
void main() {
    vec2 slope = vec2(dFdx(gl_FragCoord.x), dFdy(gl_FragCoord.y));
    if (layer == 2)
        discard;
    color = vec4(gl_FragCoord.xy, slope);
})")}}));
    TraceRequest request{.stage = Stage::fragment, .pixel = {2, 12}};
    const Trace trace = trace_of(plan, request);
    EXPECT_THAT(hit_lines(trace),
                ElementsAre("0 0 drawn over", "1 0 hidden", "1 1 drawn over", "1 2 discarded", "1 3 won",
                            "1 4 hidden", "2 0 hidden", "4 0 masked"));
    EXPECT_EQ(trace.hit, 4U);
    EXPECT_THAT(step_lines(trace), ElementsAre("layers.frag:4 slope=(1, 1)", "layers.frag:5 no",
                                               "layers.frag:7 color=(2.5, 3.5, 1, 1)"));
    request.hit = 3;
    EXPECT_EQ(step_lines(trace_of(plan, request)).back(), "layers.frag:6 discards");
    EXPECT_EQ(trace_of(plan, {.stage = Stage::fragment, .draws = {2}, .pixel = {2, 12}}).hit, 6U);
}

TEST(Trace, ReadsWhatEarlierFramesAndPassesLeft) {
    const auto plan = plan_of(small::small_scene(
        "[targets.sum]\nformat = 'rgba32f'\n" +
            small::box("target = 'sum'\ntextures.before = '@previous.sum'", "'add.frag'") +
            small::box("textures.before = '@sum'", "'add.frag'"),
        {{"add.frag", small::glsl("uniform sampler2D before; out vec4 color;\nvoid main() {\n"
                                  "color = vec4(texelFetch(before, ivec2(3, 3), 0).r + 1.0); }")}}));
    EXPECT_THAT(step_lines(trace_of(plan, {.stage = Stage::fragment}, {.index = 4})),
                ElementsAre("add.frag:4 color=(6, 6, 6, 6)"));
    EXPECT_THAT(step_lines(trace_of(plan, {.stage = Stage::fragment, .draws = {0}}, {.index = 2})),
                ElementsAre("add.frag:4 color=(3, 3, 3, 3)"));
}

TEST(Trace, RefusesAnInvocationThatIsNotThere) {
    const auto plan = vertex_scene("void main() { gl_Position = vec4(position, 0, 1); }");
    for (const TraceRequest& request : std::vector<TraceRequest>{{.vertex = 3},
                                                                 {.instance = 3},
                                                                 {.stage = Stage::geometry},
                                                                 {.stage = Stage::fragment, .pixel = {16, 0}},
                                                                 {.stage = Stage::fragment, .layer = 1},
                                                                 {.stage = Stage::fragment, .hit = 0}}) {
        try {
            trace_of(plan, request);
            ADD_FAILURE() << "it was traced";
        } catch (const Refusal& refusal) {
            EXPECT_EQ(refusal.diagnostic.id, "no-such-invocation");
        }
    }
    EXPECT_THAT(trace_of(plan, {.stage = Stage::fragment}).hits, testing::IsEmpty());
}

}  // namespace
}  // namespace gsplay::test
