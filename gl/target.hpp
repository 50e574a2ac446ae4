#pragma once

#include "common/image/image.hpp"
#include "common/plan/plan.hpp"
#include "gl/texture.hpp"

namespace gsplay::gl {

/// A texture to draw into, to sample and to read back. Clears and copies need the default `DrawState`.
class Target {
public:
    explicit Target(const gsplay::Target& description);

    /// Attaches all the layers of a level to the bound draw framebuffer. A depth target ignores `slot`.
    void attach(int slot, int level = 0) const;
    /// Clears it as draw buffer `slot` of the bound framebuffer.
    void clear_color(int slot, const std::array<float, 4>& color) const;

    /// See gl/window_order.hpp.
    void keep_in_window_order(bool on) const;
    /// Sets colour to zero and depth to 1.
    void wipe() const;
    /// As in `Copy`.
    void copy_from(const Target& source, const std::optional<CopiedPart>& part) const;

    void start_read();
    ImageView finish_read();

    const gsplay::Target description;
    const DeviceTexture texture;

private:
    [[nodiscard]] GLenum attachment_point(int slot) const;
    void bind_layer(GLenum binding, int level, int layer) const;
    void blit_from(const Target& source, const CopiedPart& part) const;

    FramebufferObject framebuffer_;
    std::optional<BufferObject> readback_;
    const void* mapped_ = nullptr;
    Image converted_;
};

}  // namespace gsplay::gl
