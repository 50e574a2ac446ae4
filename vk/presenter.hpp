#pragma once

#include <memory>

#include "common/plan/presenter.hpp"
#include "vk/target.hpp"

namespace gsplay::vulkan {

class Presenter : public gsplay::Presenter {
public:
    /// Shows a target of a renderer on the same device, with no copy.
    virtual void set_target(PictureId id, const Target& target) = 0;
};

/// The device and the surface outlive the presenter. It makes its first swapchain at once, and throws
/// `MachineError` where that fails, while the caller can still turn to OpenGL.
std::unique_ptr<Presenter> make_presenter(Device& device, vk::SurfaceKHR surface, glm::ivec2 framebuffer,
                                          const Pacing& pacing, int frames_in_flight);

}  // namespace gsplay::vulkan
