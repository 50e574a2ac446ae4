// What OpenGL calls a context: an instance, a device and its queue.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

struct GLFWwindow;

/// Throws `std::runtime_error` for an error.
void check(VkResult result, const char* what);

/// The list that one of Vulkan's functions gives in two calls: the first for its length.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> list_of(Function function, Arguments... arguments) {
    uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    function(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

/// Puts a structure into the `pNext` chain of another.
template <typename Base, typename Extension>
void chain(Base& base, Extension& extension) {
    extension.pNext = std::exchange(base.pNext, &extension);
}

/// A handle that is destroyed with its owner.
template <typename Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Handle handle, Destroy destroy)
        : device_(device), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (destroy_ != nullptr) destroy_(device_, handle_, nullptr);
    }

    operator Handle() const { return handle_; }
    [[nodiscard]] const Handle* address() const { return &handle_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

/// What a scene asks of a device. Vulkan switches on nothing unasked.
struct Needs {
    std::vector<const char*> extensions{};
    VkPhysicalDeviceFeatures core{};
    VkPhysicalDeviceVulkan11Features vulkan11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceBorderColorSwizzleFeaturesEXT border_color_swizzle{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BORDER_COLOR_SWIZZLE_FEATURES_EXT};
    VkPhysicalDeviceCustomBorderColorFeaturesEXT custom_border_color{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT};
    VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT non_seamless_cube_map{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_NON_SEAMLESS_CUBE_MAP_FEATURES_EXT};
    VkPhysicalDeviceDepthClipControlFeaturesEXT depth_clip_control{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT};
    VkPhysicalDeviceLineRasterizationFeaturesEXT line_rasterization{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT};
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh_shader{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking_vertex{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT};
    VkPhysicalDeviceTransformFeedbackFeaturesEXT transform_feedback{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
};

/// The connection to Vulkan's drivers, and to a window if there is one.
struct Instance {
    explicit Instance(GLFWwindow* window);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    VkInstance handle = VK_NULL_HANDLE;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
};

/// The fastest kind of device that meets the needs, with one queue that draws and presents.
class Device {
public:
    Device(const Instance& instance, const Needs& needs);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    /// Calls one of the `vkCreate...` functions.
    template <typename Info, typename Handle>
    Owned<Handle> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                                   Handle*),
                       typename Owned<Handle>::Destroy destroy,
                       const std::type_identity_t<Info>& info) const {
        Handle made = VK_NULL_HANDLE;
        check(create(handle, &info, nullptr, &made), "making an object");
        return {handle, made, destroy};
    }

    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    VkDevice handle = VK_NULL_HANDLE;
    uint32_t queue_family = 0;
    VkQueue queue = VK_NULL_HANDLE;

private:
    void open(Needs needs, VkSurfaceKHR surface);
};

/// A command buffer, and a fence that says when the device is done with it.
class Commands {
public:
    explicit Commands(const Device& device);

    void wait() const;
    /// Waits for the last submission, and starts to record again.
    VkCommandBuffer begin();
    /// Transfers wait for `acquired`, and `finished` is signalled at the end. Either may be null.
    void submit(VkSemaphore acquired = VK_NULL_HANDLE, VkSemaphore finished = VK_NULL_HANDLE);

private:
    const Device& device_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer buffer_ = VK_NULL_HANDLE;
};

/// All later work, and the host, see what all earlier work wrote.
void memory_barrier(VkCommandBuffer commands);

/// Records commands, runs them and waits. They end with a `memory_barrier`.
void run_once(const Device& device, const std::function<void(VkCommandBuffer)>& record);
