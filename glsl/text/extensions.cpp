#include "glsl/text/extensions.hpp"

#include <fmt/core.h>

#include <spirv/unified1/spirv.hpp>

#include "glsl/text/values.hpp"

namespace gsplay::glsl {
namespace {

const std::map<std::string, std::string> twin_extensions{
    {"GL_AMD_gpu_shader_int64", "GL_ARB_gpu_shader_int64"},
    {"GL_AMD_shader_stencil_export", "GL_ARB_shader_stencil_export"},
    {"GL_AMD_vertex_shader_layer", "GL_ARB_shader_viewport_layer_array"},
    {"GL_AMD_vertex_shader_viewport_index", "GL_ARB_shader_viewport_layer_array"},
    {"GL_NV_viewport_array2", "GL_ARB_shader_viewport_layer_array"},
    {"GL_NV_gpu_shader5", "GL_ARB_shader_group_vote"},
    {"GL_EXT_shader_group_vote", "GL_ARB_shader_group_vote"},
    {"GL_EXT_texture_shadow_lod", "GL_EXT_spirv_intrinsics"},
};

const std::map<std::string, std::string> twin_names{
    {"gl_InstanceIDARB", "gl_InstanceID"},
    {"gl_InstanceIDEXT", "gl_InstanceID"},
    {"gl_FragStencilRefAMD", "gl_FragStencilRefARB"},
    {"anyInvocationEXT", "anyInvocationARB"},
    {"allInvocationsEXT", "allInvocationsARB"},
    {"allInvocationsEqualEXT", "allInvocationsEqualARB"},
    {"anyThreadNV", "anyInvocationARB"},
    {"allThreadsNV", "allInvocationsARB"},
    {"allThreadsEqualNV", "allInvocationsEqualARB"},
    {"truncate", "trunc"},
    {"texture4", "textureGather"},
    {"textureQueryLOD", "textureQueryLod"},
};

/// `min3`, `max3` or `mid3`, for every type.
std::string define_trinary(const std::string& name, std::string_view formula) {
    std::string text;
    for (const Scalar scalar : {Scalar::real, Scalar::integer, Scalar::unsigned_integer})
        for (int rows = 1; rows <= 4; ++rows)
            text += fmt::format("{0} {1}({0} x, {0} y, {0} z) {{ return {2}; }}", name_of({scalar, rows}),
                                name, formula);
    return text;
}

/// A level or a bias for the shadow samplers that GLSL gives none, as the SPIR-V instructions themselves. An
/// offset is no constant inside a function, so it moves the coordinates.
std::string define_shadow_lookups(Stage stage, bool cube_arrays) {
    struct Lookup {
        const char* name;
        spv::Op op;
        spv::ImageOperandsMask operand;
    };
    std::string text;
    for (const auto& [name, op, operand] :
         {Lookup{"textureLod", spv::OpImageSampleDrefExplicitLod, spv::ImageOperandsLodMask},
          Lookup{"texture", spv::OpImageSampleDrefImplicitLod, spv::ImageOperandsBiasMask}}) {
        const bool biased = operand == spv::ImageOperandsBiasMask;
        for (const std::string_view kind : {"2DArray", "Cube", "CubeArray"}) {
            const bool array = kind == "CubeArray";
            if ((array && !cube_arrays) || (biased && (stage != Stage::fragment || kind == "Cube"))) continue;
            text += fmt::format(
                "spirv_instruction(id = {1}) float {0}Shadow_(sampler{3}Shadow s, vec4 p, float depth,"
                " spirv_literal int operand, float level);"
                "float {0}(sampler{3}Shadow s, vec4 p, {4}float level) {{ return {0}Shadow_(s, p, {5}, {2}, "
                "level); }}",
                name, static_cast<int>(op), static_cast<int>(operand), kind, array ? "float depth, " : "",
                array ? "depth" : "p.w");
        }
        if (biased && stage != Stage::fragment) continue;
        text += fmt::format(
            "float {0}Offset(sampler2DArrayShadow s, vec4 p, {1}) {{ return {0}(s, p + vec4(vec2(offset) /"
            " vec2(textureSize(s, {2})), 0, 0), level); }}",
            name, biased ? "ivec2 offset, float level" : "float level, ivec2 offset",
            biased ? "0" : "int(max(level + 0.5, 0.0))");
    }
    return text;
}

}  // namespace

std::string glslang_extension(const std::string& name) {
    return twin_extensions.contains(name) ? twin_extensions.at(name) : name;
}

std::string supply_extensions(Preprocessed& shader, std::size_t file, Stage stage, const Outline& outline) {
    if (shader.extensions.empty()) return {};
    std::map<std::string, std::string> definitions;
    bool cube_arrays = false;
    for (std::size_t i = 0; i + 1 < shader.tokens.size(); ++i) {
        std::string& text = shader.tokens[i].text;
        const bool called = shader.tokens[i + 1].is("(") && !outline.functions.contains(text);
        cube_arrays |= text == "samplerCubeArrayShadow";
        if ((called || text.starts_with("gl_")) && twin_names.contains(text)) text = twin_names.at(text);
        if (!called || !is_among(text, "min3 max3 mid3") ||
            !shader.extensions.contains("GL_AMD_shader_trinary_minmax"))
            continue;
        // Each file of a stage gets its own.
        const std::string_view formula = formula_of(text);
        text += fmt::format("_of_file{}", file);
        if (!definitions.contains(text)) definitions[text] = define_trinary(text, formula);
    }
    std::string all;
    if (shader.extensions.contains("GL_EXT_texture_shadow_lod"))
        all = define_shadow_lookups(stage, cube_arrays);
    for (const auto& definition : definitions) all += definition.second;
    return all;
}

}  // namespace gsplay::glsl
