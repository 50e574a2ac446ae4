#pragma once

#include <functional>
#include <span>

#include "common/plan/renderer.hpp"
#include "vk/features.hpp"

namespace gsplay::vulkan {

class Device;
class Target;

/// What an instrumented draw writes to. See `glsl::LogLayout`.
struct Log {
    std::shared_ptr<const glsl::LogLayout> layout{};
    std::span<std::uint32_t> words{};
};

class Renderer : public gsplay::Renderer {
public:
    /// The image of a target of the loaded plan, for a presenter on the same device. It holds until the next
    /// `load`.
    [[nodiscard]] virtual const Target& target(std::size_t index) const = 0;
    [[nodiscard]] virtual const Features& features() const = 0;
    /// The log of an instrumented draw of the loaded plan, which may be read and written while no frame is in
    /// flight. It holds until the next `load`.
    [[nodiscard]] virtual Log log(std::size_t draw) const = 0;
    /// Makes `arithmetic-order` follow this OpenGL device, in place of the one that goes with the Vulkan
    /// driver.
    virtual void follow(const DeviceInfo& opengl) = 0;
};

/// The device and the compiler outlive the renderer.
std::unique_ptr<Renderer> make_renderer(Device& device, glsl::Compiler& compiler, int frames_in_flight);

/// A renderer with an instance and a device of its own. `find_opengl` is as for `Device`. Throws
/// `MachineError`.
std::unique_ptr<Renderer> open_renderer(const DeviceOptions& options, glsl::Compiler& compiler,
                                        const std::function<std::optional<DeviceInfo>()>& find_opengl);

/// Prepares the environment for `--validate`. Call it before other threads start, which may be reading it.
void validate_submissions();

}  // namespace gsplay::vulkan
