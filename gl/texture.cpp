#include "gl/texture.hpp"

#include <fmt/core.h>

#include "gl/state.hpp"

namespace gsplay::gl {
namespace {

GLenum binding_of(TextureKind kind) {
    switch (kind) {
        case TextureKind::d1: return GL_TEXTURE_1D;
        case TextureKind::d2: return GL_TEXTURE_2D;
        case TextureKind::d3: return GL_TEXTURE_3D;
        case TextureKind::cube: return GL_TEXTURE_CUBE_MAP;
        case TextureKind::rectangle: return GL_TEXTURE_RECTANGLE;
        case TextureKind::d1_array: return GL_TEXTURE_1D_ARRAY;
        case TextureKind::d2_array: return GL_TEXTURE_2D_ARRAY;
        case TextureKind::cube_array: return GL_TEXTURE_CUBE_MAP_ARRAY_ARB;
        case TextureKind::buffer: return GL_TEXTURE_BUFFER;
    }
    return GL_NONE;
}

GLint wrap_of(Wrap wrap) {
    switch (wrap) {
        case Wrap::repeat: return GL_REPEAT;
        case Wrap::mirrored_repeat: return GL_MIRRORED_REPEAT;
        case Wrap::clamp_to_edge: return GL_CLAMP_TO_EDGE;
        case Wrap::clamp_to_border: return GL_CLAMP_TO_BORDER;
    }
    return GL_NONE;
}

GLint filter_of(Filter filter, std::optional<Filter> between_levels) {
    const bool linear = filter == Filter::linear;
    if (!between_levels) return linear ? GL_LINEAR : GL_NEAREST;
    if (between_levels == Filter::linear) return linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR;
    return linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
}

void check_texture_fits(const TextureShape& shape) {
    if (shape.kind == TextureKind::cube_array && !GLAD_GL_ARB_texture_cube_map_array)
        refuse(device_lacks, {}, "the OpenGL device has no cube map arrays (GL_ARB_texture_cube_map_array)");
    GLenum limit = GL_MAX_TEXTURE_SIZE;
    if (shape.kind == TextureKind::d3) limit = GL_MAX_3D_TEXTURE_SIZE;
    if (shape.kind == TextureKind::cube || shape.kind == TextureKind::cube_array)
        limit = GL_MAX_CUBE_MAP_TEXTURE_SIZE;
    if (shape.kind == TextureKind::buffer) limit = GL_MAX_TEXTURE_BUFFER_SIZE;
    const GLint side = integer(limit);
    const GLint layers = shape.kind == TextureKind::d3 ? side : integer(GL_MAX_ARRAY_TEXTURE_LAYERS);
    if (std::max(shape.width, shape.height) > side || shape.layers > layers)
        refuse(device_lacks, {},
               fmt::format("an image of {}x{}x{} is past the OpenGL device's limit of {}x{}x{}", shape.width,
                           shape.height, shape.layers, side, side, layers));
}

}  // namespace

PixelFormat pixel_format(Format format) {
    switch (format) {
        case Format::rgba8: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
        case Format::srgb8_alpha8: return {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
        case Format::rgba16f: return {GL_RGBA16F, GL_RGBA, GL_FLOAT};
        case Format::rgba32f: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
        case Format::r32f: return {GL_R32F, GL_RED, GL_FLOAT};
        case Format::rgba32i: return {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT};
        case Format::rgba32ui: return {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT};
        case Format::depth32f: return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
        case Format::depth32f_stencil8: return {GL_DEPTH32F_STENCIL8, GL_DEPTH_COMPONENT, GL_FLOAT};
    }
    return {};
}

DeviceTexture::DeviceTexture(const Texture& texture) : shape(texture.shape), binding(binding_of(shape.kind)) {
    check_texture_fits(shape);
    bind();
    int level = 0;
    for (const std::vector<std::uint8_t>& texels : texture.levels)
        define_level(level++, texels.data(), texels.size());
}

DeviceTexture::DeviceTexture(const TextureShape& shape, int samples)
    : shape(shape), binding(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : binding_of(shape.kind)) {
    check_texture_fits(shape);
    bind();
    if (samples == 1) {
        define_level(0, nullptr, 0);
        return;
    }
    // A driver may round the number up, and the pictures could then not match.
    GLint given = 0;
    if (samples <= integer(is_integer(shape.format) ? GL_MAX_INTEGER_SAMPLES : GL_MAX_SAMPLES)) {
        glTexImage2DMultisample(binding, samples, pixel_format(shape.format).internal, shape.width,
                                shape.height, GL_TRUE);
        glGetTexLevelParameteriv(binding, 0, GL_TEXTURE_SAMPLES, &given);
    }
    if (given != samples)
        refuse(device_lacks, {}, fmt::format("the OpenGL device cannot draw with {} samples", samples),
               "Nearly every device offers 4.");
}

void DeviceTexture::define_level(int level, const std::uint8_t* texels, std::size_t bytes) {
    const TextureShape size = shape.level(level);
    PixelFormat format = pixel_format(shape.format);
    if (shape.format == Format::depth32f_stencil8)
        format = {format.internal, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV};
    const auto internal = static_cast<GLint>(format.internal);
    const auto define_2d = [&](GLenum image, int height, const std::uint8_t* data) {
        glTexImage2D(image, level, internal, size.width, height, 0, format.channels, format.type, data);
    };
    switch (shape.kind) {
        case TextureKind::buffer:
            glBindBuffer(GL_TEXTURE_BUFFER, *buffer_.emplace());
            glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(bytes), texels, GL_STATIC_DRAW);
            glTexBuffer(binding, format.internal, **buffer_);
            return;
        case TextureKind::rectangle: define_2d(binding, size.height, texels); return;
        case TextureKind::d1:
            glTexImage1D(binding, level, internal, size.width, 0, format.channels, format.type, texels);
            break;
        case TextureKind::d1_array: define_2d(binding, size.layers, texels); break;
        case TextureKind::d2: define_2d(binding, size.height, texels); break;
        case TextureKind::cube:
            for (GLenum face = 0; face < 6; ++face)
                define_2d(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, size.height, texels + face * (bytes / 6));
            break;
        default:
            glTexImage3D(binding, level, internal, size.width, size.height, size.layers, 0, format.channels,
                         format.type, texels);
    }
    glTexParameteri(binding, GL_TEXTURE_MAX_LEVEL, level);
}

SamplerObject make_sampler(const Sampling& sampling, Format format) {
    SamplerObject sampler;
    glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, filter_of(sampling.filter, std::nullopt));
    glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, filter_of(sampling.filter, sampling.mip_filter));
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glSamplerParameteri(*sampler, axis, wrap_of(sampling.wrap));
    const GLfloat grey = sampling.border == Border::white ? 1 : 0;
    const std::array border{grey, grey, grey, sampling.border == Border::transparent_black ? 0.0F : 1.0F};
    if (is_integer(format)) {
        std::array<GLint, 4> whole{};
        std::ranges::copy(border, whole.begin());
        glSamplerParameterIiv(*sampler, GL_TEXTURE_BORDER_COLOR, whole.data());
    } else {
        glSamplerParameterfv(*sampler, GL_TEXTURE_BORDER_COLOR, border.data());
    }
    if (sampling.compare) {
        glSamplerParameteri(*sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(*sampler, GL_TEXTURE_COMPARE_FUNC,
                            static_cast<GLint>(comparison_of(*sampling.compare)));
    }
    return sampler;
}

}  // namespace gsplay::gl
