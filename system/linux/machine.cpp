#include <cstdlib>

#include "common/base/system.hpp"

namespace gsplay::system {

void set_variable(const char* name, const char* value) {
    setenv(name, value, 1);
}

void set_default_variable(const char* name, const char* value) {
    setenv(name, value, 0);
}

std::string how_to_get(Need need) {
    switch (need) {
        case Need::opengl_driver:
            return "Install your GPU's driver, or Mesa's software one (Debian: libegl-mesa0 libgl1-mesa-dri)";
        case Need::vulkan_driver:
            return "Install your GPU's driver, or Mesa's software one (Debian: libvulkan1 "
                   "mesa-vulkan-drivers)";
        case Need::software_drivers:
            return "Mesa's software drivers run anywhere (Debian: libgl1-mesa-dri mesa-vulkan-drivers)";
        case Need::validation_layers: return "Install them (Debian: vulkan-validationlayers)";
        case Need::display:
            return std::getenv("WAYLAND_DISPLAY") && !std::getenv("DISPLAY")
                       ? "On Debian 12, Wayland needs the package libglfw3-wayland"
                       : "Set DISPLAY, or use xvfb-run";
        case Need::ffmpeg: break;
    }
    return "Install the package ffmpeg";
}

}  // namespace gsplay::system
