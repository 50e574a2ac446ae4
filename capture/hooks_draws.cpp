// Every call that draws vertices, as a list of plain draws.

#include <cstring>

#include "capture/buffers.hpp"
#include "capture/framebuffers.hpp"
#include "capture/hook.hpp"
#include "capture/programs.hpp"
#include "capture/samplers.hpp"
#include "capture/state.hpp"
#include "capture/vertices.hpp"

namespace gsplay::capture {
namespace {

using DrawCalls = std::vector<DrawCall>;

/// A depth or stencil buffer that is not tested is left out, so that a scene need not hold what is in it.
Framebuffer use_targets(Recording& recording) {
    Framebuffer target;
    for (const GLenum buffer : draw_buffers())
        target.colors.push_back(use_attachment(recording, GL_DRAW_FRAMEBUFFER, buffer));
    while (!target.colors.empty() && !target.colors.back()) target.colors.pop_back();
    if (enabled(GL_DEPTH_TEST)) target.depth = use_attachment(recording, GL_DRAW_FRAMEBUFFER, GL_DEPTH);
    if (enabled(GL_STENCIL_TEST)) target.stencil = use_attachment(recording, GL_DRAW_FRAMEBUFFER, GL_STENCIL);
    if (target.depth && target.stencil && target.depth != target.stencil)
        throw CannotHold("one image for depth and another for stencil");
    return target;
}

std::size_t feedback_room(Context& context, const ProgramAccess& access) {
    if (access.feedback_strides.empty() || !context.has(40, "GL_ARB_transform_feedback2") ||
        integer(GL_TRANSFORM_FEEDBACK_ACTIVE) == 0 || integer(GL_TRANSFORM_FEEDBACK_PAUSED) != 0)
        return 0;
    std::size_t room = SIZE_MAX;
    for (GLuint index = 0; index < access.feedback_strides.size(); ++index) {
        const std::size_t all = buffer_size(integer_at(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, index));
        const std::size_t bound = large_integer_at(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, index);
        room = std::min(room, (bound > 0 ? std::min(bound, all) : all) /
                                  std::max<std::size_t>(access.feedback_strides[index], 1));
    }
    return room;
}

void record_draws(Recording& recording, const Framebuffer& target, DrawCalls calls) {
    const bool is_several = calls.size() > 1;
    std::erase_if(calls, [](const DrawCall& call) { return call.count <= 0 || call.instances <= 0; });
    if (calls.empty() || recording.context->condition_failed) return;
    const ProgramAccess* const access = current_program(recording);
    if (access == nullptr) return;
    if (is_several && access->reads_draw_number) throw CannotHold("gl_DrawID");

    RecordedDraw shared{access->program, target, calls.front().mode};
    read_state(*recording.context, *access, shared);
    read_uniforms(recording, *access, shared);
    read_samplers(recording, *access, shared);
    shared.feedback_room = feedback_room(*recording.context, *access);
    for (const DrawCall& call : calls) {
        RecordedDraw draw = shared;
        if (!read_vertices(recording, *access, call, draw)) continue;
        recording.add(std::move(draw));
        recording.has_draw = true;
    }
}

/// The targets are read before the call. The rest is read after it, once OpenGL has found its arguments
/// sound.
HookedCall drawing(std::function<DrawCalls()> calls) {
    const auto target = std::make_shared<Framebuffer>();
    return {.is_draw = true,
            .before =
                [=](Recording& recording) {
                    if (is_complete(GL_DRAW_FRAMEBUFFER)) *target = use_targets(recording);
                },
            .after = [target, calls = std::move(calls)](
                         Recording& recording) { record_draws(recording, *target, calls()); }};
}

HookedCall drawing(DrawCall call) {
    return drawing([=] { return DrawCalls{call}; });
}

HookedCall drawing_each(GLsizei count, std::function<DrawCall(GLsizei)> call) {
    return drawing([count, call = std::move(call)] {
        DrawCalls calls(std::max(count, 0));
        for (GLsizei at = 0; at < count; ++at) calls[at] = call(at);
        return calls;
    });
}

/// `count_offset` is the place of the real number of draws in the parameter buffer.
HookedCall drawing_indirectly(GLenum mode, GLenum type, const void* commands, GLsizei most, GLsizei stride,
                              std::optional<GLintptr> count_offset = {}) {
    return drawing([=] {
        auto count = static_cast<std::uint32_t>(most);
        if (count_offset) {
            std::memcpy(&count,
                        read_pointed_to(integer(GL_PARAMETER_BUFFER_BINDING), *count_offset, 4).data(), 4);
            count = std::min<std::uint32_t>(count, most);
        }
        const std::size_t size = type != 0 ? 20 : 16;
        DrawCalls calls;
        for (std::size_t at = 0; at < count; ++at) {
            std::array<std::uint32_t, 5> words{};
            const std::size_t place =
                reinterpret_cast<std::size_t>(commands) + at * (stride != 0 ? stride : size);
            std::memcpy(words.data(),
                        read_pointed_to(integer(GL_DRAW_INDIRECT_BUFFER_BINDING), place, size).data(), size);
            calls.push_back(
                type == 0 ? DrawCall{mode, words[2], words[0], words[1], words[3]}
                          : DrawCall{mode, static_cast<std::int32_t>(words[3]), words[0], words[1], words[4],
                                     type, reinterpret_cast<const void*>(words[2] * bytes_of_type(type))});
        }
        return calls;
    });
}

HookedCall beginning_condition(GLuint query, GLenum mode) {
    const auto passed = std::make_shared<GLuint>(1);
    // Once the result has been waited for, the driver has no reason to draw without it.
    return {.before =
                [=](Recording& recording) {
                    if (!recording.context->has(44, "GL_ARB_query_buffer_object"))
                        return GL(GetQueryObjectuiv)(query, GL_QUERY_RESULT, passed.get());
                    const auto unbound = buffer_bound(GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, 0);
                    GL(GetQueryObjectuiv)(query, GL_QUERY_RESULT, passed.get());
                },
            .after =
                [=](Recording& recording) {
                    recording.context->condition_failed = (*passed != 0) == (mode >= GL_QUERY_WAIT_INVERTED);
                }};
}

HookedCall pushing_group(GLsizei length, const GLchar* text) {
    return {.after = [=](Recording& recording) {
        recording.context->debug_groups.push_back(length < 0 ? std::string(text) : std::string(text, length));
    }};
}

HookedCall popping_group() {
    return {.after = [](Recording& recording) {
        if (!recording.context->debug_groups.empty()) recording.context->debug_groups.pop_back();
    }};
}

}  // namespace
}  // namespace gsplay::capture

using namespace gsplay::capture;
using Pointer = const void*;

// clang-format off
GSPLAY_HOOK(glDrawArrays, (GLenum mode, GLint first, GLsizei count), (mode, first, count), joins_recording,
            drawing({mode, first, count}))
GSPLAY_HOOK(glDrawArraysInstanced, (GLenum mode, GLint first, GLsizei count, GLsizei instances),
            (mode, first, count, instances), joins_recording, drawing({mode, first, count, instances}))
GSPLAY_HOOK(glDrawArraysInstancedBaseInstance,
            (GLenum mode, GLint first, GLsizei count, GLsizei instances, GLuint base),
            (mode, first, count, instances, base), joins_recording,
            drawing({mode, first, count, instances, base}))
GSPLAY_HOOK(glDrawElements, (GLenum mode, GLsizei count, GLenum type, Pointer indices),
            (mode, count, type, indices), joins_recording, drawing({mode, 0, count, 1, 0, type, indices}))
GSPLAY_HOOK(glDrawElementsBaseVertex, (GLenum mode, GLsizei count, GLenum type, Pointer indices, GLint vertex),
            (mode, count, type, indices, vertex), joins_recording,
            drawing({mode, vertex, count, 1, 0, type, indices}))
GSPLAY_HOOK(glDrawRangeElements,
            (GLenum mode, GLuint low, GLuint high, GLsizei count, GLenum type, Pointer indices),
            (mode, low, high, count, type, indices), joins_recording,
            drawing({mode, 0, count, 1, 0, type, indices}))
GSPLAY_HOOK(glDrawRangeElementsBaseVertex,
            (GLenum mode, GLuint low, GLuint high, GLsizei count, GLenum type, Pointer indices, GLint vertex),
            (mode, low, high, count, type, indices, vertex), joins_recording,
            drawing({mode, vertex, count, 1, 0, type, indices}))
GSPLAY_HOOK(glDrawElementsInstanced,
            (GLenum mode, GLsizei count, GLenum type, Pointer indices, GLsizei instances),
            (mode, count, type, indices, instances), joins_recording,
            drawing({mode, 0, count, instances, 0, type, indices}))
GSPLAY_HOOK(glDrawElementsInstancedBaseVertex,
            (GLenum mode, GLsizei count, GLenum type, Pointer indices, GLsizei instances, GLint vertex),
            (mode, count, type, indices, instances, vertex), joins_recording,
            drawing({mode, vertex, count, instances, 0, type, indices}))
GSPLAY_HOOK(glDrawElementsInstancedBaseInstance,
            (GLenum mode, GLsizei count, GLenum type, Pointer indices, GLsizei instances, GLuint base),
            (mode, count, type, indices, instances, base), joins_recording,
            drawing({mode, 0, count, instances, base, type, indices}))
GSPLAY_HOOK(glDrawElementsInstancedBaseVertexBaseInstance,
            (GLenum mode, GLsizei count, GLenum type, Pointer indices, GLsizei instances, GLint vertex, GLuint base),
            (mode, count, type, indices, instances, vertex, base), joins_recording,
            drawing({mode, vertex, count, instances, base, type, indices}))

GSPLAY_HOOK(glMultiDrawArrays, (GLenum mode, const GLint* firsts, const GLsizei* counts, GLsizei draws),
            (mode, firsts, counts, draws), joins_recording,
            drawing_each(draws, [=](GLsizei at) { return DrawCall{mode, firsts[at], counts[at]}; }))
GSPLAY_HOOK(glMultiDrawElements,
            (GLenum mode, const GLsizei* counts, GLenum type, const Pointer* indices, GLsizei draws),
            (mode, counts, type, indices, draws), joins_recording,
            drawing_each(draws, [=](GLsizei at) { return DrawCall{mode, 0, counts[at], 1, 0, type, indices[at]}; }))
GSPLAY_HOOK(glMultiDrawElementsBaseVertex,
            (GLenum mode, const GLsizei* counts, GLenum type, const Pointer* indices, GLsizei draws, const GLint* bases),
            (mode, counts, type, indices, draws, bases), joins_recording,
            drawing_each(draws, [=](GLsizei at) { return DrawCall{mode, bases[at], counts[at], 1, 0, type, indices[at]}; }))

GSPLAY_HOOK(glDrawArraysIndirect, (GLenum mode, Pointer command), (mode, command), joins_recording,
            drawing_indirectly(mode, 0, command, 1, 0))
GSPLAY_HOOK(glDrawElementsIndirect, (GLenum mode, GLenum type, Pointer command), (mode, type, command),
            joins_recording, drawing_indirectly(mode, type, command, 1, 0))
GSPLAY_HOOK(glMultiDrawArraysIndirect, (GLenum mode, Pointer commands, GLsizei draws, GLsizei stride),
            (mode, commands, draws, stride), joins_recording, drawing_indirectly(mode, 0, commands, draws, stride))
GSPLAY_HOOK(glMultiDrawElementsIndirect, (GLenum mode, GLenum type, Pointer commands, GLsizei draws, GLsizei stride),
            (mode, type, commands, draws, stride), joins_recording,
            drawing_indirectly(mode, type, commands, draws, stride))
GSPLAY_HOOK(glMultiDrawArraysIndirectCount,
            (GLenum mode, Pointer commands, GLintptr count, GLsizei most, GLsizei stride),
            (mode, commands, count, most, stride), joins_recording,
            drawing_indirectly(mode, 0, commands, most, stride, count))
GSPLAY_HOOK(glMultiDrawElementsIndirectCount,
            (GLenum mode, GLenum type, Pointer commands, GLintptr count, GLsizei most, GLsizei stride),
            (mode, type, commands, count, most, stride), joins_recording,
            drawing_indirectly(mode, type, commands, most, stride, count))

GSPLAY_HOOK(glBeginConditionalRender, (GLuint query, GLenum mode), (query, mode), joins_recording,
            beginning_condition(query, mode))
GSPLAY_HOOK(glEndConditionalRender, (), (), joins_recording,
            {.after = [](Recording& recording) { recording.context->condition_failed = false; }})
GSPLAY_HOOK(glPushDebugGroup, (GLenum source, GLuint id, GLsizei length, const GLchar* text),
            (source, id, length, text), joins_recording, pushing_group(length, text))
GSPLAY_HOOK(glPopDebugGroup, (), (), joins_recording, popping_group())
// clang-format on

GSPLAY_ALIAS(glDrawArrays, EXT)
GSPLAY_ALIAS(glDrawArraysInstanced, ARB)
GSPLAY_ALIAS(glDrawArraysInstanced, EXT)
GSPLAY_ALIAS(glDrawRangeElements, EXT)
GSPLAY_ALIAS(glDrawElementsInstanced, ARB)
GSPLAY_ALIAS(glDrawElementsInstanced, EXT)
GSPLAY_ALIAS(glMultiDrawArrays, EXT)
GSPLAY_ALIAS(glMultiDrawElements, EXT)
GSPLAY_ALIAS(glMultiDrawArraysIndirectCount, ARB)
GSPLAY_ALIAS(glMultiDrawElementsIndirectCount, ARB)
GSPLAY_ALIAS(glBeginConditionalRender, NV)
GSPLAY_ALIAS(glEndConditionalRender, NV)
