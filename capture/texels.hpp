#pragma once

#include "capture/recording.hpp"

/// The formats and contents of textures, renderbuffers and windows. Each function leaves all state as it was.
namespace gsplay::capture {

// Of the texture or renderbuffer that is bound, and of the default framebuffer when it is bound for reading.

StoredFormat texture_format(Context& context, GLenum kind, int level);
StoredFormat renderbuffer_format();
/// `buffer` is one of its colour buffers, or GL_DEPTH for its depth and stencil.
StoredFormat window_format(GLenum buffer);

/// None where the level is not defined, or the faces of a cube disagree.
std::optional<Extent> level_size(GLenum kind, int level);
GLint level_integer(GLenum kind, int level, GLenum name);

std::string read_level(Context& context, GLenum kind, int level, const StoredFormat& stored, Extent size);
/// Needs GL_ARB_get_texture_sub_image.
std::string read_region(Context& context, GLuint texture, int level, const StoredFormat& stored,
                        const Region& region);
/// A renderbuffer or a multisampled texture. Samples are averaged.
std::string read_attachable(Context& context, const RecordedImage& image, const StoredFormat& stored);
/// The size of the default framebuffer, which may lag behind the size that is `told` of a resized window.
Extent window_buffer_size(Context& context, Extent told);
std::string read_window(Context& context, GLenum buffer, const RecordedImage& window,
                        const StoredFormat& stored);

}  // namespace gsplay::capture
