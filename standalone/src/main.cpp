// Draws the scene of scene.cpp into a window, or into a PNG file.
#include "png.hpp"
#include "scene.hpp"
#include "swapchain.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace {

struct Options {
    const char* out = nullptr;
    int frame = 0;
    VkExtent2D size = scene::output.size;
};

Options read_options(int count, char** words) {
    Options options;
    for (int i = 1; i < count; i += 2) {
        const std::string_view name = words[i];
        const char* value = i + 1 < count ? words[i + 1] : "";
        int width = 0;
        int height = 0;
        char rest = 0;
        if (name == "--out" && *value != 0)
            options.out = value;
        else if (name == "--size" && std::sscanf(value, "%5dx%5d%c", &width, &height, &rest) == 2 &&
                 std::min(width, height) > 0)
            options.size = {uint32_t(width), uint32_t(height)};
        else if (name != "--frame" || std::sscanf(value, "%9d%c", &options.frame, &rest) != 1 ||
                 options.frame < 0)
            throw std::runtime_error("usage: port [--size WxH] [--out FILE.png [--frame N]]");
    }
    return options;
}

/// Declared after the objects that the device uses, it keeps them until the device is done, even after an
/// error.
struct IdleAtExit {
    const Device& device;
    ~IdleAtExit() { vkDeviceWaitIdle(device.handle); }
};

/// With no window: draws at 60 frames a second up to the frame that is asked for, and saves that.
void save_frame(const Options& options) {
    const Instance instance(nullptr);
    const Device device(instance, scene::needs());
    Renderer renderer(device);
    Frame frame(device);
    const IdleAtExit idle{device};

    renderer.resize(options.size);
    const DeviceImage& picture = renderer.image(*scene::output.picture);
    for (int number = 0; number <= options.frame; ++number) {
        renderer.begin_frame(frame);
        scene::draw(renderer, {.time = number / 60.0,
                               .time_step = 1 / 60.0,
                               .frame = double(number),
                               .width = double(picture.extent.width),
                               .height = double(picture.extent.height)});
        frame.commands.submit();
    }
    save_png(options.out, download(device, picture), picture.extent.width, picture.extent.height,
             scene::output.bottom_row_first);
}

void measure(GLFWwindow* window, const DeviceImage& picture, scene::Moment& now) {
    const double time = glfwGetTime();
    now.time_step = std::min(time - now.time, 0.1);
    now.time = time;
    now.width = picture.extent.width;
    now.height = picture.extent.height;

    int width = 0;
    int height = 0;
    double x = 0;
    double y = 0;
    glfwGetWindowSize(window, &width, &height);
    glfwGetCursorPos(window, &x, &y);
    const double pixels_per_unit = std::max(now.width / std::max(width, 1), now.height / std::max(height, 1));
    now.mouse_x = now.width / 2 + (x - width / 2.0) * pixels_per_unit;
    now.mouse_y = now.height / 2 - (y - height / 2.0) * pixels_per_unit;
}

void run(GLFWwindow* window) {
    const Instance instance(window);
    const Device device(instance, scene::needs());
    Swapchain swapchain(device, instance.surface);
    Renderer renderer(device);
    Frame frames_in_flight[]{Frame(device), Frame(device)};
    const IdleAtExit idle{device};

    scene::Moment now;
    glfwSetTime(0);
    for (size_t turn = 0; !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);
         glfwPollEvents()) {
        int width = 0;
        int height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        if (width == 0 || height == 0) {  // Minimised.
            glfwWaitEvents();
            continue;
        }
        if (const VkExtent2D size{uint32_t(width), uint32_t(height)}; swapchain.is_stale(size)) {
            check(vkDeviceWaitIdle(device.handle), "waiting for the device");
            swapchain.remake(size);
            renderer.resize(swapchain.extent);
        }

        Frame& frame = frames_in_flight[turn % std::size(frames_in_flight)];
        VkCommandBuffer commands = renderer.begin_frame(frame);
        if (!swapchain.acquire(frame.acquired)) continue;
        const DeviceImage& picture = renderer.image(*scene::output.picture);
        measure(window, picture, now);
        now.frame = double(turn++);
        scene::draw(renderer, now);
        swapchain.blit(commands, picture, scene::output.bottom_row_first);
        frame.commands.submit(frame.acquired, swapchain.filled());
        swapchain.present();
    }
}

void open_window(const Options& options) {
    glfwSetErrorCallback([](int, const char* message) { std::fprintf(stderr, "port: %s\n", message); });
    if (!glfwInit()) throw std::runtime_error("there is no display; --out FILE.png needs none");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfwCreateWindow(int(options.size.width), int(options.size.height),
                                          scene::output.title, nullptr, nullptr);
    if (window == nullptr) throw std::runtime_error("cannot open a window");
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    run(window);
    glfwTerminate();
}

}  // namespace

int main(int count, char** words) {
    try {
        program_folder = (std::filesystem::weakly_canonical(words[0]).parent_path() / "").string();
        const Options options = read_options(count, words);
        if (options.out != nullptr)
            save_frame(options);
        else
            open_window(options);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "port: %s\n", error.what());
        return 1;
    }
}
