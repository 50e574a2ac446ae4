#pragma once

#include <functional>
#include <mutex>

#include "common/plan/renderer.hpp"
#include "vk/enums.hpp"
#include "vk/features.hpp"
#include "vk/instance.hpp"

namespace gsplay::vulkan {

/// Gives the device that OpenGL has or would have, so that `--api` never changes the GPU. It is called only
/// when there is a choice of devices, so that the two APIs can start side by side.
using FindOpenGlDevice = std::function<std::optional<DeviceInfo>()>;

/// A device and its queues.
class Device {
public:
    /// Takes the device that `options` name, else OpenGL's, else the fastest kind. With a surface it can
    /// present to that. Throws `MachineError`.
    Device(Instance& instance, const DeviceOptions& options, const FindOpenGlDevice& find_opengl = {},
           vk::SurfaceKHR surface = nullptr);

    void submit(const vk::SubmitInfo& submission, vk::Fence fence);
    /// Throws `Refusal` unless images of the format have the feature. `verb` says what for: "filter".
    void require(vk::Format format, vk::FormatFeatureFlagBits feature, const std::string& verb,
                 const std::string& remedy = {}) const;

    Instance& instance;
    vk::raii::PhysicalDevice physical{nullptr};
    vk::PhysicalDeviceLimits limits;
    Features features;
    DeviceInfo info;
    std::uint32_t graphics_family = 0;
    std::uint32_t present_family = 0;
    vk::raii::Device handle{nullptr};
    vk::raii::Queue graphics_queue{nullptr};
    vk::raii::Queue present_queue{nullptr};
    std::mutex queue_mutex;  ///< Held around every use of either queue.
};

}  // namespace gsplay::vulkan
