#pragma once

#include "common/assets/texture/texture.hpp"
#include "common/plan/state.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

/// How `glTexImage` and `glGetTexImage` name a format.
struct PixelFormat {
    GLenum internal;
    GLenum channels;
    GLenum type;
};

PixelFormat pixel_format(Format format);

class DeviceTexture {
public:
    /// Both throw `Refusal` where the device has no such texture.
    explicit DeviceTexture(const Texture& texture);
    DeviceTexture(const TextureShape& shape, int samples);

    GLuint operator*() const { return *texture_; }
    void bind() const { glBindTexture(binding, *texture_); }

    const TextureShape shape;
    const GLenum binding;  ///< `GL_TEXTURE_2D` and the like.

private:
    void define_level(int level, const std::uint8_t* texels, std::size_t bytes);
    TextureObject texture_;
    std::optional<BufferObject> buffer_;
};

SamplerObject make_sampler(const Sampling& sampling, Format format);

}  // namespace gsplay::gl
