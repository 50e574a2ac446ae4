#include "app/window/state/shortcuts.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cctype>

namespace gsplay::window {
namespace {

constexpr auto shortcut_lines = std::to_array<ShortcutHelp>({
    {"", "Look"},
    {"1 2", "OpenGL, Vulkan"},
    {"3 4", "Side by side, wipe"},
    {"5 6", "Difference, blink"},
    {"+ - 0", "Zoom in, out, to fit"},
    {"Ctrl Wheel", "Zoom into the pixels"},
    {"N", "Jump to the next difference"},
    {"", "Time"},
    {"Space", "Pause or play"},
    {", .", "Step back, step on"},
    {"Home", "Back to the start"},
    {"", "Camera"},
    {"Drag", "Orbit; pan when zoomed in"},
    {"Right-drag", "Pan"},
    {"Wheel", "Closer or further"},
    {"C", "Back to the scene's camera"},
    {"", "Geometry"},
    {"I", "Show the input primitives"},
    {"W", "Show the emitted wireframe"},
    {"X", "Geometry shader or pass-through"},
    {"D", "Passes, draws and targets"},
    {"", "Source"},
    {"S", "Show or hide the shaders"},
    {"Ctrl S", "Save what you have typed"},
    {"E", "Open in your own editor"},
    {"Click", "Step through a shape"},
    {"Ctrl Click", "Step through a pixel"},
    {"F10", "Step through this shader"},
    {"↑ ↓", "A line back, a line on"},
    {"← →", "The last emit, the next"},
    {"", "Scenes"},
    {"G", "Gallery"},
    {"L", "Lesson and exercise"},
    {"← →", "Previous or next scene"},
    {"R", "Reset the uniforms"},
    {"F5", "Load again"},
    {"", "Window"},
    {"T", "Timeline of the swapchain"},
    {"F12", "Save screenshots"},
    {"Tab", "Hide or show the panels"},
    {"?", "This list"},
    {"Esc", "Close"},
});

void toggle(bool& flag) {
    flag = !flag;
}

/// While there is a trace or a list of draws, the arrow keys move in that. False for any other key.
bool move_in_panel(WindowState& state, const KeyChanged& key) {
    const int down = key.key == GLFW_KEY_DOWN || key.key == GLFW_KEY_F10 ? 1
                     : key.key == GLFW_KEY_UP                            ? -1
                                                                         : 0;
    if (!state.is_stepping()) {
        if (!state.shows_draws || down == 0 || key.key == GLFW_KEY_F10) return false;
        state.show_neighbouring_draw(key.modifiers.shift ? 10 * down : down);
    } else if (down != 0 && key.modifiers.shift) {
        state.step_over(down);
    } else if (down != 0) {
        state.go_to_step(static_cast<std::int64_t>(state.stepper.at()) + down);
    } else if (key.key == GLFW_KEY_LEFT || key.key == GLFW_KEY_RIGHT) {
        state.step_to_emit(key.key == GLFW_KEY_LEFT ? -1 : 1);
    } else if (key.key == GLFW_KEY_HOME || key.key == GLFW_KEY_END) {
        state.go_to_step(key.key == GLFW_KEY_HOME ? 0 : INT64_MAX);
    } else {
        return false;
    }
    return true;
}

void close_a_panel(WindowState& state) {
    Controls& controls = state.controls;
    if (controls.help || controls.gallery) return toggle(controls.help ? controls.help : controls.gallery);
    if (state.is_stepping()) return state.end_trace();
    if (state.targets.chosen()) return state.show_target({.target = state.plan()->screen});
    controls.source = false;
}

}  // namespace

bool escape_closes_a_panel(const WindowState& state) {
    const Controls& controls = state.controls;
    if (controls.gallery) return controls.help || state.has_left_gallery;
    return controls.help || state.targets.chosen() ||
           (controls.source && controls.panels && state.has_room_for_source);
}

bool acts_while_typing(const Event& event) {
    const auto* key = std::get_if<KeyChanged>(&event);
    return key && ((key->key == GLFW_KEY_S && key->modifiers.control) || key->key == GLFW_KEY_F5 ||
                   key->key == GLFW_KEY_F10 || key->key == GLFW_KEY_F12);
}

void press(WindowState& state, const KeyChanged& key) {
    if (key.down && key.modifiers.control && key.key == GLFW_KEY_S) return state.save_sources();
    if (!key.down || key.modifiers.control || move_in_panel(state, key)) return;
    Controls& controls = state.controls;
    for (const int first : {GLFW_KEY_1, GLFW_KEY_KP_1})
        if (key.key >= first && key.key < first + 6 && !key.modifiers.shift)
            return state.choose_view(static_cast<View>(key.key - first));
    switch (key.key) {
        case GLFW_KEY_LEFT: return state.open_neighbour(-1);
        case GLFW_KEY_RIGHT: return state.open_neighbour(1);
        case GLFW_KEY_UP: return state.open_neighbour(controls.gallery ? -state.course.entries_up : -1);
        case GLFW_KEY_DOWN: return state.open_neighbour(controls.gallery ? state.course.entries_down : 1);
        case GLFW_KEY_ENTER:
        case GLFW_KEY_KP_ENTER: controls.gallery = false; return;
        case GLFW_KEY_ESCAPE:
            if (escape_closes_a_panel(state)) return close_a_panel(state);
            // The main thread passed it on for something that has closed since.
            state.wants_to_close = true;
            return;
        case GLFW_KEY_TAB: return toggle(controls.panels);
        case GLFW_KEY_HOME: return state.restart_time();
        case GLFW_KEY_F1: return toggle(controls.help);
        case GLFW_KEY_F5: return state.scene.open(state.scene.request());
        case GLFW_KEY_F10: return state.trace_shown_stage();
        case GLFW_KEY_F12: state.wants_screenshots = true; return;
        default: return;
    }
}

void press(WindowState& state, Typed typed) {
    Controls& controls = state.controls;
    switch (typed.character < 128 ? std::tolower(static_cast<int>(typed.character)) : 0) {
        case '?': return toggle(controls.help);
        case 'g': return toggle(controls.gallery);
        case 'l': return state.toggle_lesson();
        case ' ': return toggle(controls.clock.playing);
        case ',': return controls.clock.step(-1);
        case '.': return controls.clock.step(1);
        case '+':
        case '=': ++controls.zoom_steps; return;
        case '-': --controls.zoom_steps; return;
        case '0': controls.zoom = {}; return controls.marked.reset();
        case 'n': return state.jump_to_next_difference();
        case 'c': return controls.camera.reset();
        case 'r': return controls.uniforms.clear();
        case 'i': return toggle(controls.show_inputs);
        case 'w': return toggle(controls.show_wireframe);
        case 't': return state.toggle_timeline();
        case 's': return state.toggle_source();
        case 'd': return state.toggle_draws();
        case 'e': return controls.source ? state.edit_outside() : void();
        case 'x': return state.toggle_geometry_stage();
        default: return;
    }
}

std::span<const ShortcutHelp> shortcut_help() {
    return shortcut_lines;
}

}  // namespace gsplay::window
