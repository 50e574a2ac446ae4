#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <thread>

#include "glsl/decompile.hpp"
#include "glsl/reflect/stale_outputs.hpp"
#include "glsl/spirv/unit.hpp"
#include "tests/support/programs.hpp"

namespace gsplay::test {
namespace {

using namespace glsl;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string still_vertex = "void main() { gl_Position = vec4(0); }";

Spirv module_of(const Compiled& result, std::size_t index) {
    return {result.modules.at(index).spirv, model_of(result.modules.at(index).stage)};
}

/// Each as "name@offset/stride", in bytes.
std::vector<std::string> captured_in(const Spirv& module) {
    std::vector<std::string> list;
    for (const Slot& slot : slots_of(module, spv::StorageClassOutput)) {
        const Id holder = slot.member == no_member ? slot.variable : module.type_in(slot.variable);
        if (const auto offset = module.decoration(holder, spv::DecorationOffset, slot.member))
            list.push_back(
                fmt::format("{}@{}/{}", spelling(slot.type), *offset,
                            module.decoration(slot.variable, spv::DecorationXfbStride).value_or(0)));
    }
    return list;
}

ProgramSource as_binary(const ProgramSource& text, bool stripped) {
    ProgramSource binary{.ported = true};
    for (const ShaderSource& shader : text.shaders) {
        Spirv module(compile_own(shader.stage, shader.text), model_of(shader.stage));
        for (const Spirv::Name& name : module.names())
            if (stripped) module.set_name(name.id, "", name.member);
        binary.shaders.push_back({.stage = shader.stage, .file = "a.spv", .spirv = module.words()});
    }
    return binary;
}

TEST(GlslUniforms, ShareOneStd140BlockWithInitialisersAsItsDefaults) {
    const Compiled result = compiled(program(
        "uniform float a; uniform mat2 m = mat2(1, 2, 3, 4); void main() { gl_Position = vec4(m) * a; }", "",
        "uniform bool on[2] = bool[](false, true); uniform float a; out float y; void main() { y = on[1] ? a "
        ": 0.0; }"));
    ASSERT_EQ(result.blocks.size(), 1U);
    const BlockLayout& block = result.blocks[0];
    ASSERT_THAT(names_of(block.members), ElementsAre("a", "m", "on"));
    EXPECT_EQ(block.members[1].offset, 16U);
    EXPECT_EQ(block.members[1].matrix_stride, 16U);
    EXPECT_EQ(block.members[2].offset, 48U);
    EXPECT_EQ(block.members[2].array_stride, 16U);
    ASSERT_EQ(block.defaults.size(), 80U);
    float second_column = 0;
    std::memcpy(&second_column, &block.defaults[32], sizeof second_column);
    EXPECT_EQ(second_column, 3);
    EXPECT_EQ(block.defaults[48], 0);
    EXPECT_EQ(block.defaults[64], 1);
}

TEST(GlslUniforms, AnUnreadElementOfASamplerArrayTakesAReadOnesTexture) {
    const Compiled result = compiled(program(
        "", "",
        "uniform sampler2D maps[3], spare; out vec4 y; void main() { y = texture(maps[1], vec2(0)); }"));
    EXPECT_THAT(names_of(result.samplers), ElementsAre("maps[1]", "maps[1]", "maps[1]"));
    EXPECT_EQ(result.samplers.at(2).element, 2U);
}

TEST(GlslLocations, GoToTheFirstGapInOrderOfDeclaration) {
    const Compiled result =
        compiled(program("in vec4 a; in float unread; in mat2 m; layout(location = 2) in vec4 b; void main() "
                         "{ gl_Position = vec4(m) + b + a; }",
                         "",
                         "out vec4 second; layout(location = 0) out vec4 first; out vec4 third; void main() "
                         "{ third = second = first = vec4(1); }"));
    ASSERT_THAT(names_of(result.inputs), ElementsAre("a", "b", "m"));
    EXPECT_EQ(result.inputs[2].location, 3U);
    EXPECT_THAT(names_of(result.outputs), ElementsAre("first", "second", "third"));
}

TEST(GlslLocations, SixtyFloatsTakeFifteen) {
    const Compiled result =
        compiled(program("out float v[60]; void main() { for (int i = 0; i < 60; ++i) v[i] = 1.0; }", "",
                         "in float v[60]; uniform int i; out float y; void main() { y = v[i]; }"));
    EXPECT_EQ(locations_used(slots_of(module_of(result, 1), spv::StorageClassInput)), 15U);
    EXPECT_EQ(result.modules[1].input_components, 60);
}

TEST(GlslConventions, KeptOutputsAreWrittenBeforeEveryEmitVertex) {
    const ProgramSource source =
        program(still_vertex,
                "layout(points) in; layout(line_strip, max_vertices = 2) out; out vec3 hue;"
                "void main() { hue = vec3(1); gl_Position = vec4(0); EmitVertex(); gl_Position.x = 1.0; "
                "EmitVertex(); }",
                "");
    const Options without{.conventions = Conventions().without(Convention::kept_outputs)};
    EXPECT_EQ(stale_outputs(module_of(compiled(source, without), 1), Certainty::possible).size(), 2U);
    EXPECT_THAT(stale_outputs(module_of(compiled(source), 1), Certainty::possible), IsEmpty());
}

TEST(GlslConventions, PointSizeIsWrittenOnlyWherePointsAreDrawn) {
    const auto text = [](const std::string& vertex, const Options& options) {
        return to_vulkan_glsl(compiled(program(vertex, "", ""), options).modules.at(0));
    };
    const std::string sized = "void main() { gl_PointSize = 9.0; }";
    EXPECT_THAT(text(still_vertex, {.draws_points = true, .point_size = 3}), HasSubstr("gl_PointSize = 3.0"));
    EXPECT_THAT(text(still_vertex, {.point_size = 3}), Not(HasSubstr("gl_PointSize")));
    EXPECT_THAT(text(still_vertex, {.conventions = Conventions::none(), .draws_points = true}),
                Not(HasSubstr("gl_PointSize")));
    EXPECT_THAT(text(sized, {.draws_points = true, .point_size = 3}), HasSubstr("gl_PointSize = 3.0"));
    EXPECT_THAT(text(sized, {.draws_points = true, .point_size = 3, .program_point_size = true}),
                Not(HasSubstr("3.0")));
}

TEST(GlslState, DepthIsRemappedAndDisabledPlanesDoNotClip) {
    const ProgramSource source = program(
        "in vec4 p; void main() { gl_Position = p; gl_ClipDistance[0] = p.x; gl_ClipDistance[1] = p.y; }", "",
        "");
    const std::string text =
        to_vulkan_glsl(compiled(source, {.remap_depth = true, .clip_planes = 1}).modules.at(0));
    EXPECT_THAT(text, HasSubstr("gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5"));
    EXPECT_THAT(text, HasSubstr("gl_ClipDistance[1] = 1.0"));
    EXPECT_THAT(text, Not(HasSubstr("gl_ClipDistance[0] = 1.0")));
}

TEST(GlslGeometry, CountsVerticesOnlyWhereTheyCouldPassMaxVertices) {
    const auto text = [](int most) {
        const std::string geometry = fmt::format(
            "layout(points) in; layout(points, max_vertices = {}) out; void main() {{ EmitVertex(); "
            "EmitVertex(); }}",
            most);
        return to_vulkan_glsl(compiled(program(still_vertex, geometry, "")).modules.at(1));
    };
    EXPECT_THAT(text(2), Not(HasSubstr("emitted_vertices")));
    EXPECT_THAT(text(1), HasSubstr("emitted_vertices < 1"));
    EXPECT_THAT(text(0), HasSubstr("emitted_vertices < 0"));
}

TEST(GlslCapture, InterleavesOutputsWithNoPadding) {
    const std::string body =
        " void main() { gl_Position = vec4(0); data.id = 1; turn = mat2(1); ages[0] = 1.0; }";
    ProgramSource original = program(
        "out Data { vec3 spare; flat int id; } data; out mat2 turn; out float ages[3];" + body, "", "");
    ProgramSource ported = port(
        "layout(location = 0) out Data { vec3 spare; flat int id; } data;"
        "layout(location = 2) out mat2 turn; layout(location = 4) out float ages[3];" +
            body,
        "", "");
    for (ProgramSource source : {original, ported, as_binary(ported, false)}) {
        source.captured = {"ages", "gl_Position", "Data.id", "turn"};
        EXPECT_THAT(captured_in(module_of(compiled(source), 0)),
                    testing::UnorderedElementsAre("float[3]@0/48", "vec4@12/48", "int@28/48", "mat2@32/48"));
        source.captured = {"absent"};
        EXPECT_EQ(first_error(source).id, "shader-link");
    }
}

TEST(GlslPorts, KeepTheirSetsPushConstantsAndSeparateSamplers) {
    const Compiled result = compiled(
        port("", "",
             "layout(push_constant) uniform Push { layout(offset = 8) vec2 shift; float gains[2]; } push;"
             "layout(set = 1, binding = 2) uniform texture2D wood; layout(set = 1, binding = 0) uniform "
             "sampler smooth2;"
             "layout(location = 0) out vec4 y; void main() { y = texture(sampler2D(wood, smooth2), "
             "push.shift); }"));
    const BlockLayout& block = result.blocks.at(0);
    EXPECT_TRUE(block.push_constant);
    EXPECT_THAT(names_of(block.members), ElementsAre("Push.shift", "Push.gains"));
    EXPECT_EQ(block.members[1].array_stride, 4U);
    EXPECT_EQ(block.defaults.size(), 24U);
    ASSERT_THAT(names_of(result.samplers), ElementsAre("wood", "wood"));
    EXPECT_EQ(result.samplers[0].descriptor, SamplerLayout::Descriptor::image);
    EXPECT_EQ(result.samplers[0].binding, 2U);
    EXPECT_EQ(result.samplers[1].descriptor, SamplerLayout::Descriptor::sampler);
    EXPECT_EQ(result.samplers[1].set, 1U);
}

TEST(GlslPorts, StrippedOfNamesGoByLocationAndBinding) {
    const ProgramInterface interface =
        inspected(as_binary(port("layout(location = 3) in vec2 p; layout(binding = 1) uniform B { float a, "
                                 "b; }; layout(binding = 2) uniform sampler2D s;"
                                 "void main() { gl_Position = texture(s, p) * b; }",
                                 "", ""),
                            true));
    EXPECT_THAT(names_of(interface.uniforms), ElementsAre("set0_binding1.offset0", "set0_binding1.offset4"));
    EXPECT_EQ(interface.uniforms.at(0).binding, 1);
    EXPECT_THAT(names_of(interface.samplers), ElementsAre("set0_binding2"));
    EXPECT_THAT(names_of(interface.stages.at(0).inputs), ElementsAre("location3"));
}

TEST(GlslPorts, AreRefusedWhenDamagedOrOfAnotherStage) {
    const ProgramSource good = as_binary(port(still_vertex, "", ""), false);
    ProgramSource cut = good;
    cut.shaders[0].spirv.resize(40);
    ProgramSource other_stage = good;
    other_stage.shaders[0].stage = Stage::fragment;
    EXPECT_EQ(first_error(good).id, "accepted");
    EXPECT_EQ(first_error(cut).id, "invalid-spirv");
    EXPECT_EQ(first_error(other_stage).id, "invalid-spirv");
    EXPECT_EQ(first_error(other_stage).where.file, "a.spv");
}

TEST(GlslPorts, GetTheErrorsOfVulkanGlsl) {
    const Diagnostic loose = first_error(port("\nuniform float loose; void main() {}", "", ""));
    EXPECT_EQ(loose.id, "shader-syntax");
    EXPECT_EQ(loose.where.line, 3);
    EXPECT_EQ(
        first_error(
            port("layout(location = 0) out float a; void main() { a = 1.0; }", "",
                 "layout(location = 1) in float a; layout(location = 0) out float y; void main() { y = a; }"))
            .id,
        "shader-link");
}

TEST(GlslDecompiler, WritesAPortWithTheSameNames) {
    const ProgramSource source = program(
        "in vec4 sampler; uniform float step; uniform Camera { mat4 view; }; uniform Fog { float depth; } "
        "fog;"
        "out Data { float shade; };"
        "float shaded() { float view = 2.0; return view; }"
        "void main() { shade = shaded(); gl_Position = view * sampler * step * fog.depth; }",
        "",
        "struct Lamp { vec3 hue; sampler2D maps[2]; }; uniform Lamp lamps[2]; uniform sampler2D texture;"
        "in Data { float shade; };"
        "void main() { gl_FragColor = texture2D(lamps[1].maps[0], lamps[0].hue.xy) + texture2D(texture, "
        "vec2(shade)); }");
    const Compiled result = compiled(source);
    const ProgramInterface before = inspected(source);
    const ProgramInterface after =
        inspected(port(to_vulkan_glsl(result.modules[0]), "", to_vulkan_glsl(result.modules[1])));
    EXPECT_THAT(names_of(after.uniforms), testing::UnorderedElementsAreArray(names_of(before.uniforms)));
    EXPECT_THAT(names_of(after.samplers),
                testing::UnorderedElementsAre("lamps[0].maps[0]", "lamps[0].maps[1]", "lamps[1].maps[0]",
                                              "lamps[1].maps[1]", "texture"));
    EXPECT_THAT(names_of(after.stages[0].inputs), ElementsAre("sampler"));
    EXPECT_THAT(names_of(after.stages[0].outputs), ElementsAre("shade"));
}

TEST(GlslCompiler, RemembersRecentProgramsAndForgetsOldOnes) {
    Compiler compiler;
    Diagnostics diagnostics;
    const auto compile = [&](int number, const Options& options) {
        return compiler.compile(
            program(fmt::format("void main() {{ gl_Position = vec4({}); }}", number), "", ""), options,
            diagnostics);
    };
    const std::weak_ptr<const Compiled> first = compile(0, {});
    EXPECT_EQ(compile(0, {.target_height = 600}), first.lock());
    EXPECT_NE(compile(0, {.draws_points = true}), first.lock());
    std::jthread other([&] {
        Diagnostics own;
        for (int i = 100; i < 110; ++i)
            compiler.inspect(program(fmt::format("void main() {{ {}; }}", i), "", ""), own);
    });
    for (int i = 1; i < 40; ++i) compile(i, {});
    EXPECT_TRUE(first.expired());
    EXPECT_FALSE(diagnostics.failed());
}

TEST(GlslCompiler, GivesBuiltInConstantsTheDriversLimits) {
    Compiler compiler;
    Diagnostics diagnostics;
    compiler.set_opengl_driver("4.6.0", {{"GL_MAX_DRAW_BUFFERS", 5}});
    const auto interface =
        compiler.inspect(program("uniform int n = gl_MaxDrawBuffers; void main() {}", "", ""), diagnostics);
    EXPECT_THAT(interface.value_or(ProgramInterface{}).uniforms.at(0).initialiser, ElementsAre(5));
}

TEST(GlslCompiler, FollowsTheDriversExtensions) {
    ProgramSource source =
        program("#ifdef GL_ARB_made_up\nuniform float extra;\n#endif\nvoid main() {}", "", "");
    Compiler compiler;
    Diagnostics diagnostics;
    EXPECT_THAT(compiler.inspect(source, diagnostics).value_or(ProgramInterface{}).uniforms, IsEmpty());
    source.shaders[0].driver_macros["GL_ARB_made_up"] = true;
    EXPECT_EQ(compiler.inspect(source, diagnostics).value_or(ProgramInterface{}).uniforms.size(), 1U);
}

}  // namespace
}  // namespace gsplay::test
