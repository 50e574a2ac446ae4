#pragma once

#include "common/assets/texture/texture.hpp"
#include "common/plan/state.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

class DeviceTexture {
public:
    /// Both throw `Refusal` where the device has no such texture.
    explicit DeviceTexture(const Texture& texture);
    DeviceTexture(const TextureShape& shape, int samples, int levels);

    GLuint operator*() const { return *texture_; }
    void bind() const { glBindTexture(binding, *texture_); }
    /// Binds it, and sets the parameters that a sampler object does not have.
    void bind(const TextureView& view) const;
    /// A level can be attached only while the view has it.
    void reset_view() const;

    const TextureShape shape;
    const int levels;
    const GLenum binding;  ///< `GL_TEXTURE_2D` and the like.

private:
    void define_level(int level, const std::uint8_t* texels, std::size_t bytes);
    TextureObject texture_;
    std::optional<BufferObject> buffer_;
    mutable TextureView view_;
};

SamplerObject make_sampler(const Sampling& sampling, Format format);

}  // namespace gsplay::gl
