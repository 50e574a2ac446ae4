#include <cstdio>
#include <cstdlib>
#include <future>
#include <glm/common.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/report/console.hpp"
#include "app/window/playground.hpp"
#include "app/window/ui/panels.hpp"
#include "vk/renderer.hpp"

namespace gsplay::commands {
namespace {

using namespace std::chrono_literals;

/// Room for the pictures at their own size, as far as the screen has it.
glm::ivec2 first_window_size(const Options& options, const window::Desktop& desktop) {
    if (options.window_size) return *options.window_size;
    namespace ui = window::ui;
    const glm::vec2 picture = options.scene.size.value_or(glm::ivec2(800, 600));
    const glm::vec2 panels(ui::sidebar_width + ui::stage_margin,
                           ui::top_bar_height + ui::time_bar_height + ui::status_bar_height +
                               ui::stage_caption_height + 2 * ui::stage_margin);
    const glm::vec2 pictures((picture.x + ui::stage_margin) * (options.api ? 1.0F : 2.0F), picture.y);
    const glm::vec2 wanted = glm::max(pictures + panels, glm::vec2(1100, 640));
    return glm::min(wanted, glm::vec2(desktop.room()) * 0.92F);
}

/// Vulkan presents wherever it draws, and OpenGL where Vulkan cannot.
std::unique_ptr<window::Display> open_display(const window::Desktop& desktop, const Options& options,
                                              std::string& why_no_vulkan) {
    const auto open = [&](Api api) {
        return std::make_unique<window::Display>(desktop, api, first_window_size(options, desktop), options);
    };
    if (options.api) return open(*options.api);
    try {
        return open(Api::vk);
    } catch (const std::runtime_error& error) {
        why_no_vulkan = error.what();
    }
    try {
        return open(Api::gl);
    } catch (const MachineError& error) {
        throw MachineError("neither API can draw here: " + why_no_vulkan + "; and " + error.what());
    }
}

}  // namespace

/// The files go back before each step that may crash or hang, so that they are watched even then. Faults of
/// the scene are left for the window's own load to report.
void try_scene(Studio& studio, const Job& job, const Progress& progress) {
    Reply seen;
    Diagnostics ignored;
    read_scene(job.scene, job.options.scene, seen.inputs, ignored);
    progress(seen);
    const Loaded loaded = studio.session().load(job.scene, job.options.scene, job.options.conventions);
    seen.inputs = loaded.files;
    progress(seen);
    if (!loaded.plan || loaded.diagnostics.failed()) return;
    const Frame frame = evaluate(*loaded.plan, job.frame);
    studio.session().for_each([&](Api, Renderer& renderer) {
        renderer.rewind();
        renderer.draw(frame, {});
        renderer.finish();
    });
}

/// The main thread only handles the window's events, so that it can close the window whatever the thread that
/// draws is waiting for.
Exit run(const Options& options) {
    auto [gallery, first] = window::gallery_for(options);
    if (options.device.validate) vulkan::validate_submissions();
    const window::Desktop desktop(options.device);
    window::Inbox inbox;
    window::LiveScene scene(options, [&inbox] { inbox.wake(); });
    scene.open({gallery[first].ref, gallery[first].options, options.conventions});
    scene.ready({.time = options.time.value_or(0)}, 0ms);  // The trial runs while the window opens.

    std::string why_no_vulkan;
    const auto display = open_display(desktop, options, why_no_vulkan);
    display->window.show();
    display->window.send_events_to(inbox);

    std::atomic<Exit> exit = Exit::yes;
    window::PlaygroundStart start{options, *display,      inbox, scene, std::move(gallery),
                                  first,   why_no_vulkan, exit};
    std::atomic<bool> stopped = false;
    std::future<void> drawing = std::async(std::launch::async, [&] {
        const std::shared_ptr<void> on_return(nullptr, [&](void*) {
            stopped = true;
            window::Desktop::interrupt();
        });
        window::run_playground(std::move(start));
    });
    while (!inbox.closed() && !stopped) {
        desktop.handle_events(0.5);
        display->window.carry_out_requests();
    }

    if (drawing.wait_for(200ms) == std::future_status::timeout) display->window.hide();
    if (drawing.wait_for(options.device.validate ? 10s : 1s) == std::future_status::timeout) {
        // No API can take back a frame that is being drawn, but the system frees all that a process held.
        print_note("closed in the middle of a slow frame");
        std::fflush(nullptr);
        std::_Exit(static_cast<int>(exit.load()));
    }
    drawing.get();
    Diagnostics at_teardown;
    display->tear_down(at_teardown);
    return std::max(exit.load(), report(at_teardown, options));
}

}  // namespace gsplay::commands
