#include "capture/fetching.hpp"

#include "capture/buffers.hpp"
#include "capture/vertices.hpp"

namespace gsplay::capture {
namespace {

constexpr std::size_t fetched_bytes = 4 * sizeof(GLuint);

/// A query would count our draw, and a deleted program would be gone once another is used. On llvmpipe, our
/// transform feedback spoils the program's, even where that is paused meanwhile.
bool would_be_noticed() {
    if (integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0) return true;
    GLint found = 0;
    GL(GetProgramiv)(integer(GL_CURRENT_PROGRAM), GL_DELETE_STATUS, &found);
    for (const GLenum query :
         {GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_VERTICES_SUBMITTED,
          GL_PRIMITIVES_SUBMITTED, GL_VERTEX_SHADER_INVOCATIONS, GL_CLIPPING_INPUT_PRIMITIVES})
        if (found == 0) GL(GetQueryiv)(query, GL_CURRENT_QUERY, &found);
    return found != 0;
}

GLuint fetching_program(Context& context, GLuint location) {
    GLuint& program = context.shared->fetching_programs[location];
    if (program != 0) return program;
    const std::array text{context.version() > 30 ? "#version 140\n" : "#version 130\n",
                          "in uvec4 element;\nflat out uvec4 fetched;\n"
                          "void main() { fetched = element; gl_Position = vec4(0); }\n"};
    const GLuint shader = GL(CreateShader)(GL_VERTEX_SHADER);
    GL(ShaderSource)(shader, text.size(), text.data(), nullptr);
    GL(CompileShader)(shader);
    program = GL(CreateProgram)();
    GL(AttachShader)(program, shader);
    GL(DeleteShader)(shader);
    GL(BindAttribLocation)(program, location, "element");
    const char* const output = "fetched";
    GL(TransformFeedbackVaryings)(program, 1, &output, GL_INTERLEAVED_ATTRIBS);
    GL(LinkProgram)(program);
    return program;
}

/// Has the array give each vertex its own element, as so many whole numbers. Its buffer stays.
[[nodiscard]] auto array_unconverted(GLuint location, GLint numbers, GLenum number_type) {
    const auto ask = [=](GLenum name) { return attribute_integer(location, name); };
    const GLint size = ask(GL_VERTEX_ATTRIB_ARRAY_SIZE);
    const GLenum type = ask(GL_VERTEX_ATTRIB_ARRAY_TYPE);
    const bool normalized = ask(GL_VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0;
    const bool is_integer = ask(GL_VERTEX_ATTRIB_ARRAY_INTEGER) != 0;
    const bool is_long = type == GL_DOUBLE && ask(GL_VERTEX_ATTRIB_ARRAY_LONG) != 0;
    const GLuint offset = ask(GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
    const GLuint binding = ask(GL_VERTEX_ATTRIB_BINDING);
    const GLuint divisor = integer_at(GL_VERTEX_BINDING_DIVISOR, binding);
    GL(VertexAttribIFormat)(location, numbers, number_type, offset);
    GL(VertexBindingDivisor)(binding, 0);
    return AtEnd([=] {
        GL(VertexBindingDivisor)(binding, divisor);
        if (is_long) return GL(VertexAttribLFormat)(location, size, type, offset);
        if (is_integer) return GL(VertexAttribIFormat)(location, size, type, offset);
        GL(VertexAttribFormat)(location, size, type, normalized, offset);
    });
}

/// What the program records for these vertices.
std::string fed_back(GLuint program, GLint first, GLsizei count) {
    check_read_size(count * fetched_bytes);
    const GLuint their_program = integer(GL_CURRENT_PROGRAM);
    const GLuint their_feedback = integer(GL_TRANSFORM_FEEDBACK_BINDING);
    const GLuint their_buffer = integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    const bool discards = enabled(GL_RASTERIZER_DISCARD);
    GLuint feedback = 0;
    GLuint buffer = 0;
    GL(GenTransformFeedbacks)(1, &feedback);
    GL(GenBuffers)(1, &buffer);
    const AtEnd restored([&] {
        if (!discards) GL(Disable)(GL_RASTERIZER_DISCARD);
        GL(UseProgram)(their_program);
        GL(BindTransformFeedback)(GL_TRANSFORM_FEEDBACK, their_feedback);
        GL(BindBuffer)(GL_TRANSFORM_FEEDBACK_BUFFER, their_buffer);
        GL(DeleteTransformFeedbacks)(1, &feedback);
        GL(DeleteBuffers)(1, &buffer);
    });
    must_succeed("a vertex array", [&] {
        GL(BindTransformFeedback)(GL_TRANSFORM_FEEDBACK, feedback);
        GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        GL(BufferData)(GL_TRANSFORM_FEEDBACK_BUFFER, count * fetched_bytes, nullptr, GL_STREAM_READ);
        GL(UseProgram)(program);
        GL(Enable)(GL_RASTERIZER_DISCARD);
        GL(BeginTransformFeedback)(GL_POINTS);
        GL(DrawArrays)(GL_POINTS, first, count);
        GL(EndTransformFeedback)();
    });
    return read_buffer(buffer, 0, count * fetched_bytes);
}

}  // namespace

std::optional<std::string> fetch_elements(Context& context, GLuint location, std::size_t element_bytes,
                                          GLint first, GLsizei count) {
    if (element_bytes > fetched_bytes || !context.has(43, "GL_ARB_vertex_attrib_binding") ||
        !context.has(40, "GL_ARB_transform_feedback2") || would_be_noticed())
        return std::nullopt;
    const GLenum type = element_bytes <= 4   ? GL_UNSIGNED_BYTE
                        : element_bytes <= 8 ? GL_UNSIGNED_SHORT
                                             : GL_UNSIGNED_INT;
    const std::size_t bytes = bytes_of_type(type);
    const std::size_t numbers = element_bytes / bytes;
    const auto unconverted = array_unconverted(location, static_cast<GLint>(numbers), type);
    const std::string fetched = fed_back(fetching_program(context, location), first, count);
    std::string elements;
    for (std::size_t vertex = 0; vertex < fetched.size(); vertex += fetched_bytes)
        for (std::size_t number = 0; number < numbers; ++number)
            elements.append(fetched, vertex + number * sizeof(GLuint), bytes);
    return elements;
}

}  // namespace gsplay::capture
