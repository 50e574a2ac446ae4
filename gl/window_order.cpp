#include "gl/window_order.hpp"

#include <glad/gl.h>

#include <algorithm>

namespace gsplay::gl {
namespace {

bool has_window_order() {
    return GLAD_GL_MESA_framebuffer_flip_y != 0 && GLAD_GL_ARB_framebuffer_no_attachments != 0;
}

/// The targets of a step that must agree in their order.
std::vector<std::size_t> ordered_alike(const Plan& plan, const Step& step) {
    if (const auto* copy = std::get_if<Copy>(&step))
        return plan.targets[copy->from].samples > 1 && !copy->part ? std::vector{copy->from, copy->to}
                                                                   : std::vector<std::size_t>();
    const Pass& pass = std::get<Pass>(step);
    std::vector<std::size_t> attached = pass.colors;
    if (pass.depth) attached.push_back(*pass.depth);
    return attached;
}

}  // namespace

std::vector<bool> targets_in_window_order(const Plan& plan) {
    std::vector<bool> chosen(plan.targets.size());
    if (!plan.as_window || !has_window_order()) return chosen;
    chosen.front() = true;  // The picture as it is drawn. `screen` may be a copy in another format.
    for (std::vector<bool> before; before != chosen;) {
        before = chosen;
        for (const Step& step : plan.steps)
            if (const std::vector<std::size_t> alike = ordered_alike(plan, step);
                std::ranges::any_of(alike, [&](std::size_t target) -> bool { return chosen[target]; }))
                for (const std::size_t target : alike) chosen[target] = true;
    }
    for (const Draw& draw : plan.draws)
        for (const TextureBinding& texture : draw.bindings.textures)
            if (const auto* target = std::get_if<std::size_t>(&texture.source);
                target != nullptr && chosen[*target])
                return std::vector<bool>(chosen.size());
    return chosen;
}

void set_window_order(bool on) {
    if (has_window_order())
        glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, on ? GL_TRUE : GL_FALSE);
}

}  // namespace gsplay::gl
