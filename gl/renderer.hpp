#pragma once

#include "common/plan/renderer.hpp"

namespace gsplay::gl {

/// Others may use the context between frames: each frame sets all the state that it needs.
class Renderer : public gsplay::Renderer {
public:
    /// Fills in each shader's `driver_macros`.
    virtual void ask_for_macros(ProgramSource& source) = 0;
    /// The driver's reading of a program, which stays linked for a `load` that follows.
    virtual std::optional<ProgramInterface> inspect(const ProgramSource& source,
                                                    Diagnostics& diagnostics) = 0;
    /// The texture of a target of the loaded plan, bottom row first. It holds until the next `load`.
    [[nodiscard]] virtual unsigned texture(std::size_t target) const = 0;
};

/// For the context that is current on this thread, which outlives the renderer.
std::unique_ptr<Renderer> make_renderer(bool validate);

}  // namespace gsplay::gl
