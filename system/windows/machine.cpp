#include <cstdlib>

#include "common/base/system.hpp"
#include "system/windows/win32.hpp"

namespace gsplay::system {

void set_variable(const char* name, const char* value) {
    _wputenv_s(win32::wide(name).c_str(), win32::wide(value).c_str());
}

void set_default_variable(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) set_variable(name, value);
}

std::string how_to_get(Need need) {
    switch (need) {
        case Need::opengl_driver:
            return "Install the graphics driver from your GPU's maker (AMD, Intel or NVIDIA). With no GPU, "
                   "put "
                   "the DLLs of Mesa's llvmpipe beside gsplay.exe";
        case Need::vulkan_driver:
            return "Install the graphics driver from your GPU's maker (AMD, Intel or NVIDIA), which brings "
                   "vulkan-1.dll. With no GPU, install the Vulkan Runtime and Mesa's lavapipe";
        case Need::software_drivers:
            return "Windows has no software drivers of its own; docs\\install.md says how to add Mesa's";
        case Need::validation_layers: return "Install them (they come with LunarG's Vulkan SDK)";
        case Need::display: return "Run gsplay in a session that has a desktop";
        case Need::ffmpeg: break;
    }
    return "Put ffmpeg.exe in PATH or beside gsplay.exe (winget install ffmpeg)";
}

}  // namespace gsplay::system
