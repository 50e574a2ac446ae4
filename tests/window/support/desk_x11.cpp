#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "tests/window/support/desk.hpp"

// Last, since its macros take common words.
#include <X11/Xatom.h>
#include <X11/Xutil.h>

namespace gsplay::test {

bool eventually(const std::function<bool()>& holds) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    for (auto pause = 2ms; !holds(); pause = std::min(2 * pause, 50ms)) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(pause);
    }
    return true;
}

struct Desk::State {
    Atom atom(const char* text) const { return XInternAtom(display, text, False); }

    std::string property(Window window, const char* key) const {
        Atom type = 0;
        int bits = 0;
        unsigned long count = 0;
        unsigned long left = 0;
        unsigned char* data = nullptr;
        XGetWindowProperty(display, window, atom(key), 0, 1 << 20, False, AnyPropertyType, &type, &bits,
                           &count, &left, &data);
        if (!data) return {};
        std::string bytes(reinterpret_cast<char*>(data), count * (bits == 32 ? sizeof(long) : bits / 8));
        XFree(data);
        return bytes;
    }

    void set_text(Window window, Atom key, Atom type, const std::string& text) const {
        XChangeProperty(display, window, key, type, 8, PropModeReplace,
                        reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
    }

    void send(Window to, const char* type, const std::array<unsigned long, 5>& words) const {
        XEvent event{};
        event.xclient.type = ClientMessage;
        event.xclient.window = to;
        event.xclient.message_type = atom(type);
        event.xclient.format = 32;
        std::memcpy(event.xclient.data.l, words.data(), sizeof words);
        XSendEvent(display, to, False, 0, &event);
        XSync(display, False);
    }

    XEvent wait_for_event(int type) const {
        XEvent event{};
        if (!eventually([&] { return XCheckTypedEvent(display, type, &event) != 0; }))
            throw std::runtime_error("the window did not answer");
        return event;
    }

    std::optional<Process> server;
    std::optional<Process> manager;
    std::string name;
    Display* display = nullptr;
    Window own_window = 0;
};

Desk::Desk(glm::ivec2 size) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.server.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                                                  "-screen", "0", fmt::format("{}x{}x24", size.x, size.y)});
    if (!eventually([&] { return state.server->out().ends_with('\n') || !state.server->running(); }) ||
        !state.server->running())
        throw std::runtime_error("Xvfb did not start: " + state.server->err());
    state.name = fmt::format(":{}", std::stoi(state.server->out()));
    state.display = XOpenDisplay(state.name.c_str());
    if (!state.display) throw std::runtime_error("cannot connect to Xvfb");
    // A window may go between two requests about it.
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
    state.own_window =
        XCreateSimpleWindow(state.display, DefaultRootWindow(state.display), 0, 0, 1, 1, 0, 0, 0);

    // It runs the startup command only once it handles new windows.
    state.manager.emplace(std::vector<std::string>{"openbox", "--sm-disable", "--startup", "echo ready"},
                          on_display());
    if (!eventually([&] { return state.manager->out().find("ready") != std::string::npos; }))
        throw std::runtime_error("openbox did not start: " + state.manager->err());
    xdotool({"mousemove", "0", "0"});
}

Desk::~Desk() {
    XCloseDisplay(state_->display);
    state_->manager.reset();
    state_->server->signal(SIGTERM);  // So that it removes its socket.
    static_cast<void>(eventually([this] { return !state_->server->running(); }));
}

Launch Desk::on_display(Launch launch) const {
    launch.environment["DISPLAY"] = state_->name;
    launch.environment["WAYLAND_DISPLAY"] = std::nullopt;
    launch.environment["XDG_SESSION_TYPE"] = "x11";
    return launch;
}

void Desk::xdotool(std::vector<std::string> words) const {
    words.insert(words.begin(), "xdotool");
    const Finished finished = run_program(words, on_display());
    if (finished.exit_code != 0) throw std::runtime_error("xdotool failed: " + finished.err);
}

void Desk::set_dots_per_inch(int dots) const {
    state_->set_text(DefaultRootWindow(state_->display), XA_RESOURCE_MANAGER, XA_STRING,
                     fmt::format("Xft.dpi:\t{}\n", dots));
    XSync(state_->display, False);
}

Desk::Window Desk::active_window() const {
    const std::string bytes = state_->property(DefaultRootWindow(state_->display), "_NET_ACTIVE_WINDOW");
    Window window = 0;
    std::memcpy(&window, bytes.data(), std::min(bytes.size(), sizeof window));
    return window;
}

std::string Desk::title(Window window) const {
    return state_->property(window, "_NET_WM_NAME");
}

bool Desk::is_shown(Window window) const {
    XWindowAttributes attributes{};
    return XGetWindowAttributes(state_->display, window, &attributes) != 0 &&
           attributes.map_state == IsViewable;
}

Image Desk::pixels(Window window) const {
    XWindowAttributes attributes{};
    if (XGetWindowAttributes(state_->display, window, &attributes) == 0) return {};
    XImage* held =
        XGetImage(state_->display, window, 0, 0, attributes.width, attributes.height, AllPlanes, ZPixmap);
    if (!held) return {};
    Image image(ImageLayout{held->width, held->height});
    for (int y = 0; y < image.height; ++y) {
        std::uint8_t* to = image.row(y);
        const char* from = held->data + y * held->bytes_per_line;
        for (int x = 0; x < image.width; ++x, to += 4, from += 4) {
            to[0] = from[2];
            to[1] = from[1];
            to[2] = from[0];
            to[3] = 255;
        }
    }
    XDestroyImage(held);
    return image;
}

void Desk::resize(Window window, glm::ivec2 size) const {
    XMoveResizeWindow(state_->display, window, 10, 10, size.x, size.y);
    XSync(state_->display, False);
}

void Desk::ask_to_close(Window window) const {
    state_->send(window, "WM_PROTOCOLS", {state_->atom("WM_DELETE_WINDOW")});
}

void Desk::drop(Window window, const std::vector<std::filesystem::path>& files) const {
    const State& state = *state_;
    XSetSelectionOwner(state.display, state.atom("XdndSelection"), state.own_window, CurrentTime);
    state.send(window, "XdndEnter", {state.own_window, 5UL << 24, state.atom("text/uri-list")});
    state.send(window, "XdndDrop", {state.own_window});

    const XSelectionRequestEvent request = state.wait_for_event(SelectionRequest).xselectionrequest;
    std::string list;
    for (const std::filesystem::path& file : files) list += "file://" + file.string() + "\r\n";
    state.set_text(request.requestor, request.property, request.target, list);
    XEvent answer{};
    answer.xselection = {SelectionNotify,
                         0,
                         True,
                         state.display,
                         request.requestor,
                         request.selection,
                         request.target,
                         request.property,
                         request.time};
    XSendEvent(state.display, request.requestor, False, 0, &answer);
    XSync(state.display, False);
}

std::string Desk::clipboard() const {
    const State& state = *state_;
    XConvertSelection(state.display, state.atom("CLIPBOARD"), state.atom("UTF8_STRING"), state.atom("PASTED"),
                      state.own_window, CurrentTime);
    state.wait_for_event(SelectionNotify);
    return state.property(state.own_window, "PASTED");
}

}  // namespace gsplay::test
