#include "gl/target.hpp"

#include "common/plan/renderer.hpp"

namespace gsplay::gl {

Target::Target(const gsplay::Target& description)
    : texture(description.shape, description.samples), samples(description.samples) {
    // For whoever samples it with no sampler object.
    if (samples == 1) glTexParameteri(texture.binding, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
    const GLenum color = is_depth(texture.shape.format) ? GL_NONE : GL_COLOR_ATTACHMENT0;
    glDrawBuffer(color);
    glReadBuffer(color);
}

GLenum Target::attachment_point(int slot) const {
    if (texture.shape.format == Format::depth32f_stencil8) return GL_DEPTH_STENCIL_ATTACHMENT;
    return is_depth(texture.shape.format) ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + slot;
}

void Target::attach(int slot) const {
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, attachment_point(slot), *texture, 0);
}

void Target::bind_layer(GLenum binding, int layer) const {
    glBindFramebuffer(binding, *framebuffer_);
    if (texture.shape.kind == TextureKind::d2_array)
        glFramebufferTextureLayer(binding, attachment_point(0), *texture, 0, layer);
    else
        glFramebufferTexture2D(binding, attachment_point(0),
                               texture.shape.kind == TextureKind::cube
                                   ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer
                                   : texture.binding,
                               *texture, 0);
}

void Target::clear_color(int slot, const std::array<float, 4>& color) const {
    const Format format = texture.shape.format;
    if (!is_integer(format)) {
        glClearBufferfv(GL_COLOR, slot, exact_clear(color, format).data());
        return;
    }
    const std::array<std::uint32_t, 4> whole = integer_clear(color);
    if (format == Format::rgba32ui)
        glClearBufferuiv(GL_COLOR, slot, whole.data());
    else
        glClearBufferiv(GL_COLOR, slot, reinterpret_cast<const GLint*>(whole.data()));
}

void Target::wipe() const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, *framebuffer_);
    attach(0);
    if (is_depth(texture.shape.format))
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
    else
        clear_color(0, {0, 0, 0, 0});
}

void Target::copy_from(const Target& source) const {
    const TextureShape& shape = texture.shape;
    GLbitfield planes = is_depth(shape.format) ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
    if (shape.format == Format::depth32f_stencil8) planes |= GL_STENCIL_BUFFER_BIT;
    for (int layer = 0; layer < shape.layers; ++layer) {
        source.bind_layer(GL_READ_FRAMEBUFFER, layer);
        bind_layer(GL_DRAW_FRAMEBUFFER, layer);
        glBlitFramebuffer(0, 0, shape.width, shape.height, 0, 0, shape.width, shape.height, planes,
                          GL_NEAREST);
    }
}

void Target::start_read() {
    const TextureShape& shape = texture.shape;
    const std::size_t layer_bytes = readback_layout(shape).row_bytes() * shape.height;
    const bool first = !readback_;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, first ? *readback_.emplace() : **readback_);
    if (first)
        glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(layer_bytes * shape.layers), nullptr,
                     GL_STREAM_READ);
    if (std::exchange(mapped_, nullptr) != nullptr) glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    const PixelFormat format = pixel_format(shape.format);
    for (int layer = 0; layer < shape.layers; ++layer) {
        bind_layer(GL_READ_FRAMEBUFFER, layer);
        glReadPixels(0, 0, shape.width, shape.height, format.channels, format.type,
                     reinterpret_cast<void*>(layer * layer_bytes));
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glFlush();
}

ImageView Target::finish_read() {
    if (mapped_ == nullptr) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, *readback_.value());
        mapped_ = glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    if (mapped_ == nullptr)
        throw MachineError("OpenGL cannot read the picture back: out of memory, or a lost device");
    return ImageView::bottom_first(readback_layout(texture.shape), mapped_);
}

}  // namespace gsplay::gl
