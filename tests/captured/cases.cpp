#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fstream>
#include <iterator>
#include <vector>

#include "tests/captured/program.hpp"

namespace captured {
namespace {

using Rgba = std::array<std::uint8_t, 4>;
constexpr Rgba green{0, 255, 0, 255};
constexpr Rgba red{255, 0, 0, 255};

constexpr const char* cover = R"(#version 330 core
out vec2 uv;
void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1); gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }
)";
constexpr const char* tinted =
    "#version 330 core\nuniform vec4 tint;\nout vec4 color;\nvoid main() { color = tint; }\n";

GLuint link(const std::string& vertex, const std::string& fragment,
            const std::function<void(GLuint)>& before = {}) {
    const GLuint program = GL(CreateProgram)();
    std::vector<GLuint> shaders;
    for (const auto& [stage, text] :
         {std::pair(GL_VERTEX_SHADER, vertex.c_str()), {GL_FRAGMENT_SHADER, fragment.c_str()}}) {
        shaders.push_back(GL(CreateShader)(stage));
        GL(ShaderSource)(shaders.back(), 1, &text, nullptr);
        GL(CompileShader)(shaders.back());
        GL(AttachShader)(program, shaders.back());
    }
    if (before) before(program);
    GL(LinkProgram)(program);
    for (const GLuint shader : shaders) {
        GL(DetachShader)(program, shader);
        GL(DeleteShader)(shader);
    }
    GL(UseProgram)(program);
    return program;
}

/// Covers the viewport with the value of an expression.
GLuint showing(const std::string& declarations, const std::string& expression) {
    return link(cover, "#version 330 core\nin vec2 uv;\nout vec4 color;\n" + declarations +
                           "\nvoid main() { color = " + expression + "; }\n");
}

GLuint made(void (*generate)(GLsizei, GLuint*)) {
    GLuint name = 0;
    generate(1, &name);
    return name;
}

void bind_new_vertex_array() {
    GL(BindVertexArray)(made(GL(GenVertexArrays)));
}

template <typename Items>
GLuint buffer_of(GLenum target, const Items& items) {
    const GLuint buffer = made(GL(GenBuffers));
    GL(BindBuffer)(target, buffer);
    GL(BufferData)(target, items.size() * sizeof items[0], items.data(), GL_DYNAMIC_DRAW);
    return buffer;
}

void fill(int size, Rgba color, GLenum format = GL_RGBA8) {
    GL(TexImage2D)
    (GL_TEXTURE_2D, 0, format, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE,
     std::vector(size * size, color).data());
}

GLuint texture_of(int size, Rgba color, GLenum format = GL_RGBA8) {
    const GLuint texture = made(GL(GenTextures));
    GL(BindTexture)(GL_TEXTURE_2D, texture);
    fill(size, color, format);
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

GLuint framebuffer_of(GLuint texture) {
    const GLuint framebuffer = made(GL(GenFramebuffers));
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(FramebufferTexture)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    return framebuffer;
}

void tint(GLuint program, float r, float g, float b) {
    GL(UseProgram)(program);
    GL(Uniform4f)(GL(GetUniformLocation)(program, "tint"), r, g, b, 1);
}

void clear_window() {
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 0);
    GL(ClearColor)(0, 0, 0.2F, 1);
    GL(Clear)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void cell(int number) {
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 0);
    GL(Viewport)(number % 8 * 8, number / 8 * 8, 8, 8);
}

void quad() {
    GL(DrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
}

/// Two frames that only clear, and then cell N in frame N.
Frames plain() {
    bind_new_vertex_array();
    const GLuint program = link(cover, tinted);
    GL(ObjectLabel)(GL_PROGRAM, program, -1, "../Green \"paint\"");
    return [=](int frame) {
        clear_window();
        if (frame < 2) return;
        GL(PushDebugGroup)(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "the \"cell\"");
        cell(frame % 64);
        tint(program, 0, 1, 0);
        quad();
        GL(PopDebugGroup)();
        std::printf("drew %d\n", frame);
        if (setting("api") == "glx") std::fflush(stdout);
        usleep(std::stoi(setting("pause", "0")));
    };
}

/// Nine cells, each from another way of giving vertices or uniforms.
Frames buffers() {
    struct Vertex {
        std::array<std::int16_t, 2> position;
        Rgba color;
    };
    const auto corners = [](Rgba color) {
        return std::vector<Vertex>{{{-1, -1}, color}, {{1, -1}, color}, {{-1, 1}, color}, {{1, 1}, color}};
    };
    const GLuint program =
        link(R"(#version 330 core
        in vec2 position;
        in vec4 paint;
        layout(std140) uniform Light { layout(row_major) mat2 turn; float power[2]; } light;
        out vec4 shade;
        void main() { shade = paint * light.power[1] + light.turn[1][0]; gl_Position = vec4(position, 0, 1); })",
             "#version 330 core\nin vec4 shade;\nout vec4 color;\nvoid main() { color = shade; }",
             [](GLuint linked) {
                 GL(BindAttribLocation)(linked, 5, "position");
                 GL(BindAttribLocation)(linked, 2, "paint");
             });
    GL(UniformBlockBinding)(program, 0, 3);
    return [=](int) {
        clear_window();
        bind_new_vertex_array();
        std::vector<float> light(64 + 16);
        light[64 + 4] = 9;  // The matrix's second row, which is not read.
        light[64 + 12] = 1;
        const GLuint block = buffer_of(GL_UNIFORM_BUFFER, light);
        GL(BindBufferRange)(GL_UNIFORM_BUFFER, 3, block, 256, 64);
        const auto point_at = [] {
            GL(VertexAttribPointer)(5, 2, GL_SHORT, GL_FALSE, sizeof(Vertex), nullptr);
            GL(VertexAttribPointer)
            (2, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex), reinterpret_cast<void*>(4));
            GL(EnableVertexAttribArray)(5);
            GL(EnableVertexAttribArray)(2);
        };
        buffer_of(GL_ARRAY_BUFFER, std::vector<Vertex>(4000));
        point_at();
        const auto put = [&](int first, Rgba color) {
            GL(BufferSubData)
            (GL_ARRAY_BUFFER, first * sizeof(Vertex), 4 * sizeof(Vertex), corners(color).data());
        };
        cell(0);
        for (const Rgba color : {red, green}) {
            put(1000, color);
            GL(DrawArrays)(GL_TRIANGLE_STRIP, 1000, 4);
        }
        buffer_of(GL_ELEMENT_ARRAY_BUFFER, std::vector<std::uint16_t>{7, 7, 10, 11, 12, 0xffff, 11, 12, 13});
        GL(Enable)(GL_PRIMITIVE_RESTART);
        GL(PrimitiveRestartIndex)(0xffff);
        cell(1);
        GL(DrawElementsBaseVertex)(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_SHORT, reinterpret_cast<void*>(4), 990);
        cell(2);
        GL(MultiDrawArrays)(GL_TRIANGLES, std::array{1000, 1001}.data(), std::array{3, 3}.data(), 2);
        cell(3);
        buffer_of(GL_DRAW_INDIRECT_BUFFER, std::vector<GLuint>{0, 7, 1, 2, 990, 0});
        GL(DrawElementsIndirect)(GL_TRIANGLE_STRIP, GL_UNSIGNED_SHORT, reinterpret_cast<void*>(4));

        cell(4);
        GL(DisableVertexAttribArray)(2);
        GL(VertexAttrib4f)(2, 0, 0.5F, 0, 1);
        const auto set_power = [](float power) { GL(BufferSubData)(GL_UNIFORM_BUFFER, 256 + 48, 4, &power); };
        set_power(2);
        GL(DrawArrays)(GL_TRIANGLE_STRIP, 1000, 4);
        set_power(1);

        cell(5);
        GL(EnableVertexAttribArray)(2);
        GL(VertexAttribFormat)(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, 4);
        GL(VertexAttribBinding)(2, 9);
        GL(BindVertexBuffer)
        (9, buffer_of(GL_ARRAY_BUFFER, std::vector{red, red, red, red, red, green}), 4, 4);
        GL(VertexBindingDivisor)(9, 2);
        GL(DrawArraysInstancedBaseInstance)(GL_TRIANGLE_STRIP, 1000, 4, 3, 2);

        bind_new_vertex_array();
        GL(BindBuffer)(GL_ARRAY_BUFFER, made(GL(GenBuffers)));
        constexpr GLbitfield persistent = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        GL(BufferStorage)(GL_ARRAY_BUFFER, 4 * sizeof(Vertex), nullptr, persistent);
        void* const mapped = GL(MapBufferRange)(GL_ARRAY_BUFFER, 0, 4 * sizeof(Vertex), persistent);
        point_at();
        cell(6);
        for (const Rgba color : {red, green}) {
            GL(Finish)();
            std::memcpy(mapped, corners(color).data(), 4 * sizeof(Vertex));
            quad();
        }

        // The query counts no sample, so the first red draw is dropped. The second is an error.
        cell(7);
        quad();
        const GLuint query = made(GL(GenQueries));
        GL(BeginQuery)(GL_SAMPLES_PASSED, query);
        GL(EndQuery)(GL_SAMPLES_PASSED);
        GL(Finish)();
        std::memcpy(mapped, corners(red).data(), 4 * sizeof(Vertex));
        GL(BeginConditionalRender)(query, GL_QUERY_WAIT);
        quad();
        GL(EndConditionalRender)();
        GL(DrawArrays)(0x1234, 0, 4);
        GL(GetError)();

        link(cover, tinted, [](GLuint linked) {
            GL(TransformFeedbackVaryings)
            (linked, 1, std::array{"gl_Position"}.data(), GL_INTERLEAVED_ATTRIBS);
        });
        const GLuint recorded = buffer_of(GL_TRANSFORM_FEEDBACK_BUFFER, std::vector<float>(16));
        GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, recorded);
        GL(Enable)(GL_RASTERIZER_DISCARD);
        GL(BeginTransformFeedback)(GL_POINTS);
        GL(DrawArrays)(GL_POINTS, 0, 4);
        GL(EndTransformFeedback)();
        GL(Disable)(GL_RASTERIZER_DISCARD);
        GL(UseProgram)(program);
        GL(BindBuffer)(GL_ARRAY_BUFFER, recorded);
        GL(VertexAttribPointer)(5, 2, GL_FLOAT, GL_FALSE, 16, nullptr);
        GL(DisableVertexAttribArray)(2);
        GL(VertexAttrib4f)(2, 0, 1, 0, 1);
        cell(8);
        quad();
    };
}

/// Twelve cells from frame 1 on, each from a texture or a target that got its green in another way.
Frames textures() {
    bind_new_vertex_array();
    // The driver finds that nothing reads `idle`, `time` and `unseen`, and so tells nothing of them.
    const GLuint paint = link(R"(#version 330 core
        in float idle;
        uniform float time;
        uniform sampler2D unseen;
        out vec4 unread;
        void main() {
            unread = texture(unseen, vec2(time, idle));
            gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0, 1);
        })",
                              tinted);
    const GLuint show = showing("uniform sampler2D image;", "textureLod(image, vec2(0.01), 9.0)");
    const GLuint opposite =
        showing("uniform sampler2D image;", "vec4(0, texture(image, uv).a - texture(image, uv).r, 0, 1)");
    const GLuint faces = showing("uniform samplerCube sky;", "texture(sky, vec3(0, -1, 0))");
    const GLuint history = texture_of(8, red);
    GL(ObjectLabel)(GL_TEXTURE, history, -1, "history");
    const GLuint history_framebuffer = framebuffer_of(history);
    return [=](int frame) {
        clear_window();
        const auto show_in = [&](int number) {
            cell(number);
            GL(UseProgram)(show);
            quad();
        };
        const auto paint_green = [&](int size) {
            GL(Viewport)(0, 0, size, size);
            tint(paint, 0, 1, 0);
            quad();
        };
        GL(BindTexture)(GL_TEXTURE_2D, history);
        show_in(0);
        GL(BindFramebuffer)(GL_FRAMEBUFFER, history_framebuffer);
        paint_green(frame % 4 + 1);

        texture_of(256, red);
        show_in(1);
        GL(TexSubImage2D)
        (GL_TEXTURE_2D, 0, 1, 2, 4, 2, GL_RGBA, GL_UNSIGNED_BYTE, std::vector(8, green).data());
        show_in(1);

        GLuint texture = texture_of(4, red);
        show_in(2);
        fill(2, green);
        show_in(2);

        fill(2, red);
        show_in(3);
        GL(DeleteTextures)(1, &texture);
        texture_of(2, green, GL_RGB16F);
        show_in(3);

        texture = texture_of(16, red);
        GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        cell(4);
        GL(UseProgram)(opposite);
        quad();

        framebuffer_of(texture);
        paint_green(16);
        GL(GenerateMipmap)(GL_TEXTURE_2D);
        show_in(5);

        texture_of(4, red);
        GL(CopyTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 8, 0, 2, 2);
        show_in(6);

        texture_of(4, red, GL_R8);
        GL(TexParameteriv)
        (GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, std::array{GL_ZERO, GL_RED, GL_GREEN, GL_ONE}.data());
        show_in(7);

        const GLuint samples = made(GL(GenRenderbuffers));
        GL(BindRenderbuffer)(GL_RENDERBUFFER, samples);
        GL(RenderbufferStorageMultisample)(GL_RENDERBUFFER, 4, GL_RGBA8, 8, 8);
        const GLuint multisampled = framebuffer_of(0);
        GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
        paint_green(8);
        const GLuint resolved = framebuffer_of(texture_of(8, red));
        GL(BlitNamedFramebuffer)
        (multisampled, resolved, 0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        GL(BlitNamedFramebuffer)(resolved, 0, 0, 0, 8, 8, 0, 16, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);

        GL(BindTexture)(GL_TEXTURE_CUBE_MAP, made(GL(GenTextures)));
        GL(TexStorage2D)(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, 1, 1);
        for (GLenum face = 0; face < 6; ++face) GL(TexSubImage2D)
        (GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
         (face == 3 ? green : red).data());
        cell(9);
        GL(UseProgram)(faces);
        quad();

        // With no colour buffer and no depth test, the second draw replaces the first one's stencil.
        cell(11);
        tint(paint, 0, 1, 0);
        GL(Enable)(GL_STENCIL_TEST);
        GL(StencilOp)(GL_KEEP, GL_KEEP, GL_REPLACE);
        GLint shown = 0;
        GL(GetIntegerv)(GL_DRAW_BUFFER, &shown);
        GL(DrawBuffer)(GL_NONE);
        for (const int reference : {1, 2}) {
            GL(StencilFunc)(GL_ALWAYS, reference, 0xff);
            quad();
        }
        GL(DrawBuffer)(shown);
        GL(StencilFunc)(GL_EQUAL, 2, 0xff);
        quad();
        GL(Disable)(GL_STENCIL_TEST);

        GL(Enable)(GL_SCISSOR_TEST);
        GL(Scissor)(16, 8, 8, 8);
        GL(ClearColor)(0, 1, 0, 1);
        GL(Clear)(GL_COLOR_BUFFER_BIT);
        GL(Disable)(GL_SCISSOR_TEST);
    };
}

/// It clears once and adds cell N in frame N, behind a depth of 0.25 that frame 0 left in all but the first
/// row.
Frames partial() {
    bind_new_vertex_array();
    const GLuint program = link(cover, tinted);
    return [=](int frame) {
        if (frame == 0) {
            clear_window();
            GL(Enable)(GL_SCISSOR_TEST);
            GL(Scissor)(0, 8, side, side);
            GL(ClearBufferfv)(GL_DEPTH, 0, std::array{0.25F}.data());
            GL(Disable)(GL_SCISSOR_TEST);
        }
        GL(Enable)(GL_DEPTH_TEST);
        GL(Viewport)(frame * 8, 0, 8, side);
        tint(program, 0, 1, 0);
        quad();
    };
}

/// Shaded triangles at odd angles that cut through each other, drawn straight into the window.
Frames shaded() {
    bind_new_vertex_array();
    link(R"(#version 330 core
        out vec3 shade;
        void main() {
            float n = float(gl_VertexID);
            shade = abs(sin(n * vec3(1.3, 2.1, 0.7)));
            gl_Position = vec4(sin(n * 2.4), cos(n * 1.7), sin(n * 0.9) * 0.9, 1.0) * (1.0 + shade.x);
        })",
         "#version 330 core\nin vec3 shade;\nout vec4 color;\nvoid main() { color = vec4(shade, 0.75); }");
    return [](int) {
        if (setting("srgb") == "1") GL(Enable)(GL_FRAMEBUFFER_SRGB);
        clear_window();
        if (setting("resized") == "1") GL(Viewport)(0, 0, 2 * side, 2 * side);
        GL(Enable)(GL_DEPTH_TEST);
        GL(Enable)(GL_BLEND);
        GL(BlendFunc)(GL_SRC_ALPHA, GL_ONE_MINUS_DST_ALPHA);
        GL(DrawArrays)(GL_TRIANGLES, 0, std::stoi(setting("vertices", "60")));
    };
}

/// One cell from old GLSL, an array in the program's own memory and a luminance texture. One from GLSL ES.
Frames old_style() {
    const GLuint program =
        link("attribute vec2 position;\nvoid main() { gl_Position = vec4(position, 0.0, 1.0); }",
             "#version 120\nuniform sampler2D image;\n"
             "void main() { gl_FragColor = vec4(0.0, texture2D(image, vec2(0.5)).b, 0.0, 1.0); }");
    const GLuint es =
        link("#version 300 es\nin vec2 position;\nvoid main() { gl_Position = vec4(position, 0, 1); }",
             "#version 300 es\nprecision highp float;\nout vec4 color;\nvoid main() { color = vec4(0, 1, 0, "
             "1); }");
    texture_of(1, red, GL_LUMINANCE);
    return [=](int) {
        clear_window();
        const std::array<float, 8> corners{-1, -1, 1, -1, -1, 1, 1, 1};
        GL(VertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, corners.data());
        GL(EnableVertexAttribArray)(0);
        for (const GLuint used : {program, es}) {
            cell(used == es ? 1 : 0);
            GL(UseProgram)(used);
            GL(DrawElements)
            (GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, std::array<std::uint8_t, 4>{0, 1, 2, 3}.data());
        }
    };
}

/// One cell, from a texture that another thread's context draws into with a program that it linked.
Frames threads() {
    bind_new_vertex_array();
    const GLuint texture = texture_of(4, red);
    showing("uniform sampler2D image;", "texture(image, uv)");
    return [=](int) {
        in_second_context([&] {
            bind_new_vertex_array();
            framebuffer_of(texture);
            GL(Viewport)(0, 0, 4, 4);
            tint(link(cover, tinted), 0, 1, 0);
            quad();
        });
        clear_window();
        GL(BindTexture)(GL_TEXTURE_2D, texture);
        cell(0);
        quad();
    };
}

/// One cell, from a program that is kept as a binary in the file `cache`.
Frames cached() {
    bind_new_vertex_array();
    GLint format = 0;
    GL(GetIntegerv)(GL_PROGRAM_BINARY_FORMATS, &format);
    std::ifstream file(setting("cache"), std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(file), {});
    const GLuint program = GL(CreateProgram)();
    GLint linked = 0;
    if (!bytes.empty()) GL(ProgramBinary)(program, format, bytes.data(), bytes.size());
    GL(GetProgramiv)(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        GLsizei length = 0;
        GLenum given = 0;
        bytes.resize(1 << 20);
        GL(GetProgramBinary)(link(cover, tinted), bytes.size(), &length, &given, bytes.data());
        std::ofstream(setting("cache"), std::ios::binary).write(bytes.data(), length);
        GL(ProgramBinary)(program, given, bytes.data(), length);
    }
    return [=](int) {
        clear_window();
        cell(0);
        tint(program, 0, 1, 0);
        quad();
    };
}

/// One cell, with state that is in the way of reading anything back. It exits 7 if a draw changes any of
/// that, loses its pending error, or causes a debug message.
Frames watchful() {
    bind_new_vertex_array();
    link(
        "#version 330 core\nlayout(location = 0) in vec2 position;\nvoid main() { gl_Position = "
        "vec4(position, 0, 1); }",
        "#version 330 core\nuniform sampler2D image;\nout vec4 color;\nvoid main() { color = texture(image, "
        "vec2(0.5)); }");
    buffer_of(GL_ARRAY_BUFFER, std::vector<float>{-1, -1, 1, -1, -1, 1, 1, 1});
    GL(VertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    GL(EnableVertexAttribArray)(0);
    texture_of(3, green, GL_RGB8);
    GL(ActiveTexture)(GL_TEXTURE5);
    const GLuint target = framebuffer_of(texture_of(8, red));
    texture_of(1, red);
    const GLuint other = framebuffer_of(texture_of(1, red));
    buffer_of(GL_PIXEL_PACK_BUFFER, std::vector<char>(1));
    buffer_of(GL_COPY_READ_BUFFER, std::vector<char>(1));
    for (const GLenum name : {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS})
        GL(PixelStorei)(name, 8);
    GL(Enable)(GL_FRAMEBUFFER_SRGB);
    static int messages = 0;
    GL(DebugMessageCallback)
    ([](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar*, const void*) { ++messages; }, nullptr);
    GL(Enable)(GL_DEBUG_OUTPUT);
    GL(Enable)(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    const auto state = [] {
        std::vector<GLint> values{messages};
        for (const GLenum name :
             {GL_ACTIVE_TEXTURE, GL_TEXTURE_BINDING_2D, GL_READ_FRAMEBUFFER_BINDING,
              GL_DRAW_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING,
              GL_COPY_READ_BUFFER_BINDING, GL_ARRAY_BUFFER_BINDING, GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH,
              GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_READ_BUFFER, GL_FRAMEBUFFER_SRGB, GL_DEBUG_OUTPUT,
              GL_CLAMP_READ_COLOR})
            GL(GetIntegerv)(name, &values.emplace_back());
        return values;
    };
    return [=](int) {
        for (const GLuint framebuffer : {target, 0U}) {
            cell(0);
            GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, framebuffer);
            GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, other);
            GL(LineWidth)(-1);
            const std::vector<GLint> before = state();
            quad();
            if (state() != before || GL(GetError)() != GL_INVALID_VALUE || GL(GetError)() != GL_NO_ERROR)
                std::exit(7);
        }
    };
}

/// A cell, and then what `then` names.
Frames beyond() {
    bind_new_vertex_array();
    const GLuint show = showing(
        "uniform sampler2D image;\nvec4 unset() { vec4 never; return never; }",
        setting("unset") == "1" ? "uv.x < 0.125 ? unset() : texture(image, uv)" : "texture(image, uv)");
    const GLuint texture = made(GL(GenTextures));
    GL(BindTexture)(GL_TEXTURE_2D, texture);
    GL(TexStorage2D)(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    return [=](int frame) {
        const std::string then = setting("then");
        clear_window();
        GL(TexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, green.data());
        GL(UseProgram)(show);
        cell(0);
        quad();
        if (then == "crash" && frame == 1) std::raise(SIGKILL);
        if (then == "hang") {
            std::printf("process %d\n", getpid());
            std::fflush(stdout);
            for (;;) pause();
        }
        if (then == "compute") {
            const char* const text = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}";
            GL(UseProgram)(GL(CreateShaderProgramv)(GL_COMPUTE_SHADER, 1, &text));
            GL(DispatchCompute)(1, 1, 1);
        }
        if (then == "begin") {
            GL(Begin)(GL_POINTS);
            GL(End)();
        }
        if (then == "quads") GL(DrawArrays)(GL_QUADS, 0, 4);
        if (then == "far") {
            framebuffer_of(texture);
            GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, 0);
            GL(BlitFramebuffer)(0, 0, 1, 1, 0, 0, 1 << 20, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        }
        if (then == "view") {
            // The library cannot know that two textures are one.
            const GLuint view = made(GL(GenTextures));
            GL(TextureView)(view, GL_TEXTURE_2D, texture, GL_RGBA8, 0, 1, 0, 1);
            GL(TextureSubImage2D)(view, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, red.data());
            cell(1);
            quad();
            cell(0);
            GL(TexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, green.data());
            quad();
        }
    };
}

/// Three cells from buffers that only their vertex arrays still hold. With `reused`, a new buffer has the
/// name of one. It exits 7 if a draw changes the state that fetching them touches, or spoils the transform
/// feedback that `records` asks for.
Frames deleted() {
    link(
        "#version 330 core\nlayout(location = 1) in vec2 position;\nlayout(location = 2) in vec3 paint;\n"
        "layout(location = 3) in int shift;\nout vec3 hue;\n"
        "void main() { hue = paint; gl_Position = vec4(position + vec2(shift, 0), 0, 1); }",
        "#version 330 core\nin vec3 hue;\nout vec4 color;\nvoid main() { color = vec4(hue, 1); }",
        [](GLuint unlinked) {
            const char* const name = "hue";
            GL(TransformFeedbackVaryings)(unlinked, 1, &name, GL_INTERLEAVED_ATTRIBS);
        });
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer_of(GL_ARRAY_BUFFER, std::vector<float>(72)));
    const GLuint array = made(GL(GenVertexArrays));
    GL(BindVertexArray)(array);
    std::vector<GLuint> names{
        buffer_of(GL_ARRAY_BUFFER, std::vector<float>{9, 9, 9, -1, -1, 9, 0, -1, 9, -1, 1, 9, 0, 1})};
    GL(VertexAttribPointer)(1, 2, GL_FLOAT, GL_FALSE, 12, nullptr);
    names.push_back(buffer_of(GL_ARRAY_BUFFER, std::vector<std::uint8_t>{0, 255, 0}));
    GL(VertexAttribPointer)(2, 3, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
    GL(VertexAttribDivisor)(2, 2);
    names.push_back(buffer_of(GL_ARRAY_BUFFER, std::vector<std::int16_t>{0, 1}));
    GL(VertexAttribIPointer)(3, 1, GL_SHORT, 0, nullptr);
    GL(VertexAttribDivisor)(3, 1);
    for (const GLuint location : {1, 2, 3}) GL(EnableVertexAttribArray)(location);
    names.push_back(buffer_of(GL_ELEMENT_ARRAY_BUFFER, std::vector<std::uint16_t>{1, 2, 3, 4}));
    GL(BindVertexArray)(0);
    GL(DeleteBuffers)(static_cast<GLsizei>(names.size()), names.data());
    if (setting("reused") == "1")
        for (const GLuint name : names) {
            GL(BindBuffer)(GL_ARRAY_BUFFER, name);
            GL(BufferData)(GL_ARRAY_BUFFER, 64, std::array<char, 64>{}.data(), GL_STATIC_DRAW);
        }
    GL(BindVertexArray)(array);
    const auto state = [=] {
        std::vector<GLint> values{static_cast<GLint>(GL(GetError)()), GL(IsBuffer)(names[0])};
        for (const GLenum name : {GL_CURRENT_PROGRAM, GL_RASTERIZER_DISCARD, GL_TRANSFORM_FEEDBACK_BINDING,
                                  GL_TRANSFORM_FEEDBACK_BUFFER_BINDING})
            GL(GetIntegerv)(name, &values.emplace_back());
        for (const GLuint location : {1, 2, 3})
            for (const GLenum name : {GL_VERTEX_ATTRIB_ARRAY_SIZE, GL_VERTEX_ATTRIB_ARRAY_TYPE,
                                      GL_VERTEX_ATTRIB_ARRAY_STRIDE, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED,
                                      GL_VERTEX_ATTRIB_ARRAY_INTEGER, GL_VERTEX_ATTRIB_ARRAY_DIVISOR})
                GL(GetVertexAttribiv)(location, name, &values.emplace_back());
        return values;
    };
    return [=](int) {
        clear_window();
        const std::vector<GLint> before = state();
        cell(0);
        GL(DrawElementsInstanced)(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, nullptr, 2);
        const bool records = setting("records") == "1";
        if (records) GL(BeginTransformFeedback)(GL_TRIANGLES);
        for (const int number : {1, 2}) {
            cell(number);
            GL(DrawArraysInstanced)(GL_TRIANGLE_STRIP, 1, 4, 2);
        }
        if (records) GL(EndTransformFeedback)();
        std::array<float, 72> hues{};
        GL(GetBufferSubData)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof hues, hues.data());
        if (state() != before || (hues[70] == 1) != records) std::exit(7);
    };
}

/// One cell of two, since depth with no stencil is blitted to the window and hides the other.
Frames deferred() {
    bind_new_vertex_array();
    const GLuint program = link(cover, tinted);
    const GLuint gathered = framebuffer_of(texture_of(side, red));
    const GLuint depth = made(GL(GenRenderbuffers));
    GL(BindRenderbuffer)(GL_RENDERBUFFER, depth);
    GL(RenderbufferStorage)(GL_RENDERBUFFER, GL_DEPTH_COMPONENT, side, side);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    GL(Enable)(GL_DEPTH_TEST);
    tint(program, 0, 1, 0);
    return [=](int) {
        clear_window();
        cell(0);
        GL(BindFramebuffer)(GL_FRAMEBUFFER, gathered);
        GL(Clear)(GL_DEPTH_BUFFER_BIT);
        quad();
        GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, 0);
        GL(BlitFramebuffer)(0, 0, side, side, 0, 0, side, side, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
        for (const int number : {0, 1}) {
            cell(number);
            quad();
        }
    };
}

/// One cell, whose draw records an output and the only element of an array that is written.
Frames element() {
    bind_new_vertex_array();
    const GLuint program = link(
        "#version 330 core\nout vec2 uv;\nout float pair[2];\n"
        "void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); pair[1] = 3.0; gl_Position = vec4(uv * "
        "2.0 - 1.0, 0, 1); }",
        tinted, [](GLuint unlinked) {
            const std::array names{"uv", "pair[1]"};
            GL(TransformFeedbackVaryings)(unlinked, names.size(), names.data(), GL_INTERLEAVED_ATTRIBS);
        });
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer_of(GL_ARRAY_BUFFER, std::vector<float>(18)));
    tint(program, 0, 1, 0);
    return [](int) {
        clear_window();
        cell(0);
        GL(BeginTransformFeedback)(GL_TRIANGLES);
        quad();
        GL(EndTransformFeedback)();
    };
}

/// So many `draws`, each with its own vertices and uniform, over so many `megabytes` of noisy textures. With
/// `timed`, it writes the processor's seconds for each frame up to that one to the file `times`.
Frames heavy() {
    const int draws = std::stoi(setting("draws", "100"));
    bind_new_vertex_array();
    const GLuint program = link(
        "#version 330 core\nlayout(location = 0) in vec2 position;\nvoid main() { gl_Position = "
        "vec4(position, 0, 1); }",
        "#version 330 core\nuniform sampler2D image;\nuniform float shift;\nout vec4 color;\n"
        "void main() { color = texture(image, gl_FragCoord.xy / 512.0 + shift); }");
    std::vector<float> vertices;
    for (int draw = 0; draw < draws; ++draw) {
        const auto x = static_cast<float>(draw % 32) / 16 - 1;
        const auto y = static_cast<float>(draw / 32 % 32) / 16 - 1;
        vertices.insert(vertices.end(), {x, y, x + 0.125F, y, x, y + 0.125F});
    }
    buffer_of(GL_ARRAY_BUFFER, vertices);
    GL(VertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    GL(EnableVertexAttribArray)(0);
    std::vector<GLuint> images(std::stoi(setting("megabytes", "1")));
    std::vector<std::uint32_t> texels(512 * 512);
    std::uint32_t noise = 1;
    for (GLuint& image : images) {
        for (std::uint32_t& texel : texels) texel = noise = noise * 1664525 + 1013904223;
        image = texture_of(1, red);
        GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, 512, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    }
    const GLint shift = GL(GetUniformLocation)(program, "shift");
    return [=, timed = std::stoi(setting("timed", "-1")), start = std::clock()](int frame) mutable {
        constexpr int warm_up = 10;
        if (frame == warm_up) start = std::clock();
        if (frame == timed)
            std::ofstream(setting("times"))
                << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / (frame - warm_up);
        clear_window();
        for (int draw = 0; draw < draws; ++draw) {
            GL(BindTexture)(GL_TEXTURE_2D, images[draw * images.size() / draws]);
            GL(Uniform1f)(shift, static_cast<float>(draw % 64) / 64);
            GL(DrawArrays)(GL_TRIANGLES, draw * 3, 3);
        }
        GL(Finish)();
    };
}

}  // namespace

const std::map<std::string, Frames (*)()>& cases() {
    static const std::map<std::string, Frames (*)()> all{
        {"plain", plain},       {"buffers", buffers}, {"textures", textures}, {"partial", partial},
        {"shaded", shaded},     {"old", old_style},   {"threads", threads},   {"cached", cached},
        {"watchful", watchful}, {"beyond", beyond},   {"heavy", heavy},       {"deleted", deleted},
        {"deferred", deferred}, {"element", element}};
    return all;
}

}  // namespace captured
