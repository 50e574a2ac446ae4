// Clears, blits and copies.

#include "capture/framebuffers.hpp"
#include "capture/hook.hpp"
#include "capture/images.hpp"
#include "capture/state.hpp"

namespace gsplay::capture {
namespace {

using Actions = std::vector<RecordedStep::Action>;

/// `describe` runs before the call, while the images hold what they did. Its steps count if the call
/// succeeds.
HookedCall writing(std::function<void(Recording&, Actions&)> describe) {
    const auto actions = std::make_shared<Actions>();
    return {.before = [actions, describe = std::move(describe)](
                          Recording& recording) { describe(recording, *actions); },
            .after =
                [actions](Recording& recording) {
                    for (RecordedStep::Action& action : *actions) recording.add(std::move(action));
                }};
}

struct ClearValues {
    std::optional<GLint> draw_buffer{};  ///< None for all.
    std::vector<double> color{};
    std::optional<float> depth{};
    std::optional<int> stencil{};
};

void describe_clear(Recording& recording, const ClearValues& values, Actions& actions) {
    if (!is_complete(GL_DRAW_FRAMEBUFFER) || enabled(GL_RASTERIZER_DISCARD) ||
        recording.context->condition_failed)
        return;
    const RecordedClear shared{.scissor = current_scissor(), .srgb_write = enabled(GL_FRAMEBUFFER_SRGB)};
    const auto add = [&](RecordedClear clear, GLenum buffer) {
        clear.target = use_attachment(recording, GL_DRAW_FRAMEBUFFER, buffer);
        if (clear.target) actions.emplace_back(std::move(clear));
    };
    const std::vector<GLenum> buffers = values.color.empty() ? std::vector<GLenum>() : draw_buffers();
    for (GLint at = 0; at < std::ssize(buffers); ++at) {
        RecordedClear clear = shared;
        clear.color = values.color;
        clear.color_mask.clear();
        const std::array<bool, 4> mask = color_mask_of(at);
        for (std::size_t channel = 0; channel < 4; ++channel)
            if (mask.at(channel)) clear.color_mask += "rgba"[channel];
        if (values.draw_buffer.value_or(at) == at && !clear.color_mask.empty()) add(clear, buffers[at]);
    }
    if (values.depth && integer(GL_DEPTH_WRITEMASK) != 0) {
        RecordedClear clear = shared;
        clear.depth = std::clamp(*values.depth, 0.0F, 1.0F);
        add(clear, GL_DEPTH);
    }
    if (values.stencil && stencil_write_mask() != 0) {
        RecordedClear clear = shared;
        clear.stencil = *values.stencil & 0xff;
        clear.stencil_mask = stencil_write_mask();
        add(clear, GL_STENCIL);
    }
}

HookedCall clearing(GLbitfield planes) {
    return writing([=](Recording& recording, Actions& actions) {
        std::array<GLfloat, 4> color{};
        GL(GetFloatv)(GL_COLOR_CLEAR_VALUE, color.data());
        ClearValues values;
        if ((planes & GL_COLOR_BUFFER_BIT) != 0) values.color.assign(color.begin(), color.end());
        if ((planes & GL_DEPTH_BUFFER_BIT) != 0) values.depth = real_number(GL_DEPTH_CLEAR_VALUE);
        if ((planes & GL_STENCIL_BUFFER_BIT) != 0) values.stencil = integer(GL_STENCIL_CLEAR_VALUE);
        describe_clear(recording, values, actions);
    });
}

/// A framebuffer that a call names, or the one that is bound.
using Chosen = std::optional<GLuint>;

[[nodiscard]] auto chosen_bound(GLenum side, Chosen chosen) {
    const GLuint bound =
        integer(side == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
    const bool exists = chosen && (*chosen == 0 || GL(IsFramebuffer)(*chosen) == GL_TRUE);
    return framebuffer_bound(side, exists ? *chosen : bound);
}

HookedCall clearing(Chosen framebuffer, ClearValues values) {
    return writing([framebuffer, values = std::move(values)](Recording& recording, Actions& actions) {
        const auto bound = chosen_bound(GL_DRAW_FRAMEBUFFER, framebuffer);
        describe_clear(recording, values, actions);
    });
}

template <typename Number>
HookedCall clearing(Chosen framebuffer, GLenum buffer, GLint index, const Number* value) {
    ClearValues values{index};
    if (buffer == GL_COLOR) values.color.assign(value, value + 4);
    if (buffer == GL_DEPTH) values.depth = static_cast<float>(*value);
    if (buffer == GL_STENCIL) values.stencil = static_cast<int>(*value);
    return clearing(framebuffer, values);
}

HookedCall blitting(Chosen from, Chosen to, Box from_box, Box to_box, GLbitfield planes, GLenum filter) {
    return writing([=](Recording& recording, Actions& actions) {
        const auto read = chosen_bound(GL_READ_FRAMEBUFFER, from);
        const auto drawn = chosen_bound(GL_DRAW_FRAMEBUFFER, to);
        if (!is_complete(GL_READ_FRAMEBUFFER) || !is_complete(GL_DRAW_FRAMEBUFFER) ||
            recording.context->condition_failed)
            return;
        if (from_box.width == 0 || from_box.height == 0 || to_box.width == 0 || to_box.height == 0) return;
        const auto add = [&](GLenum plane, GLenum source, GLenum destination) {
            if ((planes & plane) == 0) return;
            const RecordedBlit blit{use_attachment(recording, GL_READ_FRAMEBUFFER, source),
                                    use_attachment(recording, GL_DRAW_FRAMEBUFFER, destination),
                                    from_box,
                                    to_box,
                                    plane,
                                    filter != GL_NEAREST,
                                    current_scissor(),
                                    enabled(GL_FRAMEBUFFER_SRGB)};
            if (!blit.from || !blit.to) return;
            // Depth and stencil of one image go in one blit, which needs no draws to part them.
            auto* const last = actions.empty() ? nullptr : std::get_if<RecordedBlit>(&actions.back());
            if (last != nullptr && last->from == blit.from && last->to == blit.to)
                last->planes |= plane;
            else
                actions.emplace_back(blit);
        };
        for (const GLenum buffer : draw_buffers()) add(GL_COLOR_BUFFER_BIT, integer(GL_READ_BUFFER), buffer);
        add(GL_DEPTH_BUFFER_BIT, GL_DEPTH, GL_DEPTH);
        add(GL_STENCIL_BUFFER_BIT, GL_STENCIL, GL_STENCIL);
    });
}

/// Where a copy goes.
struct Place {
    GLenum target = 0;  ///< As for `glTexImage2D`, or 0 beside a name.
    GLuint name = 0;
    int level = 0;
    int x = 0;
    int y = 0;
    int z = 0;

    [[nodiscard]] TextureName texture() const {
        return target != 0 ? bound_texture(target) : TextureName{0, name};
    }
    [[nodiscard]] int layer() const {
        const bool is_face =
            target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
        return is_face ? static_cast<int>(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : z;
    }
};

bool takes_blits(const RecordedImage& image) {
    return is_renderable(image.format) && image.kind != GL_TEXTURE_1D_ARRAY &&
           image.kind != GL_TEXTURE_CUBE_MAP_ARRAY;
}

Attachment attachment_at(const Recording& recording, const LiveImage& live, int level, int layer) {
    return {live.image, level - live.first_level,
            recording.frame.images[live.image].size.depth > 1 ? layer : none};
}

GLenum planes_of(Format format) {
    return is_depth(format) ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
}

/// A copy that no blit can make is kept as its result, like an upload.
void describe_copy(Recording& recording, const Place& place, Box from_box, Actions& actions) {
    if (!is_complete(GL_READ_FRAMEBUFFER) || from_box.width <= 0 || from_box.height <= 0) return;
    LiveImage* const live = use_texture(recording, place.texture(), place.level);
    if (live == nullptr) return;
    const Format format = recording.frame.images[live->image].format;
    const Attachment from =
        use_attachment(recording, GL_READ_FRAMEBUFFER, is_depth(format) ? GL_DEPTH : integer(GL_READ_BUFFER));
    if (!from) return;
    if (!takes_blits(recording.frame.images[live->image]) || live->stored.read_as != 0 ||
        (is_depth(format) && recording.frame.images[from.image].format != format))
        return note_upload(recording, place.texture(), place.level,
                           {{place.x, place.y, place.layer()},
                            {place.x + from_box.width, place.y + from_box.height, place.layer() + 1}});
    live->written = true;
    actions.emplace_back(RecordedBlit{from,
                                      attachment_at(recording, *live, place.level, place.layer()),
                                      from_box,
                                      {place.x, place.y, from_box.width, from_box.height},
                                      planes_of(format)});
}

HookedCall copying(Place place, Box from_box) {
    return writing(
        [=](Recording& recording, Actions& actions) { describe_copy(recording, place, from_box, actions); });
}

HookedCall defining_by_copy(Place place, Box from_box) {
    return {.after = [=](Recording& recording) {
        forget_texture(recording, place.texture());
        Actions actions;
        describe_copy(recording, place, from_box, actions);
        for (RecordedStep::Action& action : actions) recording.add(std::move(action));
    }};
}

HookedCall copying_image(GLenum from_kind, Place from, GLenum to_kind, Place to, Extent size) {
    return writing([=](Recording& recording, Actions& actions) {
        const auto use = [&](GLenum kind, const Place& place) {
            return kind == GL_RENDERBUFFER ? &use_renderbuffer(recording, place.name)
                                           : use_texture(recording, {kind, place.name}, place.level);
        };
        const auto written = [&](GLenum kind, const Place& place) {
            return is_written(recording, kind == GL_RENDERBUFFER ? kind : GL_TEXTURE, place.name);
        };
        const LiveImage* const source =
            written(from_kind, from) || written(to_kind, to) ? use(from_kind, from) : nullptr;
        LiveImage* const live = source != nullptr ? use(to_kind, to) : nullptr;
        const std::vector<RecordedImage>& images = recording.frame.images;
        if (live == nullptr || !takes_blits(images[live->image]) || !takes_blits(images[source->image]) ||
            images[live->image].format != images[source->image].format) {
            if (to_kind == GL_RENDERBUFFER) return forget_renderbuffer(recording, to.name);
            return note_upload(
                recording, {to_kind, to.name}, to.level,
                {{to.x, to.y, to.z}, {to.x + size.width, to.y + size.height, to.z + size.depth}});
        }
        live->written = true;
        for (int layer = 0; layer < size.depth; ++layer)
            actions.emplace_back(RecordedBlit{attachment_at(recording, *source, from.level, from.z + layer),
                                              attachment_at(recording, *live, to.level, to.z + layer),
                                              {from.x, from.y, size.width, size.height},
                                              {to.x, to.y, size.width, size.height},
                                              planes_of(images[live->image].format)});
    });
}

}  // namespace
}  // namespace gsplay::capture

using namespace gsplay::capture;

// clang-format off
GSPLAY_HOOK(glClear, (GLbitfield planes), (planes), joins_recording, clearing(planes))
#define GSPLAY_CLEAR_HOOKS(suffix, Number)                                                                       \
    GSPLAY_HOOK(glClearBuffer##suffix, (GLenum buffer, GLint index, const Number* value), (buffer, index, value), \
                joins_recording, clearing({}, buffer, index, value))                                             \
    GSPLAY_HOOK(glClearNamedFramebuffer##suffix, (GLuint name, GLenum buffer, GLint index, const Number* value), \
                (name, buffer, index, value), joins_recording, clearing(name, buffer, index, value))
GSPLAY_CLEAR_HOOKS(fv, GLfloat)
GSPLAY_CLEAR_HOOKS(iv, GLint)
GSPLAY_CLEAR_HOOKS(uiv, GLuint)
GSPLAY_HOOK(glClearBufferfi, (GLenum buffer, GLint index, GLfloat depth, GLint stencil),
            (buffer, index, depth, stencil), joins_recording, clearing({}, {.depth = depth, .stencil = stencil}))
GSPLAY_HOOK(glClearNamedFramebufferfi, (GLuint name, GLenum buffer, GLint index, GLfloat depth, GLint stencil),
            (name, buffer, index, depth, stencil), joins_recording, clearing(name, {.depth = depth, .stencil = stencil}))

GSPLAY_HOOK(glBlitFramebuffer,
            (GLint x0, GLint y0, GLint x1, GLint y1, GLint u0, GLint v0, GLint u1, GLint v1, GLbitfield planes, GLenum filter),
            (x0, y0, x1, y1, u0, v0, u1, v1, planes, filter), joins_recording,
            blitting({}, {}, {x0, y0, x1 - x0, y1 - y0}, {u0, v0, u1 - u0, v1 - v0}, planes, filter))
GSPLAY_HOOK(glBlitNamedFramebuffer,
            (GLuint from, GLuint to, GLint x0, GLint y0, GLint x1, GLint y1, GLint u0, GLint v0, GLint u1, GLint v1,
             GLbitfield planes, GLenum filter),
            (from, to, x0, y0, x1, y1, u0, v0, u1, v1, planes, filter), joins_recording,
            blitting(from, to, {x0, y0, x1 - x0, y1 - y0}, {u0, v0, u1 - u0, v1 - v0}, planes, filter))

GSPLAY_HOOK(glCopyTexImage1D, (GLenum target, GLint level, GLenum format, GLint x, GLint y, GLsizei width, GLint border),
            (target, level, format, x, y, width, border), joins_recording,
            defining_by_copy({target, 0, level}, {x, y, width, 1}))
GSPLAY_HOOK(glCopyTexImage2D,
            (GLenum target, GLint level, GLenum format, GLint x, GLint y, GLsizei width, GLsizei height, GLint border),
            (target, level, format, x, y, width, height, border), joins_recording,
            defining_by_copy({target, 0, level}, {x, y, width, height}))
#define GSPLAY_COPY_HOOKS(Tex, Name, ...)                                                                       \
    GSPLAY_HOOK(glCopy##Tex##SubImage1D, (Name name, GLint level, GLint u, GLint x, GLint y, GLsizei width),    \
                (name, level, u, x, y, width), joins_recording, copying({__VA_ARGS__, level, u}, {x, y, width, 1})) \
    GSPLAY_HOOK(glCopy##Tex##SubImage2D,                                                                        \
                (Name name, GLint level, GLint u, GLint v, GLint x, GLint y, GLsizei width, GLsizei height),    \
                (name, level, u, v, x, y, width, height), joins_recording,                                      \
                copying({__VA_ARGS__, level, u, v}, {x, y, width, height}))                                     \
    GSPLAY_HOOK(glCopy##Tex##SubImage3D,                                                                        \
                (Name name, GLint level, GLint u, GLint v, GLint w, GLint x, GLint y, GLsizei width, GLsizei height), \
                (name, level, u, v, w, x, y, width, height), joins_recording,                                   \
                copying({__VA_ARGS__, level, u, v, w}, {x, y, width, height}))
GSPLAY_COPY_HOOKS(Tex, GLenum, name, 0)
GSPLAY_COPY_HOOKS(Texture, GLuint, 0, name)
GSPLAY_HOOK(glCopyImageSubData,
            (GLuint from, GLenum from_kind, GLint from_level, GLint x, GLint y, GLint z, GLuint to, GLenum to_kind,
             GLint to_level, GLint u, GLint v, GLint w, GLsizei width, GLsizei height, GLsizei depth),
            (from, from_kind, from_level, x, y, z, to, to_kind, to_level, u, v, w, width, height, depth), is_recording,
            copying_image(from_kind, {0, from, from_level, x, y, z}, to_kind, {0, to, to_level, u, v, w},
                          {width, height, depth}))
// clang-format on

GSPLAY_ALIAS(glBlitFramebuffer, EXT)
GSPLAY_ALIAS(glCopyTexImage2D, EXT)
GSPLAY_ALIAS(glCopyTexSubImage2D, EXT)
GSPLAY_ALIAS(glCopyTexSubImage3D, EXT)
