#include "gl/target.hpp"

#include <fmt/core.h>

#include "common/plan/renderer.hpp"
#include "gl/window_order.hpp"

namespace gsplay::gl {
namespace {

/// Depth is read without its stencil, unless the two share a word.
Format read_format_of(Format format) {
    return format == Format::depth32f_stencil8 ? Format::depth32f : format;
}

}  // namespace

Target::Target(const gsplay::Target& description)
    : description(description),
      texture(description.texels
                  ? DeviceTexture(*description.texels)
                  : DeviceTexture(description.shape, description.samples, description.levels)) {
    // For whoever samples it with no sampler object.
    if (description.samples == 1) glTexParameteri(texture.binding, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
    const GLenum color = is_depth(texture.shape.format) ? GL_NONE : GL_COLOR_ATTACHMENT0;
    glDrawBuffer(color);
    glReadBuffer(color);
    bind_layer(GL_FRAMEBUFFER, 0, 0);
    const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        refuse(device_lacks, {},
               fmt::format("the OpenGL device cannot draw into '{}', whose format is {}", description.name,
                           name_of(description.shape.format)));
}

GLenum Target::attachment_point(int slot) const {
    if (has_stencil(texture.shape.format)) return GL_DEPTH_STENCIL_ATTACHMENT;
    return is_depth(texture.shape.format) ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + slot;
}

void Target::attach(int slot, int level) const {
    texture.reset_view();
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, attachment_point(slot), *texture, level);
}

void Target::bind_layer(GLenum binding, int level, int layer) const {
    texture.reset_view();
    glBindFramebuffer(binding, *framebuffer_);
    if (texture.shape.kind == TextureKind::cube)
        glFramebufferTexture2D(binding, attachment_point(0), GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, *texture,
                               level);
    else if (is_layered(texture.shape.kind))
        glFramebufferTextureLayer(binding, attachment_point(0), *texture, level, layer);
    else
        glFramebufferTexture(binding, attachment_point(0), *texture, level);
}

void Target::clear_color(int slot, const std::array<float, 4>& color) const {
    const Format format = texture.shape.format;
    if (!is_integer(format)) {
        glClearBufferfv(GL_COLOR, slot, exact_clear(color, format).data());
        return;
    }
    const std::array<std::uint32_t, 4> whole = integer_clear(exact_clear(color, format));
    if (scalar_of(format) == Scalar::unsigned_integer)
        glClearBufferuiv(GL_COLOR, slot, whole.data());
    else
        glClearBufferiv(GL_COLOR, slot, reinterpret_cast<const GLint*>(whole.data()));
}

void Target::keep_in_window_order(bool on) const {
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
    set_window_order(on);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Target::wipe() const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, *framebuffer_);
    for (int level = 0; level < texture.levels && !description.texels; ++level) {
        attach(0, level);
        if (is_depth(texture.shape.format))
            glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
        else
            clear_color(0, {0, 0, 0, 0});
    }
}

void Target::copy_from(const Target& source, const std::optional<CopiedPart>& part) const {
    if (part && part->way == CopiedPart::Way::mipmap) {
        texture.bind({part->from.level, part->to.level});
        glGenerateMipmap(texture.binding);
    } else if (part) {
        blit_from(source, *part);
    } else {
        const bool resolves = source.description.samples > description.samples;
        for (int level = 0; level < texture.levels; ++level) {
            const Region all = whole_region(texture.shape, level);
            blit_from(source, {all, all, resolves ? CopiedPart::Way::nearest : CopiedPart::Way::bits});
        }
    }
}

void Target::blit_from(const Target& source, const CopiedPart& part) const {
    GLbitfield planes = is_depth(texture.shape.format) ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
    if (has_stencil(texture.shape.format)) planes |= GL_STENCIL_BUFFER_BIT;
    const Box& from = part.from.box;
    const Box& to = part.to.box;
    enable(GL_FRAMEBUFFER_SRGB, part.way != CopiedPart::Way::bits);
    for (int layer = 0; layer < part.to.layers; ++layer) {
        source.bind_layer(GL_READ_FRAMEBUFFER, part.from.level, part.from.layer + layer);
        bind_layer(GL_DRAW_FRAMEBUFFER, part.to.level, part.to.layer + layer);
        glBlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y,
                          to.x + to.width, to.y + to.height, planes,
                          part.way == CopiedPart::Way::linear ? GL_LINEAR : GL_NEAREST);
    }
    glEnable(GL_FRAMEBUFFER_SRGB);
}

void Target::start_read() {
    const TextureShape& shape = texture.shape;
    const FormatInfo& format = info(read_format_of(shape.format));
    const std::size_t layer_bytes = image_bytes(format.format, shape.width, shape.height, 1);
    const bool first = !readback_;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, first ? *readback_.emplace() : **readback_);
    if (first)
        glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(layer_bytes * shape.layers), nullptr,
                     GL_STREAM_READ);
    if (std::exchange(mapped_, nullptr) != nullptr) glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    for (int layer = 0; layer < shape.layers; ++layer) {
        bind_layer(GL_READ_FRAMEBUFFER, 0, layer);
        glReadPixels(0, 0, shape.width, shape.height, format.gl_format, format.gl_type,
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
    return ImageView::bottom_first(
        readback_layout(texture.shape),
        readback_pixels(texture.shape, read_format_of(texture.shape.format), mapped_, converted_));
}

}  // namespace gsplay::gl
