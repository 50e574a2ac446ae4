// A Vulkan loader that passes all on to the real one, but for the fault that GSPLAY_TEST_FAULT names.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetDeviceProcAddr real_device_function;
static PFN_vkGetPhysicalDeviceFeatures real_features;
static PFN_vkGetPhysicalDeviceProperties real_properties;
static PFN_vkCmdDraw real_draw;
static PFN_vkQueueSubmit real_submit;
static bool device_lost;

static bool same(const char* a, const char* b) {
    return a != NULL && strcmp(a, b) == 0;
}

static void features_without_geometry_shader(VkPhysicalDevice device, VkPhysicalDeviceFeatures* features) {
    real_features(device, features);
    features->geometryShader = VK_FALSE;
}

static void properties_of_a_gpu(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    real_properties(device, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

/// A draw of 13 instances loses the device for good.
static void draw_that_may_lose_the_device(VkCommandBuffer commands, uint32_t vertices, uint32_t instances,
                                          uint32_t first_vertex, uint32_t first_instance) {
    if (instances == 13) device_lost = true;
    real_draw(commands, vertices, instances, first_vertex, first_instance);
}

static VkResult submit_unless_lost(VkQueue queue, uint32_t count, const VkSubmitInfo* work, VkFence fence) {
    return device_lost ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, work, fence);
}

#define STAND_IN(function, real, ours) \
    if (same(name, #function)) return (real) = (PFN_##function)found, (PFN_vkVoidFunction)(ours)

static PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    if (same(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    const PFN_vkVoidFunction found = real_device_function(device, name);
    STAND_IN(vkCmdDraw, real_draw, draw_that_may_lose_the_device);
    STAND_IN(vkQueueSubmit, real_submit, submit_unless_lost);
    return found;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
    void* const real = dlsym(dlopen(GSPLAY_REAL_LOADER, RTLD_NOW | RTLD_LOCAL), "vkGetInstanceProcAddr");
    const PFN_vkVoidFunction found = ((PFN_vkGetInstanceProcAddr)real)(instance, name);
    const char* const fault = getenv("GSPLAY_TEST_FAULT");
    if (same(fault, "no-geometry-shader"))
        STAND_IN(vkGetPhysicalDeviceFeatures, real_features, features_without_geometry_shader);
    if (same(fault, "another-device"))
        STAND_IN(vkGetPhysicalDeviceProperties, real_properties, properties_of_a_gpu);
    if (same(fault, "lost-device")) STAND_IN(vkGetDeviceProcAddr, real_device_function, device_function);
    return found;
}
