#include "device.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

bool offers(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions,
                               [name](const auto& offered) { return offered.extensionName == name; });
}

int speed_of(VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 2;
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 0 : 1;
}

uint32_t find_queue_family(VkPhysicalDevice physical, VkSurfaceKHR surface) {
    const auto families =
        list_of<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t family = 0; family < families.size(); ++family) {
        VkBool32 presents = VK_TRUE;
        if (surface) vkGetPhysicalDeviceSurfaceSupportKHR(physical, family, surface, &presents);
        if (presents && (families[family].queueFlags & needed) == needed) return family;
    }
    throw std::runtime_error("it has no queue that draws and presents");
}

}  // namespace

void check(VkResult result, const char* what) {
    if (result < 0)
        throw std::runtime_error(std::string(what) + " failed with VkResult " + std::to_string(result));
}

Instance::Instance(GLFWwindow* window) {
    std::vector<const char*> extensions;
    if (window != nullptr) {
        uint32_t count = 0;
        const char** names = glfwGetRequiredInstanceExtensions(&count);
        if (names == nullptr) throw std::runtime_error("no Vulkan driver can draw into a window");
        extensions.assign(names, names + count);
    }
    // Drivers that run on top of another API, such as MoltenVK, are listed only on request.
    const bool portable =
        offers(list_of<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
               VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (portable) extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);

    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application,
                              .enabledExtensionCount = uint32_t(extensions.size()),
                              .ppEnabledExtensionNames = extensions.data()};
    if (portable) info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    check(vkCreateInstance(&info, nullptr, &handle), "starting a Vulkan driver");
    if (window != nullptr)
        check(glfwCreateWindowSurface(handle, window, nullptr, &surface), "making a surface");
}

Instance::~Instance() {
    if (surface) vkDestroySurfaceKHR(handle, surface, nullptr);
    vkDestroyInstance(handle, nullptr);
}

Device::Device(const Instance& instance, const Needs& needs) {
    auto candidates = list_of<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.handle);
    std::ranges::stable_sort(candidates, std::greater{}, speed_of);
    std::string objections;
    for (VkPhysicalDevice candidate : candidates) {
        physical = candidate;
        vkGetPhysicalDeviceProperties(physical, &properties);
        try {
            open(needs, instance.surface);
            return;
        } catch (const std::runtime_error& error) {
            objections += std::string("\n  ") + properties.deviceName + ": " + error.what();
        }
    }
    throw std::runtime_error("no Vulkan device will do" + objections);
}

Device::~Device() {
    vkDestroyDevice(handle, nullptr);
}

void Device::open(Needs needs, VkSurfaceKHR surface) {
    if (properties.apiVersion < VK_API_VERSION_1_2) throw std::runtime_error("it is older than Vulkan 1.2");
    queue_family = find_queue_family(physical, surface);

    const auto offered =
        list_of<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr);
    if (surface) needs.extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    if (offers(offered, "VK_KHR_portability_subset")) needs.extensions.push_back("VK_KHR_portability_subset");
    VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .features = needs.core};
    chain(features, needs.vulkan11);
    // For Vulkan 1.2, glslc makes a vertex shader's gl_Layer ask for these features, and not for the
    // extension.
    VkPhysicalDeviceVulkan12Features layers{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .shaderOutputViewportIndex = VK_TRUE,
                                            .shaderOutputLayer = VK_TRUE};
    for (const std::string_view name : needs.extensions) {
        if (!offers(offered, name)) throw std::runtime_error("it lacks " + std::string(name));
        if (name == VK_EXT_BORDER_COLOR_SWIZZLE_EXTENSION_NAME) chain(features, needs.border_color_swizzle);
        if (name == VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME) chain(features, needs.custom_border_color);
        if (name == VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME) chain(features, needs.non_seamless_cube_map);
        if (name == VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME) chain(features, needs.depth_clip_control);
        if (name == VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME) chain(features, needs.line_rasterization);
        if (name == VK_EXT_MESH_SHADER_EXTENSION_NAME) chain(features, needs.mesh_shader);
        if (name == VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME) chain(features, needs.provoking_vertex);
        if (name == VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME) chain(features, layers);
        if (name == VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME) chain(features, needs.transform_feedback);
    }

    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = queue_family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queues,
                                  .enabledExtensionCount = uint32_t(needs.extensions.size()),
                                  .ppEnabledExtensionNames = needs.extensions.data()};
    const VkResult result = vkCreateDevice(physical, &info, nullptr, &handle);
    if (result == VK_ERROR_FEATURE_NOT_PRESENT)
        throw std::runtime_error("it lacks one of the features that needs() lists in scene.cpp");
    check(result, "opening it");
    vkGetDeviceQueue(handle, queue_family, 0, &queue);
}

Commands::Commands(const Device& device)
    : device_(device),
      pool_(device.make(
          vkCreateCommandPool, vkDestroyCommandPool,
          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.queue_family})),
      fence_(device.make(
          vkCreateFence, vkDestroyFence,
          {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT})) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device.handle, &info, &buffer_), "allocating a command buffer");
}

void Commands::wait() const {
    check(vkWaitForFences(device_.handle, 1, fence_.address(), VK_TRUE, UINT64_MAX),
          "waiting for the device");
}

VkCommandBuffer Commands::begin() {
    wait();
    check(vkResetCommandPool(device_.handle, pool_, 0), "resetting commands");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(buffer_, &info), "beginning commands");
    return buffer_;
}

void Commands::submit(VkSemaphore acquired, VkSemaphore finished) {
    check(vkEndCommandBuffer(buffer_), "recording commands");
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = acquired ? 1U : 0U,
                            .pWaitSemaphores = &acquired,
                            .pWaitDstStageMask = &stage,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &buffer_,
                            .signalSemaphoreCount = finished ? 1U : 0U,
                            .pSignalSemaphores = &finished};
    check(vkResetFences(device_.handle, 1, fence_.address()), "resetting a fence");
    check(vkQueueSubmit(device_.queue, 1, &info, fence_), "submitting commands");
}

void memory_barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                         nullptr, 0, nullptr);
}

void run_once(const Device& device, const std::function<void(VkCommandBuffer)>& record) {
    Commands once(device);
    VkCommandBuffer commands = once.begin();
    record(commands);
    memory_barrier(commands);
    once.submit();
    once.wait();
}
