#include "gl/texture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "common/plan/plan.hpp"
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

GLint swizzle_of(Swizzle swizzle) {
    switch (swizzle) {
        case Swizzle::red: return GL_RED;
        case Swizzle::green: return GL_GREEN;
        case Swizzle::blue: return GL_BLUE;
        case Swizzle::alpha: return GL_ALPHA;
        case Swizzle::zero: return GL_ZERO;
        case Swizzle::one: return GL_ONE;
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
    if (info(shape.format).name.find("s3tc") != std::string_view::npos &&
        (!GLAD_GL_EXT_texture_compression_s3tc || (is_srgb(shape.format) && !GLAD_GL_EXT_texture_sRGB)))
        refuse(device_lacks, {}, fmt::format("the OpenGL device has no format {}", name_of(shape.format)));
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

DeviceTexture::DeviceTexture(const Texture& texture)
    : shape(texture.shape), levels(static_cast<int>(texture.levels.size())), binding(binding_of(shape.kind)) {
    check_texture_fits(shape);
    bind();
    int level = 0;
    for (const std::vector<std::uint8_t>& texels : texture.levels)
        define_level(level++, texels.data(), texels.size());
}

DeviceTexture::DeviceTexture(const TextureShape& shape, int samples, int levels)
    : shape(shape),
      levels(levels),
      binding(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : binding_of(shape.kind)) {
    check_texture_fits(shape);
    bind();
    if (samples == 1) {
        for (int level = 0; level < levels; ++level) define_level(level, nullptr, 0);
        return;
    }
    // A driver may round the number up, and the pictures could then not match.
    GLint given = 0;
    if (samples <= integer(is_integer(shape.format) ? GL_MAX_INTEGER_SAMPLES : GL_MAX_SAMPLES)) {
        glTexImage2DMultisample(binding, samples, info(shape.format).gl_internal, shape.width, shape.height,
                                GL_TRUE);
        glGetTexLevelParameteriv(binding, 0, GL_TEXTURE_SAMPLES, &given);
    }
    if (given != samples)
        refuse(device_lacks, {}, fmt::format("the OpenGL device cannot draw with {} samples", samples),
               "Nearly every device offers 4.");
}

void DeviceTexture::define_level(int level, const std::uint8_t* texels, std::size_t bytes) {
    const TextureShape size = shape.level(level);
    const FormatInfo& format = info(shape.format);
    const auto internal = static_cast<GLint>(format.gl_internal);
    const auto define_2d = [&](GLenum image, int height, const std::uint8_t* data) {
        if (is_compressed(shape.format))
            glCompressedTexImage2D(image, level, internal, size.width, height, 0,
                                   static_cast<GLsizei>(bytes / size.layers), data);
        else
            glTexImage2D(image, level, internal, size.width, height, 0, format.gl_format, format.gl_type,
                         data);
    };
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    // Said before the first level, it spares the driver making room for mipmaps that never come.
    if (level == 0 && shape.kind != TextureKind::rectangle && shape.kind != TextureKind::buffer)
        glTexParameteri(binding, GL_TEXTURE_MAX_LEVEL, levels - 1);
    switch (shape.kind) {
        case TextureKind::buffer:
            glBindBuffer(GL_TEXTURE_BUFFER, *buffer_.emplace());
            glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(bytes), texels, GL_STATIC_DRAW);
            glTexBuffer(binding, format.gl_internal, **buffer_);
            return;
        case TextureKind::rectangle: define_2d(binding, size.height, texels); return;
        case TextureKind::d1:
            glTexImage1D(binding, level, internal, size.width, 0, format.gl_format, format.gl_type, texels);
            break;
        case TextureKind::d1_array: define_2d(binding, size.layers, texels); break;
        case TextureKind::d2: define_2d(binding, size.height, texels); break;
        case TextureKind::cube:
            for (GLenum face = 0; face < 6; ++face)
                define_2d(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, size.height, texels + face * (bytes / 6));
            break;
        default:
            if (is_compressed(shape.format))
                glCompressedTexImage3D(binding, level, internal, size.width, size.height, size.layers, 0,
                                       static_cast<GLsizei>(bytes), texels);
            else
                glTexImage3D(binding, level, internal, size.width, size.height, size.layers, 0,
                             format.gl_format, format.gl_type, texels);
    }
}

void DeviceTexture::bind(const TextureView& view) const {
    bind();
    if (std::exchange(view_, view) == view) return;
    std::array<GLint, 4> swizzle{};
    std::ranges::transform(view.swizzle, swizzle.begin(), swizzle_of);
    glTexParameteriv(binding, GL_TEXTURE_SWIZZLE_RGBA, swizzle.data());
    if (levels == 1) return;
    glTexParameteri(binding, GL_TEXTURE_BASE_LEVEL, view.base_level);
    glTexParameteri(binding, GL_TEXTURE_MAX_LEVEL, std::min(view.max_level, levels - 1));
}

void DeviceTexture::reset_view() const {
    if (view_ != TextureView()) bind({});
}

SamplerObject make_sampler(const Sampling& sampling, Format format) {
    SamplerObject sampler;
    glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, filter_of(sampling.filter, std::nullopt));
    glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER,
                        filter_of(sampling.min_filter.value_or(sampling.filter), sampling.mip_filter));
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wrap_of(sampling.wrap[0]));
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wrap_of(sampling.wrap[1]));
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_R, wrap_of(sampling.wrap[2]));
    glSamplerParameterf(*sampler, GL_TEXTURE_LOD_BIAS, sampling.lod_bias);
    glSamplerParameterf(*sampler, GL_TEXTURE_MIN_LOD, sampling.min_lod);
    glSamplerParameterf(*sampler, GL_TEXTURE_MAX_LOD, sampling.max_lod);
    if (sampling.anisotropy > 1) {
        if (!GLAD_GL_EXT_texture_filter_anisotropic)
            refuse(device_lacks, {},
                   "the OpenGL device has no anisotropy (GL_EXT_texture_filter_anisotropic)");
        glSamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, sampling.anisotropy);
    }
    const std::array<std::uint32_t, 4> border = border_words(sampling, format);
    if (is_integer(format))
        glSamplerParameterIuiv(*sampler, GL_TEXTURE_BORDER_COLOR, border.data());
    else
        glSamplerParameterfv(*sampler, GL_TEXTURE_BORDER_COLOR,
                             std::bit_cast<std::array<GLfloat, 4>>(border).data());
    if (sampling.compare) {
        glSamplerParameteri(*sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(*sampler, GL_TEXTURE_COMPARE_FUNC,
                            static_cast<GLint>(comparison_of(*sampling.compare)));
    }
    return sampler;
}

}  // namespace gsplay::gl
