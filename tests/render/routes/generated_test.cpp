// Makes geometry shaders and draws at random, and holds every route to the geometry stage. Positions are
// multiples of 1/64 in a picture of 64 pixels, so nothing is rounded, and blending makes the order show.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "tests/render/routes/routes.hpp"

namespace gsplay::test {
namespace {

/// From `low` to `high`, both included.
int between(int low, int high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <typename Item>
Item one_of(std::initializer_list<Item> items) {
    return items.begin()[between(0, static_cast<int>(items.size()) - 1)];
}

/// `next(n)` is a number below n that depends on the input. Where `regular`, only whole strips of four do.
std::string random_statements(int depth, bool regular) {
    std::string text;
    for (int count = between(1, 3); count > 0; --count) {
        const std::string inner = depth > 0 ? random_statements(depth - 1, regular) : "strip(4);";
        switch (between(regular ? 4 : 0, 9)) {
            case 0: text += "emit();"; break;
            case 1: text += "EndPrimitive();"; break;
            case 2: text += "strip(next(7));"; break;
            case 3: text += "if (next(2) == 0 && emits()) emit();"; break;
            case 4: text += fmt::format("if (next(3) > 0) {{ {} }}", inner); break;
            case 5: text += fmt::format("for (int i = 0; i < {}; ++i) {{ {} }}", between(1, 3), inner); break;
            case 6:
                text += fmt::format("for (int i = next(4); i > 0; --i) {{ if (next(4) == 0) {}; {} }}",
                                    one_of({"break", "continue"}), inner);
                break;
            case 7: text += "if (next(5) == 0) return;"; break;
            case 8:
                text += fmt::format(
                    "for (int i = 0; i < 2; strip(4)) ++i; tint = vec3(next(4), next(4), 2) / 4.0;");
                break;
            default: text += inner;
        }
    }
    return text;
}

Files random_scene() {
    using Input = std::pair<const char*, const char*>;
    const auto [topology, input] = one_of<Input>({{"points", "points"},
                                                  {"lines", "lines"},
                                                  {"line_strip", "lines"},
                                                  {"line_loop", "lines"},
                                                  {"triangles", "triangles"},
                                                  {"triangle_strip", "triangles"},
                                                  {"triangle_fan", "triangles"},
                                                  {"lines_adjacency", "lines_adjacency"},
                                                  {"line_strip_adjacency", "lines_adjacency"},
                                                  {"triangles_adjacency", "triangles_adjacency"},
                                                  {"triangle_strip_adjacency", "triangles_adjacency"}});
    std::string draw = fmt::format("topology = '{}'\ncull = '{}'\ninstance_attributes.shift = [{}]\n",
                                   topology, one_of({"none", "none", "back"}), one_of({"0", "3, 11"}));
    if (between(0, 3) == 0) draw += "provoking_vertex = 'first'\n";
    if (between(0, 1) == 0) {
        std::vector<int> indices{0, 1, 2, 3, 4, 5};
        for (int count = between(1, 12); count > 0; --count) indices.push_back(between(-1, 11));
        draw += fmt::format("indices = [{}]\n", fmt::join(indices, ", "));
    } else {
        draw += fmt::format("first = {}\ncount = {}\n", between(0, 2), between(6, 10));
    }
    const bool regular = between(0, 1) == 0;
    return {{"scene.toml",
             "size = [64, 64]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\nblend = 'alpha'\n"
             "attributes.number = [5, 9, 2, 7, 1, 8, 3, 6, 4, 0, 11, 13]\n" +
                 draw},
            {"a.vert", R"(#version 400 core
                in int number; in int shift; flat out int seed; int calls = 0;
                void main() { seed = number * 31 + shift + gl_VertexID * 7 + gl_InstanceID + ++calls; })"},
            {"a.geom", fmt::format(R"(#version 400 core
                layout({}, invocations = {}) in; layout({}, max_vertices = {}) out;
                flat in int seed[]; out vec3 tint; flat out float shade; uint state;
                int next(int n) {{ state = state * 1103515245u + 12345u; return int((state >> 16) % uint(n)); }}
                void emit() {{
                    int x = next(128), y = next(128);
                    gl_Position = vec4(vec2(x, y) / 64.0 - 1.0, 0, 1);
                    gl_ClipDistance[0] = 1.0;
                    gl_PointSize = float(1 + next(3));
                    gl_PrimitiveID = next(4);
                    shade = float(next(4)) / 4.0;
                    EmitVertex();
                }}
                bool emits() {{ emit(); return next(2) == 0; }}
                void strip(int length) {{ for (int i = 0; i < length; ++i) emit(); EndPrimitive(); }}
                void main() {{
                    state = uint(gl_PrimitiveIDIn * 5 + gl_InvocationID);
                    for (int i = 0; i < gl_in.length(); ++i) state = state * 17u + uint(seed[i]);
                    tint = vec3(1);
                    {} {}
                }})",
                                   input, between(1, 2),
                                   one_of({"points", "line_strip", "triangle_strip", "triangle_strip"}),
                                   between(4, 40), one_of({"", "strip(4);"}), random_statements(2, regular))},
            {"a.frag", R"(#version 400 core
                in vec3 tint; flat in float shade; out vec4 color;
                void main() { color = vec4(0.25 + shade, float(gl_PrimitiveID) / 4.0, tint.x > 0.4 ? 1.0 : 0.0, 0.5); })"}};
}

TEST(GeneratedGeometry, IsDrawnAlikeByEveryRoute) {
    int not_blank = 0;
    rc::detail::TestParams params = rc::detail::configuration().testParams;
    params.maxSuccess = 30;
    params.disableShrinking = true;
    const auto result = rc::detail::checkTestable(
        [&] {
            const Files files = random_scene();

            RC_LOG() << files.at("scene.toml") << files.at("a.geom");
            const Pictures reference = draw(files);
            not_blank += reference.count({0, 0, 0}) < 64 * 64 ? 1 : 0;
            for (const Via via : other_routes(*reference.loaded.plan)) {
                RC_LOG() << "\n" << name_of(via);

                RC_ASSERT(pixels_apart(draw(files, {.options = {.via = via}}).vk, reference.vk) == 0);
            }
        },
        rc::detail::TestMetadata(), params);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
    EXPECT_GE(not_blank, 24);
}

}  // namespace
}  // namespace gsplay::test
