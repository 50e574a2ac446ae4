#pragma once

#include "capture/recording.hpp"

/// The images of the framebuffers that are bound. Ask before the call that writes them.
namespace gsplay::capture {

/// `side` is GL_DRAW_FRAMEBUFFER or GL_READ_FRAMEBUFFER.
bool is_complete(GLenum side);

/// What a draw buffer, the read buffer, GL_DEPTH or GL_STENCIL stands for, if anything. An image of the side
/// that is drawn to counts as written.
Attachment use_attachment(Recording& recording, GLenum side, GLenum buffer);

/// With no GL_NONE at the end.
std::vector<GLenum> draw_buffers();

/// Reads what a swap is about to show.
void read_shown_picture(Recording& recording);

}  // namespace gsplay::capture
