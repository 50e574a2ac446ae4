// The calls that change a texture or a renderbuffer after the frame has used it. Only the fact is noted: the
// texels are read back at the next use, so no way of passing them matters.

#include <climits>

#include "capture/hook.hpp"
#include "capture/images.hpp"

namespace gsplay::capture {
namespace {

/// A texture as a call gives it: by the target that it is bound to, or else by its name.
struct Given {
    GLenum target = 0;
    GLuint name = 0;

    [[nodiscard]] TextureName texture() const {
        return name != 0 ? TextureName{0, name} : bound_texture(target);
    }
};

HookedCall defining(Given given) {
    return {.after = [=](Recording& recording) { forget_texture(recording, given.texture()); }};
}

HookedCall uploading(Given given, int level, std::array<int, 3> at, Extent size) {
    if (given.target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && given.target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        at[2] = static_cast<int>(given.target - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    return {.after = [=](Recording& recording) {
        note_upload(recording, given.texture(), level,
                    {at, {at[0] + size.width, at[1] + size.height, at[2] + size.depth}});
    }};
}

HookedCall making_mipmaps(Given given) {
    return {.after = [=](Recording& recording) { note_mipmaps(recording, given.texture()); }};
}

HookedCall defining_renderbuffer(GLuint name = 0) {
    return {.after = [=](Recording& recording) {
        forget_renderbuffer(recording, name != 0 ? name : integer(GL_RENDERBUFFER_BINDING));
    }};
}

HookedCall deleting(GLenum kind, GLsizei count, const GLuint* names) {
    return {.after = [=](Recording& recording) {
        for (GLsizei at = 0; at < count; ++at) recording.images.erase(recording.key_of(kind, names[at]));
    }};
}

}  // namespace
}  // namespace gsplay::capture

using namespace gsplay::capture;
using Texels = const void*;

// clang-format off
#define GSPLAY_DEFINING(function, parameters, arguments) \
    GSPLAY_HOOK(function, parameters, arguments, is_recording, defining({target}))
GSPLAY_DEFINING(glTexImage1D, (GLenum target, GLint a, GLint b, GLsizei c, GLint d, GLenum e, GLenum f, Texels g),
                (target, a, b, c, d, e, f, g))
GSPLAY_DEFINING(glTexImage2D,
                (GLenum target, GLint a, GLint b, GLsizei c, GLsizei d, GLint e, GLenum f, GLenum g, Texels h),
                (target, a, b, c, d, e, f, g, h))
GSPLAY_DEFINING(glTexImage3D,
                (GLenum target, GLint a, GLint b, GLsizei c, GLsizei d, GLsizei e, GLint f, GLenum g, GLenum h, Texels i),
                (target, a, b, c, d, e, f, g, h, i))
GSPLAY_DEFINING(glCompressedTexImage1D, (GLenum target, GLint a, GLenum b, GLsizei c, GLint d, GLsizei e, Texels f),
                (target, a, b, c, d, e, f))
GSPLAY_DEFINING(glCompressedTexImage2D,
                (GLenum target, GLint a, GLenum b, GLsizei c, GLsizei d, GLint e, GLsizei f, Texels g),
                (target, a, b, c, d, e, f, g))
GSPLAY_DEFINING(glCompressedTexImage3D,
                (GLenum target, GLint a, GLenum b, GLsizei c, GLsizei d, GLsizei e, GLint f, GLsizei g, Texels h),
                (target, a, b, c, d, e, f, g, h))
GSPLAY_DEFINING(glTexImage2DMultisample, (GLenum target, GLsizei a, GLenum b, GLsizei c, GLsizei d, GLboolean e),
                (target, a, b, c, d, e))
GSPLAY_DEFINING(glTexStorage1D, (GLenum target, GLsizei a, GLenum b, GLsizei c), (target, a, b, c))
GSPLAY_DEFINING(glTexStorage2D, (GLenum target, GLsizei a, GLenum b, GLsizei c, GLsizei d), (target, a, b, c, d))
GSPLAY_DEFINING(glTexStorage3D, (GLenum target, GLsizei a, GLenum b, GLsizei c, GLsizei d, GLsizei e),
                (target, a, b, c, d, e))
GSPLAY_DEFINING(glEGLImageTargetTexture2DOES, (GLenum target, void* image), (target, image))

#define GSPLAY_UPLOAD_HOOKS(Tex, Name, Fourth, ...)                                                              \
    GSPLAY_HOOK(gl##Tex##SubImage1D, (Name name, GLint level, GLint x, GLsizei width, GLenum a, Fourth b, Texels c), \
                (name, level, x, width, a, b, c), is_recording, uploading({__VA_ARGS__}, level, {x}, {width}))   \
    GSPLAY_HOOK(gl##Tex##SubImage2D,                                                                             \
                (Name name, GLint level, GLint x, GLint y, GLsizei width, GLsizei height, GLenum a, Fourth b, Texels c), \
                (name, level, x, y, width, height, a, b, c), is_recording,                                       \
                uploading({__VA_ARGS__}, level, {x, y}, {width, height}))                                        \
    GSPLAY_HOOK(gl##Tex##SubImage3D,                                                                             \
                (Name name, GLint level, GLint x, GLint y, GLint z, GLsizei width, GLsizei height, GLsizei depth, \
                 GLenum a, Fourth b, Texels c),                                                                  \
                (name, level, x, y, z, width, height, depth, a, b, c), is_recording,                             \
                uploading({__VA_ARGS__}, level, {x, y, z}, {width, height, depth}))
GSPLAY_UPLOAD_HOOKS(Tex, GLenum, GLenum, name)
GSPLAY_UPLOAD_HOOKS(Texture, GLuint, GLenum, 0, name)
GSPLAY_UPLOAD_HOOKS(CompressedTex, GLenum, GLsizei, name)
GSPLAY_UPLOAD_HOOKS(CompressedTexture, GLuint, GLsizei, 0, name)
GSPLAY_HOOK(glTextureImage2DEXT,
            (GLuint name, GLenum a, GLint b, GLint c, GLsizei d, GLsizei e, GLint f, GLenum g, GLenum h, Texels i),
            (name, a, b, c, d, e, f, g, h, i), is_recording, defining({a, name}))
GSPLAY_HOOK(glTextureSubImage2DEXT,
            (GLuint name, GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height, GLenum a, GLenum b, Texels c),
            (name, target, level, x, y, width, height, a, b, c), is_recording,
            uploading({target, name}, level, {x, y}, {width, height}))
GSPLAY_HOOK(glClearTexImage, (GLuint name, GLint level, GLenum a, GLenum b, Texels c), (name, level, a, b, c),
            is_recording, uploading({0, name}, level, {}, {INT_MAX, INT_MAX, INT_MAX}))
GSPLAY_HOOK(glClearTexSubImage,
            (GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width, GLsizei height, GLsizei depth, GLenum a,
             GLenum b, Texels c),
            (name, level, x, y, z, width, height, depth, a, b, c), is_recording,
            uploading({0, name}, level, {x, y, z}, {width, height, depth}))

GSPLAY_HOOK(glGenerateMipmap, (GLenum target), (target), is_recording, making_mipmaps({target}))
GSPLAY_HOOK(glGenerateTextureMipmap, (GLuint name), (name), is_recording, making_mipmaps({0, name}))
GSPLAY_HOOK(glGenerateTextureMipmapEXT, (GLuint name, GLenum target), (name, target), is_recording,
            making_mipmaps({target, name}))
GSPLAY_HOOK(glDeleteTextures, (GLsizei count, const GLuint* names), (count, names), is_recording,
            deleting(GL_TEXTURE, count, names))

GSPLAY_HOOK(glRenderbufferStorage, (GLenum a, GLenum b, GLsizei c, GLsizei d), (a, b, c, d), is_recording,
            defining_renderbuffer())
GSPLAY_HOOK(glRenderbufferStorageMultisample, (GLenum a, GLsizei b, GLenum c, GLsizei d, GLsizei e), (a, b, c, d, e),
            is_recording, defining_renderbuffer())
GSPLAY_HOOK(glNamedRenderbufferStorage, (GLuint name, GLenum a, GLsizei b, GLsizei c), (name, a, b, c), is_recording,
            defining_renderbuffer(name))
GSPLAY_HOOK(glNamedRenderbufferStorageMultisample, (GLuint name, GLsizei a, GLenum b, GLsizei c, GLsizei d),
            (name, a, b, c, d), is_recording, defining_renderbuffer(name))
GSPLAY_HOOK(glDeleteRenderbuffers, (GLsizei count, const GLuint* names), (count, names), is_recording,
            deleting(GL_RENDERBUFFER, count, names))
// clang-format on

GSPLAY_ALIAS(glTexSubImage2D, EXT)
GSPLAY_ALIAS(glTexSubImage3D, EXT)
GSPLAY_ALIAS(glCompressedTexImage2D, ARB)
GSPLAY_ALIAS(glCompressedTexImage3D, ARB)
GSPLAY_ALIAS(glCompressedTexSubImage2D, ARB)
GSPLAY_ALIAS(glCompressedTexSubImage3D, ARB)
GSPLAY_ALIAS(glGenerateMipmap, EXT)
GSPLAY_ALIAS(glDeleteTextures, EXT)
GSPLAY_ALIAS(glRenderbufferStorage, EXT)
GSPLAY_ALIAS(glRenderbufferStorageMultisample, EXT)
GSPLAY_ALIAS(glDeleteRenderbuffers, EXT)
