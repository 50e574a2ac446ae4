#include "capture/framebuffers.hpp"

#include "capture/images.hpp"
#include "capture/texels.hpp"

namespace gsplay::capture {
namespace {

GLint attachment_integer(GLenum side, GLenum point, GLenum name) {
    GLint value = 0;
    GL(GetFramebufferAttachmentParameteriv)(side, point, name, &value);
    return value;
}

ObjectKey window_key(const Context& context, bool for_reading, GLenum buffer) {
    return {context.surface(for_reading), buffer, 0};
}

/// `buffer` is GL_BACK_LEFT, GL_FRONT_LEFT or GL_DEPTH. A window that was resized has new images.
LiveImage& use_window(Recording& recording, bool for_reading, GLenum buffer) {
    Context& context = *recording.context;
    const auto drawn = framebuffer_bound(GL_DRAW_FRAMEBUFFER, 0);
    // A surface with one buffer answers to both names, and is known by that of the one that is shown.
    const ObjectKey key =
        window_key(context, for_reading,
                   buffer == GL_FRONT_LEFT && integer(GL_DOUBLEBUFFER) == 0 ? GL_BACK_LEFT : buffer);
    const auto known = recording.images.find(key);
    const auto has_size = [&](Extent size) {
        return known != recording.images.end() && recording.frame.images[known->second.image].size == size;
    };
    const Extent told = context.surface_size(for_reading);
    const Extent size = has_size(told) ? told : window_buffer_size(context, told);
    if (has_size(size)) return known->second;
    recording.images.erase(key);
    if (size.width <= 0 || size.height <= 0) throw CannotHold("a window whose size is not told");
    if (context.surface(true) != context.surface(for_reading))
        throw CannotHold("one window for drawing and another for reading");
    const auto read = framebuffer_bound(GL_READ_FRAMEBUFFER, 0);
    const StoredFormat stored = window_format(buffer);
    RecordedImage image{RecordedImage::Role::window,     "", 0, GL_TEXTURE_2D, stored.format, size,
                        std::max(integer(GL_SAMPLES), 1)};
    image.levels.push_back(recording.keep(read_window(context, buffer, image, stored)));
    recording.frame.images.push_back(std::move(image));
    return recording.images
        .emplace(key, LiveImage{static_cast<Index>(recording.frame.images.size() - 1), stored})
        ->second;
}

LiveImage* use_window_buffer(Recording& recording, GLenum side, GLenum buffer) {
    const bool for_reading = side == GL_READ_FRAMEBUFFER;
    switch (buffer) {
        case GL_DEPTH:
        case GL_STENCIL:
            return attachment_integer(side, buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE
                       ? nullptr
                       : &use_window(recording, for_reading, GL_DEPTH);
        case GL_FRONT:
        case GL_FRONT_LEFT: return &use_window(recording, for_reading, GL_FRONT_LEFT);
        case GL_BACK:
        case GL_BACK_LEFT:
        case GL_LEFT:
        case GL_FRONT_AND_BACK: return &use_window(recording, for_reading, GL_BACK_LEFT);
        default: throw CannotHold("a stereo or auxiliary buffer");
    }
}

LiveImage* use_attached(Recording& recording, GLenum side, GLenum buffer, Attachment& attachment) {
    const GLenum point = buffer == GL_DEPTH     ? GL_DEPTH_ATTACHMENT
                         : buffer == GL_STENCIL ? GL_STENCIL_ATTACHMENT
                                                : buffer;
    const auto ask = [&](GLenum name) { return attachment_integer(side, point, name); };
    const GLenum type = ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE) return nullptr;
    const GLuint name = ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (type == GL_RENDERBUFFER) return &use_renderbuffer(recording, name);

    const int level = ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    LiveImage* const live = use_texture(recording, {0, name}, level);
    if (live == nullptr) throw CannotHold("a face of a cube map that lacks others");
    if (live->stored.read_as != 0 && !is_depth(live->stored.format))
        throw CannotHold("a target with a format of the compatibility profile");
    attachment.level = level - live->first_level;
    const RecordedImage& image = recording.frame.images[live->image];
    if (image.kind == GL_TEXTURE_CUBE_MAP_ARRAY) throw CannotHold("an array of cube maps as a target");
    const bool has_layers = image.kind == GL_TEXTURE_CUBE_MAP || image.kind == GL_TEXTURE_3D ||
                            image.kind == GL_TEXTURE_2D_ARRAY || image.kind == GL_TEXTURE_1D_ARRAY;
    if (has_layers && ask(GL_FRAMEBUFFER_ATTACHMENT_LAYERED) == 0)
        attachment.layer =
            image.kind == GL_TEXTURE_CUBE_MAP
                ? ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) - GL_TEXTURE_CUBE_MAP_POSITIVE_X
                : ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
    return live;
}

/// Most windows could encode sRGB, and few programs ask them to.
void drop_unused_encoding(RecordedFrame& frame) {
    const auto encodes = [&](const RecordedStep& step) {
        const auto is_window = [&](const Attachment& place) { return place.image == frame.window; };
        if (const auto* const draw = std::get_if<RecordedDraw>(&step.action))
            return draw->state.srgb_write && std::ranges::any_of(draw->target.colors, is_window);
        if (const auto* const clear = std::get_if<RecordedClear>(&step.action))
            return clear->srgb_write && is_window(clear->target);
        const auto* const blit = std::get_if<RecordedBlit>(&step.action);
        return blit != nullptr && blit->srgb_write && (is_window(blit->from) || is_window(blit->to));
    };
    Format& format = frame.images[frame.window].format;
    if (std::ranges::none_of(frame.steps, encodes)) format = without_srgb(format);
}

}  // namespace

bool is_complete(GLenum side) {
    return GL(CheckFramebufferStatus)(side) == GL_FRAMEBUFFER_COMPLETE;
}

Attachment use_attachment(Recording& recording, GLenum side, GLenum buffer) {
    if (buffer == GL_NONE) return {};
    const bool is_drawn = side == GL_DRAW_FRAMEBUFFER;
    Attachment attachment;
    LiveImage* const live = integer(is_drawn ? GL_DRAW_FRAMEBUFFER_BINDING : GL_READ_FRAMEBUFFER_BINDING) == 0
                                ? use_window_buffer(recording, side, buffer)
                                : use_attached(recording, side, buffer, attachment);
    if (live == nullptr) return {};
    live->written |= is_drawn;
    attachment.image = live->image;
    return attachment;
}

std::vector<GLenum> draw_buffers() {
    std::vector<GLenum> buffers(integer(GL_MAX_DRAW_BUFFERS));
    for (GLenum at = 0; at < buffers.size(); ++at) buffers[at] = integer(GL_DRAW_BUFFER0 + at);
    while (!buffers.empty() && buffers.back() == GL_NONE) buffers.pop_back();
    return buffers;
}

void read_shown_picture(Recording& recording) {
    Context& context = *recording.context;
    RecordedFrame& frame = recording.frame;
    frame.device = reinterpret_cast<const char*>(GL(GetString)(GL_RENDERER));
    const auto drawn = framebuffer_bound(GL_DRAW_FRAMEBUFFER, 0);
    const auto known = [&](GLenum buffer) {
        const auto found = recording.images.find(window_key(context, false, buffer));
        return found == recording.images.end() ? none : found->second.image;
    };
    // The window may have been resized since the last draw, and its buffers not yet.
    const Index window =
        known(GL_BACK_LEFT) != none ? known(GL_BACK_LEFT) : use_window(recording, false, GL_BACK_LEFT).image;
    frame.window = window;
    drop_unused_encoding(frame);
    frame.shown = recording.keep(read_window(context, GL_BACK_LEFT, frame.images[window], {Format::rgba8}));
    if (known(GL_DEPTH) != none && frame.images[known(GL_DEPTH)].size == frame.images[window].size)
        frame.window_depth = known(GL_DEPTH);
}

}  // namespace gsplay::capture
