#include "glsl/front_end.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <list>
#include <map>
#include <shaderc/shaderc.hpp>
#include <sstream>

#include "glsl/compiler.hpp"
#include "glsl/text/dialect.hpp"
#include "glsl/text/values.hpp"

namespace gsplay::glsl {
namespace {

constexpr const char* opengl_preamble =
    "#extension GL_ARB_separate_shader_objects : enable\n"
    "#extension GL_ARB_shading_language_420pack : enable\n"
    "layout(std140) uniform;\n";

constexpr int newest_version = 460;

/// Creating it starts glslang too. It is never destroyed, since other threads may compile while the process
/// ends.
const shaderc::Compiler& shaderc_compiler() {
    static const auto* const compiler = [] {
        glslang::InitializeProcess();
        return new shaderc::Compiler;
    }();
    return *compiler;
}

/// Far past any device's, so that it is the device's own limit that a shader is held to.
constexpr int no_limit = 1 << 16;

/// The limits that glslang checks, and the `gl_Max...` constants that the driver has not given.
TBuiltInResource opengl_resources(const DriverMacros& driver) {
    const auto limit = [&](const char* name, int otherwise) {
        return driver.contains(name) ? driver.at(name) : otherwise;
    };
    TBuiltInResource resources = *GetDefaultResources();
    resources.maxVertexAttribs = 16;
    resources.maxDrawBuffers = limit("gl_MaxDrawBuffers", 8);
    resources.maxVertexOutputComponents = 128;
    resources.maxVaryingComponents = resources.maxVaryingFloats = 128;
    resources.maxGeometryInputComponents = 128;
    resources.minProgramTexelOffset = limit("gl_MinProgramTexelOffset", -32);
    resources.maxProgramTexelOffset = limit("gl_MaxProgramTexelOffset", 31);
    resources.maxClipDistances = limit("gl_MaxClipDistances", 8);
    resources.maxVertexUniformVectors = limit("gl_MaxVertexUniformComponents", 4096) / 4;
    resources.maxFragmentUniformVectors = limit("gl_MaxFragmentUniformComponents", 4096) / 4;
    resources.maxVaryingVectors = limit("gl_MaxVaryingComponents", 128) / 4;
    resources.maxGeometryVaryingComponents = limit("gl_MaxGeometryOutputComponents", 128);
    resources.maxPatchVertices = limit("gl_MaxPatchVertices", 32);
    resources.maxTransformFeedbackInterleavedComponents =
        limit("gl_MaxTransformFeedbackInterleavedComponents", 64);
    resources.maxCombinedTextureImageUnits = limit("gl_MaxCombinedTextureImageUnits", 192);
    resources.maxGeometryOutputVertices = no_limit;
    return resources;
}

/// What glslang and shaderc call a stage.
std::pair<EShLanguage, shaderc_shader_kind> compilers_stage(Stage stage) {
    switch (stage) {
        case Stage::vertex: return {EShLangVertex, shaderc_vertex_shader};
        case Stage::tess_control: return {EShLangTessControl, shaderc_tess_control_shader};
        case Stage::tess_evaluation: return {EShLangTessEvaluation, shaderc_tess_evaluation_shader};
        case Stage::geometry: return {EShLangGeometry, shaderc_geometry_shader};
        case Stage::mesh: return {EShLangMesh, shaderc_mesh_shader};
        case Stage::compute: return {EShLangCompute, shaderc_compute_shader};
        case Stage::fragment: break;
    }
    return {EShLangFragment, shaderc_fragment_shader};
}

std::string unescaped(std::string text) {
    for (std::size_t at = 0; (at = text.find(escape_prefix, at)) != std::string::npos; ++at)
        text.erase(at, escape_prefix.size());
    return text;
}

/// Turns glslang's "'x' : cause detail" into a sentence.
std::string plain_cause(std::string text) {
    if (text.starts_with("'' :")) text.erase(0, 4);
    if (const std::size_t colon = text.find("' : "); colon != std::string::npos) text.erase(colon + 1, 1);
    text.erase(0, text.find_first_not_of(' '));
    text.erase(text.find_last_not_of(" :") + 1);
    return unescaped(text);
}

/// Reads lines such as "ERROR: 0:12: cause" from glslang and "0:12: error: cause" from shaderc.
void report_log(const std::string& log, const std::string& id, const std::vector<ShaderSource>& files,
                const Location& otherwise, Diagnostics& diagnostics) {
    std::vector<Diagnostic> errors;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("    ") && !errors.empty()) errors.back().cause += ": " + plain_cause(line);
        const std::size_t tag = line.starts_with("ERROR: ") ? 0 : line.find("error: ");
        if (tag == std::string::npos || line.find("compilation terminated") != std::string::npos ||
            line.find("No code generated") != std::string::npos)
            continue;
        line.erase(tag, 7);
        unsigned file = 0;
        int number = 0;
        int length = 0;
        const bool placed =
            std::sscanf(line.c_str(), "%u:%d: %n", &file, &number, &length) == 2 && file < files.size();
        if (!placed && line.starts_with("0: ")) length = 3;
        errors.push_back(
            {id, placed ? files[file].locate(number) : otherwise, plain_cause(line.substr(length))});
    }
    if (errors.empty()) errors.push_back({id, otherwise, "the shader does not compile: " + plain_cause(log)});
    for (Diagnostic& error : errors) diagnostics.add(std::move(error));
}

/// A file in glslang's dialect, without its `#version`.
struct GlslangSource {
    std::string text;
    int version = 0;
};

/// Where a constructor takes a struct from a uniform block, glslang takes each `bool` apart as if it were an
/// array, in an instruction with no type. This makes that `OpCopyObject`, and `match_block_types` does the
/// rest.
void repair_typeless_extracts(std::vector<std::uint32_t>& words) {
    constexpr std::uint32_t four_words = 4 << spv::WordCountShift;
    std::map<Id, Id> extracted_types;
    for (std::size_t at = 5; at + 3 < words.size(); at += words[at] >> spv::WordCountShift) {
        if ((words[at] & spv::OpCodeMask) != spv::OpCompositeExtract) continue;
        if (words[at] != (four_words | spv::OpCompositeExtract)) {
            extracted_types[words[at + 2]] = words[at + 1];
            continue;
        }
        const Id from = words[at + 2];
        const std::array<std::uint32_t, 4> copy{four_words | spv::OpCopyObject, extracted_types[from],
                                                words[at + 1], from};
        std::ranges::copy(copy, &words[at]);
    }
}

std::vector<std::uint32_t> run_glslang(const StageText& stage, const std::vector<GlslangSource>& sources,
                                       const TBuiltInResource& resources, Diagnostics& diagnostics) {
    shaderc_compiler();
    const EShLanguage language = compilers_stage(stage.files[0].stage).first;
    std::list<glslang::TShader> shaders;
    glslang::TProgram program;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const std::string number = std::to_string(i);
        const char* name = number.c_str();
        const char* text = sources[i].text.data();
        const auto length = static_cast<int>(sources[i].text.size());
        const int version = sources[i].version;
        glslang::TShader& shader = shaders.emplace_back(language);
        shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
        shader.setPreamble(opengl_preamble);
        if (!shader.parse(&resources, version, version < 150 ? ENoProfile : ECoreProfile, false, false,
                          EShMsgDefault))
            report_log(shader.getInfoLog(), "shader-syntax", stage.files, {stage.files[i].file}, diagnostics);
        program.addShader(&shader);
    }
    if (diagnostics.failed()) return {};
    if (!program.link(EShMsgDefault)) {
        report_log(program.getInfoLog(), "shader-link", stage.files, {stage.files[0].file}, diagnostics);
        return {};
    }

    std::vector<std::uint32_t> words;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    glslang::GlslangToSpv(*program.getIntermediate(language), words, &logger, &options);
    if (const std::string said = logger.getAllMessages(); !said.empty())
        refuse("shader-unsupported", {stage.files[0].file},
               "SPIR-V has no form for this shader: " + said.substr(0, said.find('\n')));
    words.at(1) = spirv_version(1, 0);
    repair_typeless_extracts(words);
    return words;
}

/// The user's functions that glslang has refused for differing from one of GLSL's only in what they return.
std::set<std::string> clashing_functions(const StageText& stage, const Diagnostics& errors) {
    std::set<std::string> names;
    for (const Diagnostic& error : errors.all()) {
        if (error.cause.find("must have the same") == std::string::npos) continue;
        for (const auto& [name, declarations] : stage.outline.functions)
            for (const Declaration& each : declarations)
                if (name != "main" && stage.files[each.file].locate(each.line) == error.where)
                    names.insert(name);
    }
    return names;
}

/// glslang has many extensions only as part of the version that took them in, and some drivers allow a later
/// version's features unasked.
bool later_version_may_help(const std::vector<Preprocessed>& shaders, const Diagnostics& errors) {
    return std::ranges::any_of(shaders,
                               [](const Preprocessed& shader) { return !shader.extensions.empty(); }) ||
           std::ranges::any_of(errors.all(), [](const Diagnostic& error) {
               return error.cause.find("not supported for this version") != std::string::npos;
           });
}

/// glslang makes SPIR-V of nothing older than 1.40, and has that version's `inverse` only from 1.50.
int least_version_for(const std::vector<Preprocessed>& shaders) {
    const auto inverts = [](const Preprocessed& shader) {
        return std::ranges::count(shader.tokens, "inverse", &Token::text) > 0;
    };
    return std::ranges::any_of(shaders, inverts) ? 150 : 140;
}

/// Tries the shaders as they are, and then in the ways that their errors suggest.
std::vector<std::uint32_t> compile_with_retries(const StageText& stage,
                                                const std::vector<Preprocessed>& shaders,
                                                const TBuiltInResource& resources, Diagnostics& diagnostics) {
    constexpr int most_attempts = 8;
    std::set<std::string> own_functions;
    int least_version = least_version_for(shaders);
    Diagnostics reported;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        std::vector<GlslangSource> sources;
        for (const Preprocessed& shader : shaders) {
            const Tokens tokens = to_glslang_dialect(shader, sources.size(), stage.files[0].stage,
                                                     stage.outline, own_functions);
            sources.push_back({to_source(tokens), std::max(shader.version, least_version)});
        }
        Diagnostics errors;
        std::vector<std::uint32_t> words = run_glslang(stage, sources, resources, errors);
        if (!words.empty()) return words;
        if (least_version < newest_version) reported = errors;

        const std::size_t known = own_functions.size();
        own_functions.merge(clashing_functions(stage, errors));
        if (own_functions.size() > known) continue;
        if (least_version == newest_version || !later_version_may_help(shaders, errors)) break;
        least_version = newest_version;
    }
    diagnostics.add(reported);
    return {};
}

Unit unit_from_glsl(const std::vector<std::uint32_t>& words, std::shared_ptr<const StageText> text) {
    const Stage stage = text->files[0].stage;
    Spirv module(words, model_of(stage));
    module.sources.clear();
    for (const Spirv::Name& name : module.names())
        if (name.text.starts_with(escape_prefix))
            module.set_name(name.id, name.text.substr(escape_prefix.size()), name.member);
    return {stage, std::move(module), std::move(text)};
}

shaderc::SpvCompilationResult run_shaderc(Stage stage, const std::string& text, bool with_lines) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    options.SetLimit(shaderc_limit_max_geometry_output_vertices, no_limit);
    if (with_lines) options.SetGenerateDebugInfo();
    return shaderc_compiler().CompileGlslToSpv(text, compilers_stage(stage).second, "0", options);
}

/// The driver's limits are constants and no macros: a directive does not see them.
Preprocessed preprocess_as_driver(const ShaderSource& file, const DriverMacros& driver_limits) {
    DriverMacros macros(file.driver_macros.begin(), file.driver_macros.end());
    // Any OpenGL 3.3 driver has these. They serve where there is none to ask.
    for (const char* name :
         {"GL_ARB_draw_buffers", "GL_ARB_draw_instanced", "GL_ARB_explicit_attrib_location",
          "GL_ARB_fragment_coord_conventions", "GL_ARB_shader_bit_encoding", "GL_ARB_texture_multisample",
          "GL_ARB_texture_rectangle", "GL_ARB_uniform_buffer_object"})
        macros.emplace(name, 1);
    Preprocessed shader = preprocess(file.text, macros);
    for (Token& token : shader.tokens)
        if (const auto limit = driver_limits.find(token.text); limit != driver_limits.end())
            token = {Token::Kind::number, std::to_string(limit->second), token.line};
    return shader;
}

/// Only the limits are applied here. shaderc judges the rest, with the macros of its own extensions.
Outline outline_of_port(const std::string& text) {
    Outline outline;
    try {
        const Preprocessed shader = preprocess(text, {{"VULKAN", 100}});
        check_nesting(shader.tokens);
        outline.add_file(shader.tokens, 0);
    } catch (const Refusal& refusal) {
        if (refusal.diagnostic.id == "past-limit") throw;
    }
    return outline;
}

Unit unit_from_binary(std::shared_ptr<const StageText> text) {
    const ShaderSource& file = text->files[0];
    if (const auto fault = validation_fault(file.spirv))
        refuse("invalid-spirv", {file.file}, "this is not valid SPIR-V for Vulkan 1.2: " + *fault,
               "Compile it again with glslc --target-env=vulkan1.2, or name the GLSL file.");
    const Stage stage = file.stage;
    Spirv module(file.spirv, model_of(stage));
    return {stage, std::move(module), std::move(text)};
}

}  // namespace

std::optional<Unit> read_opengl_stage(const std::vector<ShaderSource>& files, const OpenGlDriver& driver,
                                      Diagnostics& diagnostics) {
    const auto text = std::make_shared<StageText>(StageText{files});
    text->mesa_release = driver.mesa_release;
    DriverMacros limits = driver.limits;
    limits.emplace("gl_MaxGeometryOutputVertices", 256);  // With no driver, the least that any has.

    std::vector<Preprocessed> shaders;
    for (const ShaderSource& file : files) {
        in_file(file, [&] {
            const Preprocessed& shader = shaders.emplace_back(preprocess_as_driver(file, limits));
            check_nesting(shader.tokens);
            text->outline.add_file(shader.tokens, shaders.size() - 1);
            refuse_unsupported(shader, text->outline);
        });
    }
    const bool rough_arcs = driver.mesa_release > 0 && driver.mesa_release < 26;
    for (Preprocessed& shader : shaders)
        shader.tokens = fold_constants(shader.tokens, text->outline, rough_arcs);
    const std::vector<std::uint32_t> words =
        compile_with_retries(*text, shaders, opengl_resources(limits), diagnostics);
    if (words.empty()) return std::nullopt;
    try {
        Unit unit = unit_from_glsl(words, text);
        if (unit.module.has(spv::CapabilityGroupNonUniform)) unit.module.version = spirv_version(1, 3);
        if (text->outline.origin_upper_left) unit.module.set_mode(spv::ExecutionModeOriginUpperLeft);
        if (text->outline.pixel_center_integer) unit.module.set_mode(spv::ExecutionModePixelCenterInteger);
        return unit;
    } catch (const Refusal&) {
        refuse("shader-unsupported", {files[0].file}, "glslang makes broken SPIR-V of this shader");
    }
}

std::optional<Unit> read_ported_stage(const std::vector<ShaderSource>& files, Diagnostics& diagnostics) {
    const auto text = std::make_shared<StageText>(StageText{files});
    const ShaderSource& file = files.at(0);
    if (files.size() > 1)
        refuse("shader-link", {files[1].file},
               fmt::format("this is a second {} shader, and Vulkan takes one module for a stage",
                           name_of(file.stage)),
               "Join the two with #include.");
    if (!file.spirv.empty()) return unit_from_binary(text);

    text->outline = outline_of_port(file.text);
    const shaderc::SpvCompilationResult result = run_shaderc(file.stage, file.text, true);
    if (result.GetCompilationStatus() == shaderc_compilation_status_success)
        return unit_from_glsl({result.begin(), result.end()}, text);
    report_log(result.GetErrorMessage(), "shader-syntax", files, {file.file}, diagnostics);
    return std::nullopt;
}

std::vector<std::uint32_t> compile_own(Stage stage, const std::string& text) {
    const shaderc::SpvCompilationResult result = run_shaderc(stage, text, false);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success)
        throw std::logic_error(result.GetErrorMessage());
    return {result.begin(), result.end()};
}

}  // namespace gsplay::glsl
