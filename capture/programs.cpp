#include "capture/programs.hpp"

#include <algorithm>
#include <cctype>

#include "capture/buffers.hpp"

namespace gsplay::capture {
namespace {

struct ScalarTypes {
    GLenum scalar;
    std::array<GLenum, 3> vectors;
    std::array<GLenum, 9> matrices;  ///< By columns, then rows.
};

std::optional<VariableType> variable_type(GLenum type, int array_size) {
    static constexpr std::array<ScalarTypes, 5> all{{
        {GL_FLOAT,
         {GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
         {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4,
          GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
        {GL_DOUBLE,
         {GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
         {GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4, GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3,
          GL_DOUBLE_MAT3x4, GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}},
        {GL_INT, {GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}, {}},
        {GL_UNSIGNED_INT, {GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}, {}},
        {GL_BOOL, {GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}, {}},
    }};
    for (const auto& [scalar, vectors, matrices] : all) {
        if (type == scalar) return VariableType{scalar, 1, 1, array_size};
        for (int at = 0; at < 3; ++at)
            if (type == vectors[at]) return VariableType{scalar, at + 2, 1, array_size};
        for (int at = 0; at < 9; ++at)
            if (type == matrices[at]) return VariableType{scalar, at % 3 + 2, at / 3 + 2, array_size};
    }
    return std::nullopt;
}

std::optional<ProgramAccess::Sampler> sampler_type(GLenum type) {
    struct SamplerTypes {
        GLenum kind, real, integer, unsigned_integer, shadow;
    };
#define GSPLAY_SAMPLERS(KIND) GL_SAMPLER_##KIND, GL_INT_SAMPLER_##KIND, GL_UNSIGNED_INT_SAMPLER_##KIND
    static constexpr std::array<SamplerTypes, 11> all{{
        {GL_TEXTURE_1D, GSPLAY_SAMPLERS(1D), GL_SAMPLER_1D_SHADOW},
        {GL_TEXTURE_2D, GSPLAY_SAMPLERS(2D), GL_SAMPLER_2D_SHADOW},
        {GL_TEXTURE_3D, GSPLAY_SAMPLERS(3D), 0},
        {GL_TEXTURE_CUBE_MAP, GSPLAY_SAMPLERS(CUBE), GL_SAMPLER_CUBE_SHADOW},
        {GL_TEXTURE_RECTANGLE, GSPLAY_SAMPLERS(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW},
        {GL_TEXTURE_1D_ARRAY, GSPLAY_SAMPLERS(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW},
        {GL_TEXTURE_2D_ARRAY, GSPLAY_SAMPLERS(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW},
        {GL_TEXTURE_CUBE_MAP_ARRAY, GSPLAY_SAMPLERS(CUBE_MAP_ARRAY), GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW},
        {GL_TEXTURE_BUFFER, GSPLAY_SAMPLERS(BUFFER), 0},
        {GL_TEXTURE_2D_MULTISAMPLE, GSPLAY_SAMPLERS(2D_MULTISAMPLE), 0},
        {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GSPLAY_SAMPLERS(2D_MULTISAMPLE_ARRAY), 0},
    }};
#undef GSPLAY_SAMPLERS
    for (const SamplerTypes& types : all) {
        if (type == types.real || type == types.shadow)
            return {{0, types.kind, GL_FLOAT, type == types.shadow}};
        if (type == types.integer) return {{0, types.kind, GL_INT}};
        if (type == types.unsigned_integer) return {{0, types.kind, GL_UNSIGNED_INT}};
    }
    return std::nullopt;
}

GLint program_integer(GLuint program, GLenum name) {
    GLint value = 0;
    GL(GetProgramiv)(program, name, &value);
    return value;
}

struct Active {
    std::string name;
    GLenum type = 0;
    int array_size = 0;

    [[nodiscard]] std::vector<std::string> element_names() const {
        std::vector<std::string> names;
        names.reserve(array_size);
        for (int element = 0; element < array_size; ++element)
            names.push_back(name + '[' + std::to_string(element) + ']');
        return array_size > 0 ? names : std::vector{name};
    }
};

/// `describe` is `glGetActiveUniform` or one of its like.
std::vector<Active> actives(GLuint program, GLenum count, PFNGLGETACTIVEUNIFORMPROC describe) {
    std::vector<Active> all(program_integer(program, count));
    std::vector<char> name(4096);
    for (GLuint index = 0; index < all.size(); ++index) {
        Active& active = all[index];
        GLint size = 0;
        describe(program, index, name.size(), nullptr, &size, &active.type, name.data());
        active.name = name.data();
        const bool indexed = active.name.ends_with("[0]");
        if (indexed) active.name.resize(active.name.size() - 3);
        if (indexed || size > 1) active.array_size = size;
    }
    return all;
}

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

[[noreturn]] void refuse_built_in(const std::string& name) {
    throw CannotHold("the compatibility profile's " + name);
}

void describe_inputs(GLuint program, RecordedProgram& described) {
    for (const Active& input : actives(program, GL_ACTIVE_ATTRIBUTES, GL(GetActiveAttrib))) {
        if (is_one_of(input.name, {"gl_VertexID", "gl_InstanceID", "gl_Base", "gl_DrawID"})) continue;
        if (input.name.starts_with("gl_")) refuse_built_in(input.name);
        const std::optional<VariableType> type = variable_type(input.type, input.array_size);
        if (!type) throw CannotHold("the input '" + input.name + "', of a type from an extension");
        described.inputs.push_back(
            {input.name, GL(GetAttribLocation)(program, input.name.c_str()), 0, *type});
    }
    std::ranges::sort(described.inputs, {}, &Located::location);
}

/// OpenGL 3.3 cannot list outputs, but it says for any name whether it is one.
void describe_outputs(Context& context, GLuint program, RecordedProgram& described) {
    std::set<std::string> names;
    for (const RecordedShader& shader : described.shaders) {
        if (shader.stage != GL_FRAGMENT_SHADER) continue;
        std::string name;
        for (const char letter : shader.text + ' ')
            if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_')
                name += letter;
            else if (!name.empty())
                names.insert(std::exchange(name, {}));
    }
    const bool has_index = context.has(33, "GL_ARB_blend_func_extended");
    for (const std::string& name : names)
        if (const GLint location =
                name.starts_with("gl_") ? -1 : GL(GetFragDataLocation)(program, name.c_str());
            location >= 0)
            described.outputs.push_back(
                {name, location, has_index ? GL(GetFragDataIndex)(program, name.c_str()) : 0});
    std::ranges::sort(described.outputs, {},
                      [](const Located& output) { return output.location * 2 + output.index; });
}

void describe_uniforms(GLuint program, RecordedProgram& described, ProgramAccess& access) {
    const std::vector<Active> uniforms = actives(program, GL_ACTIVE_UNIFORMS, GL(GetActiveUniform));
    for (GLuint index = 0; index < uniforms.size(); ++index) {
        const Active& uniform = uniforms[index];
        if (is_one_of(uniform.name, {"gl_DepthRange", "gl_NumSamples"})) continue;
        if (is_one_of(uniform.name, {"gl_ModelView", "gl_Projection", "gl_Normal", "gl_Texture", "gl_Light",
                                     "gl_Front", "gl_Back", "gl_Fog", "gl_ClipPlane", "gl_Point."}))
            refuse_built_in(uniform.name);
        if (uniform.name.starts_with("gl_")) continue;
        if (std::optional<ProgramAccess::Sampler> sampler = sampler_type(uniform.type)) {
            for (const std::string& name : uniform.element_names()) {
                sampler->location = GL(GetUniformLocation)(program, name.c_str());
                access.samplers.push_back(*sampler);
                described.samplers.push_back(name);
            }
            continue;
        }
        const std::optional<VariableType> type = variable_type(uniform.type, uniform.array_size);
        if (!type)
            throw CannotHold("the uniform '" + uniform.name +
                             "', an image, a counter or a type from an extension");
        const auto property = [&](GLenum name) {
            GLint value = -1;
            GL(GetActiveUniformsiv)(program, 1, &index, name, &value);
            return value;
        };
        RecordedUniform& added = described.uniforms.emplace_back(
            RecordedUniform{uniform.name, *type, property(GL_UNIFORM_BLOCK_INDEX)});
        if (added.block != none) {
            added.offset = property(GL_UNIFORM_OFFSET);
            added.array_stride = property(GL_UNIFORM_ARRAY_STRIDE);
            added.matrix_stride = property(GL_UNIFORM_MATRIX_STRIDE);
            added.row_major = property(GL_UNIFORM_IS_ROW_MAJOR) != 0;
            continue;
        }
        added.offset = access.uniform_bytes = (access.uniform_bytes + 7) / 8 * 8;
        added.matrix_stride = type->rows * (type->scalar == GL_DOUBLE ? 8 : 4);
        added.array_stride = added.matrix_stride * type->columns;
        for (const std::string& name : uniform.element_names()) {
            access.uniform_locations.push_back(GL(GetUniformLocation)(program, name.c_str()));
            access.uniform_bytes += added.array_stride;
        }
    }
    std::vector<char> name(4096);
    for (GLint block = 0; block < program_integer(program, GL_ACTIVE_UNIFORM_BLOCKS); ++block) {
        GL(GetActiveUniformBlockName)(program, block, name.size(), nullptr, name.data());
        described.blocks.emplace_back(name.data());
        GL(GetActiveUniformBlockiv)
        (program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &described.block_sizes.emplace_back());
    }
}

void describe_feedback(GLuint program, RecordedProgram& described, ProgramAccess& access) {
    const bool separate = program_integer(program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE) == GL_SEPARATE_ATTRIBS;
    std::vector<std::size_t>& strides = access.feedback_strides;
    for (const Active& output :
         actives(program, GL_TRANSFORM_FEEDBACK_VARYINGS, GL(GetTransformFeedbackVarying))) {
        if (separate || strides.empty() || output.name == "gl_NextBuffer") strides.push_back(0);
        if (output.name.starts_with("gl_SkipComponents")) strides.back() += (output.name.back() - '0') * 4;
        const std::optional<VariableType> type = variable_type(output.type, output.array_size);
        if (!type || output.type == GL_NONE) continue;
        strides.back() +=
            type->rows * type->columns * std::max(type->array_size, 1) * (type->scalar == GL_DOUBLE ? 8 : 4);
        // A scene records whole arrays. The first element stands for one, and has lost its subscript.
        if (output.name.find('[') == std::string::npos) described.captured.push_back(output.name);
    }
}

void refuse_newer_resources(Context& context, GLuint program, const RecordedProgram& described) {
    GLint count = 0;
    if (context.has(43, "GL_ARB_shader_storage_buffer_object"))
        GL(GetProgramInterfaceiv)(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    if (count > 0) throw CannotHold("a shader storage block");
    for (const RecordedShader& shader : described.shaders) {
        if (shader.text.empty()) throw CannotHold("a shader that was given as a binary");
        if (context.has(40, "GL_ARB_shader_subroutine"))
            GL(GetProgramStageiv)(program, shader.stage, GL_ACTIVE_SUBROUTINE_UNIFORMS, &count);
        if (count > 0) throw CannotHold("a subroutine uniform");
    }
}

ProgramAccess describe_program(Recording& recording, GLuint program, const Linked& linked) {
    RecordedProgram described{recording.context->label_of(GL_PROGRAM, program), linked.shaders};
    if (std::ranges::count(linked.shaders, GL_VERTEX_SHADER, &RecordedShader::stage) == 0)
        throw CannotHold("a program with no vertex shader");
    refuse_newer_resources(*recording.context, program, described);
    ProgramAccess access{static_cast<Index>(recording.frame.programs.size())};
    describe_inputs(program, described);
    describe_outputs(*recording.context, program, described);
    describe_uniforms(program, described, access);
    describe_feedback(program, described, access);
    const auto mentions = [&](std::string_view name) {
        return std::ranges::any_of(linked.shaders, [&](const RecordedShader& shader) {
            return shader.text.find(name) != std::string::npos;
        });
    };
    described.writes_clip_distances = mentions("gl_ClipDistance");
    described.writes_point_size = mentions("gl_PointSize");
    access.reads_vertex_numbers = mentions("gl_VertexID") || mentions("gl_BaseVertex");
    access.reads_base_instance = mentions("gl_BaseInstance");
    access.reads_draw_number = mentions("gl_DrawID");
    access.chooses_viewport = mentions("gl_ViewportIndex");
    access.has_fragment_stage =
        std::ranges::count(linked.shaders, GL_FRAGMENT_SHADER, &RecordedShader::stage) > 0;
    recording.frame.programs.push_back(std::move(described));
    return access;
}

void read_loose_uniform(GLuint program, GLint location, Enum scalar, void* place) {
    if (location < 0) return;
    if (scalar == GL_FLOAT)
        GL(GetUniformfv)(program, location, static_cast<GLfloat*>(place));
    else if (scalar == GL_DOUBLE)
        GL(GetUniformdv)(program, location, static_cast<GLdouble*>(place));
    else if (scalar == GL_UNSIGNED_INT)
        GL(GetUniformuiv)(program, location, static_cast<GLuint*>(place));
    else
        GL(GetUniformiv)(program, location, static_cast<GLint*>(place));
}

}  // namespace

const ProgramAccess* current_program(Recording& recording) {
    Context& context = *recording.context;
    const GLuint program = integer(GL_CURRENT_PROGRAM);
    if (program == 0) {
        if (context.has(41, "GL_ARB_separate_shader_objects") && integer(GL_PROGRAM_PIPELINE_BINDING) != 0)
            throw CannotHold("a program pipeline");
        if (context.is_compatibility())
            throw CannotHold("the compatibility profile's fixed-function pipeline");
        return nullptr;
    }
    const std::shared_ptr<const Linked>& linked = context.shared->programs[program];
    if (!linked) throw CannotHold("a program whose shaders' text was never seen");
    auto known = recording.programs.find(linked);
    if (known == recording.programs.end()) {
        // It goes on drawing as before, but OpenGL no longer answers for its uniforms.
        GLint is_linked = GL_FALSE;
        GL(GetProgramiv)(program, GL_LINK_STATUS, &is_linked);
        if (is_linked == GL_FALSE) throw CannotHold("a program whose last link failed");
        known = recording.programs.emplace(linked, describe_program(recording, program, *linked)).first;
    }
    return &known->second;
}

void read_uniforms(Recording& recording, const ProgramAccess& access, RecordedDraw& draw) {
    const GLuint program = integer(GL_CURRENT_PROGRAM);
    std::string loose(access.uniform_bytes, '\0');
    auto location = access.uniform_locations.begin();
    for (const RecordedUniform& uniform : recording.frame.programs[access.program].uniforms)
        for (int element = 0; uniform.block == none && element < std::max(uniform.type.array_size, 1);
             ++element)
            read_loose_uniform(program, *location++, uniform.type.scalar,
                               &loose[uniform.offset + element * uniform.array_stride]);
    draw.uniforms = recording.keep(std::move(loose));

    const std::vector<int>& block_sizes = recording.frame.programs[access.program].block_sizes;
    for (GLuint block = 0; block < block_sizes.size(); ++block) {
        GLint binding = 0;
        GL(GetActiveUniformBlockiv)(program, block, GL_UNIFORM_BLOCK_BINDING, &binding);
        const GLuint buffer = integer_at(GL_UNIFORM_BUFFER_BINDING, binding);
        const std::size_t start = large_integer_at(GL_UNIFORM_BUFFER_START, binding);
        const std::size_t bound = large_integer_at(GL_UNIFORM_BUFFER_SIZE, binding);
        const std::size_t size = block_sizes[block];
        draw.blocks.push_back(
            recording.keep(read_buffer(buffer, start, bound > 0 ? std::min(bound, size) : size)));
    }
}

}  // namespace gsplay::capture
