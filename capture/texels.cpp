#include "capture/texels.hpp"

#include "common/base/limits.hpp"

namespace gsplay::capture {
namespace {

/// What OpenGL says of a format that has no name in a scene, such as the unsized GL_RGBA.
struct Channels {
    std::array<int, 4> bits{};
    GLenum type = GL_UNSIGNED_NORMALIZED;
    bool srgb = false;
    int depth = 0;
    int stencil = 0;
};

/// The smallest plain format that holds them.
StoredFormat format_holding(const Channels& channels) {
    if (channels.depth == 0 && channels.stencil > 0)
        return {Format::depth24_stencil8, GL_STENCIL_INDEX, GL_UNSIGNED_INT};
    if (channels.stencil > 0)
        return {channels.depth > 24 ? Format::depth32f_stencil8 : Format::depth24_stencil8};
    if (channels.depth > 0)
        return {channels.depth > 24   ? Format::depth32f
                : channels.depth > 16 ? Format::depth24
                                      : Format::depth16};

    const Encoding encoding = channels.srgb                           ? Encoding::srgb
                              : channels.type == GL_FLOAT             ? Encoding::real
                              : channels.type == GL_INT               ? Encoding::sint
                              : channels.type == GL_UNSIGNED_INT      ? Encoding::uint
                              : channels.type == GL_SIGNED_NORMALIZED ? Encoding::snorm
                                                                      : Encoding::unorm;
    const auto holds = [&](const FormatInfo& entry) {
        for (std::size_t at = 0; at < 4; ++at)
            if (entry.bits.at(at) < channels.bits.at(at)) return false;
        return entry.packing == Packing::plain;
    };
    for (const FormatInfo& entry : format_table)
        if (entry.encoding == encoding && entry.bits == channels.bits && is_renderable(entry.format))
            return {entry.format};
    for (const FormatInfo& entry : format_table)
        if (entry.encoding == encoding && holds(entry)) return {entry.format};
    throw CannotHold("a texture format from an extension");
}

bool is_srgb_format(GLenum internal) {
    return (internal >= GL_SRGB && internal <= GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT) ||
           internal == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM || internal == GL_COMPRESSED_SRGB8_ETC2 ||
           internal == GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2 ||
           internal == GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC ||
           (internal >= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR &&
            internal <= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR);
}

/// From here to the end of the scope, pixels are read tightly packed into our own memory.
class PlainPacking {
public:
    explicit PlainPacking(Context& context) {
        for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
                                  GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES})
            set(name, 0);
        set(GL_PACK_ALIGNMENT, 1);
        if (context.has(100, "GL_MESA_pack_invert")) set(GL_PACK_INVERT_MESA, 0);
        GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
        GL(ClampColor)(GL_CLAMP_READ_COLOR, GL_FALSE);
    }
    ~PlainPacking() {
        for (const auto& [name, value] : changed_) GL(PixelStorei)(name, value);
        GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, buffer_);
        GL(ClampColor)(GL_CLAMP_READ_COLOR, clamp_);
    }
    PlainPacking(const PlainPacking&) = delete;
    PlainPacking& operator=(const PlainPacking&) = delete;

private:
    void set(GLenum name, GLint value) {
        if (const GLint before = integer(name); before != value) {
            changed_.emplace_back(name, before);
            GL(PixelStorei)(name, value);
        }
    }

    GLuint buffer_ = integer(GL_PIXEL_PACK_BUFFER_BINDING);
    GLenum clamp_ = integer(GL_CLAMP_READ_COLOR);
    std::vector<std::pair<GLenum, GLint>> changed_;
};

/// `read` takes the format, the type, and the room for the texels.
template <typename Read>
std::string read_texels(Context& context, const StoredFormat& stored, Extent size, const Read& read) {
    const std::size_t bytes = image_bytes(stored.format, size.width, size.height, size.depth);
    if (bytes > limits::texture_bytes) throw CannotHold("a texture past the limit of 2 GiB");
    std::string texels(bytes, '\0');
    const PlainPacking packing(context);
    const auto stored_numbers = switched_off(GL_FRAMEBUFFER_SRGB);
    must_succeed("an image", [&] {
        read(stored.read_as != 0 ? stored.read_as : info(stored.format).gl_format,
             stored.read_type != 0 ? stored.read_type : info(stored.format).gl_type, texels);
    });
    return texels;
}

struct OwnFramebuffer {
    GLuint name = 0;

    OwnFramebuffer() { GL(GenFramebuffers)(1, &name); }
    ~OwnFramebuffer() { GL(DeleteFramebuffers)(1, &name); }
    OwnFramebuffer(const OwnFramebuffer&) = delete;
    OwnFramebuffer& operator=(const OwnFramebuffer&) = delete;
};

/// Averages the samples of what is bound for reading, and reads that. GL_FRAMEBUFFER_SRGB is off before and
/// after.
void read_resolved(const RecordedImage& image, GLenum point, GLenum format, GLenum type, void* texels) {
    GLuint renderbuffer = 0;
    GL(GenRenderbuffers)(1, &renderbuffer);
    const GLuint bound_before = integer(GL_RENDERBUFFER_BINDING);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, renderbuffer);
    GL(RenderbufferStorage)
    (GL_RENDERBUFFER,
     point == GL_STENCIL_ATTACHMENT
         ? GL_STENCIL_INDEX8
         : info(image.format == Format::srgb8 ? Format::srgb8_alpha8 : image.format).gl_internal,
     image.size.width, image.size.height);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, bound_before);
    const AtEnd deleted([&] { GL(DeleteRenderbuffers)(1, &renderbuffer); });

    const OwnFramebuffer resolved;
    const auto drawn = framebuffer_bound(GL_DRAW_FRAMEBUFFER, resolved.name);
    GL(FramebufferRenderbuffer)(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    GL(DrawBuffer)(is_depth(image.format) ? GL_NONE : point);
    // `glDisable` would switch off the scissor of every viewport.
    const bool scissored = enabled(GL_SCISSOR_TEST);
    if (scissored) GL(Disablei)(GL_SCISSOR_TEST, 0);
    if (is_srgb(image.format)) GL(Enable)(GL_FRAMEBUFFER_SRGB);
    GL(BlitFramebuffer)
    (0, 0, image.size.width, image.size.height, 0, 0, image.size.width, image.size.height,
     is_depth(image.format) ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
    GL(Disable)(GL_FRAMEBUFFER_SRGB);
    if (scissored) GL(Enablei)(GL_SCISSOR_TEST, 0);
    const auto read = framebuffer_bound(GL_READ_FRAMEBUFFER, resolved.name);
    GL(ReadBuffer)(is_depth(image.format) ? GL_NONE : point);
    GL(ReadPixels)(0, 0, image.size.width, image.size.height, format, type, texels);
}

template <typename Read>
void from_window_buffer(GLenum buffer, const Read& read_it) {
    const auto read = framebuffer_bound(GL_READ_FRAMEBUFFER, 0);
    const auto asked = framebuffer_bound(GL_DRAW_FRAMEBUFFER, 0);
    const GLenum before = integer(GL_READ_BUFFER);
    const bool changes = buffer != GL_DEPTH && (before == GL_NONE || integer(GL_DOUBLEBUFFER) != 0);
    if (changes) GL(ReadBuffer)(buffer);
    read_it();
    if (changes) GL(ReadBuffer)(before);
}

}  // namespace

GLint level_integer(GLenum kind, int level, GLenum name) {
    GLint value = 0;
    GL(GetTexLevelParameteriv)
    (kind == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : kind, level, name, &value);
    return value;
}

StoredFormat texture_format(Context& context, GLenum kind, int level) {
    const auto ask = [&](GLenum name) { return level_integer(kind, level, name); };
    const GLenum internal = ask(GL_TEXTURE_INTERNAL_FORMAT);
    if (const std::optional<Format> format = format_from_gl(internal)) return {*format};
    Channels channels{{ask(GL_TEXTURE_RED_SIZE), ask(GL_TEXTURE_GREEN_SIZE), ask(GL_TEXTURE_BLUE_SIZE),
                       ask(GL_TEXTURE_ALPHA_SIZE)},
                      static_cast<GLenum>(ask(GL_TEXTURE_RED_TYPE)),
                      is_srgb_format(internal),
                      ask(GL_TEXTURE_DEPTH_SIZE),
                      ask(GL_TEXTURE_STENCIL_SIZE)};
    // A block's own bits say little of what it decodes to.
    if (ask(GL_TEXTURE_COMPRESSED) != 0)
        for (int& bits : channels.bits) bits = bits > 0 ? std::max(bits, 8) : 0;
    if (channels.bits[0] > 0 || channels.depth > 0 || channels.stencil > 0 || !context.is_compatibility())
        return format_holding(channels);

    if (channels.srgb) throw CannotHold("the compatibility profile's sRGB luminance");
    const auto as_red = [&](GLenum size, GLenum type, int second, GLenum read_as,
                            std::array<char, 4> swizzle) {
        const Channels red{{std::max(ask(size), 8), second > 0 ? std::max(second, 8) : 0},
                           static_cast<GLenum>(ask(type))};
        return StoredFormat{format_holding(red).format, read_as, 0, swizzle};
    };
    if (ask(GL_TEXTURE_INTENSITY_SIZE) > 0)
        return as_red(GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE, 0, GL_RED, {'r', 'r', 'r', 'r'});
    if (ask(GL_TEXTURE_LUMINANCE_SIZE) == 0)
        return as_red(GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE, 0, GL_ALPHA, {'0', '0', '0', 'r'});
    const int alpha = channels.bits[3];
    return as_red(GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE, alpha,
                  alpha > 0 ? GL_LUMINANCE_ALPHA : GL_RED, {'r', 'r', 'r', alpha > 0 ? 'g' : '1'});
}

StoredFormat renderbuffer_format() {
    const auto ask = [](GLenum name) {
        GLint value = 0;
        GL(GetRenderbufferParameteriv)(GL_RENDERBUFFER, name, &value);
        return value;
    };
    const GLenum internal = ask(GL_RENDERBUFFER_INTERNAL_FORMAT);
    if (const std::optional<Format> format = format_from_gl(internal)) return {*format};
    return format_holding({{ask(GL_RENDERBUFFER_RED_SIZE), ask(GL_RENDERBUFFER_GREEN_SIZE),
                            ask(GL_RENDERBUFFER_BLUE_SIZE), ask(GL_RENDERBUFFER_ALPHA_SIZE)},
                           GL_UNSIGNED_NORMALIZED,
                           is_srgb_format(internal),
                           ask(GL_RENDERBUFFER_DEPTH_SIZE),
                           ask(GL_RENDERBUFFER_STENCIL_SIZE)});
}

StoredFormat window_format(GLenum buffer) {
    const auto ask = [](GLenum point, GLenum name) {
        GLint type = GL_NONE;
        GLint value = 0;
        GL(GetFramebufferAttachmentParameteriv)
        (GL_READ_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
        if (type != GL_NONE)
            GL(GetFramebufferAttachmentParameteriv)(GL_READ_FRAMEBUFFER, point, name, &value);
        return value;
    };
    if (buffer == GL_DEPTH)
        return format_holding({.depth = ask(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
                               .stencil = ask(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)});
    // An EGL surface with one buffer calls it the back one, except here.
    if (ask(buffer, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) == 0) buffer = GL_FRONT_LEFT;
    return format_holding(
        {{ask(buffer, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE), ask(buffer, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE),
          ask(buffer, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE),
          ask(buffer, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE)},
         static_cast<GLenum>(ask(buffer, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)),
         ask(buffer, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB});
}

std::optional<Extent> level_size(GLenum kind, int level) {
    Extent size{level_integer(kind, level, GL_TEXTURE_WIDTH), level_integer(kind, level, GL_TEXTURE_HEIGHT),
                level_integer(kind, level, GL_TEXTURE_DEPTH)};
    if (size.width == 0 || size.height == 0 || size.depth == 0) return std::nullopt;
    if (kind != GL_TEXTURE_CUBE_MAP) return size;
    for (GLenum face = GL_TEXTURE_CUBE_MAP_NEGATIVE_X; face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z; ++face)
        for (const GLenum name : {GL_TEXTURE_WIDTH, GL_TEXTURE_INTERNAL_FORMAT})
            if (level_integer(face, level, name) != level_integer(kind, level, name)) return std::nullopt;
    size.depth = 6;
    return size;
}

std::string read_level(Context& context, GLenum kind, int level, const StoredFormat& stored, Extent size) {
    return read_texels(context, stored, size, [&](GLenum format, GLenum type, std::string& texels) {
        const std::size_t faces = kind == GL_TEXTURE_CUBE_MAP ? 6 : 1;
        for (std::size_t face = 0; face < faces; ++face) {
            const GLenum target = faces > 1 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : kind;
            char* const place = texels.data() + face * (texels.size() / faces);
            if (is_compressed(stored.format))
                GL(GetCompressedTexImage)(target, level, place);
            else
                GL(GetTexImage)(target, level, format, type, place);
        }
    });
}

std::string read_region(Context& context, GLuint texture, int level, const StoredFormat& stored,
                        const Region& region) {
    const Extent size{region.high[0] - region.low[0], region.high[1] - region.low[1],
                      region.high[2] - region.low[2]};
    return read_texels(context, stored, size, [&](GLenum format, GLenum type, std::string& texels) {
        GL(GetTextureSubImage)
        (texture, level, region.low[0], region.low[1], region.low[2], size.width, size.height, size.depth,
         format, type, texels.size(), texels.data());
    });
}

std::string read_attachable(Context& context, const RecordedImage& image, const StoredFormat& stored) {
    const GLenum point = stored.read_as == GL_STENCIL_INDEX ? GL_STENCIL_ATTACHMENT
                         : has_stencil(image.format)        ? GL_DEPTH_STENCIL_ATTACHMENT
                         : is_depth(image.format)           ? GL_DEPTH_ATTACHMENT
                                                            : GL_COLOR_ATTACHMENT0;
    return read_texels(context, stored, image.size, [&](GLenum format, GLenum type, std::string& texels) {
        const OwnFramebuffer framebuffer;
        const auto bound = framebuffer_bound(GL_READ_FRAMEBUFFER, framebuffer.name);
        if (image.role == RecordedImage::Role::renderbuffer)
            GL(FramebufferRenderbuffer)(GL_READ_FRAMEBUFFER, point, GL_RENDERBUFFER, image.name);
        else
            GL(FramebufferTexture2D)(GL_READ_FRAMEBUFFER, point, image.kind, image.name, 0);
        GL(ReadBuffer)(is_depth(image.format) ? GL_NONE : point);
        if (image.samples > 1)
            read_resolved(image, point, format, type, texels.data());
        else
            GL(ReadPixels)(0, 0, image.size.width, image.size.height, format, type, texels.data());
    });
}

std::string read_window(Context& context, GLenum buffer, const RecordedImage& window,
                        const StoredFormat& stored) {
    return read_texels(context, stored, window.size, [&](GLenum format, GLenum type, std::string& texels) {
        from_window_buffer(buffer, [&] {
            // `glReadPixels` may give one sample, where a swap shows their average.
            if (window.samples > 1 && buffer != GL_DEPTH)
                return read_resolved(window, GL_COLOR_ATTACHMENT0, format, type, texels.data());
            GL(ReadPixels)(0, 0, window.size.width, window.size.height, format, type, texels.data());
        });
    });
}

Extent window_buffer_size(Context& context, Extent told) {
    // OpenGL has no query for it. Drivers leave alone the memory of pixels outside, though they need not.
    const auto measured = [&](Extent line, int told_side) {
        constexpr GLfloat unwritten = -12345;
        std::vector<GLfloat> reds(limits::picture_side, unwritten);
        from_window_buffer(GL_BACK_LEFT, [&] {
            GL(ReadPixels)(0, 0, line.width, line.height, GL_RED, GL_FLOAT, reds.data());
        });
        const auto side = static_cast<int>(std::ranges::find(reds, unwritten) - reds.begin());
        return side > 0 && side < limits::picture_side ? side : told_side;
    };
    const PlainPacking packing(context);
    return {measured({limits::picture_side, 1}, told.width),
            measured({1, limits::picture_side}, told.height)};
}

}  // namespace gsplay::capture
