#pragma once

#include "common/plan/renderer.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

/// The counts and the time that `DrawOptions` ask for.
class Queries {
public:
    void begin_frame(const DrawOptions& options, std::size_t draws);
    [[nodiscard]] bool counts_draws() const { return options_.count_samples || options_.count_primitives; }
    void begin_draw(std::size_t draw);
    void end_draw() const;
    void end_frame() const;

    /// Waits for the results of the last frame.
    [[nodiscard]] FrameStats results() const;

private:
    DrawOptions options_;
    std::vector<bool> drawn_;
    std::vector<QueryObject> samples_;
    std::vector<QueryObject> primitives_;
    /// Two timestamps, as in Vulkan. llvmpipe's GL_TIME_ELAPSED loses its start across a change of
    /// framebuffer.
    QueryObject start_;
    QueryObject end_;
};

}  // namespace gsplay::gl
