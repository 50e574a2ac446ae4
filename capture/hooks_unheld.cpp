// The calls that a scene has nothing for. Each is made as usual, and noted by its name.

#include "capture/hook.hpp"

namespace gsplay::capture {
namespace {

HookedCall unheld(const char* what, bool is_draw = true) {
    return {.is_draw = is_draw, .before = [=](Recording&) { throw CannotHold(what); }};
}

constexpr const char* compute = "a compute shader";
constexpr const char* immediate_mode = "the compatibility profile's immediate mode";
constexpr const char* display_list = "the compatibility profile's display lists";
constexpr const char* pixel_drawing = "the compatibility profile's drawing of pixels";
constexpr const char* feedback_count = "the count of a transform feedback object";

}  // namespace
}  // namespace gsplay::capture

using namespace gsplay::capture;

// clang-format off
GSPLAY_HOOK(glDispatchCompute, (GLuint x, GLuint y, GLuint z), (x, y, z), joins_recording, unheld(compute, false))
GSPLAY_HOOK(glDispatchComputeIndirect, (GLintptr at), (at), joins_recording, unheld(compute, false))
GSPLAY_HOOK(glDispatchComputeGroupSizeARB, (GLuint x, GLuint y, GLuint z, GLuint u, GLuint v, GLuint w),
            (x, y, z, u, v, w), joins_recording, unheld(compute, false))
GSPLAY_HOOK(glDrawMeshTasksNV, (GLuint first, GLuint count), (first, count), joins_recording, unheld("a mesh shader"))
GSPLAY_HOOK(glDrawTransformFeedback, (GLenum mode, GLuint id), (mode, id), joins_recording, unheld(feedback_count))
GSPLAY_HOOK(glDrawTransformFeedbackInstanced, (GLenum mode, GLuint id, GLsizei instances), (mode, id, instances),
            joins_recording, unheld(feedback_count))
GSPLAY_HOOK(glDrawTransformFeedbackStream, (GLenum mode, GLuint id, GLuint stream), (mode, id, stream),
            joins_recording, unheld(feedback_count))
GSPLAY_HOOK(glDrawTransformFeedbackStreamInstanced, (GLenum mode, GLuint id, GLuint stream, GLsizei instances),
            (mode, id, stream, instances), joins_recording, unheld(feedback_count))

GSPLAY_HOOK(glBegin, (GLenum mode), (mode), joins_recording, unheld(immediate_mode))
GSPLAY_HOOK(glRectf, (GLfloat x, GLfloat y, GLfloat u, GLfloat v), (x, y, u, v), joins_recording, unheld(immediate_mode))
GSPLAY_HOOK(glRectd, (GLdouble x, GLdouble y, GLdouble u, GLdouble v), (x, y, u, v), joins_recording, unheld(immediate_mode))
GSPLAY_HOOK(glRecti, (GLint x, GLint y, GLint u, GLint v), (x, y, u, v), joins_recording, unheld(immediate_mode))
GSPLAY_HOOK(glRects, (GLshort x, GLshort y, GLshort u, GLshort v), (x, y, u, v), joins_recording, unheld(immediate_mode))
GSPLAY_HOOK(glEvalMesh1, (GLenum mode, GLint i, GLint j), (mode, i, j), joins_recording, unheld(immediate_mode))
GSPLAY_HOOK(glEvalMesh2, (GLenum mode, GLint i, GLint j, GLint k, GLint l), (mode, i, j, k, l), joins_recording,
            unheld(immediate_mode))
GSPLAY_HOOK(glNewList, (GLuint list, GLenum mode), (list, mode), joins_recording, unheld(display_list, false))
GSPLAY_HOOK(glCallList, (GLuint list), (list), joins_recording, unheld(display_list))
GSPLAY_HOOK(glCallLists, (GLsizei count, GLenum type, const void* lists), (count, type, lists), joins_recording,
            unheld(display_list))
GSPLAY_HOOK(glDrawPixels, (GLsizei width, GLsizei height, GLenum format, GLenum type, const void* pixels),
            (width, height, format, type, pixels), joins_recording, unheld(pixel_drawing))
GSPLAY_HOOK(glCopyPixels, (GLint x, GLint y, GLsizei width, GLsizei height, GLenum type), (x, y, width, height, type),
            joins_recording, unheld(pixel_drawing))
GSPLAY_HOOK(glBitmap, (GLsizei width, GLsizei height, GLfloat x, GLfloat y, GLfloat u, GLfloat v, const GLubyte* bits),
            (width, height, x, y, u, v, bits), joins_recording, unheld(pixel_drawing))
GSPLAY_HOOK(glAccum, (GLenum op, GLfloat value), (op, value), joins_recording,
            unheld("the compatibility profile's accumulation buffer", false))
// clang-format on
