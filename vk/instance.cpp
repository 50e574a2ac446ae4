// OpenGL's library picks a driver and checks every call. In Vulkan a loader finds all drivers, an instance
// names the extensions that it will use, and nothing is checked unless a validation layer is put between.

#include "vk/instance.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "common/base/diagnostic.hpp"
#include "common/base/system.hpp"
#include "vk/renderer.hpp"

namespace gsplay::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

vk::raii::Context open_loader() {
    try {
        return {};
    } catch (const std::runtime_error&) {
        throw MachineError("there is no Vulkan loader. " + system::how_to_get(system::Need::vulkan_driver));
    }
}

VKAPI_ATTR VkBool32 VKAPI_CALL collect_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* list) {
    // An output that nothing takes is filed under undefined values, though it is only dropped.
    const std::string_view id = data->pMessageIdName != nullptr ? data->pMessageIdName : "";
    const bool undefined = id.find("Undefined") != id.npos && id.find("OutputNotConsumed") == id.npos;
    if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT || undefined) {
        auto& messages = *static_cast<Instance::Messages*>(list);
        const std::lock_guard lock(messages.mutex);
        messages.list.emplace_back(data->pMessage);
    }
    return VK_FALSE;
}

bool has_validation_layer(const vk::raii::Context& context) {
    return std::ranges::any_of(context.enumerateInstanceLayerProperties(),
                               [](const vk::LayerProperties& layer) {
                                   return std::string_view(layer.layerName.data()) == validation_layer;
                               });
}

}  // namespace

void validate_submissions() {
    // Layers before 1.3.268 have no other switch for the hazards between one submission and the next.
    system::set_default_variable("VK_LAYER_ENABLES",
                                 "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
}

Instance::Instance(bool validate, const std::vector<const char*>& extensions) : context_(open_loader()) {
    const vk::ApplicationInfo application{
        .pApplicationName = "gsplay", .pEngineName = "gsplay", .apiVersion = VK_API_VERSION_1_2};
    vk::InstanceCreateInfo info{.pApplicationInfo = &application};
    std::vector<const char*> names = extensions;
    // The loader hides devices that have only a subset of Vulkan from programs that do not ask for them.
    for (const vk::ExtensionProperties& offered : context_.enumerateInstanceExtensionProperties()) {
        if (std::string_view(offered.extensionName.data()) != VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)
            continue;
        names.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
    }
    constexpr auto synchronisation = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const auto checks = vk::ValidationFeaturesEXT().setEnabledValidationFeatures(synchronisation);
    if (validate) {
        if (!has_validation_layer(context_))
            throw MachineError("--validate needs Vulkan's validation layers. " +
                               system::how_to_get(system::Need::validation_layers));
        validate_submissions();
        names.insert(names.end(),
                     {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
        info.setPEnabledLayerNames(validation_layer).setPNext(&checks);
    }
    try {
        instance_ = context_.createInstance(info.setPEnabledExtensionNames(names));
    } catch (const vk::SystemError& error) {
        throw MachineError(std::string("no Vulkan driver starts (") + error.what() + "). " +
                           system::how_to_get(system::Need::vulkan_driver));
    }
    if (!validate) return;

    // In C, since the callback's C++ type differs between versions of Vulkan-Hpp.
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .pNext = nullptr,
        .flags = 0,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = collect_message,
        .pUserData = &messages_};
    messenger_ = instance_.createDebugUtilsMessengerEXT(
        std::bit_cast<vk::DebugUtilsMessengerCreateInfoEXT>(messenger));
}

std::vector<std::string> Instance::take_validation_messages() {
    const std::lock_guard lock(messages_.mutex);
    return std::exchange(messages_.list, {});
}

}  // namespace gsplay::vulkan
