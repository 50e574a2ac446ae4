#include "gl/device.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "gl/object.hpp"

namespace gsplay::gl {
namespace {

std::string driver_string(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

#define GSPLAY_LIMIT(name) \
    { #name, integer(name) }

std::map<std::string, std::int64_t> device_limits() {
    std::map<std::string, std::int64_t> limits{
        GSPLAY_LIMIT(GL_MAX_GEOMETRY_OUTPUT_VERTICES),
        GSPLAY_LIMIT(GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_GEOMETRY_INPUT_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_GEOMETRY_OUTPUT_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_GEOMETRY_UNIFORM_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_VERTEX_ATTRIBS),
        GSPLAY_LIMIT(GL_MAX_VERTEX_OUTPUT_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_VERTEX_UNIFORM_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_FRAGMENT_INPUT_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_VARYING_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS),
        GSPLAY_LIMIT(GL_MAX_CLIP_DISTANCES),
        GSPLAY_LIMIT(GL_MAX_DRAW_BUFFERS),
        GSPLAY_LIMIT(GL_MAX_SAMPLES),
        GSPLAY_LIMIT(GL_MAX_TEXTURE_SIZE),
        GSPLAY_LIMIT(GL_MAX_3D_TEXTURE_SIZE),
        GSPLAY_LIMIT(GL_MAX_CUBE_MAP_TEXTURE_SIZE),
        GSPLAY_LIMIT(GL_MAX_ARRAY_TEXTURE_LAYERS),
        GSPLAY_LIMIT(GL_MAX_UNIFORM_BLOCK_SIZE),
        GSPLAY_LIMIT(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS),
        GSPLAY_LIMIT(GL_MAX_TEXTURE_IMAGE_UNITS),
        GSPLAY_LIMIT(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
        GSPLAY_LIMIT(GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS),
        GSPLAY_LIMIT(GL_MAX_VARYING_FLOATS),
        GSPLAY_LIMIT(GL_MIN_PROGRAM_TEXEL_OFFSET),
        GSPLAY_LIMIT(GL_MAX_PROGRAM_TEXEL_OFFSET),
    };
    if (GLAD_GL_ARB_tessellation_shader)
        limits.insert({
            GSPLAY_LIMIT(GL_MAX_PATCH_VERTICES),
            GSPLAY_LIMIT(GL_MAX_TESS_GEN_LEVEL),
            GSPLAY_LIMIT(GL_MAX_TESS_PATCH_COMPONENTS),
            GSPLAY_LIMIT(GL_MAX_TESS_CONTROL_UNIFORM_COMPONENTS),
            GSPLAY_LIMIT(GL_MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS),
            GSPLAY_LIMIT(GL_MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS),
            GSPLAY_LIMIT(GL_MAX_TESS_EVALUATION_UNIFORM_COMPONENTS),
            GSPLAY_LIMIT(GL_MAX_TESS_EVALUATION_TEXTURE_IMAGE_UNITS),
        });
    return limits;
}

void GLAD_API_PTR collect_debug_message(GLenum source, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                        GLsizei /*length*/, const GLchar* text, const void* list) {
    // The compiler's messages are about the user's shaders, and are reported from its log.
    if (source != GL_DEBUG_SOURCE_SHADER_COMPILER &&
        (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR))
        static_cast<std::vector<std::string>*>(const_cast<void*>(list))->emplace_back(text);
}

}  // namespace

DeviceInfo describe_device() {
    DeviceInfo info{.name = driver_string(GL_RENDERER), .driver = driver_string(GL_VERSION)};
    info.version = integer(GL_MAJOR_VERSION) * 10 + integer(GL_MINOR_VERSION);
    info.glsl_version = static_cast<int>(
        std::lround(std::strtod(driver_string(GL_SHADING_LANGUAGE_VERSION).c_str(), nullptr) * 100));
    info.software = names_device("llvmpipe", info.name) || names_device("softpipe", info.name);
    if (GLAD_GL_EXT_memory_object) glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, info.uuid.emplace().data());
    for (GLint index = 0, count = integer(GL_NUM_EXTENSIONS); index < count; ++index)
        info.extensions.emplace_back(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index)));
    info.limits = device_limits();
    return info;
}

DebugOutput::DebugOutput() {
    if (!GLAD_GL_KHR_debug) return;
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(collect_debug_message, &messages_);
}

DebugOutput::~DebugOutput() {
    if (GLAD_GL_KHR_debug) glDebugMessageCallback(nullptr, nullptr);
}

std::vector<std::string> DebugOutput::take() {
    // Without debug output, the error flag is all that a driver tells.
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR && messages_.empty())
        messages_.push_back(fmt::format("glGetError gave {:#x}", error));
    return std::exchange(messages_, {});
}

}  // namespace gsplay::gl
