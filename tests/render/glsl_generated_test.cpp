// Makes programs at random. Every value in them is a small whole number, so the test can say which colour the
// picture must have as well as that both APIs agree.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "tests/support/drawing.hpp"

namespace gsplay::test {
namespace {

/// From `low` to `high`, both included.
int pick(int low, int high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <typename Item>
Item pick(const std::vector<Item>& items) {
    return items.at(pick(0, static_cast<int>(items.size()) - 1));
}

/// A value of a random type, and one of its components.
struct RandomValue {
    std::string type;
    std::string array;
    std::string glsl{};
    std::string toml{};
    std::string component{};  ///< The indices that lead to it.
    int expected = 0;
    bool integer = false;
};

RandomValue random_value(bool may_be_boolean) {
    const auto scalar =
        static_cast<Scalar>(pick<int>(may_be_boolean ? std::vector{0, 0, 2, 3, 4} : std::vector{0, 0, 2, 3}));
    ValueType type{scalar, pick(1, 4)};
    if (scalar == Scalar::real && type.rows > 1 && pick(0, 1) == 0)
        type.columns = pick(2, may_be_boolean ? 4 : 2);
    const int elements = pick<int>({0, 0, 1, 2});

    RandomValue value{.type = name_of(type),
                      .array = elements > 0 ? fmt::format("[{}]", elements) : "",
                      .integer = scalar != Scalar::real};
    std::vector<int> lengths;
    for (const int length : {elements, type.columns > 1 ? type.columns : 0, type.rows > 1 ? type.rows : 0})
        if (length > 0) lengths.push_back(length);
    const auto fill = [&](const auto& self, std::size_t depth, bool chosen) -> void {
        const bool starts_value = depth == (elements > 0 ? 1U : 0U);
        if (starts_value) value.glsl += value.type + "(";
        if (depth == lengths.size()) {
            const int number = pick(0, scalar == Scalar::boolean ? 1 : 9);
            if (chosen) value.expected = number;
            value.glsl += std::to_string(number);
            value.toml += scalar != Scalar::boolean ? std::to_string(number) : number == 1 ? "true" : "false";
        } else {
            const int index = pick(0, lengths[depth] - 1);
            if (chosen) value.component += fmt::format("[{}]", index);
            value.toml += "[";
            for (int i = 0; i < lengths[depth]; ++i) {
                for (std::string* text : {&value.glsl, &value.toml}) *text += i > 0 ? ", " : "";
                self(self, depth + 1, chosen && i == index);
            }
            value.toml += "]";
        }
        if (starts_value) value.glsl += ")";
    };
    fill(fill, 0, true);
    if (elements > 0) value.glsl = fmt::format("{}[]({})", value.type, value.glsl);
    return value;
}

/// Declarations, and an expression over them whose value is known.
struct RandomSum {
    std::string declarations{};
    std::string expression = "0.0";
    int expected = 0;

    void add(const std::string& name, const RandomValue& value) {
        expression += fmt::format(" + float({}{})", name, value.component);
        expected += value.expected;
    }
};

RandomSum random_uniforms(const std::string& prefix, std::string& scene) {
    RandomSum sum;
    for (int i = pick(1, 4); i > 0; --i) {
        const RandomValue value = random_value(true);
        const std::string name = prefix + std::to_string(i);
        const std::string declared = fmt::format("{} {}{}", value.type, name, value.array);
        std::string path = name;
        const int form = pick(0, 3);
        if (form == 0) sum.declarations += fmt::format("uniform {} = {};\n", declared, value.glsl);
        if (form == 1) sum.declarations += fmt::format("uniform {};\n", declared);
        if (form == 2) {
            sum.declarations +=
                fmt::format("struct S{0} {{ float pad; {1}; }}; uniform S{0} s{0}[2];\n", name, declared);
            path = fmt::format("s{0}[1].{0}", name);
        }
        if (form == 3)
            sum.declarations += fmt::format("layout({}) uniform B{} {{ float pad{}; {}; }};\n",
                                            pick<std::string>({"std140", "shared", "packed", "row_major"}),
                                            name, name, declared);
        if (form != 0) scene += fmt::format("uniforms.'{}' = {}\n", path, value.toml);
        sum.add(path, value);
    }
    return sum;
}

/// What one stage hands to the next. The sum's declarations are the reader's.
struct RandomVaryings {
    std::string outputs{};
    std::string writes{};
    RandomSum sum{};
};

RandomVaryings random_varyings(const std::string& prefix, bool per_vertex) {
    RandomVaryings varyings;
    const std::string brackets = per_vertex ? "[]" : "";
    const std::string vertex = per_vertex ? "[0]" : "";
    for (int i = pick(1, 3); i > 0; --i) {
        const RandomValue value = random_value(false);
        const std::string name = prefix + std::to_string(i);
        const std::string way =
            value.integer ? "flat" : pick<std::string>({"", "flat", "noperspective", "smooth", "centroid"});
        const std::string declared = fmt::format("{} {}{}", value.type, name, value.array);
        std::string input;
        // GLSL 3.30 has no arrays of arrays, so an array goes into a geometry shader within a block.
        if (pick(0, 1) == 0 || (per_vertex && !value.array.empty())) {
            varyings.outputs += fmt::format("out B{0} {{ {1} {2}; }} b{0};\n", name, way, declared);
            varyings.writes += fmt::format("b{0}.{0} = {1};\n", name, value.glsl);
            input = fmt::format("in B{0} {{ {1} {2}; }} i{0}{3};\n", name, way, declared, brackets);
            varyings.sum.add(fmt::format("i{0}{1}.{0}", name, vertex), value);
        } else {
            varyings.outputs += fmt::format("{} out {};\n", way, declared);
            varyings.writes += fmt::format("{} = {};\n", name, value.glsl);
            input = fmt::format("{} in {}{};\n", way, declared, brackets);
            varyings.sum.add(name + vertex, value);
        }
        varyings.sum.declarations.insert(pick(0, 1) == 0 ? 0 : varyings.sum.declarations.size(), input);
    }
    return varyings;
}

/// The rest of a geometry shader's `main`: it emits around one of its input vertices, perhaps more than it
/// may.
std::string random_emits(const std::string& writes, int input_vertices) {
    const bool written_once = pick(0, 1) == 0;
    return fmt::format(
        "{}for (int i = 0; i < {}; ++i) {{\n{}"
        "gl_Position = gl_in[{}].gl_Position + vec4(i & 1, i >> 1, 0, 0) * 0.25;\n"
        "EmitVertex(); if (i == {}) EndPrimitive(); }}\n",
        written_once ? writes : "", pick(3, 7), written_once ? "" : writes, pick(0, input_vertices - 1),
        pick(2, 7));
}

struct RandomScene {
    Files files;
    Rgb color;
};

RandomScene random_scene() {
    struct Input {
        std::string primitive;
        int vertices;
        std::vector<std::string> topologies;
    };
    const auto input =
        pick<Input>({{"points", 1, {"points"}},
                     {"lines", 2, {"lines", "line_strip", "line_loop"}},
                     {"triangles", 3, {"triangles", "triangle_strip", "triangle_fan"}},
                     {"lines_adjacency", 4, {"lines_adjacency", "line_strip_adjacency"}},
                     {"triangles_adjacency", 6, {"triangles_adjacency", "triangle_strip_adjacency"}}});
    const bool has_geometry = input.vertices > 3 || pick(0, 3) > 0;
    std::string scene = fmt::format(
        "size = [32, 32]\n[[draw]]\nshaders = ['a.vert', {}'a.frag']\ntopology = '{}'\ncount = {}\n",
        has_geometry ? "'a.geom', " : "", pick(input.topologies), pick(6, 12));
    const RandomSum early = random_uniforms("u", scene);
    const RandomSum late = random_uniforms("w", scene);
    const RandomVaryings first = random_varyings("v", has_geometry);
    const RandomVaryings last = has_geometry ? random_varyings("g", false) : first;

    Files files{{"scene.toml", scene}};
    files["a.vert"] = fmt::format(
        "#version 330 core\n{}{}flat out float {};\nvoid main() {{\n{}{} = {};\n"
        "gl_Position = vec4(vec2(gl_VertexID * 7 % 23, gl_VertexID * gl_VertexID * 5 % 19) / 16.0 - 0.78125, "
        "0, 1); }}\n",
        early.declarations, first.outputs, has_geometry ? "total" : "red", first.writes,
        has_geometry ? "total" : "red", early.expression);
    if (has_geometry)
        files["a.geom"] = fmt::format(
            "#version 330 core\nlayout({}) in; layout({}, max_vertices = {}) out;\n{}{}flat in float "
            "total[]; flat out float red;\n"
            "void main() {{\n{}}}\n",
            input.primitive, pick<std::string>({"points", "line_strip", "triangle_strip"}), pick(3, 6),
            first.sum.declarations, last.outputs,
            random_emits(fmt::format("{}red = total[0] + {};\n", last.writes, first.sum.expression),
                         input.vertices));
    files["a.frag"] = fmt::format(
        "#version 330 core\n{}{}{}flat in float red; out vec4 color;\n"
        "void main() {{ color = vec4(red + 1.0, {}, {} + {}, 255) / 255.0; }}\n",
        late.declarations, early.declarations, last.sum.declarations, last.sum.expression, late.expression,
        early.expression);
    return {files,
            {early.expected + (has_geometry ? first.sum.expected : 0) + 1, last.sum.expected,
             late.expected + early.expected}};
}

TEST(GeneratedPrograms, DrawTheExpectedColourAlikeOnBothApis) {
    const auto property = [] {
        const RandomScene scene = random_scene();
        for (const auto& [name, text] : scene.files) RC_LOG() << "--- " << name << "\n" << text;
        const Pictures pictures = draw(scene.files);
        RC_ASSERT(pictures.differing() == 0);
        RC_ASSERT(pictures.count(scene.color) > 0);
        RC_ASSERT(pictures.count(scene.color) + pictures.count({0, 0, 0}) == 32 * 32);
    };
    // Each case makes two drivers compile, so it runs a third as many as RC_PARAMS asks for.
    rc::detail::TestParams params = rc::detail::configuration().testParams;
    params.maxSuccess = (params.maxSuccess + 2) / 3;
    const rc::detail::TestResult result =
        rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace
}  // namespace gsplay::test
