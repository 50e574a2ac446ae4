#pragma once

#include "common/image/image.hpp"
#include "common/plan/plan.hpp"
#include "gl/texture.hpp"

namespace gsplay::gl {

/// A texture to draw into, to sample and to read back. Clears and copies need the default `DrawState`.
class Target {
public:
    explicit Target(const gsplay::Target& description);

    /// Attaches all of its layers to the bound draw framebuffer. A depth target ignores `slot`.
    void attach(int slot) const;
    /// Clears it as draw buffer `slot` of the bound framebuffer.
    void clear_color(int slot, const std::array<float, 4>& color) const;

    /// Sets colour to zero and depth to 1.
    void wipe() const;
    /// Copies or resolves all of `source`.
    void copy_from(const Target& source) const;

    void start_read();
    ImageView finish_read();

    const DeviceTexture texture;
    const int samples;

private:
    [[nodiscard]] GLenum attachment_point(int slot) const;
    void bind_layer(GLenum binding, int layer) const;

    FramebufferObject framebuffer_;
    std::optional<BufferObject> readback_;
    const void* mapped_ = nullptr;
};

}  // namespace gsplay::gl
