#pragma once

#include <mutex>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

namespace gsplay::vulkan {

/// The loader, opened at run time, and an instance, with the validation layers where asked.
class Instance {
public:
    /// `extensions` are those that a window's surface needs. Throws `MachineError`.
    explicit Instance(bool validate, const std::vector<const char*>& extensions = {});
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    [[nodiscard]] const vk::raii::Instance& handle() const { return instance_; }
    /// Errors and reports of undefined behaviour since the last call.
    std::vector<std::string> take_validation_messages();

    struct Messages {
        std::mutex mutex;
        std::vector<std::string> list;
    };

private:
    Messages messages_;
    vk::raii::Context context_;
    vk::raii::Instance instance_{nullptr};
    vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
};

}  // namespace gsplay::vulkan
