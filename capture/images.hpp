#pragma once

#include "capture/recording.hpp"

/// Which image of the frame a texture or a renderbuffer stands for. Its first use keeps what it holds.
namespace gsplay::capture {

struct TextureName {
    GLenum kind = 0;  ///< 0 where it has to be asked for.
    GLuint name = 0;
};

/// On the active unit. `target` may be a cube's face. A proxy gives no kind and no name.
TextureName bound_texture(GLenum target);

/// The image that has this level of the texture, with all uploads so far. Null where the level is not
/// defined.
LiveImage* use_texture(Recording& recording, TextureName texture, int level);
LiveImage& use_renderbuffer(Recording& recording, GLuint name);
/// Whether the frame has drawn into it.
bool is_written(const Recording& recording, GLenum kind, GLuint name);

// After a call that changes one.

void forget_texture(Recording& recording, TextureName texture);
void forget_renderbuffer(Recording& recording, GLuint name);
void note_upload(Recording& recording, TextureName texture, int level, Region region);
void note_mipmaps(Recording& recording, TextureName texture);

GLint texture_integer(GLenum kind, GLenum name);
/// The first and last levels that the bound texture's parameters allow.
std::pair<int, int> allowed_levels(Context& context, GLenum kind);
/// How many levels lead from this one down to one texel.
int levels_below(const RecordedImage& image, int level);

}  // namespace gsplay::capture
