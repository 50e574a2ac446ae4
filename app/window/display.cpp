#include "app/window/display.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/report/console.hpp"
#include "common/base/system.hpp"
#include "gl/context.hpp"
#include "gl/device.hpp"
#include "gl/presenter.hpp"
#include "vk/presenter.hpp"
#include "vk/swapchain.hpp"

// After Vulkan's header, so that it declares its Vulkan functions.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace gsplay::window {
namespace {

std::vector<const char*> surface_extensions() {
    std::uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    return {names, names + count};
}

vk::raii::SurfaceKHR make_surface(const vulkan::Instance& instance, const Window& window) {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (glfwCreateWindowSurface(*instance.handle(), window.handle(), nullptr, &surface) != VK_SUCCESS)
        throw MachineError("Vulkan cannot present to this display (" + WindowSystem::last_error() + "). " +
                           system::how_to_get(system::Need::vulkan_driver));
    return {instance.handle(), surface};
}

/// The device that the display gives to OpenGL's windows. It leaves the thread with no context.
std::optional<DeviceInfo> opengl_window_device(const WindowSystem& windowing) {
    try {
        const Window hidden(windowing, Api::gl, {16, 16}, false);
        glfwMakeContextCurrent(hidden.handle());
        gl::load_functions(glfwGetProcAddress);
        return gl::describe_device();
    } catch (const MachineError&) {
        return std::nullopt;
    }
}

gl::Drawable drawable_of(GLFWwindow* window) {
    return {[window] { glfwSwapBuffers(window); }, glfwSwapInterval,
            glfwExtensionSupported("GLX_EXT_swap_control_tear") == GLFW_TRUE ||
                glfwExtensionSupported("WGL_EXT_swap_control_tear") == GLFW_TRUE};
}

}  // namespace

Pacing pacing_of(const Options& options) {
    Pacing pacing{.vsync = options.vsync};
    const auto* named = std::ranges::find(present_mode_names, options.present_mode);
    if (named != present_mode_names.end())
        pacing.mode = static_cast<PresentMode>(named - present_mode_names.begin());
    return pacing;
}

struct Display::Vulkan {
    Vulkan(const WindowSystem& windowing, const Window& window, const Options& options)
        : instance(options.device.validate, surface_extensions()), surface(make_surface(instance, window)) {
        const auto find_opengl = [&] {
            return options.present ? opengl_window_device(windowing) : gl::headless_device(options.device);
        };
        device = std::make_unique<vulkan::Device>(instance, options.device, find_opengl, *surface);
        presenter = vulkan::make_presenter(*device, *surface, window.shape().framebuffer, pacing_of(options),
                                           options.device.frames_in_flight);
    }

    vulkan::Instance instance;
    vk::raii::SurfaceKHR surface;
    std::unique_ptr<vulkan::Device> device;
    std::unique_ptr<Presenter> presenter;  ///< Until the `BoundDisplay` takes it.
};

Display::Display(const WindowSystem& windowing, Api presenting, glm::ivec2 size, const Options& options)
    : api(presenting), window(windowing, presenting, size, options.device.validate) {
    if (api == Api::vk) vulkan_ = std::make_unique<Vulkan>(windowing, window, options);
}

Display::~Display() = default;

vulkan::SurfaceOffer Display::surface_offer() const {
    return vulkan::query_surface(*vulkan_->device, *vulkan_->surface);
}

const DeviceInfo& Display::vulkan_device() const {
    return vulkan_->device->info;
}

PresenterStatus Display::swapchain_status() const {
    return vulkan_->presenter->status();
}

void Display::tear_down(Diagnostics& diagnostics) {
    if (!vulkan_) return;
    vulkan_->presenter.reset();
    vulkan_->device.reset();
    for (std::string& message : vulkan_->instance.take_validation_messages())
        diagnostics.add(Diagnostic{.id = "validation", .cause = std::move(message), .reporter = "Vulkan"});
    vulkan_.reset();
}

BoundDisplay::BoundDisplay(Display& display, const Options& options) : display_(display) {
    if (api() == Api::gl) {
        glfwMakeContextCurrent(display.window.handle());
        gl::load_functions(glfwGetProcAddress);
        if (const std::string name = gl::describe_device().name; !names_device(options.device.name, name))
            throw MachineError(
                fmt::format("the display gives OpenGL's windows the device \"{}\", not \"{}\"; "
                            "--device can choose only for Vulkan's",
                            name, options.device.name));
        presenter_ = gl::make_presenter(drawable_of(display.window.handle()));
    } else {
        presenter_ = std::move(display.vulkan_->presenter);
    }
    const Pacing pacing = pacing_of(options);
    presenter_->set_pacing(pacing);
    const PresentMode mode = presenter_->status().mode;
    if (pacing.mode && mode != *pacing.mode)
        print_note(fmt::format("{} does not offer the present mode {} here, so it uses {}", name_of(api()),
                               name_of(*pacing.mode), name_of(mode)));
}

BoundDisplay::~BoundDisplay() {
    presenter_.reset();
    if (api() == Api::gl) glfwMakeContextCurrent(nullptr);
}

void BoundDisplay::share_with(SessionOptions& options) const {
    if (api() == Api::gl)
        options.gl_context_is_current = true;
    else
        options.vk_device = display_.vulkan_->device.get();
}

void BoundDisplay::show_target(PictureId id, const Session& session, std::size_t target) {
    if (api() == Api::gl)
        static_cast<gl::Presenter&>(*presenter_).set_texture(id, session.gl()->texture(target));
    else
        static_cast<vulkan::Presenter&>(*presenter_).set_target(id, session.vk()->target(target));
}

}  // namespace gsplay::window
