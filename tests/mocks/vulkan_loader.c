// A Vulkan loader that passes all on to the real one, but for the fault that GSPLAY_TEST_FAULT names.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetDeviceProcAddr real_device_function;
static PFN_vkGetPhysicalDeviceProperties real_properties;
static PFN_vkCmdDraw real_draw;
static PFN_vkQueueSubmit real_submit;
static PFN_vkGetPhysicalDeviceMemoryProperties real_memory;
static PFN_vkGetBufferMemoryRequirements real_buffer_needs;
static PFN_vkGetImageMemoryRequirements real_image_needs;
static PFN_vkAllocateMemory real_allocate;
static PFN_vkCreateDevice real_create_device;
static PFN_vkCreateDescriptorSetLayout real_create_layout;
static bool device_lost;

static bool same(const char* a, const char* b) {
    return a != NULL && strcmp(a, b) == 0;
}

static bool has_fault(const char* fault) {
    return same(getenv("GSPLAY_TEST_FAULT"), fault);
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

static VkResult out_of_memory(void) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

/// The device's first memory type twice, of which the first is full.
static void two_memory_types(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
    real_memory(device, memory);
    memory->memoryTypes[1] = memory->memoryTypes[0];
    memory->memoryTypeCount = 2;
}

static void buffer_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
    real_buffer_needs(device, buffer, needs);
    needs->memoryTypeBits = 3;
}

static void image_needs(VkDevice device, VkImage image, VkMemoryRequirements* needs) {
    real_image_needs(device, image, needs);
    needs->memoryTypeBits = 3;
}

static VkResult allocate_from_second_type(VkDevice device, const VkMemoryAllocateInfo* info,
                                          const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    return info->memoryTypeIndex == 0 ? out_of_memory() : real_allocate(device, &real, callbacks, memory);
}

static VkResult create_device_unless_robust(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* callbacks, VkDevice* device) {
    const VkPhysicalDeviceFeatures2* const wanted = info->pNext;
    return wanted->features.robustBufferAccess ? VK_ERROR_FEATURE_NOT_PRESENT
                                               : real_create_device(physical, info, callbacks, device);
}

static VkResult die_of_a_storage_buffer(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                                        const VkAllocationCallbacks* callbacks,
                                        VkDescriptorSetLayout* layout) {
    for (uint32_t i = 0; i < info->bindingCount; ++i)
        if (info->pBindings[i].descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) _Exit(3);
    return real_create_layout(device, info, callbacks, layout);
}

#define STAND_IN(function, real, ours) \
    if (same(name, #function)) return (real) = (PFN_##function)found, (PFN_vkVoidFunction)(ours)

static PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    if (same(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    const PFN_vkVoidFunction found = real_device_function(device, name);
    if (has_fault("failing-submit") && same(name, "vkQueueSubmit")) return (PFN_vkVoidFunction)out_of_memory;
    if (has_fault("no-swapchain") && same(name, "vkCreateSwapchainKHR"))
        return (PFN_vkVoidFunction)out_of_memory;
    if (has_fault("deadly-storage"))
        STAND_IN(vkCreateDescriptorSetLayout, real_create_layout, die_of_a_storage_buffer);
    if (has_fault("lost-device")) {
        STAND_IN(vkCmdDraw, real_draw, draw_that_may_lose_the_device);
        STAND_IN(vkQueueSubmit, real_submit, submit_unless_lost);
    }
    if (has_fault("full-heap")) {
        STAND_IN(vkGetBufferMemoryRequirements, real_buffer_needs, buffer_needs);
        STAND_IN(vkGetImageMemoryRequirements, real_image_needs, image_needs);
        STAND_IN(vkAllocateMemory, real_allocate, allocate_from_second_type);
    }
    return found;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
    void* const real = dlsym(dlopen(GSPLAY_REAL_LOADER, RTLD_NOW | RTLD_LOCAL), "vkGetInstanceProcAddr");
    const PFN_vkVoidFunction found = ((PFN_vkGetInstanceProcAddr)real)(instance, name);
    if (has_fault("another-device"))
        STAND_IN(vkGetPhysicalDeviceProperties, real_properties, properties_of_a_gpu);
    if (has_fault("full-heap")) STAND_IN(vkGetPhysicalDeviceMemoryProperties, real_memory, two_memory_types);
    if (has_fault("no-robustness")) STAND_IN(vkCreateDevice, real_create_device, create_device_unless_robust);
    STAND_IN(vkGetDeviceProcAddr, real_device_function, device_function);
    return found;
}
