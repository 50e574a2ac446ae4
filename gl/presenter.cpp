#include "gl/presenter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <utility>

#include "gl/program.hpp"
#include "gl/state.hpp"
#include "gl/texture.hpp"

namespace gsplay::gl {
namespace {

constexpr const char* canvas_vertex_shader = R"(#version 330 core
uniform vec2 size;
uniform bool bottomFirst;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
out vec2 place;
out vec4 tint;
void main() {
    place = vec2(uv.x, bottomFirst ? 1.0 - uv.y : uv.y);
    tint = color;
    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
})";

constexpr const char* canvas_fragment_shader = R"(#version 330 core
uniform sampler2D picture;
uniform float leastAlpha;
in vec2 place;
in vec4 tint;
out vec4 color;
void main() {
    vec4 texel = textureLod(picture, place, 0.0);
    color = tint * vec4(texel.rgb, max(texel.a, leastAlpha));
})";

LinkedProgram link_canvas_program() {
    try {
        return LinkedProgram(
            {{{Stage::vertex, {}, canvas_vertex_shader}, {Stage::fragment, {}, canvas_fragment_shader}}});
    } catch (const Refusal& refusal) {
        throw MachineError(
            fmt::format("the OpenGL driver refuses the window's own shaders: {}", refusal.what()));
    }
}

std::string back_buffer_format() {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    const auto bits = [](GLenum channel) {
        GLint count = 0;
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_BACK_LEFT, channel, &count);
        return count;
    };
    return fmt::format("R{}G{}B{}", bits(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE),
                       bits(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE), bits(GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE));
}

Image read_back_buffer(glm::ivec2 size) {
    Image stored(ImageLayout{size.x, size.y});
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glReadBuffer(GL_BACK);
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, stored.bytes.data());
    return Image(ImageView::bottom_first(stored, stored.bytes.data()));
}

/// The renderer shares the context, and may have left any of this switched on.
void set_canvas_state() {
    for (const GLenum capability : {GL_PRIMITIVE_RESTART, GL_FRAMEBUFFER_SRGB, GL_DITHER, GL_SCISSOR_TEST})
        glDisable(capability);
    apply_state({.blend = Blend{BlendFactor::src_alpha, BlendFactor::one_minus_src_alpha, BlendFactor::zero,
                                BlendFactor::one}},
                {});
    glActiveTexture(GL_TEXTURE0);
}

struct HeldTexture {
    TextureObject own;  ///< For a CPU image.
    glm::ivec2 own_size{};
    GLuint shown = 0;
    bool bottom_first = false;
};

class BackBufferPresenter final : public Presenter {
public:
    explicit BackBufferPresenter(Drawable drawable) : drawable_(std::move(drawable)) {
        status_ = {back_buffer_format(), 2, PresentMode::fifo, {PresentMode::immediate, PresentMode::fifo}};
        if (drawable_.late_swaps_tear) status_.offered.push_back(PresentMode::fifo_relaxed);
        make_vertex_array();
    }

    void set_picture(PictureId id, const ImageView& pixels) override {
        HeldTexture& held = pictures_[id];
        held.shown = *held.own;
        held.bottom_first = pixels.stride < 0;
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        glBindTexture(GL_TEXTURE_2D, *held.own);
        const glm::ivec2 size(pixels.width, pixels.height);
        if (std::exchange(held.own_size, size) != size)
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels.row(held.bottom_first ? size.y - 1 : 0));
        glBindTexture(GL_TEXTURE_2D, 0);
    }

    void set_texture(PictureId id, unsigned texture) override {
        pictures_[id].shown = texture;
        pictures_[id].bottom_first = true;
    }

    void forget(PictureId id) override { pictures_.erase(id); }

    bool present(const Canvas& canvas, Image* copy) override {
        set_canvas_state();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, canvas.size.x, canvas.size.y);
        glClearColor(canvas.background[0], canvas.background[1], canvas.background[2], 1);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_batches(canvas);
        if (copy) *copy = read_back_buffer(canvas.size);
        drawable_.swap_buffers();
        // A driver may learn of a new size only when it swaps.
        return std::exchange(last_size_, canvas.size) == canvas.size;
    }

    void set_pacing(const Pacing& pacing) override {
        status_.mode = pacing.vsync == false ? PresentMode::immediate : PresentMode::fifo;
        if (pacing.mode && std::ranges::count(status_.offered, *pacing.mode) > 0) status_.mode = *pacing.mode;
        drawable_.set_swap_interval(status_.mode == PresentMode::immediate ? 0
                                    : status_.mode == PresentMode::fifo    ? 1
                                                                           : -1);
    }

    [[nodiscard]] PresenterStatus status() const override { return status_; }

private:
    void make_vertex_array() {
        glBindVertexArray(*vertex_array_);
        glBindBuffer(GL_ARRAY_BUFFER, *vertices_);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, *indices_);
        const auto attribute = [](GLuint location, GLint count, GLenum type, std::size_t offset) {
            glEnableVertexAttribArray(location);
            glVertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE, sizeof(Canvas::Vertex),
                                  reinterpret_cast<const void*>(offset));
        };
        attribute(0, 2, GL_FLOAT, offsetof(Canvas::Vertex, position));
        attribute(1, 2, GL_FLOAT, offsetof(Canvas::Vertex, uv));
        attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(Canvas::Vertex, color));
        glBindVertexArray(0);
    }

    void draw_batches(const Canvas& canvas) {
        glUseProgram(*program_);
        glUniform2f(glGetUniformLocation(*program_, "size"), canvas.size.x, canvas.size.y);
        const GLint bottom_first = glGetUniformLocation(*program_, "bottomFirst");
        const GLint least_alpha = glGetUniformLocation(*program_, "leastAlpha");
        glBindVertexArray(*vertex_array_);
        glBindBuffer(GL_ARRAY_BUFFER, *vertices_);
        glBufferData(GL_ARRAY_BUFFER, canvas.vertices.size() * sizeof(Canvas::Vertex), canvas.vertices.data(),
                     GL_STREAM_DRAW);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, canvas.indices.size() * sizeof(std::uint32_t),
                     canvas.indices.data(), GL_STREAM_DRAW);

        glEnable(GL_SCISSOR_TEST);
        for (const Canvas::Batch& batch : canvas.batches) {
            const auto found = pictures_.find(batch.picture);
            if (found == pictures_.end()) continue;
            glBindTexture(GL_TEXTURE_2D, found->second.shown);
            glBindSampler(0, batch.smooth ? *linear_ : *nearest_);
            glUniform1i(bottom_first, found->second.bottom_first);
            glUniform1f(least_alpha, batch.opaque ? 1 : 0);
            const glm::ivec2 clip = glm::max(batch.clip_to - batch.clip_from, 0);
            glScissor(batch.clip_from.x, canvas.size.y - batch.clip_to.y, clip.x, clip.y);
            glDrawElementsBaseVertex(GL_TRIANGLES, batch.index_count, GL_UNSIGNED_INT,
                                     reinterpret_cast<const void*>(batch.first_index * sizeof(std::uint32_t)),
                                     batch.first_vertex);
        }
        glDisable(GL_SCISSOR_TEST);
        glBindSampler(0, 0);
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindVertexArray(0);
    }

    Drawable drawable_;
    LinkedProgram program_ = link_canvas_program();
    VertexArrayObject vertex_array_;
    BufferObject vertices_;
    BufferObject indices_;
    SamplerObject nearest_ =
        make_sampler({.filter = Filter::nearest, .wrap = all_axes(Wrap::clamp_to_edge)}, Format::rgba8);
    SamplerObject linear_ =
        make_sampler({.filter = Filter::linear, .wrap = all_axes(Wrap::clamp_to_edge)}, Format::rgba8);
    std::map<PictureId, HeldTexture> pictures_;
    PresenterStatus status_;
    glm::ivec2 last_size_{};
};

}  // namespace

std::unique_ptr<Presenter> make_presenter(Drawable drawable) {
    return std::make_unique<BackBufferPresenter>(std::move(drawable));
}

}  // namespace gsplay::gl
